// A server that knows nothing of views gets dashboards and pivots behind the proxy, also of the answer to SQL.
import { expect, test } from 'vitest';
import { call, handleOf, textOf } from '../../../../test/support/connect.ts';
import { clientOf, PLAIN, proxied } from '../../../../test/support/proxy.ts';

test('held JSON and SQL over it are composed', async () => {
  const client = await clientOf(await proxied(PLAIN));
  const handle = handleOf(await call(client, 'orders', { count: 2_000 }));
  const show = async (request) => textOf(await call(client, 'vitrine_show_result', { handle, ...request }));
  expect(await show({ dashboard: {} })).toMatch(/Sum of total: 9000[\s\S]*Rows by total[\s\S]*2,000 rows/);

  const sql =
    "select 'K' || id % 2 as kind, id % 5 as shop_id, sum(total) as sold, avg(total) as usual from t group by all";
  const chosen = await show({ sql, dashboard: {} });
  expect(chosen).toMatch(/Sum of sold: 9000[\s\S]*Sum of sold by kind/);
  expect(chosen).not.toMatch(/Sum of (usual|shop)/);
  const pivot = { rows: ['kind'], values: [{ op: 'sum', column: 'sold' }] };
  expect(await show({ sql, pivot })).toContain('K0 | 4000\nK1 | 5000');
});

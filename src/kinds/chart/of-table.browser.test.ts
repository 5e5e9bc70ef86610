// A chart of a table is drawn, listed and selected like one with its own records.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { expect, onTestFinished, test } from 'vitest';
import { openView } from '../../../test/support/browser.ts';
import { sum } from '../../../test/support/charts.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';

const SPEC = { mark: 'bar', encoding: { x: { field: 'shop' }, y: sum('total') } };

/** Picks the second bar, and gives what an action then gets. */
async function pickSecond(table, prepare) {
  const calls = [];
  const make = () => RichContent.chart(SPEC, { data: table() }).withActions([{ label: 'Use', tool: 'use' }]);
  const opened = await openView(make, {
    tools: { use: ({ selection }) => skillSuccess(`Call ${calls.push(selection)}`) },
    prepare,
  });
  await opened.view.locator('.role-mark[class*=marks] > path').nth(1).click();
  await opened.button('Use').click();
  await opened.sees('Call 1');
  await opened.fromMenu('Show data');
  return { ...opened, selection: calls[0] };
}

test('a held table gives its labels, its notes and its rows as they were given', async () => {
  const rows = ['$5', '$1,200.50', 'TBD', '$3'].map((total, id) => ({ id, shop: 'ab'[id % 2], total }));
  const columns = [{ name: 'total', label: 'Revenue', type: 'number' }];
  const { selection, text } = await pickSecond(() => RichContent.table(rows, { columns }));
  expect(selection).toEqual([
    { $readable: {}, $marks: [{ shop: 'b', 'sum of total': 1_203.5 }], $records: [rows[1], rows[3]] },
  ]);
  await expect.poll(text).toMatch(/Revenue.*Left out for not being a number: 1 cell.*1,?203\.5/s);
});

test('a database gives its marks, and the selection says that it has no records', async () => {
  const engine = await startDuckdb();
  onTestFinished(engine.stop);
  let shop: { table(statement: object): RichContent };
  const sql = "select 's' || (i % 3) as shop, 2 as total from range(300000) t(i)";
  const { selection, text } = await pickSecond(
    () => shop.table({ sql }),
    (vitrine) => {
      shop = vitrine.source('shop', sqlSource({ dialect: 'duckdb', run: engine.run }));
    },
  );
  expect(selection).toMatchObject([
    {
      $marks: [{ shop: 's1', 'sum of total': 200_000 }],
      $incomplete: expect.stringContaining('does not have the records'),
    },
  ]);
  await expect.poll(text).toMatch(/s2\s+200,?000/);
});

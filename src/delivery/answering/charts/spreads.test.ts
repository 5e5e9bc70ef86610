// Bins, quartiles and running totals are judged by DuckDB, for a held table and for one that stays in a database.
import { RichContent } from 'mcp-vitrine';
import { afterAll, describe, expect, test } from 'vitest';
import { APPS, handleOf, textOf } from '../../../../test/support/connect.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../../test/support/engines/serve.ts';
import { SCENE_META_KEY } from '../../../protocol/view-protocol.ts';

const engine = await startDuckdb();
afterAll(engine.stop);
await engine.exec(`create table t as
  select ['a', 'A', 'b', null][1 + i % 4] as k, (2023 + i % 3)::int as year,
    case when i % 97 = 0 then null else round(tan(hash(i) % 3000 / 1000 - 1.45) * 7, 1) end::double as v,
    (i % 7 / 10)::double as tenth, strftime(timestamp '2024-01-31 20:00' + to_hours(i % 2000), '%Y-%m-%dT%H:%M:%SZ') as seen
  from range(20000) r(i)`);
const records = await engine.plainRun('select * from t', []);
const numbered = (rows) =>
  rows.map((row) => row.map((cell) => (/^-?[\d.]+$/.test(cell) ? +Number(cell).toFixed(8) : (cell ?? ''))));
const judged = async (sql) => numbered((await engine.plainRun(sql, [])).map(Object.values));

const held = () => RichContent.table(records);
const inDatabase = (shop) => shop.table({ sql: 'select * replace (seen::timestamptz as seen) from t' });

describe.each([
  ['held', held],
  ['in a database', inDatabase],
])('a table that is %s', (_, make) => {
  async function drawn(question, timeZone = 'UTC') {
    const options = { source: { maxRows: 500 }, vitrine: { timeZone }, capabilities: APPS };
    const { rows, show, read } = await serveSql(engine, make, options);
    const result = await show(handleOf(await rows()), question);
    expect(result.isError, textOf(result)).toBeUndefined();
    const [first, , ...lines] = (await read(handleOf(result), { drawn: true, limit: 500 })).split('\n');
    const { values } = result._meta[SCENE_META_KEY].root.view.spec.data;
    return { first, values, rows: numbered(lines.map((line) => line.split(' | '))) };
  }
  const sorted = (rows) => rows.map(String).sort();

  test('has the boxes of its rows, and dots out to its extremes', async () => {
    const { first, rows, values } = await drawn({ chart: { mark: 'boxplot', x: 'k', y: 'v', color: 'year' } });
    const expected = await judged(`
      with q as (select k, year, quantile_cont(v, 0.25) q1, median(v) q2, quantile_cont(v, 0.75) q3 from t group by all),
      f as (select t.*, q1, q2, q3, round(v - q1 + 1.5 * (q3 - q1), 8) >= 0 and round(q3 + 1.5 * (q3 - q1) - v, 8) >= 0 inside
        from t join q on t.k is not distinct from q.k and t.year = q.year)
      select k, year, min(v) filter (inside), q1, q2, q3, max(v) filter (inside), min(v), max(v), count(v), count(v) filter (not inside)
      from f group by all`);
    expect(sorted(rows)).toEqual(sorted(expected));
    expect(first).toContain('leaves out 207 rows with no number in "v"');
    const dots = values.map((box) => box['drawn outliers of v']);
    expect(dots.map((each) => [Math.min(...each), Math.max(...each)])).toEqual(
      values.map((box) => [box['min of v'], box['max of v']]),
    );
  });

  test.each([
    ['v', 20],
    ['tenth', 0.05],
  ])('has every bin of %s, among the rows that pass', async (x, step) => {
    const filters = [{ column: 'year', op: '>', value: 2023 }];
    const { rows } = await drawn({ filters, chart: { mark: 'histogram', x } });
    const expected = await judged(`
      with b as (select floor(round(${x} / ${step}, 8))::bigint n from t where year > 2023),
      e as (select unnest(generate_series(min(n), max(n))) n from b)
      select e.n * ${step}::double, count(b.n) from e left join b using (n) group by all order by 1`);
    expect(rows.map(([bin, count]) => [Number.parseFloat(bin), count])).toEqual(expected);
  });

  test.each(['Asia/Tokyo', 'America/Los_Angeles'])('has the weeks of %s', async (zone) => {
    const { rows } = await drawn({ chart: { mark: 'histogram', x: 'seen' } }, zone);
    const week = `strftime(date_trunc('week', timezone('${zone}', seen::timestamptz)), 'Week of %Y-%m-%d')`;
    expect(rows).toEqual(await judged(`select ${week}, count(*) from t group by 1 order by 1`));
  });

  test('has a box of its groups, and their running total', async () => {
    const question = { groupBy: ['tenth'], aggregate: [{ op: 'sum', column: 'v', as: 's' }] };
    const sums = '(select tenth, sum(v) s from t group by 1)';
    const box = await drawn({ ...question, chart: { mark: 'boxplot', x: 's' } });
    expect([box.rows[0].slice(1, 4)]).toEqual(
      await judged(`select quantile_cont(s, 0.25), median(s), quantile_cont(s, 0.75) from ${sums}`),
    );
    const { rows } = await drawn({ ...question, chart: { mark: 'waterfall', x: 'tenth', y: 's' } });
    expect(rows.slice(0, -1).map((row) => row.slice(0, 3))).toEqual(
      await judged(`select *, sum(s) over (order by tenth) from ${sums} order by 1`),
    );
  });
});

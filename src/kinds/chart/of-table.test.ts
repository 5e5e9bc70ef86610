// A chart that is given a table draws the table's own typed columns, wherever its rows are.
import { RichContent } from 'mcp-vitrine';
import { afterAll, describe, expect, test } from 'vitest';
import { specOf, sum } from '../../../test/support/charts.ts';
import { handleOf, textOf } from '../../../test/support/connect.ts';
import { drawnRows, many, rootOf } from '../../../test/support/content.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../test/support/engines/serve.ts';
import { readQuery } from '../../data/read-query.ts';

function chartOf(data, mark, channels, more) {
  const { data: _, ...spec } = specOf(mark, [], channels, more);
  return RichContent.chart(spec, { data });
}
const viewOf = async (chart, zones) => (await rootOf(chart, zones).view(Infinity)).view;
const drawn = async (chart, zones) => (await drawnRows(chart, zones)).join(' ');
const COUNT = { aggregate: 'count' };

describe.each([1, 2_000])('a held table of %d times three rows', (times) => {
  const repeated = (rows) => many(3 * times, (index) => rows[index % 3]);

  test('has its numbers and dates read by its locale, and says which cells are left out', async () => {
    const rows = repeated([
      { day: '01/02/2024', total: '1.200 €' },
      { day: '02/02/2024', total: '3 €' },
      { day: '03/04/2024', total: 'offen' },
    ]);
    const table = RichContent.table(rows, { locale: 'de-DE', columns: [{ name: 'total', type: 'number' }] });
    const chart = chartOf(table, 'bar', { x: { field: 'day', timeUnit: 'yearmonth' }, y: sum('total') });
    expect(await drawn(chart)).toContain(`2024-02,${1_203 * times}`);
    expect((await viewOf(chart)).notes.join()).toMatch(/Left out for not being a number: .* of "total" \(offen\)/);
  });

  test("has its instants in the result's zone, or in UTC if the specification asks for that", async () => {
    const table = RichContent.table(
      repeated(['01T03', '01T23', '02T12'].map((at) => ({ at: `2024-03-${at}:00:00Z` }))),
    );
    const monthly = (timeUnit) => chartOf(table, 'bar', { x: { field: 'at', timeUnit }, y: COUNT });
    const zones = { timeZone: 'America/Los_Angeles' };
    expect(await drawn(monthly('yearmonth'), zones)).toBe(`2024-02,${times} 2024-03,${2 * times}`);
    expect((await viewOf(monthly('yearmonth'), zones)).notes).toEqual(['Times are in America/Los_Angeles.']);
    expect(await drawn(monthly('utcyearmonth'), zones)).toBe(`2024-03,${3 * times}`);
  });

  test('has a column converted for the chart, and the others still read as the table reads them', async () => {
    const rows = repeated([2022, 2023, 2023].map((year) => ({ year, total: '1.200', meta: { size: 2 } })));
    const table = RichContent.fromDict({
      kind: 'table',
      headers: Object.keys(rows[0]),
      rows: rows.map(Object.values),
      locale: 'de-DE',
    });
    const chart = chartOf(table, 'point', {
      x: { field: 'year', type: 'temporal' },
      y: sum('total'),
      size: sum('meta.size'),
    });
    expect(await drawn(chart)).toBe(
      `2022-01-01,${1_200 * times},${2 * times} 2023-01-01,${2_400 * times},${4 * times}`,
    );
  });
});

test('a table that was read from text is drawn, and questioned through its chart', async () => {
  const table = RichContent.auto('shop,user.paid\na,"$1,200.50"\nb,$3\na,$1\n');
  const chart = chartOf(table, 'bar', { x: 'shop', y: sum('user.paid') });
  expect(await drawn(chart)).toBe('a,1201.5 b,3');
  expect((await rootOf(chart).table()).columns.map(({ name }) => name)).toEqual(['shop', 'user.paid']);
  expect(await drawn(RichContent.fromDict(JSON.parse(JSON.stringify(chart))))).toBe('a,1201.5 b,3');
});

test("a column's label is its title, and a column that does not add up is not stacked", async () => {
  const columns = [
    { name: 'city', label: 'City' },
    { name: 't', label: 'Temperature', addsUp: false },
  ];
  const table = RichContent.table(
    many(4, (index) => ({ city: `c${index % 2}`, year: `y${index >> 1}`, t: 30 })),
    { columns },
  );
  const { encoding } = (await viewOf(chartOf(table, 'bar', { x: 'year', y: 't', color: 'city' }))).spec;
  expect(encoding).toMatchObject({ y: { $label: 'Temperature', stack: null }, color: { $label: 'City' } });
  const means = chartOf(table, 'bar', { x: 'city', y: { field: 't', aggregate: 'mean' } });
  expect(await rootOf(means).summarize(2_000)).toContain('y "Temperature": mean of t');
});

test("a table's caution and facts reach the summary, the view and the answers about marks", async () => {
  const facts = { caution: 'The last row may be a total.', truncated: true };
  const table = RichContent.fromDict({ kind: 'table', headers: ['n'], rows: [[1], [2]], facts });
  const root = rootOf(chartOf(table, 'bar', { y: sum('n') }));
  const sentences = [facts.caution, 'The rows came with {"truncated":true}.'];
  expect(await root.summarize(2_000)).toContain(sentences.join('\n'));
  expect((await root.view(Infinity)).view).toMatchObject({ doubts: [sentences[0]], notes: [sentences[1]] });
  expect((await root.drawn()).cautions).toEqual([facts.caution]);
});

describe('marks that are named by a unit of time or a bin', () => {
  const table = RichContent.table([
    { at: '2024-01-15T09:05:07', n: 5 },
    { at: '2024-06-08T13:30:20', n: 700 },
    { at: '2024-12-20T21:45:59', n: 1_500 },
  ]);
  async function ask(x, question) {
    const marks = await rootOf(chartOf(table, 'bar', { x, y: sum('n') })).drawn();
    const { rows } = await marks.query(readQuery(question(marks.columns[0].name), marks.columns, 9));
    return rows.map(({ cells }) => cells[1]);
  }
  const channel = (unit) => (unit === 'bin' ? { field: 'n', bin: { step: 500 } } : { field: 'at', timeUnit: unit });
  const where = (unit, op, value) => ask(channel(unit), (column) => ({ filters: [{ column, op, value }] }));

  test.each([
    ['year', '>=', '2024-01-01', [2_205]],
    ['yearquarter', '>=', '2024-10', [1_500]],
    ['yearquarter', '=', '2024', [5, 700, 1_500]],
    ['yearquarter', '<=', '2024-Q2', [5, 700]],
    ['yearquartermonth', '>', '2024-05', [700, 1_500]],
    ['yearweek', '>=', '2024-10', [1_500]],
    ['yearweek', '!=', '2024-06', [5, 1_500]],
    ['yearweek', '<', 'week of 2024-06-02', [5]],
    ['yearweekday', '<', '2024-06-08', [5]],
    ['yeardayofyear', '>', '2024-06-08', [1_500]],
    ['yearmonthdatehours', '>', '2024-06', [1_500]],
    ['quarter', '>=', 2, [700, 1_500]],
    ['month', '>=', 'october', [1_500]],
    ['monthdate', '<', 'June 10', [5, 700]],
    ['week', '<', 10, [5]],
    ['day', '>', 'Tuesday', [1_500, 700]],
    ['date', '<', 10, [700]],
    ['dayofyear', '>', 99, [700, 1_500]],
    ['hours', '>', 9, [700, 1_500]],
    ['hoursminutes', '>=', '13:30', [700, 1_500]],
    ['minutes', '=', 30, [700]],
    ['seconds', '<', 10, [5]],
    ['bin', '>=', 500, [700, 1_500]],
  ])('are filtered by their place: %s %s %s', async (unit, op, value, sums) => {
    expect(await where(unit, op, value)).toEqual(sums);
  });

  test.each(['month', 'monthdate', 'bin'])('are sorted by their place: %s', async (unit) => {
    expect(await ask(channel(unit), (column) => ({ sort: { column, descending: true } }))).toEqual([1_500, 700, 5]);
  });

  test('are not compared with a value that has no place among them', async () => {
    await expect(where('month', '>=', '2024-10')).rejects.toThrow('Pass one of its values, such as "January".');
  });
});

describe('what cannot be drawn', () => {
  const table = RichContent.table([{ shop: 'a', n: 1, logo: 'https://example.com/a.png' }]);
  const own = specOf('bar', [{ n: 1 }], { y: 'n' });

  test.each([
    [own, 'it has data of its own, and is also given { data }'],
    [{ layer: [own] }, 'it has data of its own'],
    [{ type: 'bar', data: { datasets: [] } }, '{ data } needs Vega-Lite'],
  ])('is refused: %j', (spec, message) => {
    expect(() => RichContent.chart(spec, { data: table })).toThrow(message);
  });

  test('but one layer may have its own data', async () => {
    const layer = [{ mark: 'bar', encoding: { y: sum('n') } }, specOf('rule', [{ goal: 5 }], { y: 'goal' })];
    expect(await drawn(RichContent.chart({ layer }, { data: table }))).toBe('1: bar,1, 2: rule,,5');
  });

  test.each([
    ['bar', { y: sum('m') }, [], 'no field "m". It has "shop", "n", "logo".'],
    ['bar', { y: COUNT }, [{ filter: 'datum.N > 0' }], 'no field "N"'],
    ['image', { url: 'logo' }, [], 'loads "https://example.com/a.png", but a view has no network'],
  ])('is named to the person and the model: %s %j %j', async (mark, channels, transform, message) => {
    const chart = chartOf(table, mark, channels, { transform });
    expect((await viewOf(chart)).problems.join()).toContain(message);
    expect(await rootOf(chart).summarize(2_000)).toContain(message);
  });
});

describe('a table that stays in a database', async () => {
  const engine = await startDuckdb();
  afterAll(engine.stop);
  await engine.exec(`create table orders as select i as id, 'r' || (i % 3) as region, (i % 100)::decimal(9, 2) as total,
    timestamptz '2024-01-01 00:00:00+00' + to_minutes(i) as placed from range(120000) t(i)`);

  async function serve(sql, mark, channels, more) {
    const [fetched, statements] = [[], []];
    const run = async (...args) => {
      statements.push(args[0]);
      const answer = await engine.run(...args);
      fetched.push((answer.rows ?? answer).length);
      return answer;
    };
    const make = (shop) => chartOf(shop.table({ sql }), mark, channels, more);
    const server = await serveSql({ dialect: 'duckdb', run }, make, {
      source: { maxRows: 8_000 },
      vitrine: { timeZone: 'Asia/Kolkata' },
    });
    const result = await server.rows();
    return { ...server, fetched, statements, summary: textOf(result), result };
  }

  test('is filtered and grouped there, and its marks and its rows can be questioned', async () => {
    const transform = [{ filter: "datum.placed < '2024-03' && datum.region != 'r0'" }];
    const channels = { x: { field: 'placed', timeUnit: 'yearmonth' }, y: sum('total') };
    const { summary, read, result, fetched } = await serve('select * from orders', 'bar', channels, { transform });
    const judged = await engine.plainRun(`select strftime(placed at time zone 'Asia/Kolkata', '%Y-%m') || ' | ' ||
      sum(total)::int as line from orders where region <> 'r0' group by strftime(placed at time zone 'Asia/Kolkata', '%Y-%m') order by 1 limit 2`);
    const lines = judged.map(({ line }) => line).join('\n');
    expect(Math.max(...fetched)).toBe(2);
    expect(summary).toContain('Times are in Asia/Kolkata.');
    expect(summary.endsWith(lines) || summary.includes(`${lines}\n`), summary).toBe(true);
    expect(await read(handleOf(result), { drawn: true })).toContain(lines);
    expect(await read(handleOf(result), { aggregate: [{ op: 'count' }] })).toContain('120000');
  });

  test('has its points fetched and thinned up to the limit, and past it says why there is no chart', async () => {
    const line = (transform) => serve('select * from orders', 'line', { x: 'placed', y: 'total' }, { transform });
    expect((await line([{ filter: 'datum.id < 7000' }])).summary).toMatch(/Thinned to [\d,]+ of 7,000 points/);
    const { summary, fetched } = await line([]);
    expect(summary).toContain('This chart needs 120,000 rows from its database, since each is a point of its own.');
    expect(Math.max(...fetched)).toBeLessThanOrEqual(8_001);
  });

  test("keeps the statement's order, however many its rows are", async () => {
    const channels = { x: { field: 'region', sort: null }, y: COUNT };
    const few = await serve('select * from orders where id < 9 order by region desc', 'bar', channels);
    expect(few.summary).toContain('r2 | 3\nr1 | 3\nr0 | 3');
    const all = await serve('select * from orders order by region desc', 'bar', channels);
    expect(all.summary).toContain('r2 | 40000\nr1 | 40000\nr0 | 40000');
  });

  test.each([
    [{ window: [{ op: 'sum', field: 'n', as: 'y' }] }, [120_000, 80_000, 40_000], true],
    [{ window: [{ op: 'row_number', as: 'y' }], sort: [{ field: 'n' }] }, [3, 2, 1], true],
    [{ stack: 'n', groupby: [], as: ['from', 'y'] }, [120_000, 80_000, 40_000], true],
    [{ window: [{ op: 'row_number', as: 'y' }], sort: [{ field: 'region' }] }, [1, 2, 3], false],
    [{ window: [{ op: 'rank', as: 'y' }], sort: [{ field: 'n' }] }, [1, 1, 1], false],
  ])('gives %j its groups in that order, if the order matters', async (after, figures, isSorted) => {
    const transform = [{ aggregate: [{ op: 'count', as: 'n' }], groupby: ['region'] }, after];
    const channels = { x: 'region', y: { field: 'y', type: 'quantitative' } };
    const { summary, statements } = await serve('select * from orders order by region desc', 'bar', channels, {
      transform,
    });
    expect(summary).toContain(figures.map((figure, at) => `r${at} | ${figure}`).join('\n'));
    expect(statements.join().includes('row_number')).toBe(isSorted);
  });

  test('gives a tie for the greatest to the group that comes first', async () => {
    const transform = [
      { aggregate: [{ op: 'count', as: 'n' }], groupby: ['region'] },
      { joinaggregate: [{ op: 'argmax', field: 'n', as: 'top' }] },
      { filter: 'datum.region == datum.top.region' },
    ];
    const channels = { x: 'region', y: { field: 'n', type: 'quantitative' } };
    const { summary } = await serve('select * from orders order by region desc', 'bar', channels, { transform });
    expect(summary).toContain('r2 | 40000');
  });

  test('has a group with no time counted as a group when the model draws it', async () => {
    const sql = 'select case when id % 2 = 0 then placed end as placed from orders';
    const { show, result } = await serve(sql, 'bar', { y: COUNT });
    const question = { groupBy: [{ column: 'placed', unit: 'week' }], aggregate: [{ op: 'count' }] };
    const chart = { mark: 'line', x: 'placed', y: 'count' };
    const shown = await show(handleOf(result), { ...question, chart });
    expect(textOf(shown)).toContain('1 group with no "placed" cannot be placed in time.');
  });

  test('that fails makes the call fail, and is not taken for a chart with no marks', async () => {
    const { summary, errors } = await serve("select error('boom') as n from orders", 'bar', { y: COUNT, x: 'n' });
    expect([summary.includes('bar mark'), errors.length]).toEqual([false, 1]);
  });
});

test('points that lack a figure are counted, and the gaps of a line are not', async () => {
  const table = RichContent.table(
    ['x', 'y', 's'],
    [
      [1, 1, 5],
      [2, 2, null],
      [3, null, 4],
      [4, null, 9],
    ],
  );
  const { notes } = await viewOf(chartOf(table, 'point', { x: 'x', y: 'y', size: 's' }));
  expect(notes).toEqual(['2 records with no "y" cannot be drawn.', '1 record with no "s" cannot be drawn.']);
  expect((await viewOf(chartOf(table, 'line', { x: 'x', y: 'y' }))).notes).toBeUndefined();
});

test('linked parts tell once what came with their rows', async () => {
  const data = RichContent.auto({ has_more: true, items: many(20, (id) => ({ shop: 'ab'[id % 2], total: id })) });
  const chart = RichContent.chart({ mark: 'bar', encoding: { x: { field: 'shop' }, y: sum('total') } });
  const told = async (parts) =>
    (await rootOf(RichContent.dashboard(parts, { data })).summarize(4_000)).match(/"has_more":/g);
  expect(await told([chart, chart])).toHaveLength(1);
  expect(await told([chart, chart, data])).toHaveLength(1);
});

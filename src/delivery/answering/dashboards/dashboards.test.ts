// The dashboards and pivots that the model composes, through the official client.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { many } from '../../../../test/support/content.ts';
import { startDuckdb } from '../../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../../test/support/engines/serve.ts';

const REGIONS = ['North', 'South', 'East'];
const ORDERS = many(600, (index) => ({
  order_id: 7_000 + 3 * index,
  placed: new Date(Date.UTC(2023, 0, 1 + index)).toISOString().slice(0, 10),
  year: index < 365 ? 2023 : 2024,
  region: REGIONS[index % 3],
  customer: `Customer ${index % 50}`,
  unit_price: 1 + (index % 40) / 4,
  total: 10 + index,
}));
const SUM = { op: 'sum', column: 'total' };
const sumOf = (rows) => rows.reduce((sum, { total }) => sum + total, 0);
const titlesIn = (text) => [...text.matchAll(/Chart "(.*?)"/g)].map(([, title]) => title);

async function serve(content = RichContent.table(ORDERS, { title: 'Orders' })) {
  const vitrine = new Vitrine({ timeZone: 'UTC' });
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine);
  const handle = handleOf(await call(client, 'a'));
  return async (request) => {
    const result = await call(client, 'vitrine_show_result', { handle, ...request });
    const read = async (question) =>
      textOf(await call(client, 'vitrine_read_result', { handle: handleOf(result), ...question }));
    return {
      text: textOf(result),
      isError: result.isError,
      read,
      drawn: (part) => read({ part, drawn: true, limit: 100 }),
    };
  };
}

describe('with nothing named', () => {
  test.each([
    ['a table', RichContent.table(ORDERS), {}],
    ['JSON', RichContent.json({ orders: ORDERS }), { path: 'orders' }],
    ["a dashboard's data", RichContent.dashboard([{ kind: 'table' }], { data: RichContent.table(ORDERS) }), {}],
  ])('%s gets metrics, charts and its rows', async (_, content, place) => {
    const { text, drawn, read } = await (await serve(content))({ ...place, dashboard: {} });
    expect(titlesIn(text)).toEqual([
      'Sum of total by month',
      'Sum of total by region',
      'Sum of total by customer',
      'Rows by total',
      'Rows by unit price',
    ]);
    expect(text).toContain(`Sum of total: ${sumOf(ORDERS)}`);
    expect(text).toContain('Mean of total: 309.5');
    expect(await drawn('0')).toMatch(/Rows \| 600.*\nSum of total.*\nMean of unit price.*\nMean of total/);
    expect(await read({ aggregate: [SUM] })).toMatch(new RegExp(`\n${sumOf(ORDERS)}$`));
  });

  test.each([
    [
      'ids and years',
      (index) => ({ id: index, zip: 10_001 + (index % 7), built: 1_950 + (index % 9), total_year: 2_020 }),
    ],
    ['levels', (index) => ({ temperature: index / 3, avg_total: index % 9, balance: `$${index}`, share: `${index}%` })],
    ['mixed currencies', (index) => ({ total: `${index % 2 ? '$' : '€'}${index}` })],
  ])('%s are not summed', async (_, rowAt) => {
    const show = await serve(RichContent.table(many(40, (index) => ({ team: `T${index % 3}`, ...rowAt(index) }))));
    const { text } = await show({ dashboard: {} });
    expect(text).toContain('Rows by team');
    expect(text).not.toMatch(/sum of/i);
  });

  test('what the author says of a column decides', async () => {
    const columns = [
      { name: 'total', addsUp: false },
      { name: 'unit_price', addsUp: true },
      { name: 'region', hidden: true },
    ];
    const { text } = await (await serve(RichContent.table(ORDERS, { columns })))({ dashboard: {} });
    expect(titlesIn(text).join()).toMatch(/^Sum of unit price by month/);
    expect(text).not.toMatch(/sum of total|by region/i);
  });

  test.each([
    ['no rows', RichContent.table(['a', 'b'], [])],
    ['one row', RichContent.table(ORDERS.slice(0, 1))],
    [
      'empty and odd cells',
      RichContent.table(
        many(30, (at) => ({
          'a.b[0]': at % 2 ? 'x"' : null,
          none: null,
          ok: at % 3 === 0,
          day: at ? `2024-01-${10 + (at % 9)}` : 'TBD',
          cost: at % 4 ? at : 'n/a',
        })),
      ),
    ],
    [
      'headers that repeat',
      RichContent.table(
        ['k', 'total', 'total'],
        many(30, (at) => [`k${at % 2}`, at, 2 * at]),
      ),
    ],
  ])('a table with %s has a dashboard', async (_, table) => {
    const { text, isError } = await (await serve(table))({ dashboard: {} });
    expect(isError, text).toBeUndefined();
    expect(text).not.toMatch(/could not|cannot/);
  });

  test('groups are drawn by their own figures', async () => {
    const { text } = await (await serve())({ groupBy: ['region'], aggregate: [{ ...SUM, as: 'sold' }], dashboard: {} });
    expect(titlesIn(text)).toEqual(['Sum of sold by region']);
  });
});

test('filters and a search apply first, and the drawing says so', async () => {
  const { text, drawn } = await (await serve())({
    filters: [{ column: 'year', op: '=', value: 2024 }],
    search: 'th',
    dashboard: { metrics: [{ ...SUM, as: 'Revenue' }], charts: [{ mark: 'bar', x: 'region', y: 'total', op: 'sum' }] },
  });
  const kept = ORDERS.filter(({ year, region }) => year === 2024 && region !== 'East');
  expect(text).toContain('This is of the rows where year = 2024, and a cell has "th".');
  expect(text).toContain(`Revenue: ${sumOf(kept)}`);
  expect(await drawn('1')).toContain(`North | ${sumOf(kept.filter(({ region }) => region === 'North'))}`);
});

test.each([
  [{ mark: 'bar', x: 'total', y: 'region' }, 'Sum of total by region'],
  [{ mark: 'bar', x: 'region', y: 'count' }, 'Rows by region'],
  [{ mark: 'bar', x: 'region', y: 'unit_price' }, 'Mean of unit price by region'],
  [{ mark: 'bar', x: 'region', y: 'customer', op: 'distinct' }, 'customer by region'],
  [{ mark: 'line', x: 'placed', y: 'total', color: 'region', unit: 'quarter' }, 'Sum of total by quarter and region'],
  [{ mark: 'histogram', x: 'placed' }, 'Rows by month'],
  [{ mark: 'histogram', x: 'total', step: 100 }, '7 bar marks'],
  [{ mark: 'rect', x: 'placed', y: 'region', unit: 'weekday', color: 'total' }, '21 rect marks'],
  [{ mark: 'arc', x: 'region', y: 'total' }, '3 arc marks'],
  [{ mark: 'arc', x: 'customer', y: 'total' }, '"customer" has bars'],
])('%j is drawn', async (chart, words) => {
  expect((await (await serve())({ dashboard: { charts: [chart] } })).text).toContain(words);
});

test('what a chart leaves out is said in each answer about it', async () => {
  const show = await serve(RichContent.table([...ORDERS, { ...ORDERS[0], total: 1e6 }]));
  const charts = [
    { mark: 'bar', x: 'customer', y: 'total' },
    { mark: 'histogram', x: 'total' },
  ];
  const { drawn } = await show({ dashboard: { charts } });
  expect(await drawn('0')).toMatch(/top 10 of 50 values of customer[\s\S]*Customer 0 \| 1003420/);
  expect(await drawn('1')).toContain('Outliers of total are left out');
});

test('a pivot has totals, chooses a unit for dates, and may join a dashboard', async () => {
  const show = await serve();
  const pivot = { rows: ['region'], columns: ['year'], values: [SUM] };
  expect((await show({ pivot })).text).toMatch(new RegExp(`^Pivot "Orders"[\\s\\S]*\\| ${sumOf(ORDERS)}$`, 'm'));
  expect((await show({ pivot: { columns: ['placed'] } })).text).toMatch(/grouped by quarter[\s\S]*2023-Q1/);
  expect((await show({ pivot: { rows: ['placed'], unit: 'year' } })).text).toContain('2023 | 365');
  expect((await show({ pivot: { rows: [{ column: 'placed', unit: 'year' }] } })).text).toContain('2023 | 365');
  expect((await show({ pivot, dashboard: { metrics: [SUM] } })).text).toMatch(/Part 1: Pivot[\s\S]*Part 2: Table/);
});

test.each([
  [
    { dashboard: { charts: [{ mark: 'point', x: 'total', y: 'unit_price' }] } },
    'A point chart cannot be linked. Use rect',
  ],
  [{ dashboard: { charts: [{ mark: 'bar', x: 'regoin' }] } }, 'In dashboard.charts[0]: There is no column "regoin"'],
  [{ dashboard: { charts: [{ mark: 'bar', x: 'region', y: 'order_id' }] } }, '"order_id" is no amount'],
  [{ dashboard: { charts: [{ mark: 'bar', x: 'region', color: 'customer' }] } }, 'has 50 values'],
  [{ dashboard: { charts: [{ mark: 'bar', x: 'region', y: 'total', op: 'p90' }] } }, 'must be one of: count'],
  [{ dashboard: { metrics: [{ op: 'sum', column: 'region' }] } }, 'In dashboard.metrics[0]'],
  [{ dashboard: { filters: [{ column: 'region', op: '=', value: 'East' }] } }, 'put filters beside dashboard'],
  [{ dashboard: { graphs: [] } }, 'dashboard has no key "graphs"'],
  [{ dashboard: 'yes' }, 'dashboard must be an object'],
  [{ dashboard: { metrics: [SUM] }, chart: { mark: 'histogram', x: 'total' } }, 'put it in dashboard.charts'],
  [{ pivot: {} }, 'pivot needs rows or columns'],
  [{ pivot: { values: [SUM] } }, 'pivot needs rows or columns'],
  [{ pivot: { rows: ['placed'], unit: 'hour' } }, 'it has no hours'],
])('%j is refused', async (request, words) => {
  const { text, isError } = await (await serve())(request);
  expect([isError, text]).toEqual([true, expect.stringContaining(words)]);
});

test("the source's buttons and refresh are not taken over", async () => {
  const table = RichContent.table(ORDERS)
    .withActions([{ label: 'Purge', tool: 'a' }])
    .withRefresh({ tool: 'a' });
  const vitrine = new Vitrine();
  vitrine.registerTool('a', {}, () => table);
  const client = await connect(vitrine);
  const shown = await call(client, 'vitrine_show_result', { handle: handleOf(await call(client, 'a')), dashboard: {} });
  expect(JSON.stringify(shown._meta)).not.toMatch(/Purge|"refresh"/);
});

describe('from a database', () => {
  const SQL = `SELECT i AS id, DATE '2024-01-01' + CAST(i % 300 AS INTEGER) AS placed, 'R' || i % 4 AS region,
    'C' || i % 700 AS customer, CASE WHEN i = 5 THEN 1000000 ELSE i % 100 END AS total FROM range(60000) AS t(i)`;
  const database = {};
  beforeAll(async () => Object.assign(database, await startDuckdb()));
  afterAll(() => database.stop());

  test.each([
    [[], 60_000],
    [[{ column: 'region', op: '=', value: 'R1' }], 15_000],
    [[{ column: 'id', op: '<', value: 800 }], 800],
  ])('the rows that pass %j stay there', async (filters, total) => {
    let most = 0;
    const run = async (...given) => {
      const answer = await database.run(...given);
      most = Math.max(most, (answer.rows ?? answer).length);
      return answer;
    };
    const { rows, show, read, errors } = await serveSql({ ...database, run }, (shop) => shop.table({ sql: SQL }));
    const handle = handleOf(await rows());
    const charts = [
      { mark: 'bar', x: 'customer', y: 'total' },
      { mark: 'histogram', x: 'total' },
    ];
    for (const request of [{ dashboard: {} }, { dashboard: { charts } }, { pivot: { rows: ['region'] } }]) {
      const shown = await show(handle, { filters, ...request });
      expect(textOf(shown)).toMatch(request.pivot ? /Pivot of/ : /Part \d: Table.*database/i);
      expect(textOf(shown)).not.toMatch(/could not|cannot/);
      expect(await read(handleOf(shown), { aggregate: [{ op: 'count' }] })).toMatch(new RegExp(`\n${total}$`));
    }
    expect([errors, most <= 1_001]).toEqual([[], true]);
  });
});

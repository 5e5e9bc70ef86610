// A figure of the model's dashboard or pivot is right, or says what is in doubt.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../../../test/support/connect.ts';
import { many } from '../../../../test/support/content.ts';

const sumOf = (column) => ({ op: 'sum', column });

async function serve(content, timeZone = 'UTC') {
  const vitrine = new Vitrine({ timeZone });
  vitrine.registerTool('a', {}, () => content);
  const client = await connect(vitrine);
  const first = handleOf(await call(client, 'a'));
  const read = async (question, handle = first) =>
    textOf(await call(client, 'vitrine_read_result', { handle, ...question }));
  const show = async (request) => {
    const result = await call(client, 'vitrine_show_result', { handle: first, ...request });
    return {
      text: textOf(result),
      seen: JSON.stringify(result._meta),
      read: (question) => read(question, handleOf(result)),
    };
  };
  return { read, show };
}

describe("a parent's field", () => {
  const orders = RichContent.json([
    { id: 1, total: 100, lines: [{ sku: 'a' }, { sku: 'b' }] },
    { id: 2, total: 50, lines: [{ sku: 'a' }] },
  ]);
  const [path, sum, doubt] = ['[*].lines[*]', sumOf('[*].total'), 'is counted once for each item'];

  test('gets no figure unasked', async () => {
    const { text } = await (await serve(orders)).show({ path, dashboard: {} });
    expect(text).toContain('Rows: 3');
    expect(text).not.toMatch(/(Sum|Mean) of/);
  });

  test.each([
    { dashboard: { metrics: [sum] } },
    { dashboard: { charts: [{ mark: 'bar', x: 'sku', y: '[*].total', op: 'sum' }] } },
    { pivot: { rows: ['sku'], values: [sum] } },
    { chart: { mark: 'bar', x: 'sku', y: '[*].total' } },
    { groupBy: ['sku'], aggregate: [sum] },
  ])('is said to repeat in %j', async (request) => {
    const { text, seen } = await (await serve(orders)).show({ path, ...request });
    expect(text.split(doubt).length, text).toBeGreaterThan(1);
    expect(seen).toContain(doubt);
  });

  test('is said to repeat in a sum, and not in a greatest value', async () => {
    const { read } = await serve(orders);
    expect(await read({ path, aggregate: [sum] })).toContain(doubt);
    expect(await read({ path, aggregate: [{ ...sum, op: 'max' }] })).not.toContain(doubt);
  });
});

test.each([
  ['pivot', { limit: 2, pivot: { rows: ['r'], values: [sumOf('amount')] } }],
  ['dashboard', { offset: 2, dashboard: {} }],
])('a %s of a page says so to both, and in later answers', async (name, request) => {
  const table = RichContent.table(many(4, (at) => ({ r: 'ab'[at % 2], amount: at + 1 })));
  const { text, seen, read } = await (await serve(table)).show(request);
  for (const said of [text, seen, await read({ aggregate: [sumOf('amount')] })])
    expect(said).toContain(`The ${name} has only 2 of 4 rows, and any total or share is of those alone.`);
});

describe.each([
  ['currency', 'USD', 'JPY'],
  ['Währung', '€', '$'],
  ['c', 'usd', 'krw'],
])('with a column %s that has %s and %s', (name, one, other) => {
  const table = RichContent.table(
    ['item', name, 'total', 'qty'],
    [
      ['a', one, 10, 1],
      ['b', other, 1_000, 2],
    ],
  );
  const doubt = `"${name}" names several currencies`;

  test('amounts are summed unasked only by currency', async () => {
    const { text } = await (await serve(table)).show({ dashboard: {} });
    expect(text).toMatch(new RegExp(`Sum of qty: 3[\\s\\S]*Sum of total by ${name}`));
    expect(text).not.toMatch(/1,?010|Mean of total/);
  });

  test('a figure across them is in doubt', async () => {
    const { show, read } = await serve(table);
    const aggregate = [sumOf('total')];
    expect((await show({ pivot: { columns: [name], values: aggregate } })).text).toContain(doubt);
    expect((await show({ columns: ['item', 'total'], dashboard: { metrics: aggregate } })).text).toContain(doubt);
    expect(await read({ aggregate })).toContain(doubt);
    expect(await read({ aggregate, groupBy: [name] })).not.toContain(doubt);
    expect(await read({ aggregate: [sumOf('qty')] })).not.toContain(doubt);
  });
});

const dayAt = (at) => new Date(Date.UTC(2025, 0, 1 + at)).toISOString().slice(0, 10);
const daily = (days, keeps = (_) => true) =>
  RichContent.table(many(days, (at) => ({ day: dayAt(at), amount: 1 })).filter(({ day }) => keeps(day)));
const by = (unit, op = 'sum') => ({ groupBy: [{ column: 'day', unit }], aggregate: [{ op, column: 'amount' }] });
const UNTIL_JUNE = { filters: [{ column: 'day', op: '<=', value: '2025-06-03' }] };
const LATE_DECEMBER = { filters: [{ column: 'day', op: 'not in', value: many(20, (at) => dayAt(334 + at)) }] };

describe('periods', () => {
  test.each([
    [185, by('month')],
    [185, { ...by('month'), ...UNTIL_JUNE }],
    [365, LATE_DECEMBER],
  ])('of %i days have no change where %j hides whether they are whole', async (days, request) => {
    const { text } = await (await serve(daily(days))).show({ ...request, dashboard: {} });
    expect(text).toContain('Sum of');
    expect(text).not.toContain('change:');
  });

  test('keep their change under a filter that leaves them whole', async () => {
    const filters = [{ column: 'day', op: '<=', value: '2025-11' }];
    expect((await (await serve(daily(365))).show({ filters, dashboard: {} })).text).toContain(
      '-3.2% 2025-11 vs 2025-10',
    );
  });

  test('that are weeks are never put into months', async () => {
    const { show } = await serve(daily(365));
    expect((await show({ ...by('week'), dashboard: {} })).text).toMatch(/by week[\s\S]*highest 7 \(2025-01-06/);
    expect((await show({ ...by('week'), pivot: { rows: ['day'] } })).text).toContain('grouped by week');
    expect((await show({ ...by('week'), pivot: { rows: ['day'], unit: 'month' } })).text).toContain(
      'cannot be regrouped',
    );
  });
});

describe('a chart along time', () => {
  const charts = [{ mark: 'line', x: 'day', y: 'amount' }];

  test('draws no sums across periods with no rows, and names those', async () => {
    const table = daily(365, (day) => !/-1[01]-/.test(day));
    const { text } = await (await serve(table)).show({ dashboard: { metrics: [sumOf('amount')], charts } });
    expect(text).toContain('10 bar marks');
    expect(text).toContain('There are no rows in 2 months: 2025-10, 2025-11.');
    expect(text).not.toContain('partial');
  });

  test.each([
    [250, {}, 'The last month, 2025-09, is partial.'],
    [185, by('month'), 'The last month, 2025-07, is partial.'],
    [185, { ...by('month'), ...UNTIL_JUNE }, 'The last month, 2025-06, is partial.'],
    [185, by('week'), 'The first week, 2024-12-30, is partial.'],
    [365, LATE_DECEMBER, 'The filters leave only a part of 1 month: 2025-12.'],
  ])('of %i days with %j says: %s', async (days, request, doubt) => {
    const { text, seen, read } = await (await serve(daily(days))).show({ ...request, dashboard: {} });
    for (const said of [text, seen, await read({ part: '1', drawn: true })]) expect(said).toContain(doubt);
  });
});

test('a tile says which period has no figure to compare', async () => {
  const { text, seen } = await (await serve(daily(365, (day) => !/-1[01]-/.test(day)))).show({ dashboard: {} });
  for (const said of [text, seen]) expect(said).toContain('No figure for 2025-11 to compare');
});

test('a tile says that a day had 25 hours', async () => {
  const start = Date.parse('2025-10-24T00:00+02:00');
  const readings = RichContent.table(many(388, (at) => ({ at: new Date(start + at * 900_000), amount: 1 })));
  const { text } = await (await serve(readings, 'Europe/Berlin')).show({ dashboard: {} });
  expect(text).toContain('-4% 2025-10-27 vs 2025-10-26 (24 h vs 25 h)');
});

test.each([
  [
    by('quarter'),
    /Groups: 5\n- Sum of amount: 400\n[\s\S]*"Sum of amount by quarter"[\s\S]*The last quarter, 2026-Q1, is partial/,
  ],
  [by('year', 'median'), /Groups: 2\nPart 1: Chart "Median of amount by year"/],
  [by('month', 'median'), /Groups: 14\nPart 1: Chart "Median of amount by month"/],
])('the groups of %j are drawn as figures of their rows', async (request, expected) => {
  const { text } = await (await serve(daily(400))).show({ ...request, dashboard: {} });
  expect(text).toMatch(expected);
  expect(text).not.toMatch(/Mean of|not a date/);
});

test('ids and postcodes are told from measures by their cells, in any language', async () => {
  const rowAt = (at) => ({
    Kundennummer: 40_001 + 37 * at,
    PLZ: [10_115, 80_331, 20_095, 50_667][at % 4],
    Priorität: 1 + (at % 3),
    Gehalt: 42_000 + 500 * at,
    Dauer: at / 4,
  });
  const { show } = await serve(RichContent.table(many(60, rowAt)));
  const { text } = await show({ dashboard: {} });
  expect(text.match(/(?<=- Mean of )\S+(?=:)/g)).toEqual(['Gehalt', 'Dauer']);
  expect(text).toContain('Rows by PLZ');
  const charts = [{ mark: 'bar', x: 'PLZ', y: 'Kundennummer' }];
  expect((await show({ dashboard: { charts } })).text).toContain('Mean of Kundennummer by PLZ');
});

test.each([
  { dashboard: { metrics: [sumOf('amount')] } },
  { limit: 3, dashboard: { metrics: [sumOf('amount')] } },
  { pivot: { rows: ['r'] } },
])('what came with the rows is said once in %j', async (request) => {
  const { text } = await (await serve(RichContent.auto('r,amount\na,1\nb,2\na,3\nb,4\nTotal,10'))).show(request);
  expect(text.match(/"total row"/g)).toHaveLength(1);
});

test.each(['nonsense[*]', 'lines[*]'])('the path %s is refused for JSON that became a table', async (path) => {
  const orders = RichContent.auto(JSON.stringify(many(5, (id) => ({ id, total: 5, lines: [{ sku: 'a' }] }))));
  expect((await (await serve(orders)).show({ path, dashboard: {} })).text).toContain(`nothing at ${path}`);
});

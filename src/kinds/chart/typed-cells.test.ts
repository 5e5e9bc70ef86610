// Whatever reads a field sees the same typed cell: in a small chart or a large one, of its own records or of any table.
import { RichContent } from 'mcp-vitrine';
import { afterAll, describe, expect, test } from 'vitest';
import { handleOf, textOf } from '../../../test/support/connect.ts';
import { drawnRows, many, rootOf } from '../../../test/support/content.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../test/support/engines/serve.ts';

const ZONES = { timeZone: 'Europe/Berlin' };
// Berlin's clocks go forward between a's two instants, and back between b's. Both b and c are at 02:30 there.
const HEADERS = ['k', 'amount', 'qty', 'day', 'ship', 'at', 'until', 'paid', 'who'];
const ROWS = [
  ['a', '$90.00', 1, '25/03/2024', '28/03/2024', '2024-03-31T00:30:00Z', '2024-03-31T02:30:00Z', 'TRUE', 'x'],
  ['b', '$1,200.50', 7, '30/03/2024', '02/04/2024', '2024-10-27T00:30:00Z', '2024-10-27T02:30:00Z', 'FALSE', 'y'],
  ['c', '$5.00', 2, '01/04/2024', '04/04/2024', '2024-10-27T01:30:00Z', '2024-10-27T03:30:00Z', 'TRUE', null],
  ['d', 'N/A', 3, 'N/A', '', '', '', '', ''],
  ['e', '—', 4, '', '', '2024-03-31T22:30:00Z', '', 'FALSE', 'x'],
];
const SQL = `select t.* from (values
  ('a', 90, 1, date '2024-03-25', date '2024-03-28', timestamptz '2024-03-31 00:30:00+00', timestamptz '2024-03-31 02:30:00+00', true, 'x'),
  ('b', 1200.5, 7, '2024-03-30', '2024-04-02', '2024-10-27 00:30:00+00', '2024-10-27 02:30:00+00', false, 'y'),
  ('c', 5, 2, '2024-04-01', '2024-04-04', '2024-10-27 01:30:00+00', '2024-10-27 03:30:00+00', true, null),
  ('d', null, 3, null, null, null, null, null, ''),
  ('e', null, 4, null, null, '2024-03-31 22:30:00+00', null, false, 'x')) t(${HEADERS.map((name) => `"${name}"`)})`;

const K = { field: 'k', type: 'nominal' };
const filtered = (filter) => ({ mark: 'bar', transform: [{ filter }], encoding: { x: K, y: { aggregate: 'count' } } });
const figure = (y, transform = []) => ({ mark: 'bar', transform, encoding: { y: { type: 'quantitative', ...y } } });
const mean = (calculate) => figure({ field: 'made', aggregate: 'mean' }, [{ calculate, as: 'made' }]);

const FILTERS = [
  ["datum.day == '2024-03-25'", 'a'],
  ["datum.day == '2024-03'", 'ab'],
  [{ field: 'day', oneOf: ['2024-03-25', '2024-04'] }, 'ac'],
  ["indexof(['2024-03-30'], datum.day) >= 0", 'b'],
  ["datum.at == '2024-03-31'", 'a'],
  ["datum.at != '2024-03-31'", 'bcde'],
  [{ field: 'at', equal: '2024-10-27' }, 'bc'],
  [{ field: 'day', valid: true }, 'abc'],
  [{ field: 'at', valid: false }, 'd'],
  [{ field: 'who', valid: true }, 'abe'],
  ['utchours(datum.at) == 0', 'ab'],
  ["datum.at < '2024-10-27T01:00:00Z'", 'abe'],
  [{ field: 'at', gte: '2024-10-27T02:00:00+01:00' }, 'c'],
  [{ field: 'at', gte: Date.UTC(2024, 9, 27, 1) }, 'c'],
  ['datum.ship > datum.day', 'abc'],
  ['datum.paid', 'ac'],
  [{ field: 'at', timeUnit: 'month', equal: 4 }, 'e'],
];
const FIGURES = [
  [figure({ field: 'qty', aggregate: { argmax: 'amount' } }), 7],
  [figure({ field: 'qty', aggregate: { argmin: 'amount' } }), 2],
  [figure({ field: 'best.amount' }, [{ aggregate: [{ op: 'argmax', field: 'qty', as: 'best' }] }]), 1200.5],
  [figure({ field: 'amount', aggregate: 'distinct' }), 3],
  [figure({ field: 'day', aggregate: 'distinct' }), 3],
  [mean('(datum.ship - datum.day) / 86400000'), 3],
  [mean('(time(datum.until) - time(datum.at)) / 3600000'), 2],
  [mean('(datum.until - datum.at) / 3600000'), 2],
  [mean('isValid(datum.day) ? month(datum.day) : 9'), 5],
  [figure({ field: 'made', aggregate: 'max' }, [{ calculate: 'time(datum.at) / 1000', as: 'made' }]), 1_729_992_600],
  [mean('date(datum.day + 86400000 * 2)'), 31 / 3],
];
/** These grow with the number of rows. */
const COUNTS = [
  [figure({ field: 'amount', aggregate: 'valid' }), 3],
  [figure({ field: 'amount', aggregate: 'missing' }), 2],
];

const engine = await startDuckdb();
afterAll(engine.stop);

async function ofDatabase(spec, times, source) {
  const make = (shop) => RichContent.chart(spec, { data: shop.table({ sql: `${SQL}, range(${times})` }) });
  const server = await serveSql({ dialect: 'duckdb', run: engine.run }, make, { source, vitrine: ZONES });
  const result = await server.rows();
  expect(server.errors).toEqual([]);
  return { summary: textOf(result), marks: () => server.read(handleOf(result), { drawn: true }) };
}

const recordsOf = (times) =>
  many(ROWS.length * times, (index) => Object.fromEntries(HEADERS.map((name, at) => [name, ROWS[index % 5][at]])));

const SOURCES = {
  'its own records': (spec, times) =>
    drawnRows(RichContent.chart({ ...spec, data: { values: recordsOf(times) } }), ZONES),
  'a held table': (spec, times) =>
    drawnRows(RichContent.chart(spec, { data: RichContent.table(recordsOf(times)) }), ZONES),
  'a database': async (spec, times) => {
    const lines = (await (await ofDatabase(spec, times)).marks()).split('\n');
    return lines.filter((line) => /^([a-e] \| )?[\d.]+$/.test(line)).map((line) => line.split(' | '));
  },
};

describe.each([
  ['its own records', 1],
  ['a held table', 1],
  ['a held table', 1_001],
  ['a database', 1],
  ['a database', 1_001],
])('a chart of %s, with each row %d times', (source, times) => {
  const marksOf = (spec) => SOURCES[source](spec, times);

  test.each(FILTERS)('keeps by the filter %j the rows %s', async (filter, kept) => {
    expect((await marksOf(filtered(filter))).join(' ')).toBe([...kept].map((k) => `${k},${times}`).join(' '));
  });

  test.each([...FIGURES, ...COUNTS.map(([spec, count]) => [spec, count * times])])('%j is %d', async (spec, value) => {
    expect((await marksOf(spec)).flat().map(Number)).toEqual([expect.closeTo(value, 3)]);
  });
});

test.each([1, 300])('text among numbers is no value to count, with each row %d times', async (times) => {
  const values = many(20 * times, (index) => ({ n: index % 20 === 0 ? 'TBD' : index % 20 }));
  const counted = (aggregate) =>
    drawnRows(RichContent.chart({ ...figure({ field: 'n', aggregate }), data: { values } }));
  expect([await counted('valid'), await counted('distinct')].flat(2)).toEqual([19 * times, 19]);
});

describe('an instant that is also drawn as a time', () => {
  const chartOf = (filter) => {
    const encoding = { x: { field: 'at', type: 'temporal' }, y: K };
    return RichContent.chart({ data: { values: recordsOf(1) }, mark: 'point', transform: [{ filter }], encoding });
  };
  const keptBy = async (filter) => (await drawnRows(chartOf(filter), ZONES)).map((row) => row[1]).join('');

  test('keeps its offset in the hour that comes twice', async () => {
    expect(await keptBy("datum.at >= '2024-10-27T01:00:00Z'")).toBe('c');
    expect(await keptBy('datum.until - datum.at == 7200000')).toBe('abc');
  });

  test('is compared with the first of two times that have no offset, and a note says so', async () => {
    const filter = "datum.at > '2024-10-27T02:45'";
    expect(await keptBy(filter)).toBe('c');
    expect(await rootOf(chartOf(filter), ZONES).summarize(2_000)).toContain('comes twice in Europe/Berlin');
  });
});

test("text still matches the author's spelling of a cell that is also computed with", async () => {
  const filter = {
    and: ['datum.paid && year(datum.day) > 0', { field: 'paid', equal: 'TRUE' }, "datum.day != '25/03/2024'"],
  };
  expect(await SOURCES['a held table'](filtered(filter), 1)).toEqual([['c', 1]]);
});

describe('a database with more rows than may be fetched', () => {
  const summaryOf = async (filter) => (await ofDatabase(filtered(filter), 100, { maxRows: 200 })).summary;

  test.each([
    ['year(datum.day) == 2024 && month(datum.day) == 3', 'c'],
    [{ field: 'at', timeUnit: 'month', equal: 4 }, 'e'],
    [{ field: 'at', timeUnit: 'yearmonth', equal: { year: 2024, month: 3 } }, 'a'],
    [{ field: 'day', gte: { year: 2024, month: 4, date: 1 } }, 'c'],
    ["datum.at >= '2024-10-27T01:00:00Z'", 'c'],
  ])('does the filter %j itself', async (filter, kept) => {
    const summary = await summaryOf(filter);
    expect(summary.match(/^. \| \d+$/gm), summary).toEqual([`${kept} | 100`]);
    expect(summary).not.toContain('comes twice');
  });

  test('quotes a filter that it cannot do as the author wrote it', async () => {
    expect(await summaryOf("datum.qty=='3'")).toContain(`cannot do the transform {"filter":"datum.qty=='3'"}.`);
  });
});

// A large chart is compiled to a query, whether its records are its own, a held table's or a database's.
// The judge is Vega itself, with no step of ours, on all the records.

import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { afterAll, expect, test } from 'vitest';
import { specOf, sum } from '../../../test/support/charts.ts';
import { handleOf, textOf } from '../../../test/support/connect.ts';
import { drawnRows, many, rootOf } from '../../../test/support/content.ts';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { serveSql } from '../../../test/support/engines/serve.ts';
import { startSqlite } from '../../../test/support/engines/sqlite.ts';
import { isThorough } from '../../../test/support/thorough.ts';
import { decodeSlice, SCENE_META_KEY } from '../../protocol/view-protocol.ts';
import { gridOfLayers } from './layers.ts';
import { PLAIN_LOOK } from './look.ts';
import { drawLayers } from './server/run-vega.ts';
import { readLayers } from './vega/marks.ts';
import { runChart } from './vega/view.ts';

const amounts = fc.sample(fc.option(fc.integer({ min: -2_000, max: 9_000 }), { freq: 40 }), {
  seed: 12,
  numRuns: 6_000,
});
const RECORDS = amounts.map((amount, index) => ({
  kind: ['a', 'A', 'b', null][index % 4],
  team: `t${index % 7}`,
  day: new Date(Date.UTC(2023, 10, 1 + (index % 400))).toISOString().slice(0, 10),
  amount: amount === null ? null : amount / 8,
  size: (index * 37) % 1_001,
  tenths: (1_000 + ((index * 7) % 41)) / 10,
  at: new Date(Date.UTC(2024, 0, 1, 0, index * 47)).toISOString().slice(0, 19),
}));
const TABLE = RichContent.table(RECORDS);

// SQLite's driver may have to be compiled, so only the interop tests use it.
const engine = await (isThorough ? startSqlite() : startDuckdb());
afterAll(engine.stop);
const sqlRow = (record) => `(${Object.values(record).map((cell) => JSON.stringify(cell).replaceAll('"', "'"))})`;
await engine.exec(`create table records
  (kind text, team text, day date, amount double, size integer, tenths double, "at" timestamp);
  insert into records values ${RECORDS.map(sqlRow)}`);

/** The database refuses to give most of its rows, so a chart is drawn only if it does the grouping. */
async function fromDatabase({ data: _, ...spec }) {
  const make = (shop) => RichContent.chart(spec, { data: shop.table({ sql: 'select * from records' }) });
  const { rows, view } = await serveSql(engine, make, { source: { maxRows: 2_000 } });
  const result = await rows();
  const chart =
    result._meta[SCENE_META_KEY].root.view ??
    JSON.parse(decodeSlice(await view(handleOf(result), { ask: 'part', path: '' })).text).view;
  return {
    summary: textOf(result),
    spec: chart.spec,
    rows: chart.spec && gridOfLayers(await drawLayers(chart.spec)).rows,
  };
}

const nominal = (field, more) => ({ field, type: 'nominal', ...more });
const amount = (aggregate) => ({ field: 'amount', type: 'quantitative', aggregate });
const bins = (field, bin = true) => ({ field, bin, type: 'quantitative' });
const count = { aggregate: 'count' };
const viewOf = async (spec) => (await rootOf(RichContent.chart(spec)).view(Infinity)).view;
const sorted = (rows) => rows.toSorted((one, other) => String(one).localeCompare(String(other)));

/** Checks the chart of a specification's own records, and of a held table of them. Gives the marks that it expects. */
async function expectMarksOf(spec) {
  const near = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, 6) : cell);
  const marks = sorted(gridOfLayers(await drawLayers(spec)).rows).map((row) => row.map(near));
  const { data: _, ...bare } = spec;
  expect(marks.length).toBeGreaterThan(1);
  expect(sorted(await drawnRows(RichContent.chart(spec)))).toEqual(marks);
  expect(sorted(await drawnRows(RichContent.chart(bare, { data: TABLE })))).toEqual(marks);
  return marks;
}

test.each([
  ...['sum', 'mean', 'median', 'min', 'max', 'stdev', 'valid'].map((op) => [
    op,
    'bar',
    { x: nominal('kind'), y: amount(op) },
  ]),
  ['distinct', 'bar', { x: nominal('team'), y: { field: 'size', aggregate: 'distinct' } }],
  ['a stack with no aggregate', 'bar', { x: nominal('team'), y: amount(), color: nominal('kind') }],
  ['a histogram', 'bar', { x: bins('amount'), y: count }],
  ['a heat map', 'rect', { x: bins('amount', { maxbins: 30 }), y: bins('size', { step: 250 }), color: count }],
  ['months', 'line', { x: { field: 'day', timeUnit: 'yearmonth' }, y: amount('mean'), color: nominal('team') }],
  ['weekdays', 'bar', { x: { field: 'day', timeUnit: 'day', type: 'ordinal' }, y: count, row: nominal('kind') }],
  ['a sort', 'bar', { x: nominal('team', { sort: { field: 'size', op: 'mean' } }), y: count }],
  [
    'a filter on days',
    'bar',
    { x: { field: 'day', timeUnit: 'yearmonth' }, y: count },
    [{ filter: 'datum.day > datetime(2024, 2, 15)' }],
  ],
  ['months of any year', 'bar', { x: { field: 'day', timeUnit: 'month' }, y: amount('mean'), color: nominal('kind') }],
  ['weeks', 'line', { x: { field: 'day', timeUnit: 'yearweek' }, y: amount('max') }],
  ...['yearweek', 'week', 'quarter', 'month', 'date'].map((timeUnit) => [
    `medians by ${timeUnit}`,
    'line',
    { x: { field: 'day', timeUnit }, y: amount('median') },
  ]),
  ['every other month', 'line', { x: { field: 'day', timeUnit: { unit: 'yearmonth', step: 2 } }, y: amount('sum') }],
  ['hours of the week', 'line', { x: { field: 'at', timeUnit: 'dayhours' }, y: amount('median') }],
  ['bins of a fraction', 'bar', { x: bins('tenths', { step: 0.1 }), y: count }],
  ['bins that start anywhere', 'bar', { x: bins('amount', { nice: false }), y: sum('size') }],
  ['bins that leave values out', 'bar', { x: bins('size', { extent: [100, 600] }), y: amount('mean') }],
  ['medians by bin', 'bar', { x: bins('amount'), y: { field: 'size', aggregate: 'median' } }],
  [
    'bins of a calculation',
    'bar',
    { x: bins('net'), y: count },
    [{ calculate: 'datum.size - datum.amount / 2', as: 'net' }, { filter: { field: 'kind', oneOf: ['a', 'b'] } }],
  ],
  [
    'a time unit from a transform',
    'line',
    { x: { field: 'month', type: 'temporal' }, y: count },
    [{ timeUnit: 'yearmonth', field: 'day', as: 'month' }],
  ],
  ['a pie', 'arc', { theta: sum('size'), color: nominal('team') }],
  [
    'a filter',
    'bar',
    { x: nominal('team'), y: sum('twice') },
    [{ filter: 'datum.size > 9' }, { calculate: '2 * datum.size', as: 'twice' }],
  ],
  [
    'a transform',
    'bar',
    { x: nominal('team'), y: { field: 'n', type: 'quantitative' } },
    [{ aggregate: [{ op: 'count', as: 'n' }], groupby: ['team'] }],
  ],
])('%s is sent as its marks, which are those of all the records', async (_, mark, channels, transform = []) => {
  const spec = specOf(mark, RECORDS, channels, { transform });
  const marks = await expectMarksOf(spec);
  expect(sorted((await fromDatabase(spec)).rows)).toEqual(marks);
  expect((await viewOf(spec)).spec.data.values.length).toBeLessThan(200);
});

test.each([
  [
    'the median of every other month',
    { x: { field: 'day', timeUnit: { unit: 'month', step: 2 } }, y: amount('median') },
    [],
    'cannot work out this aggregate over these bins or units of time',
  ],
  [
    'a function in a filter',
    { x: nominal('team'), y: amount('sum') },
    [{ filter: 'datum.size > 9' }, { filter: 'datum.size % 2 == 0' }],
    'cannot do the transform {"filter":"datum.size % 2 == 0"}',
  ],
  ['a fold', { x: nominal('key'), y: sum('value') }, [{ fold: ['size', 'amount'] }], 'cannot do the transform {"fold"'],
])(
  '%s is worked out from the rows, of which a database gives no more than its limit',
  async (_, channels, transform, why) => {
    const spec = specOf('bar', RECORDS, channels, { transform });
    await expectMarksOf(spec);
    expect((await viewOf(spec)).isReduced).toBe(true);
    const { summary, rows } = await fromDatabase(spec);
    expect(rows).toBeUndefined();
    expect(summary).toContain(why);
    expect(summary).toMatch(/needs [\d,]+ rows from its database.* The limit, maxRows, is 2,000/);
  },
);

const redIf = (test) => ({ condition: { test, value: 'red' }, value: 'blue' });

test.each([
  [sum('size'), "datum.team == 't1'"],
  [sum('size'), "datum.sum_size > 428500 && datum['sum_size'] > 0"],
  [sum('size'), { and: [{ field: 'size', aggregate: 'sum', gt: 428_500 }, { not: { field: 'team', equal: 't1' } }] }],
  [count, 'datum.__count > 857'],
  [
    { field: 'size', type: 'quantitative' },
    { field: 'team', oneOf: ['t1', 't2'] },
  ],
])('a database groups %j, and a colour still follows the test %j', async (y, test) => {
  const spec = specOf('bar', RECORDS, { x: nominal('team'), y, color: redIf(test) });
  const redTeams = async (drawn) => {
    const [{ items }] = readLayers(await runChart(drawn, PLAIN_LOOK));
    return [...new Set(items.filter(({ fill }) => fill === 'red').map(({ datum }) => datum.team))].sort();
  };
  const expected = await redTeams(spec);
  expect(expected.length % 7).toBeGreaterThan(0);
  expect(await redTeams((await fromDatabase(spec)).spec)).toEqual(expected);
});

test.each([
  ['cannot work out "variance" of "amount".', 'bar', { y: amount('variance') }],
  ['cannot work out "max" of "day", which is a date.', 'point', { y: { field: 'day', aggregate: 'max' } }],
  ['cannot work out boxplot marks', 'boxplot', { y: amount() }],
  ['cannot group by {"field":"size","bin":{"anchor":5}}', 'bar', { x: bins('size', { anchor: 5 }), y: count }],
  ['it has too many groups', 'bar', { x: nominal('at'), y: count }],
  ['each is a mark of its own', 'text', { text: 'size' }],
  ['reads "size", which it is not grouped by', 'bar', { y: amount(), color: redIf('datum.size > 5') }],
  ['cannot do the transform {"sample":5}', 'bar', { y: count }, { transform: [{ sample: 5 }] }],
  [
    'a transform reads a selection or a control',
    'bar',
    { y: count },
    { params: [{ name: 'least', value: 0, bind: { input: 'range' } }], transform: [{ filter: 'datum.size > least' }] },
  ],
])('a chart that needs too many rows of a database says why: %s', async (why, mark, channels, more) => {
  const { summary } = await fromDatabase(specOf(mark, RECORDS, { x: nominal('team'), ...channels }, more));
  expect(summary).toContain(why);
});

test('groups keep the order of their first records, and labels their spelling', async () => {
  const values = many(6_000, (index) => ({
    price: index === 5_999 ? '$2.50' : ['$9.00', '$1,200.00', '$3.00'][index % 3],
  }));
  const spec = specOf('bar', values, { x: nominal('price', { sort: null }), y: count });
  expect((await drawnRows(RichContent.chart(spec))).join(' ')).toBe('$9.00,2000 $1,200.00,2000 $3.00,1999 $2.50,1');
});

test('shapes on a map keep their geometry through a transform that Vega runs', async () => {
  const values = many(6_000, (id) => ({
    type: 'Feature',
    id,
    geometry: { type: 'Point', coordinates: [id / 100, 0] },
  }));
  const { spec } = await viewOf(specOf('geoshape', values, {}, { transform: [{ filter: 'datum.id % 3000 == 0' }] }));
  expect(spec.data.values).toEqual([values[0], values[3_000]]);
});

test('a division by zero gives an empty value, and says so', async () => {
  const transform = [{ calculate: '1 / datum.size', as: 'share' }];
  const spec = specOf('bar', RECORDS, { y: { field: 'share', aggregate: 'max' } }, { transform });
  expect(await drawnRows(RichContent.chart(spec))).toEqual([[1]]);
  expect((await viewOf(spec)).notes).toContain('"share" divides by zero in 6 records, which gives an empty value.');
});

test('a filtered line is thinned among the records that pass', async () => {
  const values = many(30_000, (x) => ({ x, y: { 12345: 999, 20000: 5_000, 20001: -999 }[x] ?? x % 50, odd: x % 2 }));
  const transform = [{ filter: 'datum.odd == 1' }, { calculate: 'datum.y * 2', as: 'y' }];
  const summary = await rootOf(RichContent.chart(specOf('line', values, { x: 'x', y: 'y' }, { transform }))).summarize(
    2_000,
  );
  expect(summary).toContain('of 15,000 points');
  expect(summary).toContain('y, lowest -1998 (x 20001), highest 1998 (x 12345)');
});

test('a thinned stack keeps its highest total, where no one series is at its highest', async () => {
  const spikes = { '7000 a': 80, '7000 b': 80, '7001 a': 90, '7002 b': 90 };
  const values = many(20_000, (index) => {
    const [x, series] = [index >> 1, 'ab'[index % 2]];
    return { x, series, y: spikes[`${x} ${series}`] ?? 1 };
  });
  const spec = specOf('area', values, { x: 'x', y: 'y', color: 'series' });
  expect(await rootOf(RichContent.chart(spec)).summarize(2_000)).toMatch(/highest totals.*highest 160 /s);
});

test.each([
  ['line', /Thinned to [\d,]+ of 30,000 points: the lowest and highest of each short stretch/],
  ['point', /Thinned to 20,000 of 30,000 points: an even sample, and the extremes/],
])('a long %s chart is thinned, says so, and keeps its extremes', async (mark, note) => {
  const values = many(30_000, (x) => ({ x, y: { 12345: 999, 20001: -999 }[x] ?? x % 50 }));
  const spec = specOf(mark, values, { x: 'x', y: 'y' });
  const summary = await rootOf(RichContent.chart(spec)).summarize(2_000);
  expect(summary).toMatch(note);
  expect(summary).toContain('y, lowest -999 (x 20001), highest 999 (x 12345)');
  expect((await viewOf(spec)).notes.join()).toMatch(note);
});

test.each([
  ['point', { x: 'x', y: 'gappy' }, '22,500', '7,500 points cannot be placed, for want of a value.'],
  ['point', { x: 'x', y: 'x', size: 'gappy' }, '22,500', '7,500 points cannot be placed, for want of a value.'],
  [
    'point',
    { x: 'x', y: { field: 'digit', scale: { type: 'log' } } },
    '27,000',
    '3,000 points cannot be placed. A log',
  ],
  ['line', { x: 'x', y: 'gappy' }, '22,500', '7,500 points cannot be placed, for want of a value.'],
])('a thinned %s chart of %j counts only the points that are drawn', async (mark, channels, all, note) => {
  const values = many(30_000, (x) => ({ x, gappy: x % 4 ? x % 50 : null, digit: x % 10 }));
  const summary = await rootOf(RichContent.chart(specOf(mark, values, channels))).summarize(2_000);
  const [, drawn] = /([\d,]+) point(?: marks|s):\n/.exec(summary);
  expect(summary).toContain(`Thinned to ${drawn} of ${all} points`);
  expect(summary).toContain(note);
});

test('a chart that filters by a control keeps its records', async () => {
  const params = [{ name: 'least', value: 0, bind: { input: 'range' } }];
  const spec = specOf(
    'bar',
    RECORDS,
    { x: 'team', y: count },
    { params, transform: [{ filter: 'datum.size >= least' }] },
  );
  expect((await viewOf(spec)).spec.data.values).toHaveLength(RECORDS.length);
});

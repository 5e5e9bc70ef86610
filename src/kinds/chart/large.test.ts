// A large chart is aggregated by the data layer. The judge is Vega itself, with no step of ours, on all the records.
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { specOf, sum } from '../../../test/support/charts.ts';
import { drawnRows, many, rootOf } from '../../../test/support/content.ts';
import { gridOfLayers } from './layers.ts';
import { drawLayers } from './server/run-vega.ts';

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
}));
const nominal = (field, more) => ({ field, type: 'nominal', ...more });
const amount = (aggregate) => ({ field: 'amount', type: 'quantitative', aggregate });
const bins = (field, bin = true) => ({ field, bin, type: 'quantitative' });
const count = { aggregate: 'count' };
const viewOf = async (spec) => (await rootOf(RichContent.chart(spec)).view(Infinity)).view;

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
  const sorted = (rows) => rows.toSorted((one, other) => String(one).localeCompare(String(other)));
  const near = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, 6) : cell);
  const { rows } = gridOfLayers(await drawLayers(spec));
  expect(rows.length).toBeGreaterThan(2);
  expect(sorted(await drawnRows(RichContent.chart(spec)))).toEqual(sorted(rows).map((row) => row.map(near)));
  expect((await viewOf(spec)).spec.data.values.length).toBeLessThan(200);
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

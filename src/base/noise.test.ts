import fc from 'fast-check';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { many, summarize } from '../../test/support/content.ts';
import { meantJson, meantNumber } from './noise.ts';

const NOISY = 205990.33000000002;

test.each([
  [NOISY, 205990.33],
  [-(0.1 + 0.2), -0.3],
  [100.1 - 100, 0.1],
  [4987654.320000012, 4987654.32],
  [12345678901.230001, 12345678901.23],
  [0.1 * 3 * 10, 3],
  [3.3e-9 * (1 + Number.EPSILON), 3.3e-9],
])('%d was meant as %d', (number, meant) => {
  expect(meantNumber(number)).toBe(meant);
});

test.each([
  1 / 3,
  -122.41941550123457,
  Math.PI,
  2 ** 53 - 1,
  1e21,
  1700000000.000001,
  1700000000000.001,
  1.00000000001,
])('%d keeps every digit', (number) => {
  expect(meantJson(JSON.stringify([number]))).toBe(JSON.stringify([number]));
});

test('a price times a quantity reads as it would on paper', () => {
  const product = fc.property(fc.nat(1e8), fc.nat(1_000), (cents, quantity) => {
    expect(meantNumber((cents / 100) * quantity)).toBe((cents * quantity) / 100);
  });
  fc.assert(product, { seed: 1, numRuns: 1_000 });
});

test('text stays as it was written', () => {
  expect(meantJson(JSON.stringify({ [NOISY]: [`"${NOISY}`, NOISY] }))).toBe(`{"${NOISY}":["\\"${NOISY}",205990.33]}`);
});

const records = many(400, (id) => ({
  name: `n${id}`,
  total: id === 0 ? NOISY : id,
  whole: id === 0 ? 0.1 * 3 * 10 : 9,
}));
const bars = { labels: ['a', 'b'], datasets: [{ label: 'Total', data: [1, NOISY] }] };

test.each([
  ['a small table', RichContent.table(records.slice(0, 2))],
  ['a large table', RichContent.table(records)],
  ['nested cells', RichContent.table([{ list: [{ total: NOISY }] }])],
  ['what is beside the rows', RichContent.auto(JSON.stringify({ sum: NOISY, rows: records.slice(1) }))],
  ['small JSON', RichContent.json({ total: NOISY })],
  ['large JSON', RichContent.json({ total: NOISY, records })],
  ['metrics', RichContent.metrics([{ label: 'Total', value: NOISY, delta: NOISY }])],
  ['a tree', RichContent.tree([{ label: 'Total', detail: NOISY }])],
  ['swatches', RichContent.swatches([{ label: 'Total', detail: NOISY }])],
  ['Chart.js', RichContent.chart({ type: 'bar', data: bars })],
])('the summary of %s has no noise', async (_, rich) => {
  const summary = await summarize(rich, 1_700);
  expect(summary).toContain('205990.33');
  expect(summary).not.toContain('205990.330');
});

test('answers have no noise, a filter finds the number as it was shown, and the cells stay exact', async () => {
  const vitrine = new Vitrine();
  const table = RichContent.table(records);
  vitrine.registerTool('table', {}, () => table);
  vitrine.registerTool('json', {}, () => RichContent.json(records));
  const client = await connect(vitrine);
  const read = async (tool, question) =>
    textOf(await call(client, 'vitrine_read_result', { handle: handleOf(await call(client, tool)), ...question }));
  const where = (column, op, value) => read('table', { filters: [{ column, op, value }] });
  const row = /\nn0 \| 205990.33 \| 3$/;
  expect(await read('table', { search: 'n0' })).toMatch(row);
  expect(await where('total', '=', 205990.33)).toMatch(row);
  expect(await where('total', '=', NOISY)).toMatch(row);
  expect(await where('whole', '=', 3)).toMatch(row);
  expect(await where('total', '>', 205990.33)).toMatch(/^No rows/);
  expect(await read('json', { path: '[0]' })).toBe('{"name":"n0","total":205990.33,"whole":3}');
  expect(await read('json', { path: '[*].total', limit: 1 })).toContain('[0].total: 205990.33\n');
  expect(table.toDict().rows[0][1]).toBe(NOISY);
});

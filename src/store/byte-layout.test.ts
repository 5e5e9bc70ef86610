import fc from 'fast-check';
import { expect, test } from 'vitest';
import { many } from '../../test/support/content.ts';
import { runNow } from '../base/work.ts';
import { CellTable } from '../data/cells/cell-table.ts';
import { readValue, writeValue } from './streams.ts';

const tableOf = (rows, width) => ({ kind: 'table', rows: runNow(CellTable.from(rows, width)), title: '\n \t[1]' });
const resultOf = (...components) => ({
  format: 3,
  owner: 'Ada',
  expiresAt: 8e15,
  content: { kind: 'dashboard', components },
});
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

const piecesOf = (value) => writeValue({ write: async (_, pieces) => [...pieces] }, '', value);
const bytesOf = async (value) => Buffer.concat(await piecesOf(value));
/** Reads bytes that come in pieces of this length. */
function read(bytes, length = 65_536) {
  const pieces = many(Math.ceil(bytes.length / length), (index) =>
    bytes.subarray(index * length, (index + 1) * length),
  );
  return readValue({ read: async () => pieces }, '');
}

const cellsOf = (row) => [
  row,
  row / 8 - 9,
  `é\u2028\n${row}]`,
  row % 7 ? `${row},${row % 10}0` : 'n/a',
  row % 5 ? `2024-03-${10 + (row % 20)} 09:30:00+02:00` : null,
  [true, { a: [row % 3] }, 'true', '', 'caf\udce9', 7][row % 6],
];

test('a long result goes out in short pieces with its long text once, and comes back packed', async () => {
  const text = `\ufeff${'end\n😀'.repeat(100_000)}\ud83d`;
  const tree = { list: many(20_000, (id) => ({ id })), ...JSON.parse('{"__proto__":1}'), inner: { text }, last: 2 };
  const table = tableOf(many(40_000, cellsOf), 6);
  const long = { ...resultOf(table, { kind: 'json', value: tree }), details: text };
  const pieces = await piecesOf(long);
  const bytes = Buffer.concat(pieces);
  expect(bytes.toString('latin1', 0, 100)).toMatch(/^vitrine 3\n.{9}\[\{"owner":"Ada","expiresAt":8000000000000000\}/s);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(1_000_000);
  expect(bytes.toString().split('😀')).toHaveLength(100_001);
  const value = await read(bytes);
  expect(value.content.components[0].rows).toBeInstanceOf(CellTable);
  expect(value.content.components[0].rows.bytes).toBe(table.rows.bytes);
  expect(isSame(value, long)).toBe(true);
});

test('any cells read back, however the bytes are cut', async () => {
  const numeral = fc.stringMatching(/^-?\d{1,3}([.,]\d{1,3})?$/);
  const cell = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.integer(), fc.string({ unit: 'binary' }), numeral);
  const rows = fc.array(fc.tuple(cell, numeral, fc.nat(70_000)), { maxLength: 400, size: 'max' });
  const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 500 }), async (some, length) => {
    const result = resultOf(tableOf(some, 3));
    expect(isSame(await read(await bytesOf(result), length), result)).toBe(true);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

test('bytes that are cut short anywhere, or have any one byte changed, are refused', async () => {
  const whole = await bytesOf(resultOf(tableOf([cellsOf(1).slice(1, 4), cellsOf(2).slice(1, 4)], 3)));
  const outcomes = new Set();
  for (let at = 0; at < whole.length; at++) {
    const changed = Buffer.from(whole);
    changed[at] ^= 1 << (at % 8);
    for (const bytes of [whole.subarray(0, at), changed])
      outcomes.add(await read(bytes).catch(({ message }) => message));
  }
  expect([...outcomes]).toEqual(['The stored result is damaged or cut short. Run the tool again.']);
});

test('frames that have changed places are refused', async () => {
  const rows = many(100_000, (row) => [row]);
  const whole = await bytesOf(resultOf(tableOf(rows, 1)));
  const [start, length] = [whole.indexOf(Buffer.from(Float64Array.of(0, 1).buffer)) - 9, 9 + 256 * 1024];
  const [one, two, three] = [start, start + length, start + 2 * length];
  expect([whole[one], whole[two]]).toEqual([10, 10]);
  const parts = [[0, one], [two, three], [one, two], [three]].map((range) => whole.subarray(...range));
  await expect(read(Buffer.concat(parts))).rejects.toThrow('damaged');
});

test('a later format is named', async () => {
  await expect(read(Buffer.from('vitrine 4\n…'))).rejects.toThrow('format 4, which needs a newer mcp-vitrine');
});

test.each([
  ['as it is', (json) => json],
  ['after a formatter', (json) => JSON.stringify(JSON.parse(json), null, '\t')],
  ['after a change of line ends', (json) => json.replaceAll('\n', '\r\n')],
])('the JSON of format 2, with its rows on lines of their own, opens %s', async (_, change) => {
  const json = '{"format":2,"content":{"kind":"table","rows":[\n \t[1,"é"],[2,"]"],\n \t[3,null]\n]}}';
  expect(isSame(await read(Buffer.from(change(json)), 1), JSON.parse(json))).toBe(true);
  await expect(read(Buffer.from(change(json).slice(0, -9)))).rejects.toThrow('damaged or cut short');
});

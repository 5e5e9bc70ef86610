import fc from 'fast-check';
import { expect, test } from 'vitest';
import { many } from '../../test/support/content.ts';
import { runNow } from '../base/work.ts';
import { CellTable } from '../data/cells/cell-table.ts';
import { parseResultText, resultText } from './result-text.ts';

const tableOf = (rows, width) => ({ kind: 'table', rows: runNow(CellTable.from(rows, width)), title: '\n \t[1]' });
const resultOf = (...components) => ({
  format: 2,
  owner: 'Ada',
  expiresAt: 9,
  content: { kind: 'dashboard', components },
});
const textOf = (result) => [...resultText(result)].join('');
/** As it comes back from a file or from Redis. */
const stored = (text, length) =>
  Buffer.from(text)
    .toString()
    .match(new RegExp(`.{1,${length}}`, 'gs'));
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

const cellsOf = (row) => [
  row,
  row / 8 - 9,
  `é\u2028\n${row}]`,
  row % 7 ? `${row},${row % 10}0` : 'n/a',
  row % 5 ? `2024-03-${10 + (row % 20)} 09:30:00+02:00` : null,
  [true, { a: [row % 3] }, 'true', '', 'caf\udce9', 7][row % 6],
];
const text = `${'end\n😀'.repeat(100_000)}\ud83d`;
const tree = { list: many(20_000, (id) => ({ id })), ...JSON.parse('{"__proto__":1}'), inner: { text }, last: 2 };
const long = { ...resultOf(tableOf(many(40_000, cellsOf), 6), { kind: 'json', value: tree }), original: text };

test('a small result is plain JSON', async () => {
  const result = resultOf(tableOf(many(20, cellsOf), 6));
  expect(textOf(result)).toBe(JSON.stringify(result));
  expect(isSame(await parseResultText(stored(textOf(result), 3)), result)).toBe(true);
});

test('a long result goes out in short pieces with its long text once, and comes back packed', async () => {
  const pieces = [...resultText(long)];
  expect(pieces[0]).toMatch(/^vitrine-records 1\nobject\nmembers \{"format":2,"owner":"Ada","expiresAt":9\}/);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(500_000);
  expect(pieces.join('').split('😀')).toHaveLength(100_001);
  const read = await parseResultText(stored(pieces.join(''), 65_536));
  expect(read.content.components[0].rows).toBeInstanceOf(CellTable);
  expect(isSame(read, long)).toBe(true);
});

test('any cells read back, however the text is cut', async () => {
  const numeral = fc.stringMatching(/^-?\d{1,3}([.,]\d{1,3})?$/);
  const cell = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.integer(), fc.string({ unit: 'binary' }), numeral);
  const rows = fc.array(fc.tuple(cell, numeral, fc.nat(70_000)), { minLength: 1 });
  const property = fc.asyncProperty(rows, fc.integer({ min: 50, max: 500 }), async (some, length) => {
    const result = resultOf(
      tableOf(
        many(12_000, (row) => some[row % some.length]),
        3,
      ),
    );
    expect(textOf(result)).toContain('\ntable 12000\n');
    expect(isSame(await parseResultText(stored(textOf(result), length)), result)).toBe(true);
  });
  await fc.assert(property, { seed: 5, numRuns: 15 });
});

test('text that is cut short, damaged or of a later layout is refused', async () => {
  const whole = textOf({ ...resultOf(), original: 'a\n'.repeat(600_000) });
  await expect(parseResultText([whole.slice(0, -'end\n'.length)])).rejects.toThrow('cut short');
  await expect(parseResultText([whole.replace('a\na\n', 'a\nabc\n')])).rejects.toThrow('damaged');
  await expect(parseResultText([whole.replace(' 1\n', ' 2\n')])).rejects.toThrow('needs a newer mcp-vitrine');
});

test.each([
  ['as it is', (json) => json],
  ['after a formatter', (json) => JSON.stringify(JSON.parse(json), null, '\t')],
  ['after a change of line ends', (json) => json.replaceAll('\n', '\r\n')],
])('JSON with its rows on lines of their own opens %s', async (_, change) => {
  const json = '{"format":2,"content":{"kind":"table","rows":[\n \t[1,"a"],[2,"]"],\n \t[3,null]\n]}}';
  expect(isSame(await parseResultText(stored(change(json), 7)), JSON.parse(json))).toBe(true);
});

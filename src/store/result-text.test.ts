import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpack } from '../base/packed.ts';
import { runNow } from '../base/work.ts';
import { CellTable } from '../data/memory/cell-table.ts';
import { parseResultText, resultText } from './result-text.ts';

const tableOf = (rows, width) => ({ kind: 'table', rows: runNow(CellTable.from(rows, width)), title: '\n \t[1]' });
const resultOf = (...components) => ({ format: 2, content: { kind: 'dashboard', components } });
const textOf = (result) => [...resultText(result)].join('');
const long = resultOf(
  tableOf(
    Array.from({ length: 20_000 }, (_, row) => [row, `é\u2028\n${row}]`]),
    2,
  ),
);

test('the text is the JSON of the result, and reads back however it is cut', async () => {
  const table = fc.nat(3).chain((width) => {
    const row = fc.array(fc.jsonValue({ maxDepth: 1 }), { minLength: width, maxLength: width });
    return fc.array(row).map((rows) => tableOf(rows, width));
  });
  const property = fc.asyncProperty(table, table, fc.integer({ min: 1, max: 50 }), async (one, other, length) => {
    const result = resultOf(one, { kind: 'markdown', text: 'a' }, resultOf(other).content);
    const [text, json] = [textOf(result), JSON.stringify(result)];
    expect(JSON.stringify(JSON.parse(text))).toBe(json);
    expect(JSON.stringify(await parseResultText(text.match(new RegExp(`.{1,${length}}`, 'gs'))))).toBe(json);
  });
  await fc.assert(property, { seed: 5 });
});

test('a long table goes out in short pieces, and comes back packed', async () => {
  const pieces = [...resultText(long)];
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(pieces.join('').length / 4);
  const read = await parseResultText(pieces);
  expect(read.content.components[0].rows).toBeInstanceOf(CellTable);
  expect(unpack(read)).toEqual(unpack(long));
});

test.each([
  ['a formatter', (text) => JSON.stringify(JSON.parse(text), null, '\t')],
  ['a change of line ends', (text) => text.replaceAll('\n', '\r\n')],
])('it still opens after %s', async (_, change) => {
  expect(unpack(await parseResultText([change(textOf(long))]))).toEqual(unpack(long));
});

test('text that is cut short is refused, even at the end of a row', async () => {
  const pieces = [...resultText(long)];
  await expect(parseResultText(pieces.slice(0, 3))).rejects.toThrow(SyntaxError);
});

import v8 from 'node:v8';
import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { many } from '../../../../test/support/content.ts';
import { isThorough, rounds } from '../../../../test/support/thorough.ts';
import { footprintOf, SHARED_BY_PARSE } from '../../../base/memory.ts';
import { parsedContents } from '../../../content/parse.ts';
import { dataIn } from '../shape-of.ts';
import { readJson } from './json-scanner.ts';

const tricky = fc.string({ unit: fc.constantFrom(...'a"\\,:[]{}\n\u0001é😀'), maxLength: 7 });
/** Values in which strings, lists and objects at any depth are longer than a piece. */
const longValues = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.integer(), tricky, fc.constantFrom(null, true, false, -0.5, [], {})),
    fc.tuple(tricky, fc.nat(30_000)).map(([text, times]) => text.repeat(times)),
    fc.tuple(tricky, fc.nat(6_000)).map(([text, length]) => many(length, (id) => ({ id, [text]: [text] }))),
    fc.nat(9_000).map((length) => Object.fromEntries(many(length, (id) => [`k${id}`, id]))),
    fc.array(tie('value'), { maxLength: 3 }),
    fc
      .array(fc.tuple(fc.oneof(tricky, fc.constant('__proto__')), tie('value')), { maxLength: 3 })
      .map(Object.fromEntries),
  ),
})).value;

function parsedOrNothing(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

test('a long text gives what JSON.parse gives, whole or one value after another', () => {
  const property = (values, indent, between) => {
    const json = JSON.stringify(values.map((value) => [value]));
    const lines = values.map((value) => JSON.stringify([value], undefined, indent));
    expect(JSON.stringify(readJson(`[${lines}]`)) === json).toBe(true);
    expect(JSON.stringify(readJson(lines.join(between))) === json).toBe(true);
  };
  const values = fc.array(longValues, { minLength: 2, maxLength: 4 });
  fc.assert(fc.property(values, fc.constantFrom(0, 1), fc.constantFrom('\n', '', '\r\n '), property), {
    seed: 1,
    numRuns: rounds(60),
  });
});

test('a long text with a fault at any joint is refused, as by JSON.parse', () => {
  const long = 'x'.repeat(70_000);
  const text = JSON.stringify({ a: [long, [long], 1, { b: long }], [long]: [[], long], c: [1, [long, 2]] });
  const joints = [...text.matchAll(/[^x]/g)].map(({ index }) => index).slice(1);
  const wrong = joints
    .filter((_, place) => isThorough || place % 5 === 0)
    .flatMap((at) =>
      ['', ...',:"]}1 '].flatMap((mark) =>
        [at, at + 1].flatMap((end) => {
          const changed = text.slice(0, at) + mark + text.slice(end);
          return JSON.stringify(readJson(changed)) === JSON.stringify(parsedOrNothing(changed))
            ? []
            : changed.replace(/x+/g, 'x');
        }),
      ),
    );
  expect(wrong).toEqual([]);
});

test('long ids keep their digits in every piece', () => {
  const ids = many(9_000, (index) => String(2n ** 62n + BigInt(index)));
  const lines = ids.map((id) => `{"id":${id},"n":-${id},"x":NaN}`);
  const expected = ids.map((id) => ({ id, n: `-${id}`, x: 'NaN' }));
  expect([readJson(lines.join('\n')), readJson(`[${lines}]`)]).toEqual([expected, expected]);
});

const records = many(20_000, (id) => JSON.stringify({ id, at: '10:30' }));
const withLine = (line) => records.with(14_999, line);

test.each([
  ['cut short', `[${records}`, 'it is cut short, as nothing closes the [ (line 1, column 1)'],
  ['with an open line', withLine('{"id":').join('\n'), 'the rules of JSON (line 15,001, column 26)'],
  ['with a broken line', withLine('{"id":1,,"at":2}').join('\n'), 'the rules of JSON (line 15,000, column 8)'],
  ['with a line of words', withLine('timed out').join('\n'), 'is no record (line 15,000, column 1)'],
  ['with half a line', withLine('d":1}').join('\n'), 'is no record (line 15,000, column 1)'],
  ['with a repeated key', `[${withLine('{"id":1,"id":2}').join(',\n')}]`, '"id" is repeated (line 15,000, column 9)'],
  ['with a key that is repeated far on', `{"a":[${records}],\n"a":1}`, 'the key "a" is repeated'],
  ['with a comment', '{"a":1,\n // Two.\n"b":2}', 'an unexpected "/" (line 2, column 2)'],
  ['cut short after words', `Found these:\n[${records}`, 'it is cut short'],
  ['cut short in a string', JSON.stringify([JSON.stringify(records)]).slice(0, -9), 'nothing closes the string'],
  ['that nests too deep', '['.repeat(100_000) + ']'.repeat(100_000), 'deeper than 256 levels'],
])('JSON %s stays text, and says why', (_, text, words) => {
  const dict = RichContent.auto(text).toDict();
  expect([dict.kind, dict.text === text, dict.remark]).toEqual(['code', true, expect.stringContaining(words)]);
});

test.each([
  ['under a wrapper', `{"data":{"items":[${records}]},"ok":true}`],
  ['as lines', records.join('\n')],
  ['in a string', JSON.stringify({ result: `[${records}]` })],
  ['with a stray item', `[${records},1]`],
])('records %s are parsed in pieces, with a pause after each', (_, text) => {
  const parse = vi.spyOn(JSON, 'parse');
  let most = 0;
  for (const _step of dataIn(text)) {
    most = Math.max(
      most,
      parse.mock.calls.reduce((sum, [json]) => sum + json.length, 0),
    );
    parse.mockClear();
  }
  parse.mockRestore();
  expect([most > 0, most < text.length / 2]).toEqual([true, true]);
});

test('long JSON that stays JSON is counted at the memory that it takes', () => {
  const text = `[${records},1]`;
  const { content, bytes } = parsedContents.get(RichContent.auto(text));
  expect(JSON.stringify(content.value) === text).toBe(true);
  expect(bytes / footprintOf(content, SHARED_BY_PARSE).bytes).toBeCloseTo(1, 1);
});

test('JSON that would fill the heap is refused, and the same records are held as a table', () => {
  const heap = vi.spyOn(v8, 'getHeapStatistics').mockReturnValue({ heap_size_limit: 3 * 2 ** 19 });
  onTestFinished(() => heap.mockRestore());
  expect(() => RichContent.auto(`[${records},1]`)).toThrow('a third of the heap');
  expect(RichContent.auto(`[${records}]`).kind).toBe('table');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { many } from '../../test/support/content.ts';
import { rounds } from '../../test/support/thorough.ts';
import { runNow } from '../base/work.ts';
import { PIECE_BYTES, STRING_PIECE_BYTES } from './json-cursor.ts';
import { parseLongMessage, WrittenJson } from './long-message.ts';
import { answeredId, packetOf } from './message.ts';
import { isLongerThan, notSaidIn } from './restating.ts';

const parse = (json) => runNow(parseLongMessage(Buffer.from(json)));
const inAscii = (json) => json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const records = many(9_000, (id) => ({ id, city: ['Zürich', '東京 "😀"\\'][id % 2], tags: [id, null, {}] }));
const json = JSON.stringify(records);

test('a long string reads the same wherever its pieces are cut', () => {
  const awkward = fc.string({
    unit: fc.constantFrom('\\', '"', '\n', '\0', 'é', '東', '😀', '\ud83d', 'u'),
    maxLength: 8,
  });
  const property = fc.property(awkward, fc.nat(24), fc.boolean(), (end, before, isAscii) => {
    const value = [
      'a'.repeat(STRING_PIECE_BYTES - before) + end + 'b'.repeat(PIECE_BYTES),
      end,
      'b'.repeat(PIECE_BYTES) + end,
    ];
    const read = parse(isAscii ? inAscii(JSON.stringify(value)) : JSON.stringify(value));
    expect(read.map((text, index) => text === value[index])).toEqual([true, true, true]);
  });
  fc.assert(property, { seed: 3, numRuns: rounds(100) });
});

test('a long message is written again with the digits of its numbers, and its structured content is not parsed', () => {
  const numbers = '[9007199254740993,1.0]';
  const result = `{"n":${numbers},"list":[1,${json},2.50],"__proto__":{},"structuredContent":{"n":${numbers},"rows":${json}}}`;
  const line = `{"jsonrpc":"2.0","id":1,"result":${result}}\n`;
  const message = parse(line.replaceAll(':[', ' : [ '));
  expect(message.result.structuredContent).toBeInstanceOf(WrittenJson);
  expect(packetOf(message).line === line).toBe(true);
});

test.each([`[${json}`, `[${json},]`, `[${json} 1]`, `[${json}] 1`, `["${'a'.repeat(PIECE_BYTES)}\t"]`])(
  'long text that is not JSON is refused: %#',
  (text) => expect(() => parse(text)).toThrow(SyntaxError),
);

test.each([
  ['{"jsonrpc":"2.0","id":7,"result":{"id":8}}', 7],
  ['{"result":{"a":{"id":8},"id":9},"jsonrpc":"2.0","id":"a\\"}"}\r\n', 'a"}'],
  ['{ "jsonrpc": "2.0", "error": {"code": 1}, "id": 0 }', 0],
  ['{"jsonrpc":"2.0","result":{"a":{},"id":8}}', undefined],
  ['{"jsonrpc":"2.0","id":7,"method":"a","params":{"result":{}}}', undefined],
])('%s answers %j', (line, id) => expect(answeredId(Buffer.from(line))).toBe(id));

const blocksOf = (texts) => texts.map((text) => ({ type: 'text', text }));
const written = (text) => new WrittenJson(Buffer.from(text));
const sorted = records.map(({ id, city, tags }) => ({ city, id, tags }));
const each = records.map((record) => JSON.stringify(record, undefined, 2));

test.each([
  ['indented', [JSON.stringify({ records }, undefined, 2)], `{"records":${json}}`],
  ['escaped', [inAscii(json)], `{"result":${json}}`],
  ['with its keys in another order', [`{"n":1.0,"rows":${json}}`], JSON.stringify({ rows: sorted, n: 1 })],
  ['as a string', [json], inAscii(JSON.stringify({ content: json }))],
  ['with a long string in it', [JSON.stringify({ json })], inAscii(JSON.stringify({ json }))],
  ['as blocks', [json, 'a'], JSON.stringify({ content: blocksOf([json, 'a']) })],
  ['as a block for each record', each, `{"result":${json}}`],
  ['as JSON Lines', [records.map((record) => JSON.stringify(record)).join('\n')], `{"result":${json}}`],
  ['as a list of lists with None', ['1', 'a', 'true', '{"b": 2}'], '{"result":[1,null,["a",[true]],{"b":2}]}'],
])('structured content that repeats the text %s says nothing more', (_, texts, structured) => {
  expect(runNow(notSaidIn(blocksOf(texts), written(structured)))).toBeUndefined();
});

test.each([
  ['a space in a string', json, json.replace(/Zürich(?!.*Zürich)/, 'Zür ich')],
  ['a last record', json, JSON.stringify(records.slice(0, -1))],
  ['a record more', JSON.stringify(records.slice(0, -1)), json],
  ['the last digit of an id', '[{"id":9007199254740993}]', '[{"id":9007199254740992}]'],
  ['a longer number', '[[1],12]', '[[1],123]'],
  ['a key more', `{"rows":${json}}`, `{"rows":${json},"n":1}`],
  ['a key less', `{"n":1,"rows":${json}}`, `{"rows":${json}}`],
  ['the end of a string', json, JSON.stringify(json.slice(0, -1))],
])('%s is a difference', (_, text, other) => {
  const more = runNow(notSaidIn(blocksOf([text]), written(`{"same":${JSON.stringify(text)},"other":${other}}`)));
  expect(String(more) === `{"other":${other}}`).toBe(true);
});

test('a document that a block has too does not make structured content long', () => {
  const structured = written(JSON.stringify({ path: 'a', content: json }));
  expect([[json], ['a']].map((texts) => runNow(isLongerThan(100, structured, blocksOf(texts))))).toEqual([false, true]);
});

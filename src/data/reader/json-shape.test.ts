import fc from 'fast-check';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { openView } from '../../../test/support/browser.ts';
import { many, summarize } from '../../../test/support/content.ts';

const auto = (value, options) => RichContent.auto(value, options).toDict();
const records = [
  { id: 1, name: 'Åsa', tags: ['new'] },
  { id: 2, name: 'Bo', tags: [] },
];
const table = RichContent.table(records).toDict();

describe('records', () => {
  test.each([
    ['a value', records],
    ['JSON', JSON.stringify(records, undefined, 2)],
    ['JSON with a byte order mark', `\ufeff${JSON.stringify(records)}\r\n`],
    ['bytes', Buffer.from(JSON.stringify(records))],
    ['JSON Lines', records.map((each) => JSON.stringify(each)).join('\r\n\r\n')],
    ['one indented object after another', records.map((each) => JSON.stringify(each, undefined, 2)).join('\n')],
    ['a code fence', `\`\`\`json\n${JSON.stringify(records)}\n\`\`\`\n`],
    ['objects with toJSON', records.map((each) => ({ secret: 1, toJSON: () => each }))],
  ])('as %s are a table', (_, value) => expect(auto(value)).toEqual(table));

  test('a wrapper keeps its other keys, and a line of words is the title', () => {
    expect(auto({ total: 90, items: records, next: null })).toEqual({
      ...table,
      title: 'items',
      facts: { total: 90, next: null },
    });
    expect(auto({ data: { users: records, page: { after: 'x' } }, errors: [] }, { title: 'Users' })).toEqual({
      ...table,
      title: 'Users',
      facts: { data: { page: { after: 'x' } }, errors: [] },
    });
    expect(auto(`Found 2 users:\n\n${JSON.stringify(records)}`)).toEqual({ ...table, title: 'Found 2 users:' });
    expect(auto({ columns: table.headers, rows: table.rows, ms: 4 })).toEqual({
      ...table,
      title: 'rows',
      facts: { ms: 4 },
    });
  });

  test('words around JSON are kept', () => {
    const [json, long] = [JSON.stringify(records), 'Checked; in all regions. '.repeat(9).trim()];
    expect(auto(`Found 2 (of 9): ${json}\nAsk for more.`)).toEqual({
      ...table,
      title: 'Found 2 (of 9): Ask for more.',
    });
    expect(auto(`Users\n${long}\n${json}`)).toEqual({ ...table, facts: { notes: ['Users', long] } });
    expect([`const users = ${json};`, `${long}\n{"a":1}`].map((text) => auto(text).kind)).toEqual(['code', 'code']);
  });

  test('a string may have millions of escapes', () => {
    expect(RichContent.auto(JSON.stringify(['"\n'.repeat(8_000_000)])).kind).toBe('json');
  });

  test('the person and the model both get all that stood beside the rows', async () => {
    const cursor = 'c'.repeat(600);
    const content = RichContent.auto({ items: many(5_000, (id) => ({ id })), total: 123_456, page: { cursor } });
    expect(await summarize(content, 1_700)).toContain(
      `Beside the rows: {"total":123456,"page":{"cursor":"${cursor}"}}`,
    );
    const { sees } = await openView(() => content, { width: 360 });
    await sees('total 123456');
    await sees(`page cursor: ${cursor}`);
  });

  test.each([
    ['two lists', { users: records, groups: records }],
    ['a wrapper with much else', { items: records, text: 'x'.repeat(800) }],
    ['a list with a stray item', [...records, null]],
    ['deep records', [{ name: 'src', children: many(40, (index) => ({ name: `file${index}` })) }]],
    ['objects with nothing in common', many(10, (index) => ({ [`key${index}`]: index }))],
    ['no records', { items: [], total: 0 }],
    ['empty records', [{}, {}]],
    ['numbers', [[1, 2]]],
    ['a number', 5],
    ['null', null],
  ])('%s is JSON', (_, value) => expect(auto(value)).toEqual({ kind: 'json', value }));

  test('a number keeps its digits', () => {
    const text = '{"id":1234567890123456789,"a":NaN,"b":-Infinity,"c":1e999,"d":0.10000000000000001,"e":"NaN 1e999"}';
    expect(auto(text).value).toEqual({
      id: '1234567890123456789',
      a: 'NaN',
      b: '-Infinity',
      c: '1e999',
      d: 0.1,
      e: 'NaN 1e999',
    });
    expect(auto('[12345678901234567.891, 9007199254740991, 1e-999, 0e100]').value).toEqual([
      '12345678901234567.891',
      9007199254740991,
      '1e-999',
      0,
    ]);
  });

  test('any JSON text gives what its value gives', () => {
    const nested = fc.jsonValue({ stringUnit: 'binary' }).map((value) => JSON.parse(JSON.stringify([value])));
    const isExact = (value) => !/\d{16}/.test(JSON.stringify(value).replace(/\.\d+/g, ''));
    fc.assert(
      fc.property(nested.filter(isExact), fc.constantFrom(0, 2), (value, indent) => {
        expect(auto(JSON.stringify(value, undefined, indent))).toEqual(auto(value));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('bad input names its cause', () => {
    expect(() => RichContent.auto(undefined)).toThrow('expected a value, got undefined');
    expect(() => RichContent.auto([{ seen: new Set() }])).toThrow('a Set cannot be sent as JSON (at [0].seen)');
    expect(() => RichContent.auto(Uint8Array.of(0xe5, 0x41))).toThrow('the bytes are not UTF-8, so decode them first');
  });
});

test.each([
  ['JSON that is cut short', '[{"id":1,"n":2},\n{"id":3,"n":4},\n{"id":5,"n"'],
  ['JSON that is cut short in a long string', JSON.stringify([JSON.stringify(many(100_000, String))]).slice(0, -9)],
  ['JSON Lines with a broken line', '{"id":1}\n{"id":\n{"id":3}'],
  ['JSON with a repeated key', '{"id":1,"id":2}'],
  ['JSON that nests too deep', '['.repeat(100_000) + ']'.repeat(100_000)],
])('%s stays text', (_, text) => expect(auto(text)).toEqual({ kind: 'code', text }));

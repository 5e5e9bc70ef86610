import { Readable } from 'node:stream';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, test, vi } from 'vitest';
import { summarize } from '../../../../test/support/content.ts';

test('cells that JSON lacks each get their stated form', () => {
  const cells = [new Date(0), 5n, 2n ** 64n, NaN, -Infinity, undefined, { a: [1n] }];
  expect(RichContent.table(cells.map(String), [cells]).toDict().rows).toEqual([
    ['1970-01-01T00:00:00.000Z', 5, '18446744073709551616', 'NaN', '-Infinity', null, { a: [1] }],
  ]);
});

test('objects give a column for each key, in order of first use', () => {
  const records = [{ a: 1 }, JSON.parse('{"__proto__":2,"constructor":3,"a":4}')];
  expect(RichContent.table(records, { title: 'T' }).toDict()).toEqual({
    kind: 'table',
    title: 'T',
    headers: ['a', '__proto__', 'constructor'],
    rows: [
      [1, null, null],
      [4, 2, 3],
    ],
  });
  expect(RichContent.table([]).toDict()).toEqual({ kind: 'table', headers: [], rows: [] });
  expect(RichContent.table(['b', 'a'], [{ a: 1 }]).toDict().rows).toEqual([[null, 1]]);
});

const cycle = [];
cycle.push(cycle);

test.each([
  [
    [
      ['a', 'b', 'c'],
      [...Array(16).fill([1, 2, 3]), [1, 2]],
    ],
    'row 17 has 2 cells, not 3 (at rows[16])',
  ],
  [[['a'], ['x']], 'expected row 1 to be an array'],
  [[['a'], [{ b: 1 }]], 'not a header (at rows[0].b)'],
  [[['a'], [[() => {}]]], 'cannot be sent as JSON (at rows[0][0])'],
  [[['a'], [[cycle]]], 'a cycle'],
  [[['a']], 'expected an array, got undefined (at rows)'],
  [[[{ a: 1 }, 2]], 'expected row 2 to be an object'],
  [[['a'], new Array(5_000_001)], 'limit of 5,000,000 rows'],
  [[new Array(16_385), []], 'limit of 16,384 columns'],
  [[['a'], Array(500).fill(['x'.repeat(1e6)])], 'limit of 400 MiB'],
])('bad input %# is refused with its place', (input, message) => {
  expect(() => RichContent.table(...input)).toThrow(message);
});

test('a large table is summarised as size, ranges and first rows', async () => {
  const rows = Array.from({ length: 1000 }, (_, index) => [
    index - 1,
    index % 2 ? 'a|b' : null,
    `2026-01-${10 + (index % 9)}`,
    `x\n${index}`,
  ]);
  expect((await summarize(RichContent.table(['n', 'tag', 'day', 'note'], rows), 2000)).split('\n').slice(0, 8)).toEqual(
    [
      'Table: 1,000 rows, 4 columns.',
      '- n: number, -1 to 998',
      '- tag: text, a|b; 500 empty',
      '- day: date, 2026-01-10 to 2026-01-18',
      expect.stringMatching(/^- note: text, 1,000 distinct values, such as "x\\n0", "x\\n1", /),
      'First rows:',
      '-1 |  | 2026-01-10 | x\\n0',
      '0 | a\\|b | 2026-01-11 | x\\n1',
    ],
  );
});

describe('columns', () => {
  const records = [{ region: 'North', 2024: 2, zip: 94105, 2023: 1 }];

  test('keys such as 2023 come last, and listed columns first', () => {
    expect(RichContent.table(records).toDict().headers).toEqual(['region', 'zip', '2023', '2024']);
    const columns = ['2024', { name: 'zip', type: 'text' }];
    const dict = { kind: 'table', headers: ['2024', 'zip', 'region', '2023'], rows: [[2, 94105, 'North', 1]], columns };
    expect(RichContent.table(records, { columns }).toDict()).toStrictEqual(dict);
    expect(
      RichContent.table(['region', '2023', '2024', 'zip'], [['North', 1, 2, 94105]], { columns }).toDict(),
    ).toEqual(dict);
    expect(RichContent.fromDict(dict).toDict()).toStrictEqual(dict);
  });

  test('with no records, they are the headers', () => {
    expect(RichContent.table([], { columns: ['a', { name: 'b', type: 'date' }] }).toDict().headers).toEqual(['a', 'b']);
  });

  test.each([
    [['zap'], 'the column "zap" is not among ["region","zip","2023","2024"] (at columns[0])'],
    [['zip', 'zip'], 'is listed twice (at columns[1])'],
    [
      [{ name: 'zip', type: 'string' }],
      'expected one of number, text, date, datetime, boolean, got "string" (at columns[0].type)',
    ],
    [[{ name: 'zip', kind: 'text' }], 'unknown key "kind"'],
    [{ zip: 'text' }, 'expected an array'],
  ])('%j is refused', (columns, message) => {
    expect(() => RichContent.table(records, { columns })).toThrow(message);
  });
});

describe('tableFrom', () => {
  const records = Array.from({ length: 300 }, (_, id) => ({
    id: BigInt(id),
    at: new Date(id),
    ...(id === 200 && { late: 'x' }),
  }));

  test('gives what table gives, even from a cursor that uses one object for every row', async () => {
    async function* cursor() {
      const row = {};
      for (const record of records) {
        delete row.late;
        yield Object.assign(row, record);
      }
    }
    const expected = RichContent.table(records, { title: 'T', columns: ['late'] }).toDict();
    for (const given of [cursor(), records.values(), Readable.from(records)]) {
      expect((await RichContent.tableFrom(given, { title: 'T', columns: ['late'] })).toDict()).toEqual(expected);
    }
  });

  test.each([
    [() => [1], 'expected row 1 to be an object'],
    [() => ({ text: 'x'.repeat(1e7) }), 'limit of 400 MiB'],
  ])('stops and closes a cursor that has no end: %#', async (make, message) => {
    const [record, closed] = [make(), vi.fn()];
    const endless = { [Symbol.iterator]: () => ({ next: () => ({ value: record }), return: () => closed() ?? {} }) };
    await expect(RichContent.tableFrom(endless)).rejects.toThrow(message);
    expect(closed).toHaveBeenCalledOnce();
  });

  test.each([
    [Promise.resolve([]), 'is an await missing?'],
    ['a,b', 'expected an iterable'],
  ])('refuses %s', async (given, message) => {
    await expect(RichContent.tableFrom(given)).rejects.toThrow(message);
  });
});

test('a bad cell of a record is named by its key', () => {
  expect(() => RichContent.table([{ id: 1, placed: new Date(Number.NaN) }])).toThrow('at rows[0].placed');
});

test.each([
  [['1.200', '3.400', '950'], true],
  [['1.200', '3.400'], true],
  [['1.200', '0.400'], false],
  [['1.200', '3.4', '950'], false],
])('%j may be thousands: %s', async (cells, inDoubt) => {
  const summary = await summarize(RichContent.table(cells.map((cell) => ({ cell }))), 2_000);
  expect(summary.includes('1.200 is read as 1.2 and may mean 1200')).toBe(inDoubt);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { RichContent } from 'mcp-vitrine';
import { expect, test, vi } from 'vitest';
import { fixture, readBytes, readFixture } from '../../../../../test/support/files.ts';
import { scratchFolder } from '../../../../../test/support/scratch.ts';

const duckdb = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

async function written(sql, options = 'compression snappy') {
  const path = join(await scratchFolder(), 'a.parquet');
  await duckdb.run(`copy (${sql}) to '${path}' (${options})`);
  return path;
}

const columnsOf = ({ headers, rows }) =>
  Object.fromEntries(headers.map((name, at) => [name, rows.map((row) => row[at])]));

test.each([
  ['pyarrow.parquet', 'Europe/Berlin'],
  ['pyarrow-v2.parquet', 'America/Los_Angeles'],
])('%s keeps every value exactly, in %s', async (name, zone) => {
  vi.stubEnv('TZ', zone);
  expect(columnsOf(await readFixture(name))).toEqual({
    id: ['9223372036854775807', null, -5],
    unsigned: ['18446744073709551615', null, 1],
    price: [-0.07, null, 19.9],
    wide: ['12345678901234567890.123456789', null, -1.5],
    single: [0.1, null, 'Infinity'],
    day: ['2024-03-31', null, '1900-01-01'],
    local: ['2024-03-31T02:30:00.123456', null, '1969-12-31T23:59:59.500'],
    instant: ['2024-03-31T02:30:00.123456Z', null, '1969-12-31T23:59:59.500Z'],
    time: ['09:30:00', null, '23:59:59.001'],
    paid: [true, null, false],
    bytes: ['\\xff00', null, 'text'],
    'user.login': ['åsa', null, null],
    'user.home.city': ['Oslo', null, null],
    'user.tags': [['a', null], null, []],
    lines: [
      [
        { qty: 1, sku: 'x' },
        { qty: '1152921504606846976', sku: null },
      ],
      null,
      [],
    ],
    map: [{ a: 1 }, null, {}],
  });
});

test("Spark's old timestamps have no zone", async () => {
  expect((await readFixture('int96.parquet')).rows.flat()).toEqual([
    '2024-03-31T02:30:00.123456',
    null,
    '1969-12-31T23:59:59.500',
  ]);
});

test.each([
  'compression uncompressed',
  'compression snappy, row_group_size 2048',
  'compression gzip',
  'compression zstd, parquet_version v2',
])('with %s, the rows are those that DuckDB wrote', async (options) => {
  const sql = `select i::int id, ['a', 'ü', null][1 + i % 3] as name, repeat(md5(i::text), 1 + i % 4) note,
    (i * 0.07)::decimal(18, 2) price, date '1969-06-01' + i::int as day, range(i % 4)::int[] list from range(5000) t(i)`;
  const expected = await duckdb.runAndReadAll(
    `select * replace (price::double as price, day::text as day) from (${sql})`,
  );
  const rich = await RichContent.fromFile(await written(sql, options));
  expect(rich.toDict().rows).toEqual(expected.getRowsJson());
});

test("DuckDB's other types are read, and so is a file with no rows", async () => {
  const uuid = '123e4567-e89b-12d3-a456-426614174000';
  const sql = `select '${uuid}'::uuid a, interval 90 second b, 'infinity'::date c, '-infinity'::timestamp d, 4000000000::uint32 e`;
  const read = async (query) => (await RichContent.fromFile(await written(query))).toDict();
  expect((await read(sql)).rows).toEqual([[uuid, 'P0M0DT90S', 'infinity', '-infinity', 4e9]]);
  expect(await read(`${sql} limit 0`)).toMatchObject({ headers: [...'abcde'], rows: [] });
});

test('limits are checked before any page is read', async () => {
  const bytes = readFileSync(await written('select true a from range(5000001)'));
  await expect(readBytes(bytes.fill(255, 8, 200))).rejects.toThrow('more than the limit of 5,000,000 rows');
});

test('a file that cannot be read says why', async () => {
  await expect(RichContent.fromFile(await written('select 1', 'compression brotli'))).rejects.toThrow(
    'it is compressed with BROTLI. Write it with snappy, gzip or zstd',
  );
  const bytes = readFileSync(fixture('pyarrow.parquet'));
  await expect(readBytes(bytes.subarray(0, 900))).rejects.toThrow('the Parquet file is damaged or cut short');
  await expect(readBytes(bytes.fill(0, 20, 900))).rejects.toThrow('the Parquet file is damaged or cut short');
});

// The functions for a DuckDB that the author runs.
import { DuckDBInstance } from '@duckdb/node-api';
import { RichContent } from 'mcp-vitrine';
import { checkQuery, describeTable, loadTable } from 'mcp-vitrine/duckdb';
import { expect, onTestFinished, test } from 'vitest';

async function open(timeZone = 'UTC') {
  const instance = await DuckDBInstance.create();
  onTestFinished(() => instance.closeSync());
  const connection = await instance.connect();
  await connection.run(`set TimeZone = '${timeZone}'`);
  const rowsOf = async (sql) => (await connection.runAndReadAll(sql)).getRowsJS();
  const ask = async (sql, tables) => (await checkQuery(connection, sql, tables)).run(() => rowsOf(sql));
  return { connection, rowsOf, ask };
}

test.each(['UTC', 'America/New_York', 'Asia/Kolkata'])('a table has its typed cells, in %s', async (zone) => {
  const { connection, rowsOf } = await open(zone);
  const content = RichContent.table(
    ['order', 'Unit price', 'day', 'sent', 'clock', 'none'],
    [
      [1, '$1,200.50', '15/03/2024', '2024-03-10T02:30:00Z', '2024-03-10 02:30', null],
      [2, 'N/A', '01/04/2024', '2024-07-01T12:00:00+02:00', '2024-07-01 12:00', null],
    ],
  );
  const table = await loadTable(connection, 'My "orders"', content);
  expect(table.columns.map(({ sqlName, type }) => `${sqlName} ${type}`).join(', ')).toBe(
    '"order" BIGINT, "Unit price" DECIMAL(14,1), day DATE, sent TIMESTAMP WITH TIME ZONE, clock TIMESTAMP, none NULL',
  );
  expect(await rowsOf(`from ${table.sqlName}`)).toEqual([
    [1n, 1200.5, new Date('2024-03-15'), new Date('2024-03-10T02:30Z'), new Date('2024-03-10T02:30Z'), null],
    [2n, null, new Date('2024-04-01'), new Date('2024-07-01T10:00Z'), new Date('2024-07-01T12:00Z'), null],
  ]);
});

test('a load replaces the table, and one that fails leaves the connection usable', async () => {
  const { connection, rowsOf } = await open();
  await loadTable(connection, 't', RichContent.table([{ n: 1 }]));
  await loadTable(connection, 't', RichContent.table([{ n: 2 }]));
  await connection.run('create view v as from t');
  await expect(loadTable(connection, 'v', RichContent.table([{ n: 3 }]))).rejects.toThrow('Catalog Error');
  await loadTable(connection, 'u', RichContent.table([{ n: 4 }]));
  expect(await rowsOf('from v, u')).toEqual([[2n, 4n]]);
  await expect(loadTable(connection, 't', RichContent.json({}))).rejects.toThrow('of kind table');
  await expect(describeTable({ runAndReadAll() {} }, 't')).rejects.toThrow('must be a DuckDBConnection');
});

test('a query may only read the tables that it is checked against', async () => {
  const { connection, ask, rowsOf } = await open();
  await connection.run('create table t as select 1 as n; create table secret as select 2 as n');
  const tables = [await describeTable(connection, 't')];
  expect(await ask('with secret as (from T) from secret', tables)).toEqual([[1]]);
  for (const [sql, cause] of [
    ['from secret', 'does not exist'],
    ['from information_schema.tables', 'does not exist'],
    ['with gone as (delete from t returning n) from gone', 'may only read'],
    ['from t; drop table t', 'Only one statement'],
    ['pivot t on n', 'with IN'],
  ]) {
    await expect(ask(sql, tables), sql).rejects.toThrow(cause);
  }
  const { subquery } = await checkQuery(connection, "select 'é;' as s, n from t; -- it's done;", tables);
  expect(await rowsOf(`from ${subquery}`)).toEqual([['é;', 1]]);
});

test('DECIMAL gives way only for a median or an overflow, and long ids stay exact', async () => {
  const { connection, ask } = await open();
  await connection.run(`create table t (id decimal(38, 0), price decimal(18, 2));
    insert into t values (12345678901234567891, 0.10), (12345678901234567892, 0.25), (1, 900000000000.50)`);
  const tables = [await describeTable(connection, 't')];
  expect(await ask('select median(price), count(distinct id) from t where id > 1', tables)).toEqual([[0.175, 2n]]);
  expect(await ask('select max(price * price) from t', tables)).toEqual([[900000000000.5 ** 2]]);
  await expect(ask('select median(prize) from t', tables)).rejects.toThrow('prize');
  expect(await ask('select price + 0.2 = 0.3 from t where price < 0.2', tables)).toEqual([[true]]);
});

test('an answer gets the notes of what it reads, and the looks of the columns that it keeps', async () => {
  const { connection } = await open();
  const rows = Array.from({ length: 20 }, (_, n) => [n, n === 3 ? 'ask Bo' : n]);
  const format = { style: 'currency', currency: 'EUR' };
  const dict = RichContent.table(['n', 'price'], rows, { columns: ['n', { name: 'price', format }] }).toDict();
  const content = RichContent.fromDict({ ...dict, facts: { caution: 'March is missing.', page: 1 } });
  const table = await loadTable(connection, 't', content);
  const optionsOf = async (sql) => (await checkQuery(connection, sql, [table])).tableOptions();
  const [caution, skipped, beside] = table.notes;
  expect(table.notes).toEqual([
    'Of t: March is missing.',
    'Skipped 1 cell of "t.price" that is not a number (ask Bo).',
    'Of t: The rows came with {"page":1}.',
  ]);
  expect(await optionsOf('select avg(price) as mean from t')).toEqual({
    cautions: [caution, skipped, beside],
    columns: [{ name: 'mean', format, addsUp: false }],
  });
  expect((await optionsOf('select n from t')).cautions).toEqual([caution, beside]);
  expect((await optionsOf('select 1')).cautions).toEqual([]);
});

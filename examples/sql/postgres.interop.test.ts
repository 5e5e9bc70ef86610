import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { call, textOf } from '../../test/support/connect.ts';
import { serveExample } from '../../test/support/engines/example.ts';
import { startPostgres } from '../../test/support/engines/postgres.ts';
import { openPostgres } from './postgres.ts';

let engine: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  engine = await startPostgres();
  // The role may write, so that only the transaction stops it.
  await engine.exec(`
    create role ann login password 'hunter2';
    grant create on schema public to ann;
    create schema "Old Books" authorization ann;
    create table private (n int);
    set role ann;
    create table orders as select n as id, 'c' || n % 3 as city, n * 7 as total from generate_series(1, 5000) n;
    create view "Old Books"."order" as select id as "Id" from orders where id <= 12;
    create sequence counter;
    create function wipe() returns int language sql as 'delete from orders; select 1';
    reset role;`);
});
afterAll(() => engine?.stop());

async function serve(timeoutMs) {
  return serveExample(await openPostgres(engine.url.replace('postgres@', 'ann:hunter2@'), timeoutMs));
}

function quietLog() {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return log;
}

test('it lists what the role may read, and shows each', async () => {
  const { client } = await serve();
  expect(textOf(await call(client, 'list_tables', {})).split('\n')).toEqual([
    '"Old Books"."order" ("Id" integer)',
    'orders (id integer, city text, total integer)',
  ]);
  expect(textOf(await call(client, 'show_table', { name: 'orders' }))).toContain('5,000 rows');
  expect(textOf(await call(client, 'show_table', { name: 'Old Books.order' }))).toMatch(
    /Table "Old Books\.order".*12 rows/s,
  );
});

test('a query gives the figures of direct SQL', async () => {
  const sql = 'select city, count(*) as n, sum(total) as total from orders group by city order by total desc;';
  const expected = (await engine.plainRun(sql)).flatMap(Object.values);
  expect(textOf(await call((await serve()).client, 'query', { sql }))).toMatch(new RegExp(expected.join('\\W+')));
});

test('a join keeps both columns of one name', async () => {
  const sql = 'select * from orders a join orders b on b.id = a.total order by b.id desc limit 1';
  expect(textOf(await call((await serve()).client, 'query', { sql }))).toContain(
    'id (column 1) | city (column 2) | total (column 3) | id (column 4) | city (column 5) | total (column 6)\n714 | c0 | 4998 | 4998 | c0 | 34986',
  );
});

test('a query may end in a semicolon and comments', async () => {
  const sql = "select 703 as n, $a$;'$a$ as s; -- it's done";
  expect(textOf(await call((await serve()).client, 'query', { sql }))).toMatch(/703\W+;'/);
});

test('the model is told what to mend', async () => {
  const { refusal } = await serve();
  expect(await refusal('select citty from orders')).toMatch(/"citty" does not exist.*"orders.city"/s);
  expect(await refusal('select 1 / (5000 - id) as n from orders')).toContain('division by zero');
  expect(await refusal('select * from private')).toContain('permission denied');
});

test('nothing writes, through the tool or beneath it', async () => {
  const { run, refusal } = await serve();
  for (const sql of [
    'delete from orders',
    'with gone as (delete from orders returning id) select * from gone',
    'select * into copied from orders',
    'select wipe()',
    "select nextval('counter')",
    'select * from orders for update',
    "select set_config('transaction_read_only', 'off', false), wipe()",
    'commit; delete from orders',
    'select 1) t; commit; delete from orders; select * from (select 1',
  ]) {
    await refusal(sql);
    await expect(run(sql), sql).rejects.toThrow(/read-only|read-write|multiple commands|syntax error/);
  }
  // Some versions let these write in a read-only transaction. It is never committed.
  for (const sql of ["select set_config('transaction_read_only', null, true), wipe()", 'select lo_create(0)']) {
    await run(sql).catch(() => {});
  }
  const left = `select (select count(*) from orders) as orders, to_regclass('copied') as copied,
    (select count(*) from pg_largeobject_metadata) as objects`;
  expect(await engine.plainRun(left)).toEqual([{ orders: '5000', copied: null, objects: '0' }]);
});

test('a query leaves no setting or lock for the next', async () => {
  const { run } = await serve();
  await run(`select set_config('default_transaction_read_only', 'off', false),
    set_config('statement_timeout', '0', false), pg_advisory_lock(1)`);
  await run('commit');
  const settings = "select current_setting('transaction_read_only'), current_setting('statement_timeout')";
  expect(await run(settings)).toEqual([['on', '30s']]);
  await expect.poll(() => engine.plainRun("select 1 from pg_locks where locktype = 'advisory'")).toEqual([]);
});

test('a slow query is stopped, even if it lifts the limit', async () => {
  const { refusal } = await serve(1000);
  expect(await refusal("select set_config('statement_timeout', '0', true), pg_sleep(20)::text")).toContain('timeout');
});

test('a failure to connect names neither the role nor the host', async () => {
  const { client, refusal } = await serve();
  quietLog();
  await engine.exec('alter role ann nologin');
  onTestFinished(() => engine.exec('alter role ann login'));
  const plain = "The database cannot be reached. The server's log says why.";
  expect(await refusal('select 1')).toBe(plain);
  expect(textOf(await call(client, 'list_tables', {}))).toBe(plain);
});

test('a superuser is warned of', async () => {
  const log = quietLog();
  await (await openPostgres(engine.url)).close();
  expect(log).toHaveBeenCalledWith(expect.stringContaining('superuser'));
});

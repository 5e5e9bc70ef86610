import { expect, test } from 'vitest';
import { handleOf, textOf } from '../../test/support/connect.ts';
import { serveSql } from '../../test/support/engines/serve.ts';
import { createTable, mark } from '../../test/support/engines/tables.ts';

export function serverSuite(engine) {
  const { dialect } = engine;

  test("parameters of each type are stored, and a driver's error reaches only the author", async () => {
    const name = await createTable(engine, { id: 'bigint', day: 'date', ok: 'boolean' }, [
      ['9007199254740993', '2024-06-15', true],
      ['9007199254740992', '2024-06-15', true],
    ]);
    const [first, second, third] = [1, 2, 3].map((number) => mark(engine, number));
    const sql = `select id from ${name} where id = ${first} and day > ${second} and ok = ${third}`;
    const params = [9007199254740993n, new Date('2024-06-01T12:00:00Z'), true];
    const { rows, read, errors } = await serveSql(engine, (shop) => shop.table({ sql, params }));
    const handle = handleOf(await rows());
    expect(await read(handle)).toBe('Rows 1 to 1 of 1.\nid\n9007199254740993');
    await engine.exec(`drop table ${name}`);
    expect(await read(handle)).toBe("The database could not answer. The server's log says why.");
    expect(errors.at(-1).message).toContain(name);
  });

  test('the recipe takes no error for the end of the rows, however late it comes', async () => {
    const name = await createTable(
      engine,
      { id: 'integer' },
      Array.from({ length: 3_000 }, (_, id) => [id]),
    );
    const fails =
      {
        sqlite: 'abs(-9223372036854775807 - id / id)',
        mysql: `(select b.id from ${name} b where b.id <= a.id)`,
      }[dialect] ?? "cast('x' || cast(id as varchar) as integer)";
    const run = async (sql) => engine.run(sql, [], { signal: new AbortController().signal });
    const failingAt = (id) => run(`select case when id = ${id} then ${fails} else id end as n from ${name} a`);
    expect((await failingAt(-1)).rows).toHaveLength(3_000);
    await expect(failingAt(2_999)).rejects.toThrow(/x2999|overflow|more than 1 row/);
    await expect(run('select from from')).rejects.toThrow(/syntax|mismatched/i);
  });

  test.skipIf(dialect === 'sqlite')('a query past its time limit is stopped, and gives up its place', async () => {
    let sql = engine.slowSql;
    let running = 0;
    const run = (...asked) =>
      Promise.resolve(running++)
        .then(() => engine.run(...asked))
        .finally(() => running--);
    const source = { run, timeoutMs: dialect === 'trino' ? 8_000 : 2_000, maxConcurrent: 1 };
    const { rows } = await serveSql(engine, (shop) => shop.table({ sql }), { source });
    expect(textOf(await rows())).toMatch(/its rows could not be read. The database did not answer within \d seconds./);
    await expect.poll(() => running).toBe(0);
    sql = 'select 7 as n';
    expect(textOf(await rows())).toContain('\nn\n7\n');
  });

  test.runIf(['postgres', 'mysql'].includes(dialect))('a handle outlasts an outage', async () => {
    const name = await createTable(engine, { id: 'integer' }, [[7]]);
    const { rows, read } = await serveSql(engine, (shop) => shop.table({ sql: `select * from ${name}` }));
    await engine.halt();
    const result = await rows().finally(async () => {
      await rows().then((again) => expect(textOf(again)).toContain('The database cannot be reached.'));
      await engine.resume();
    });
    expect(result.isError).toBe(true);
    expect(await read(handleOf(result))).toBe('Rows 1 to 1 of 1.\nid\n7');
  });
}

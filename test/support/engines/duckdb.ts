// A DuckDB in this process, as an engine for the SQL tests.
import { DuckDBInstance } from '@duckdb/node-api';
import { duckdbRun } from '../../../examples/docs/drivers/duckdb.ts';

export async function startDuckdb() {
  // The tests download no extensions, and spill nothing into the working folder.
  const settings = { threads: '1', autoinstall_known_extensions: 'false', temp_directory: '' };
  const instance = await DuckDBInstance.create(':memory:', settings);
  const connection = await instance.connect();
  // Half an hour off UTC, so that a value read in the wrong zone shows.
  await connection.run("SET GLOBAL TimeZone = 'America/St_Johns'");

  // DuckDB connects on another thread, and closing the instance meanwhile crashes the process. A view may still be
  // asking when its test ends, so `stop` refuses new work and waits for what has begun.
  const running = new Set();
  let isStopped = false;
  const tracked =
    (work) =>
    async (...args) => {
      if (isStopped) throw new Error('DuckDB has been stopped.');
      const promise = work(...args);
      running.add(promise);
      return promise.finally(() => running.delete(promise));
    };

  return {
    dialect: 'duckdb',
    run: tracked(duckdbRun(instance)),
    plainRun: tracked(async (sql, params) => (await connection.runAndReadAll(sql, params)).getRowObjects()),
    exec: tracked(async (sql) => void (await connection.run(sql))),
    slowSql: 'SELECT count(*) AS n FROM range(100000000000) AS t(i) WHERE hash(i) % 7 = 3',
    async stop() {
      isStopped = true;
      connection.interrupt();
      await Promise.allSettled(running);
      connection.closeSync();
      instance.closeSync();
    },
  };
}

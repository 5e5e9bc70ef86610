import { DuckDBInstance } from '@duckdb/node-api';
import { duckdbRun } from '../../../examples/docs/drivers/duckdb.ts';

export async function startDuckdb() {
  // The tests download no extensions, and spill nothing into the working folder.
  const settings = { threads: '1', autoinstall_known_extensions: 'false', temp_directory: '' };
  const instance = await DuckDBInstance.create(':memory:', settings);
  const connection = await instance.connect();
  // Half an hour off UTC, so that a value read in the wrong zone shows.
  await connection.run("SET GLOBAL TimeZone = 'America/St_Johns'");

  return {
    dialect: 'duckdb',
    run: duckdbRun(instance),
    plainRun: async (sql, params) => (await connection.runAndReadAll(sql, params)).getRowObjects(),
    async exec(sql) {
      await connection.run(sql);
    },
    slowSql: 'SELECT count(*) AS n FROM range(100000000000) AS t(i) WHERE hash(i) % 7 = 3',
    async stop() {
      connection.interrupt();
      connection.closeSync();
      instance.closeSync();
    },
  };
}

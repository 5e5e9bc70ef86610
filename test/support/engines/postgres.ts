import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { postgresRun } from '../../../examples/docs/drivers/postgres.ts';
import { findProgram, startServer } from './server.ts';

const DEBIAN = '/usr/lib/postgresql';

export async function startPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((one, other) => other - one) : [];
  const folders = versions.map((version) => join(DEBIAN, version, 'bin'));
  const bin = dirname(realpathSync(findProgram('initdb', folders, 'postgresql')));

  const server = await startServer({
    user: 'postgres',
    ready: /ready to accept connections/,
    // SIGTERM would wait for the clients to leave.
    signal: 'SIGINT',
    async prepare({ folder, port, runOnce }) {
      const data = join(folder, 'data');
      const cluster = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C.UTF-8', '--no-sync'];
      await runOnce(join(bin, 'initdb'), ['-D', data, ...cluster]);
      return [
        join(bin, 'postgres'),
        '-D',
        data,
        `--port=${port}`,
        '--listen_addresses=127.0.0.1',
        '--unix_socket_directories=',
        '--fsync=off',
        // Half an hour off UTC, so that a value read in the wrong zone shows.
        '--timezone=America/St_Johns',
      ];
    },
  });

  const url = `postgres://postgres@127.0.0.1:${server.port}/postgres`;
  const pool = new pg.Pool({ connectionString: url });
  return {
    dialect: 'postgres',
    url,
    run: postgresRun(pool),
    plainRun: async (sql, params) => (await pool.query(sql, params)).rows,
    async exec(sql) {
      await pool.query(sql);
    },
    slowSql: 'SELECT 1 AS n FROM pg_sleep(90)',
    halt: server.halt,
    resume: server.resume,
    async stop() {
      // The server goes first, since the pool waits for running queries.
      await server.stop();
      await pool.end();
    },
  };
}

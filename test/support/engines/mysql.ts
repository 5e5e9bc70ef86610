import { join } from 'node:path';
import mysql from 'mysql2/promise';
import { mysqlRun } from '../../../examples/docs/drivers/mysql.ts';
import { findProgram, startServer } from './server.ts';

export async function startMariadb() {
  const find = (name) => findProgram(name, ['/usr/sbin'], 'mariadb-server');
  const [mariadbd, install] = [find('mariadbd'), find('mariadb-install-db')];

  const server = await startServer({
    user: 'mysql',
    ready: /ready for connections/,
    signal: 'SIGTERM',
    async prepare({ folder, port, runOnce }) {
      const common = ['--no-defaults', `--datadir=${join(folder, 'data')}`, '--innodb-log-file-size=16M'];
      await runOnce(install, [...common, '--auth-root-authentication-method=normal', '--skip-name-resolve']);
      return [
        mariadbd,
        ...common,
        `--port=${port}`,
        '--bind-address=127.0.0.1',
        `--socket=${join(folder, 'socket')}`,
        `--pid-file=${join(folder, 'pid')}`,
        '--skip-name-resolve',
        '--character-set-server=utf8mb4',
        '--innodb-flush-log-at-trx-commit=0',
      ];
    },
  });

  const address = { host: '127.0.0.1', port: server.port, user: 'root' };
  // Only `exec` may send several statements at once, as an author's pool does not.
  const scripts = mysql.createPool({ ...address, database: 'test', multipleStatements: true });
  const pool = mysql.createPool({ ...address, database: 'test' });
  async function stop() {
    // The server goes first, since a pool waits for running queries.
    await server.stop();
    await Promise.allSettled([pool.end(), scripts.end()]);
  }

  try {
    // The installer made this database in its own default character set.
    await scripts.query('ALTER DATABASE test CHARACTER SET utf8mb4');
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    dialect: 'mysql',
    run: mysqlRun(pool),
    plainRun: async (sql, params) => (await pool.query(sql, params))[0],
    async exec(sql) {
      await scripts.query(sql);
    },
    // A SLEEP among the selected columns would be optimised away when an outer query only counts.
    slowSql: 'SELECT count(*) AS n FROM seq_1_to_90 WHERE SLEEP(1) = 0',
    halt: server.halt,
    resume: server.resume,
    stop,
  };
}

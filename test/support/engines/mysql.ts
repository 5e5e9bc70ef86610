// The two servers of the dialect `mysql`.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import mysql from 'mysql2/promise';
import { mysqlRun } from '../../../examples/docs/drivers/mysql.ts';
import { findProgram, startServer } from './server.ts';

export function startMariadb() {
  const find = (name) => findProgram(name, ['/usr/sbin'], 'mariadb-server');
  return start({
    server: find('mariadbd'),
    install: [find('mariadb-install-db'), '--auth-root-authentication-method=normal', '--skip-name-resolve'],
    settings: ['--innodb-log-file-size=16M'],
    user: 'mysql',
  });
}

export function startMysql() {
  const server = join(resolve(process.env.MYSQL_HOME ?? ''), 'bin/mysqld');
  if (!process.env.MYSQL_HOME || !existsSync(server))
    throw new Error(
      'MySQL was not found. Set MYSQL_HOME to the FOLDER of: micromamba create -p FOLDER -c conda-forge mysql-server=9',
    );
  const settings = ['--innodb-redo-log-capacity=16M', '--mysqlx=OFF', '--skip-log-bin', '--performance-schema=OFF'];
  return start({
    server,
    install: [server, '--initialize-insecure'],
    // Another user may be unable to reach the prefix, and MySQL runs as root only when it is told to.
    settings: process.getuid?.() === 0 ? [...settings, '--user=root'] : settings,
  });
}

async function start({ server: program, install: [installer, ...installing], settings, user }) {
  const server = await startServer({
    user,
    ready: /ready for connections/,
    signal: 'SIGTERM',
    async prepare({ folder, port, runOnce }) {
      const common = ['--no-defaults', `--datadir=${join(folder, 'data')}`, ...settings];
      await runOnce(installer, [...common, ...installing]);
      return [
        program,
        ...common,
        `--port=${port}`,
        '--bind-address=127.0.0.1',
        `--socket=${join(folder, 'socket')}`,
        `--pid-file=${join(folder, 'pid')}`,
        '--character-set-server=utf8mb4',
        '--innodb-flush-log-at-trx-commit=0',
      ];
    },
  });

  const address = { host: '127.0.0.1', port: server.port, user: 'root' };
  // Only `exec` may send several statements at once, as an author's pool does not.
  const scripts = mysql.createPool({ ...address, database: 'shop', multipleStatements: true });
  const pool = mysql.createPool({ ...address, database: 'shop' });
  async function stop() {
    // The server goes first, since a pool waits for running queries.
    await server.stop();
    await Promise.allSettled([pool.end(), scripts.end()]);
  }

  try {
    const first = await mysql.createConnection(address);
    await first.query('CREATE DATABASE shop').finally(() => first.end());
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    dialect: 'mysql',
    isMariadb: /mariadbd$/.test(program),
    run: mysqlRun(pool),
    plainRun: async (sql, params) => (await pool.query(sql, params))[0],
    async exec(sql) {
      await scripts.query(sql);
    },
    // A SLEEP among the selected columns would be optimised away when an outer query only counts.
    slowSql: 'SELECT count(*) AS n FROM (SELECT 45 AS s UNION ALL SELECT 46) waits WHERE SLEEP(s) = 0',
    halt: server.halt,
    resume: server.resume,
    stop,
  };
}

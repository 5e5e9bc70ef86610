import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BasicAuth, Trino } from 'trino-client';
import { trinoRun } from '../../../examples/docs/drivers/trino.ts';
import { startServer } from './server.ts';

const CATALOGS = ['tpch', 'memory'];

export async function startTrino() {
  const prefix = resolve(process.env.TRINO_HOME ?? '');
  const home = join(prefix, 'opt/trino-server');
  if (!process.env.TRINO_HOME || !existsSync(home))
    throw new Error(
      'Trino was not found. Set TRINO_HOME to the FOLDER of: micromamba create -p FOLDER -c conda-forge trino-server',
    );

  const server = await startServer({
    ready: /SERVER STARTED/,
    signal: 'SIGKILL',
    async prepare({ folder, port }) {
      await mkdir(join(folder, 'etc/catalog'), { recursive: true });
      await mkdir(join(folder, 'plugin'));
      for (const name of CATALOGS) {
        await writeFile(join(folder, `etc/catalog/${name}.properties`), `connector.name=${name}\n`);
        // Loading every plugin would make the start much slower.
        await symlink(join(home, 'plugin', name), join(folder, 'plugin', name));
      }
      const config = [
        'node.environment=test',
        'node.bind-ip=127.0.0.1',
        'node.internal-address=127.0.0.1',
        `http-server.http.port=${port}`,
        'http-server.log.enabled=false',
        `discovery.uri=http://127.0.0.1:${port}`,
        'web-ui.enabled=false',
      ];
      await writeFile(join(folder, 'etc/config.properties'), config.join('\n'));
      // Trino's own launcher would need Python.
      return [
        join(prefix, 'bin/java'),
        '-Xmx2G',
        '-XX:+UseG1GC',
        '-XX:+ExitOnOutOfMemoryError',
        '-XX:-UsePerfData',
        '-Dfile.encoding=UTF-8',
        `-Djava.io.tmpdir=${folder}`,
        '-Dconfig=etc/config.properties',
        '-cp',
        join(home, 'lib/*'),
        'io.trino.server.TrinoServer',
      ];
    },
  });

  const url = `http://127.0.0.1:${server.port}`;
  const client = Trino.create({
    server: url,
    catalog: 'memory',
    schema: 'default',
    auth: new BasicAuth('test'),
  });
  const run = trinoRun(client);
  async function plainRun(sql, params = []) {
    const { columns, rows } = await run(sql, params, { signal: new AbortController().signal });
    return rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
  }

  // For some seconds after its start, the server has not yet found itself as a worker.
  for (let tries = 1; ; tries++) {
    try {
      await plainRun('SELECT orderkey FROM tpch.tiny.orders LIMIT 1');
      break;
    } catch (error) {
      if (tries === 30) {
        await server.stop();
        throw error;
      }
      await sleep(500);
    }
  }

  return {
    dialect: 'trino',
    url,
    run,
    plainRun,
    /** Takes one statement at a time. */
    async exec(sql) {
      await plainRun(sql);
    },
    slowSql: 'SELECT count(*) AS n FROM tpch.sf1000.lineitem WHERE quantity > 1',
    stop: server.stop,
  };
}

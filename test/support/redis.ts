// Starts real Redis servers on loopback, alone, as a cluster or under a sentinel. They end with the test.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { freePort, run, start } from './processes.ts';
import { scratchFolder } from './scratch.ts';

const host = '127.0.0.1';

async function startServer(settings, flags = [], ready = /Ready to accept/) {
  const [port, folder] = [await freePort(), await scratchFolder()];
  const file = join(folder, 'redis.conf');
  writeFileSync(file, [`port ${port}`, `bind ${host}`, `dir ${folder}`, ...settings].join('\n'));
  const launch = () => start('redis-server', [file, ...flags], ready);
  let running = await launch();
  return {
    host,
    port,
    url: `redis://${host}:${port}`,
    cli: async (...words) => (await run('redis-cli', ['-h', host, '-p', String(port), ...words])).stdout,
    signal: (name) => running.child.kill(name),
    kill: () => running.stop(),
    restart: async () => {
      running = await launch();
    },
  };
}

export function startRedis(...settings) {
  return startServer(['save ""', 'appendonly yes', 'appendfsync always', 'repl-diskless-sync-delay 0', ...settings]);
}

const inSync = (replica) => expect.poll(() => replica.cli('info', 'replication')).toContain('master_link_status:up');

/** Three masters, and a replica of each. */
export async function startCluster() {
  const servers = [];
  while (servers.length < 6)
    servers.push(
      await startRedis('cluster-enabled yes', `cluster-port ${await freePort()}`, 'cluster-node-timeout 1500'),
    );
  const addresses = servers.map(({ port }) => `${host}:${port}`);
  await run('redis-cli', ['--cluster', 'create', ...addresses, '--cluster-replicas', '1', '--cluster-yes']);
  for (const server of servers) await expect.poll(() => server.cli('cluster', 'info')).toContain('cluster_state:ok');
  for (const replica of servers.slice(3)) await inSync(replica);
  return { servers, entry: servers[0] };
}

/** A master called `main`, its replica, and the sentinel that watches them. */
export async function startSentinel() {
  const master = await startRedis();
  const replica = await startRedis(`replicaof ${host} ${master.port}`);
  await inSync(replica);
  const settings = [`sentinel monitor main ${host} ${master.port} 1`, 'sentinel down-after-milliseconds main 1000'];
  return { servers: [master, replica], entry: await startServer(settings, ['--sentinel'], /\+slave/) };
}

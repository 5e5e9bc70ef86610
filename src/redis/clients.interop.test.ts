// Each sort of client that the two libraries have, on the servers that it is made for, through lost connections.
import { Cluster, Redis } from 'ioredis';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { redisBus, redisStore } from 'mcp-vitrine/redis';
import { createClient, createClientPool, createCluster, createSentinel } from 'redis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { poll } from '../../test/support/live.ts';
import { startCluster, startRedis, startSentinel } from '../../test/support/redis.ts';

const ignore = () => {};
const URI = 'jobs://all';

async function nodeRedis(client) {
  await client.on('error', ignore).connect();
  onTestFinished(() => client.destroy());
  return client;
}

function ioredis(client) {
  onTestFinished(() => client.disconnect());
  return client.on('error', ignore);
}

const alone = () => startRedis().then((entry) => ({ servers: [entry], entry }));
const plain = ({ url }) => nodeRedis(createClient({ url }));

const CLIENTS = [
  ["node-redis's pool", alone, ({ url }) => nodeRedis(createClientPool({ url }))],
  ["node-redis's cluster", startCluster, ({ url }) => nodeRedis(createCluster({ rootNodes: [{ url }] }))],
  [
    "ioredis's cluster",
    startCluster,
    ({ host, port }) => ioredis(new Cluster([{ host, port }], { lazyConnect: true })),
  ],
  [
    "node-redis's sentinel",
    startSentinel,
    ({ host, port }) => nodeRedis(createSentinel({ name: 'main', sentinelRootNodes: [{ host, port }] })),
  ],
  [
    "ioredis's sentinel",
    startSentinel,
    ({ host, port }) => ioredis(new Redis({ name: 'main', sentinels: [{ host, port }] })),
  ],
];

/** Two nodes. One has made a live result and announces its updates, and the other is polled for them. */
async function liveView(makeClient, optionsOfPolled) {
  const node = async (client, options) => {
    const bus = redisBus(client, { onError: ignore, ...options });
    onTestFinished(bus.close);
    await bus.ready;
    const vitrine = new Vitrine({ store: redisStore(client), bus });
    vitrine.registerTool('jobs', {}, () => RichContent.table([{ job: '東京' }]).withRefresh({ tool: 'jobs', on: URI }));
    return { vitrine, bus, client: await connect(vitrine) };
  };
  const maker = await node(await makeClient('maker'));
  const polled = await node(await makeClient('polled'), optionsOfPolled);
  const handle = handleOf(await call(maker.client, 'jobs'));
  const heard = [];
  polled.bus.subscribe(({ uri }) => heard.push(uri));
  let { since } = await poll(polled.client, handle);
  return {
    heard,
    announce: (uri = URI) => maker.vitrine.notifyUpdated(uri),
    read: async () => textOf(await call(polled.client, 'vitrine_read_result', { handle })),
    /** Whether the view is told to refresh within this time. */
    async refreshes(ms = 25_000) {
      const news = await poll(polled.client, handle, { since, ms });
      since = news.since;
      return news.changed;
    },
  };
}

async function serversListenedTo(servers) {
  const lists = await Promise.all(servers.map((server) => server.cli('pubsub', 'channels')));
  return servers.filter((_, index) => lists[index].includes('vitrine:events'));
}

test.each(CLIENTS)('with %s, a live view outlasts a cut connection and a killed server', async (_, start, open) => {
  const { servers, entry } = await start();
  const view = await liveView(() => open(entry));
  expect(await view.read()).toContain('東京');
  expect(await view.refreshes(0)).toBe(false);
  view.announce();
  expect(await view.refreshes()).toBe(true);

  for (const server of await serversListenedTo(servers)) await server.cli('client', 'kill', 'type', 'pubsub');
  expect(await view.refreshes(10_000), 'it cannot know what it missed').toBe(true);
  view.announce();
  await expect.poll(() => view.heard).toEqual([URI, URI]);
  await view.refreshes(0);

  const [victim] = await serversListenedTo(servers);
  await victim.kill();
  view.announce();
  if (servers.length === 1) await victim.restart();
  expect(await view.refreshes()).toBe(true);
  await expect.poll(() => view.announce('jobs://later') ?? view.heard, { interval: 300 }).toContain('jobs://later');
});

test('an update that its node could not publish still refreshes a view on a node that stayed connected', async () => {
  const redis = await startRedis('user maker on nopass ~* &* +@all');
  const view = await liveView((name) =>
    nodeRedis(createClient({ url: redis.url, ...(name === 'maker' && { username: name, password: 'any' }) })),
  );
  await redis.cli('acl', 'setuser', 'maker', '-publish');
  view.announce();
  expect(await view.refreshes(300)).toBe(false);
  await redis.cli('acl', 'setuser', 'maker', '+publish');
  expect([await view.refreshes(10_000), view.heard]).toEqual([true, []]);
});

test('a server that goes silent is given up, and the view refreshes once it is back', async () => {
  const redis = await startRedis();
  const onError = vi.fn();
  const view = await liveView(() => plain(redis), { onError });
  onTestFinished(() => void redis.signal('SIGCONT'));
  redis.signal('SIGSTOP');
  // Each node gives up in its own time, and one whose ping is still answered has missed nothing.
  await expect.poll(() => String(onError.mock.calls)).toContain('Redis did not answer');
  redis.signal('SIGCONT');
  expect(await view.refreshes()).toBe(true);
});

test.each([
  ['node-redis', plain],
  ['ioredis', ({ url }) => ioredis(new Redis(url))],
])('with %s, a bus that is closed at any moment leaves no connection, and a refusal rejects ready', async (_, open) => {
  const redis = await startRedis();
  const client = await open(redis);
  const onError = vi.fn();
  for (const ms of [undefined, 0, 1, 3, 100]) {
    const bus = redisBus(client, { onError });
    if (ms !== undefined) await new Promise((resolve) => setTimeout(resolve, ms));
    bus.close();
  }
  await expect.poll(() => redis.cli('info', 'clients')).toContain('connected_clients:2\r');
  expect(onError).not.toHaveBeenCalled();

  await redis.cli('acl', 'setuser', 'default', '-subscribe');
  const bus = redisBus(client, { onError });
  onTestFinished(bus.close);
  await expect(bus.ready).rejects.toThrow('NOPERM');
});

test('what cannot work is refused at once, with the remedy', async () => {
  const { entry } = await startSentinel();
  const { host, port } = entry;
  const sentinel = await nodeRedis(createSentinel({ name: 'main', sentinelRootNodes: [{ host, port }] }));
  const leased = await sentinel.acquire();
  expect(() => redisBus(leased)).toThrow('Give it the sentinel');
  await leased.release();
  for (const make of [redisBus, redisStore]) {
    expect(() => make(Promise.resolve(sentinel))).toThrow('Await it');
    expect(() => make(createClient({ url: entry.url }).legacy())).toThrow('legacy()');
  }
});

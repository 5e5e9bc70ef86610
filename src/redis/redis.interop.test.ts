import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Redis } from 'ioredis';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { redisBus, redisStore } from 'mcp-vitrine/redis';
import { createClient } from 'redis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, connect as connectTo, handleOf, newClient, textOf, watch } from '../../test/support/connect.ts';
import { poll, refresh } from '../../test/support/live.ts';
import { start } from '../../test/support/processes.ts';
import { startRedis } from '../../test/support/redis.ts';
import { findHandle, RESULT_GONE } from '../protocol/view-protocol.ts';
import { newHandle, storedResult, storeSuite } from '../store/store.suite.ts';

const ignore = () => {};

const LIBRARIES = {
  async 'node-redis'(url) {
    const client = await createClient({ url }).on('error', ignore).connect();
    onTestFinished(() => client.destroy());
    return client;
  },
  async ioredis(url) {
    const client = new Redis(url).on('error', ignore);
    onTestFinished(() => client.disconnect());
    return client;
  },
};

describe.each(Object.entries(LIBRARIES))('with %s', (_, connect) => {
  storeSuite(async () => redisStore(await connect((await startRedis()).url)));

  test('a large result is read by another node, and as plain JSON', async () => {
    const { url } = await startRedis();
    const rows = Array.from({ length: 60_000 }, (_, row) => [row, `東京 😀 ${row}`]);
    const nodes = [];
    for (const store of [redisStore(await connect(url)), redisStore(await connect(url))]) {
      const vitrine = new Vitrine({ store });
      vitrine.registerTool('rows', {}, () => RichContent.table(['n', 'name'], rows));
      nodes.push({ store, client: await connectTo(vitrine) });
    }
    const handle = handleOf(await call(nodes[0].client, 'rows'));
    const page = await call(nodes[1].client, 'vitrine_read_result', { handle, offset: 59_999 });
    expect(textOf(page)).toContain('59999 | 東京 😀 59999');
    expect(JSON.stringify((await nodes[1].store.get(handle)).content.rows) === JSON.stringify(rows)).toBe(true);
  });

  test('while Redis is down the store fails in time, and afterwards results are back', async () => {
    const redis = await startRedis();
    const store = redisStore(await connect(redis.url), { timeoutMs: 1000 });
    const [handle, result] = [newHandle(), storedResult()];
    await store.put(handle, result);
    await redis.kill();
    await expect(store.get(handle)).rejects.toThrow();
    await redis.restart();
    await expect.poll(() => store.get(handle).catch(ignore)).toEqual(result);
  });

  test('a live view is served by any node, in one key, and refreshes after an outage', async () => {
    const redis = await startRedis();
    const admin = await connect(redis.url);
    let version = 0;
    const node = async () => {
      const client = await connect(redis.url);
      const bus = redisBus(client, { onError: ignore });
      onTestFinished(bus.close);
      await bus.ready;
      const vitrine = new Vitrine({ store: redisStore(client), bus });
      vitrine.registerTool('jobs', {}, () =>
        RichContent.table([{ version: `v${++version}` }]).withRefresh({ tool: 'jobs', on: 'jobs://all' }),
      );
      return { vitrine, client: await connectTo(vitrine, { route: 'http 2026' }) };
    };
    const [one, other] = [await node(), await node()];
    const handle = handleOf(await call(one.client, 'jobs'));
    expect((await poll(other.client, handle)).changed).toBe(false);
    one.vitrine.notifyUpdated('jobs://all');
    const { changed, since } = await poll(other.client, handle, { ms: 25_000 });
    expect([changed, (await poll(one.client, handle, { since })).changed]).toEqual([true, false]);

    let latest = '';
    for (let turn = 0; turn < 40; turn++) latest = handleOf(await refresh([one, other][turn % 2].client, 'jobs'));
    expect(textOf(await call(one.client, 'vitrine_read_result', { handle: latest }))).toMatch(/\nv41$/);
    expect(await admin.keys('*')).toHaveLength(2);

    const waiting = poll(other.client, handle, { since, ms: 25_000 });
    await poll(other.client, handle, { since });
    await redis.kill();
    await redis.restart();
    expect((await waiting).changed).toBe(true);
  });

  test('the bus reaches every node once, survives junk, and comes back after a restart', async () => {
    const redis = await startRedis();
    const onError = vi.fn();
    const client = await connect(redis.url);
    const buses = [redisBus(client, { onError }), redisBus(await connect(redis.url), { onError })];
    const heard = buses.map((bus) => {
      const uris = [];
      onTestFinished(bus.close);
      bus.subscribe(({ uri }) => uris.push(uri));
      return uris;
    });
    await Promise.all(buses.map((bus) => bus.ready));
    const publish = (node, uri) => buses[node].publish({ kind: 'resource_updated', uri });
    await client.publish('vitrine:events', 'junk');
    publish(0, 'a');
    await expect.poll(() => heard[1]).toEqual(['a']);
    publish(1, 'b');
    await expect
      .poll(() => heard)
      .toEqual([
        ['a', 'b'],
        ['a', 'b'],
      ]);
    expect(onError).toHaveBeenCalledTimes(2);

    await redis.kill();
    publish(0, 'local');
    expect(heard[0].at(-1)).toBe('local');
    await redis.restart();
    await expect.poll(() => publish(0, 'back') ?? heard[1]).toContain('back');
  });
});

describe('two server processes', () => {
  const startNode = ({ url }) =>
    start(process.execPath, ['--import', 'tsx', 'examples/http/server.ts'], /http:\S+mcp/, {
      env: { PORT: '0', REDIS_URL: url, TOKENS: 'a1=ann,a2=ann,b1=bob' },
    });

  async function user(node, token) {
    const client = newClient('2026');
    await client.connect(
      new StreamableHTTPClientTransport(new URL(node.match), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    onTestFinished(() => client.close());
    return client;
  }
  const make = async (client, count) => textOf(await call(client, 'squares', { count }));
  const row = async (client, handle, offset) =>
    textOf(await call(client, 'vitrine_read_result', { handle, offset, limit: 1 }));

  test('share results, fetched once, with their owner alone, and share updates', async () => {
    const redis = await startRedis();
    const [one, other] = await Promise.all([startNode(redis), startNode(redis)]);
    const [maker, reader, stranger] = [await user(one, 'a1'), await user(other, 'a2'), await user(other, 'b1')];
    const handle = findHandle(await make(maker, 100_000));
    for (let offset = 0; offset < 100_000; offset += 9_999)
      expect(await row(reader, handle, offset)).toContain(`${offset} | ${offset ** 2}`);
    expect(await (await LIBRARIES.ioredis(redis.url)).info('commandstats')).toContain('cmdstat_get:calls=1,');
    expect(await row(stranger, handle, 0)).toBe(RESULT_GONE);
    await expect(user(other, 'forged')).rejects.toThrow();

    const heard = await watch(reader, ['clock://now']);
    await call(maker, 'tick');
    await expect.poll(() => heard.updated).toEqual(['clock://now']);
  });

  test('under load, through a killed node and a Redis restart, callers get right data or clear errors', async () => {
    const redis = await startRedis();
    const nodes = await Promise.all([startNode(redis), startNode(redis), startNode(redis)]);
    const clients = await Promise.all(nodes.map((node) => user(node, 'a1')));
    const heard = await watch(clients[1], ['clock://now']);
    const seen = { right: 0, notStored: 0, notRead: 0, nodeDown: 0, wrong: [] };
    let running = true;
    const work = async (worker) => {
      for (let turn = worker; running && turn < 100_000; turn++) {
        const [maker, reader, count] = [clients[turn % 3], clients[(turn + 1) % 3], 300 + (turn % 50)];
        try {
          const summary = await make(maker, count);
          const answer = findHandle(summary) ? await row(reader, findHandle(summary), count - 1) : summary;
          if (answer.endsWith(`${count - 1} | ${(count - 1) ** 2}`)) seen.right++;
          else if (answer.includes('could not store')) seen.notStored++;
          else if (answer.includes('could not read its result store')) seen.notRead++;
          else seen.wrong.push(answer);
        } catch (error) {
          if ([maker, reader].includes(clients[2]) && /fetch failed|terminated/.test(error.message)) seen.nodeDown++;
          else seen.wrong.push(error.message);
        }
      }
    };
    const workers = Promise.all([0, 1, 2, 3, 4, 5].map(work));
    const progress = (outcome, by) => expect.poll(outcome).toBeGreaterThanOrEqual(outcome() + by);
    await progress(() => seen.right, 50);
    await nodes[2].stop();
    await progress(() => seen.nodeDown, 10);
    await redis.kill();
    await progress(() => seen.notStored + seen.notRead, 6);
    await redis.restart();
    await progress(() => seen.right, 50);
    running = false;
    await workers;
    expect(seen.wrong).toEqual([]);
    expect(nodes.slice(0, 2).map(({ child }) => child.exitCode)).toEqual([null, null]);
    await expect.poll(() => call(clients[0], 'tick').then(() => heard.updated.length)).toBeGreaterThan(0);
  });
});

import { InMemoryServerEventBus } from '@modelcontextprotocol/server';
import { text, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { connect, ROUTES, read, watch } from '../../test/support/connect.ts';

/** A session's stream opens a moment after it connects, so the update is sent until it is heard. */
async function untilHeard(vitrine, heard, uri) {
  await expect
    .poll(() => {
      vitrine.notifyUpdated(uri);
      return heard.updated;
    })
    .toContain(uri);
}

describe.each(ROUTES.filter((route) => !route.includes('stateless')))('over %s', (route) => {
  test('an update reaches its subscribers, and only them', async () => {
    const vitrine = new Vitrine();
    vitrine.template('n://{id}', 'n', '', () => text('')).add();
    const [one, other] = [await connect(vitrine, { route }), await connect(vitrine, { route })];
    const [heard, otherHeard] = [await watch(one, ['n://a']), await watch(other, ['n://b', 'n://last'])];
    await untilHeard(vitrine, otherHeard, 'n://b');
    await untilHeard(vitrine, heard, 'n://a');
    await untilHeard(vitrine, otherHeard, 'n://last');
    expect([...new Set(heard.updated)]).toEqual(['n://a']);
    expect([...new Set(otherHeard.updated)]).toEqual(['n://b', 'n://last']);

    await heard.stop();
    const later = await watch(one, ['n://c']);
    await untilHeard(vitrine, later, 'n://c');
    later.updated.length = 0;
    vitrine.notifyUpdated('n://a');
    await untilHeard(vitrine, later, 'n://c');
    expect(later.updated).not.toContain('n://a');
  });

  test('a burst of additions, or a removal, is announced once', async () => {
    const vitrine = new Vitrine();
    const client = await connect(vitrine, { route });
    const heard = await watch(client, ['n://mark']);
    await untilHeard(vitrine, heard, 'n://mark');
    const added = Array.from({ length: 500 }, (_, id) => vitrine.resource(`n://${id}`, 'n', '', () => text('')).add());
    await expect.poll(() => heard.listChanged).toBe(1);
    expect(await read(client, 'n://7')).toHaveLength(1);
    added[7].remove();
    await expect.poll(() => heard.listChanged).toBe(2);
    await expect(read(client, 'n://7')).rejects.toThrow('not found');
    expect(heard.listChanged).toBe(2);
  });

  test('a closed connection leaves no listener', async () => {
    const bus = new InMemoryServerEventBus();
    const after = (server) => {
      server.server.onclose = () => {};
    };
    const client = await connect(new Vitrine({ bus }), { route, after });
    await watch(client, ['n://a']);
    expect(bus.listenerCount).toBe(1);
    await client.disconnect();
    await expect.poll(() => bus.listenerCount).toBe(0);
  });
});

test('stateless 2025 HTTP neither offers nor accepts subscriptions', async () => {
  const bus = new InMemoryServerEventBus();
  const client = await connect(new Vitrine({ bus }), { route: 'http 2025 stateless' });
  expect(client.getServerCapabilities().resources).toEqual({});
  await expect(client.request({ method: 'resources/subscribe', params: { uri: 'n://a' } })).rejects.toThrow(
    'without a session',
  );
  expect(bus.listenerCount).toBe(0);
});

test('a 2025 subscriber hears of any spelling of its URI, and cannot subscribe without bound', async () => {
  const vitrine = new Vitrine();
  const client = await connect(vitrine, { route: 'stdio 2025' });
  const heard = await watch(client, ['n://p/é']);
  vitrine.notifyUpdated('n://p/%C3%A9');
  await expect.poll(() => heard.updated).toEqual(['n://p/é']);
  const long = Array.from({ length: 40 }, (_, id) => `n://${id}/${'a'.repeat(60_000)}`);
  await expect(watch(client, long)).rejects.toThrow('limit of 2 MiB');
});

import { InMemoryServerEventBus, requireScopes } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { RichContent, text, Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, connect, handleOf, ROUTES } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { poll } from '../../test/support/live.ts';
import { gapListeners, Updates } from '../delivery/viewing/updates.ts';
import { RESULT_GONE } from '../protocol/view-protocol.ts';
import { memoryStore } from '../store/memory-store.ts';

const following = (on) => RichContent.markdown('Jobs').withRefresh({ tool: 'jobs', on });

function serve(options, during = () => {}) {
  const vitrine = new Vitrine(options);
  vitrine.registerTool('jobs', {}, () => {
    during(vitrine);
    return following('jobs://all/é');
  });
  return vitrine;
}

const as = (sub, scopes = []) => ({ route: 'http 2026', auth: { token: sub, clientId: 'c', scopes, extra: { sub } } });

test.each(ROUTES)('%s: a poll waits for its own URI, in any spelling', async (route) => {
  const vitrine = serve();
  const client = await connect(vitrine, { route });
  const handle = handleOf(await call(client, 'jobs'));
  vitrine.notifyUpdated('jobs://other');
  const quiet = await poll(client, handle, { ms: 20 });
  expect(quiet.changed).toBe(false);
  const waiting = poll(client, handle, { since: quiet.since, ms: 25_000 });
  await poll(client, handle);
  vitrine.notifyUpdated('jobs://all/%C3%A9');
  const news = await waiting;
  expect([news.changed, (await poll(client, handle, { since: news.since })).changed]).toEqual([true, false]);
});

test('an update while the tool runs counts, and one before it does not', async () => {
  for (const isDuring of [true, false]) {
    const vitrine = serve({}, (own) => isDuring && own.notifyUpdated('jobs://all/é'));
    vitrine.notifyUpdated('jobs://all/é');
    const client = await connect(vitrine);
    expect((await poll(client, handleOf(await call(client, 'jobs')))).changed).toBe(isDuring);
  }
});

test('whichever nodes announce and answer, a poll reports exactly the updates since the last', async () => {
  const shared = { bus: new InMemoryServerEventBus(), store: memoryStore() };
  const nodes = many(3, () => serve(shared));
  const clients = await Promise.all(nodes.map((node) => connect(node)));
  const step = fc.tuple(fc.constantFrom('poll', 'jobs://all/é', 'jobs://other'), fc.nat(2));
  const holds = async (steps) => {
    const handle = handleOf(await call(clients[0], 'jobs'));
    let [since, isDue] = [undefined, false];
    for (const [what, node] of steps) {
      if (what !== 'poll') {
        nodes[node].notifyUpdated(what);
        isDue ||= what !== 'jobs://other';
        continue;
      }
      const news = await poll(clients[node], handle, { since });
      expect(news.changed).toBe(isDue);
      [since, isDue] = [news.since, false];
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 30, size: 'max' }), holds), { seed: 14, numRuns: 60 });
});

test('a node that cannot know says that there is a change, once', async () => {
  const store = memoryStore();
  const handle = handleOf(await call(await connect(serve({ store })), 'jobs'));
  await new Promise((resolve) => setTimeout(resolve, 5));
  const restarted = await connect(serve({ store }));
  const news = await poll(restarted, handle);
  expect([news.changed, (await poll(restarted, handle, { since: news.since })).changed]).toEqual([true, false]);
});

test('an update is not lost when it is pushed out of the history', () => {
  const bus = new InMemoryServerEventBus();
  const updates = new Updates(bus, (uri) => uri);
  const since = updates.now();
  for (const uri of ['jobs://all', ...many(20_000, (id) => `jobs://${id}`)])
    bus.publish({ kind: 'resource_updated', uri });
  expect(updates.judge('jobs://all', since).verdict).toBe('unknown');
});

test('an outage is not lost on a poll that was answered in the millisecond in which it ended', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const [bus, afterGap] = [new InMemoryServerEventBus(), new Set()];
  gapListeners.set(bus, afterGap);
  const updates = new Updates(bus, (uri) => uri);
  const before = updates.judge('jobs://all', updates.now());
  for (const tell of afterGap) tell();
  vi.advanceTimersByTime(1);
  const after = updates.judge('jobs://all', before.next);
  const later = updates.judge('jobs://all', after.next);
  expect([before.verdict, after.verdict, later.verdict]).toEqual(['unchanged', 'unknown', 'unchanged']);
});

test("each poll checks the result's owner and the URI's scope", async () => {
  const vitrine = serve();
  vitrine
    .resource('jobs://all/é', 'jobs', '', () => text(''))
    .withScopeChallenge(requireScopes('jobs:read'))
    .add();
  const reader = await connect(vitrine, as('a', ['jobs:read']));
  const handle = handleOf(await call(reader, 'jobs'));
  expect((await poll(reader, handle)).changed).toBe(false);
  expect(await poll(await connect(vitrine, as('a')), handle)).toEqual({ error: expect.stringContaining('jobs:read') });
  expect(await poll(await connect(vitrine, as('b', ['jobs:read'])), handle)).toEqual({ error: RESULT_GONE });
});

test('a poll follows only what the held result names', async () => {
  const vitrine = serve();
  vitrine.registerTool('board', {}, () => RichContent.dashboard([RichContent.markdown(''), following('jobs://b')]));
  const client = await connect(vitrine);
  const handle = handleOf(await call(client, 'board'));
  vitrine.notifyUpdated('jobs://b');
  expect((await poll(client, handle, { part: '1' })).changed).toBe(true);
  expect(await poll(client, handle, { part: '0' })).toEqual({ error: 'This part follows no URI.' });
  expect((await poll(client, handle, { part: '1', since: { at: 'now' } })).error).toContain('malformed');
});

test('past the limit a poll is refused at once, and a cancelled one frees its place', async () => {
  const vitrine = serve({ principal: () => 'one user' });
  const client = await connect(vitrine, { route: 'stdio 2025' });
  const handle = handleOf(await call(client, 'jobs'));
  const stops = many(2_000, () => new AbortController());
  const waiting = stops.map(({ signal }) => poll(client, handle, { ms: 25_000, signal }).catch(() => ({})));
  await expect.poll(async () => (await poll(client, handle)).error).toContain('limit of 2,000 waiting views');
  stops[0].abort();
  await expect.poll(async () => (await poll(client, handle)).changed).toBe(false);
  vitrine.notifyUpdated('jobs://all/é');
  expect((await Promise.all(waiting)).filter(({ changed }) => changed)).toHaveLength(1_999);
});

test.each([
  [{ everyMs: 2 }, 'a whole number from 100 to 86400000, got 2 (at refresh.everyMs)'],
  [{ on: 'jobs://{id}' }, 'it is a template'],
  [{ on: 'jobs' }, 'expected a URI'],
])('a refresh with %j is refused', (more, cause) => {
  expect(() => RichContent.markdown('').withRefresh({ tool: 'jobs', ...more })).toThrow(cause);
});

import { memoryStore, RichContent, skillError, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { refresh } from '../../test/support/live.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { rounds } from '../../test/support/thorough.ts';
import { REFRESH_ARGUMENT } from '../protocol/live.ts';
import { RESULT_GONE } from '../protocol/view-protocol.ts';

function serve(store, rows = 20) {
  const vitrine = new Vitrine({ store });
  let version = 0;
  const table = () => RichContent.table(many(rows, (id) => ({ id, version: `v${version}` })));
  vitrine.registerTool('jobs', {}, () => {
    version++;
    return table();
  });
  vitrine.registerTool('broken', {}, () => skillError('Down', 'EIO', { __rich__: RichContent.markdown('Log') }));
  return vitrine;
}

const read = async (client, handle, more) =>
  textOf(await call(client, 'vitrine_read_result', { handle, limit: 1, ...more }));

/** Keeps its three latest results. */
function ownStore() {
  const kept = new Map();
  const put = async (handle, result) => {
    kept.set(handle, JSON.stringify(result));
    if (kept.size > 3) kept.delete(kept.keys().next().value);
  };
  return { kept, put, get: async (handle) => JSON.parse(kept.get(handle) ?? 'null') };
}

const STORES = {
  memory: () => memoryStore({ maxBytes: 14_400 }),
  disk: async () => diskStore(await scratchFolder(), { maxBytes: 3 * 4096 }),
  "an author's": ownStore,
  "an author's that replaces"() {
    const store = ownStore();
    return { ...store, replace: store.put };
  },
};

describe.each(Object.entries(STORES))('in %s store', (_, makeStore) => {
  test('many refreshes push nothing out, and every handle still answers', async () => {
    const client = await connect(serve(await makeStore()));
    const [other, first] = [handleOf(await call(client, 'jobs')), handleOf(await call(client, 'jobs'))];
    const handles = [];
    for (let turn = 0; turn < rounds(1_000); turn++) handles.push(handleOf(await refresh(client, 'jobs')));
    const answers = await Promise.all([other, first, handles[0], handles.at(-1)].map((handle) => read(client, handle)));
    expect(answers.map((answer) => answer.split('\n').at(2))).toEqual([
      '0 | v1',
      '0 | v2',
      '0 | v3',
      `0 | v${handles.length + 2}`,
    ]);
  });
});

test('a handle whose result has been dropped leads to the latest, and says so', async () => {
  const store = diskStore(await scratchFolder());
  const client = await connect(serve(store));
  const [early, latest] = [handleOf(await refresh(client, 'jobs')), handleOf(await refresh(client, 'jobs'))];
  await refresh(client, 'broken');
  const other = await connect(serve(store));
  expect(await read(other, latest)).not.toContain('refreshed');
  expect(await read(other, early)).toMatch(new RegExp(`0 \\| v2\n.*The view has refreshed since .*${latest}`, 's'));
  expect(await read(other, early, { rows: '1' })).toContain('may name other rows');
  expect(textOf(await call(other, 'vitrine_view', { handle: early, ask: 'page' }))).toBe(RESULT_GONE);
});

test("one user's refreshes never take the place of another's", async () => {
  const store = diskStore(await scratchFolder());
  const as = (vitrine, token) => connect(vitrine, { route: 'http 2026', auth: { token, clientId: 'c', scopes: [] } });
  const vitrine = serve(store);
  const own = handleOf(await refresh(await as(vitrine, 'a'), 'jobs'));
  await refresh(await as(vitrine, 'b'), 'jobs');
  expect(await read(await as(serve(store), 'a'), own)).toContain('0 | v1');
  expect(await read(await as(serve(store), 'b'), own)).toBe(RESULT_GONE);
});

test('a store that cannot replace still gets what the person refreshes by hand, each under a new handle', async () => {
  const store = ownStore();
  const client = await connect(serve(store));
  const results = [
    await refresh(client, 'jobs', { mayStayLocal: false }),
    await refresh(client, 'jobs', { mayStayLocal: false }),
  ];
  expect([...store.kept.keys()]).toEqual(results.map(handleOf));
});

test.each(['stdio 2026', 'http 2025 stateless', 'v1 stdio'])(
  '%s: no tool sees the mark as an argument',
  async (route) => {
    const store = ownStore();
    const vitrine = new Vitrine({ store });
    const config = { inputSchema: z.strictObject({ farm: z.string() }) };
    vitrine.registerTool('ours', config, (args) => RichContent.markdown(JSON.stringify(args)));
    const before = (server) =>
      server.registerTool('theirs', config, (args) => ({ content: [{ type: 'text', text: JSON.stringify(args) }] }));
    const client = await connect(vitrine, { route, before });
    for (const name of ['ours', 'theirs']) {
      const result = await call(client, name, { farm: 'a', [REFRESH_ARGUMENT]: { view: 'v', mayStayLocal: true } });
      expect(textOf(result)).toContain('{"farm":"a"}');
    }
    expect(store.kept.size).toBe(0);
  },
);

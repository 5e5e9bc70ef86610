// What goes when a store is full, in each store that decides that itself.
import { memoryStore, RichContent, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { describe, expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { Cache, defaultBudgetBytes } from './cache.ts';
import { Keeper } from './keeper.ts';
import { OpenRecord } from './open-record.ts';
import { handleForRefresh } from './records.ts';
import { newHandle, storedResult } from './store.suite.ts';

const BLOCK = 4_096;

/** Each gives a function that opens the store. On disk that is a new one each time, as after a restart. */
const STORES = {
  async memoryStore(maxBytes) {
    const store = memoryStore({ maxBytes });
    return () => store;
  },
  async diskStore(maxBytes) {
    const folder = await scratchFolder();
    return () => diskStore(folder, { maxBytes });
  },
};

describe.each(Object.entries(STORES))('a %s', (_, opener) => {
  test.each([
    ["takes from the user who fills it, and spares another's older result", 'b1 a4 a4 a4 a4', 'b1 - - a4 a4', ''],
    ['takes from whoever holds the most, for a newcomer too', 'b1 a3 a3 a3 c2', 'b1 - a3 a3 c2', ''],
    ['evens out what two users hold', 'a2 a2 a2 a2 a2 b2 b2 b2 b2', '- - - a2 a2 - b2 b2 b2', ''],
    ['takes from the longest idle among equals', 'a3 b3 c3 d3', '- b3 c3 d3', ''],
    ['always takes a result of half its size', 'a2 b2 c2 d2 e2 f5', '- - - d2 e2 f5', ''],
    ['gives a lone user all of it', 'a1 a10', '- a10', ''],
    ['refuses a result that would crowd out smaller users, and drops nothing', 'a1 b2 a10', 'a1 b2 -', 'a10'],
    ['lets a large result replace a larger one', 'b1 a9 c6', 'b1 - c6', ''],
  ])('of 10 blocks %s', async (_, puts, kept, refused) => {
    const open = await opener(10 * BLOCK);
    const [results, failed] = [puts.split(' ').map((name) => ({ name, handle: newHandle() })), []];
    for (const [index, { name, handle }] of results.entries()) {
      const bytes = BLOCK * name.slice(1);
      const more = { owner: `"${name[0]}"`, bytes, expiresAt: Date.now() + 600_000 + 1_000 * index };
      // An author's own code may order the keys in any way.
      const { content, ...rest } = storedResult('x'.repeat(bytes - 400), more);
      await open()
        .put(handle, { content, ...rest })
        .catch(({ message }) => failed.push(message.includes("other users' results may keep half") ? name : message));
    }
    const found = await Promise.all(results.map(async ({ name, handle }) => ((await open().get(handle)) ? name : '-')));
    expect([found.join(' '), failed.join(' ')]).toEqual([kept, refused]);
  });

  test("keeps one user's small table through another's large ones", async () => {
    let [user, length] = ['bob', 1];
    const vitrine = new Vitrine({ store: (await opener(300_000))(), principal: () => user });
    vitrine.registerTool('rows', {}, () => RichContent.table(Array.from({ length }, (_, id) => ({ id }))));
    const client = await connect(vitrine);
    const hold = async () => handleOf(await call(client, 'rows'));
    const read = async (handle) => textOf(await call(client, 'vitrine_read_result', { handle }));
    const small = await hold();
    [user, length] = ['ann', 12_000];
    const large = [await hold(), await hold(), await hold(), await hold()];
    expect(await read(large[0])).toContain('not available');
    expect(await read(large[3])).toContain('of 12,000');
    user = 'bob';
    expect(await read(small)).toContain('Rows 1 to 1');
  });
});

/** It counts as a share of the default budget, and takes no such memory. */
function resultOf(owner, share, more) {
  const bytes = share * defaultBudgetBytes();
  const record = { type: 'result', owner, expiresAt: Date.now() + 600_000, timeZone: 'UTC', ...more };
  return new OpenRecord({ ...record, content: { kind: 'markdown', text: '' } }, { bytes, unpackedBytes: 0 });
}

test("the cache before another store keeps a user's result through another's, however they grow", async () => {
  const store = diskStore(await scratchFolder());
  const keeper = new Keeper(store, () => ({ timeZone: 'UTC' }));
  const [handle, small, last] = [newHandle(), resultOf('bob', 0.01), resultOf('ann', 0.4)];
  await keeper.put(handle, small);
  for (const large of [resultOf('ann', 0.4), resultOf('ann', 0.4), last]) await keeper.put(newHandle(), large);
  last.root.grow(defaultBudgetBytes());
  expect(await keeper.get(handle)).toBe(small);
});

test("one user's refreshing views do not push out another's", async () => {
  const cache = new Cache();
  const refresh = async (owner, view, share) => {
    const refreshedAs = await handleForRefresh(owner, view);
    cache.keepRefreshed(refreshedAs, resultOf(owner, share, { refreshedAs }));
    return refreshedAs;
  };
  const handles = [await refresh('bob', 'a', 0), await refresh('bob', 'a', 0)];
  for (const view of 'aabbccddeeffgghh') handles.push(await refresh('ann', view, 1 / 40));
  expect(handles.slice(0, 4).map((handle) => cache.find(handle) !== undefined)).toEqual([true, true, false, false]);
});

// What a store is given, whether it is an author's own, one of ours, or one of ours inside an author's wrapper.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { memoryStore, RichContent, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import { describe, expect, test, vi } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { refresh } from '../../test/support/live.ts';
import { scratchFolder } from '../../test/support/scratch.ts';
import { coreOf } from '../server/core.ts';

function dashboard() {
  const data = RichContent.table([{ name: 'Teapot', faces: 6320 }]);
  const spec = { mark: 'bar', encoding: { x: { field: 'name' }, y: { field: 'faces' } } };
  // An author's JSON may look like the name of a table.
  const lookalike = RichContent.json({ rows: 'table.0' });
  return RichContent.dashboard([...many(3, () => RichContent.chart(spec, { data })), data.withSpan(2), lookalike]);
}

async function serve(store, make = dashboard) {
  const vitrine = new Vitrine({ store });
  vitrine.registerTool('a', {}, make);
  const client = await connect(vitrine);
  const ask = async (handle, more) => textOf(await call(client, 'vitrine_read_result', { handle, ...more }));
  return { vitrine, client, ask, hold: async () => handleOf(await call(client, 'a')) };
}

const filesIn = async (folder) =>
  (await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), 'latin1')))).join();

/** Each gives a store, and a way to see all that it has written. */
const STORES = {
  "an author's store"() {
    const kept = new Map();
    const put = async (handle, value) => {
      expect(JSON.parse(JSON.stringify(value))).toStrictEqual(value);
      kept.set(handle, JSON.stringify(value));
    };
    return [{ put, get: async (handle) => JSON.parse(kept.get(handle) ?? 'null') }, () => [...kept.values()].join()];
  },
  async diskStore() {
    const folder = await scratchFolder();
    return [diskStore(folder), () => filesIn(folder)];
  },
};

describe.each(Object.entries(STORES))('in %s', (_, makeStore) => {
  test('a table that several parts share is stored once, and is shared again when it is reopened', async () => {
    const [store, written] = await makeStore();
    const handle = await (await serve(store)).hold();
    expect((await written()).split('Teapot')).toHaveLength(2);
    const { vitrine, ask } = await serve(store);
    for (const part of ['0', '2', '3']) expect(await ask(handle, { part })).toContain('Teapot | 6320');
    expect(await ask(handle, { part: '4' })).toBe('{"rows":"table.0"}');
    const { children } = (await coreOf(vitrine).held.find(handle)).root;
    expect(new Set(await Promise.all(children.slice(0, 4).map((part) => part.table()))).size).toBe(1);
  });

  test('a table with no rows keeps its columns', async () => {
    const [store] = await makeStore();
    const handle = await (await serve(store, () => RichContent.table(['a', 'b'], []))).hold();
    expect(await (await serve(store)).ask(handle)).toBe('No rows here, of 0.\na | b');
  });
});

/** Methods that hide a value's content from the store inside them. */
function encrypting({ put, get }) {
  return {
    put: (handle, value) => put(handle, { ...value, content: { sealed: btoa(JSON.stringify(value.content)) } }),
    async get(handle) {
      const value = await get(handle);
      return value && { ...value, content: JSON.parse(atob(value.content.sealed)) };
    },
  };
}

describe.each([
  ['spread', (store) => ({ ...store, ...encrypting(store) })],
  ['assignment', (store) => Object.assign(store, encrypting(store))],
  ['inheritance', (store) => Object.assign(Object.create(store), encrypting(store))],
  ['a proxy', (store) => new Proxy(store, { get: (target, key) => encrypting(target)[key] ?? target[key] })],
])('a wrapper by %s', (_, wrap) => {
  test('of diskStore is never bypassed, by a refresh either', async () => {
    const folder = await scratchFolder();
    const { client, hold } = await serve(wrap(diskStore(folder)));
    const handles = [await hold(), handleOf(await refresh(client, 'a', { mayStayLocal: false }))];
    await refresh(client, 'a');
    expect(await filesIn(folder)).not.toContain('Teapot');
    const { ask } = await serve(wrap(diskStore(folder)));
    for (const handle of handles) expect(await ask(handle, { part: '1' })).toContain('Teapot | 6320');
  });

  test('of memoryStore is never bypassed', async () => {
    const inner = memoryStore();
    const { get } = inner;
    const { hold, ask } = await serve(wrap(inner));
    const handle = await hold();
    expect(await ask(handle, { part: '1' })).toContain('Teapot | 6320');
    expect(Object.keys((await get(handle)).content)).toEqual(['sealed']);
  });
});

test.each([
  ['memoryStore', () => memoryStore()],
  ['diskStore', async () => diskStore(await scratchFolder())],
])('a method of %s that is replaced after it was handed over is called, with plain JSON', async (_, makeStore) => {
  const store = await makeStore();
  const { hold } = await serve(store, () => RichContent.table([{ name: 'Teapot' }]));
  const put = vi.spyOn(store, 'put');
  await hold();
  expect(put.mock.calls[0][1].content.rows).toStrictEqual([['Teapot']]);
});

test("an author's store with streams gets bytes, and its methods are not called", async () => {
  const kept = new Map();
  const methods = { put: vi.fn(), get: vi.fn() };
  const streams = {
    insteadOf: methods,
    write: async (handle, pieces) => void kept.set(handle, [...pieces]),
    read: async (handle) => kept.get(handle),
    has: async (handle) => kept.has(handle),
  };
  const handle = await (await serve({ ...methods, streams })).hold();
  expect(await (await serve({ ...methods, streams })).ask(handle, { part: '3' })).toContain('Teapot | 6320');
  expect([methods.put.mock.calls, methods.get.mock.calls]).toEqual([[], []]);
});

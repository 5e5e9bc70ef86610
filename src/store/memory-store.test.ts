import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, handleOf, textOf } from '../../test/support/connect.ts';
import { memoryStore } from './memory-store.ts';
import { newHandle, storedResult, storeSuite } from './store.suite.ts';

storeSuite(() => memoryStore());

test('drops the least recently used result to stay within its bytes', async () => {
  const store = memoryStore({ maxBytes: 2500 });
  const [first, second, third] = [newHandle(), newHandle(), newHandle()];
  await store.put(first, storedResult('1', { bytes: 1000 }));
  await store.put(second, storedResult('2', { bytes: 1000 }));
  await store.get(first);
  await store.put(third, storedResult('3', { bytes: 1000 }));
  const held = await Promise.all([first, second, third].map((handle) => store.get(handle)));
  expect(held.map((result) => result?.content.text)).toEqual(['1', undefined, '3']);
});

test('refuses a result larger than itself, and keeps the others', async () => {
  const store = memoryStore({ maxBytes: 2000 });
  const kept = newHandle();
  await store.put(kept, storedResult());
  await expect(store.put(newHandle(), storedResult('', { bytes: 2001 }))).rejects.toThrow('the store holds 2,000');
  expect(await store.get(kept)).toBeDefined();
});

test('refuses a size that is not a positive whole number', () => {
  expect(() => memoryStore({ maxBytes: Number.NaN })).toThrow('maxBytes must be a positive whole number, not NaN.');
});

test('what a Vitrine holds in it comes out as plain JSON, and what is put in can be questioned', async () => {
  const [store, other] = [memoryStore(), memoryStore()];
  const table = RichContent.dashboard([RichContent.table([{ at: new Date(0), tags: ['a'], n: 1.5 }])]);
  const vitrine = new Vitrine({ store, timeZone: 'UTC' });
  vitrine.registerTool('a', {}, () => table);
  const client = await connect(vitrine);
  const handle = handleOf(await call(client, 'a'));
  const stored = await store.get(handle);
  expect(stored).toStrictEqual(JSON.parse(JSON.stringify(stored)));
  expect([stored.format, stored.timeZone, stored.content, await other.get(handle)]).toStrictEqual([
    3,
    'UTC',
    table.toDict(),
    undefined,
  ]);
  const copy = newHandle();
  await store.put(copy, stored);
  expect(textOf(await call(client, 'vitrine_read_result', { handle: copy, columns: ['n'] }))).toContain('n\n1.5');
});

// The tests that every store must pass.
import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';

export const newHandle = () => randomBytes(16).toString('hex');

export function storedResult(text = 'hello', more = {}) {
  const content = { kind: 'markdown', text };
  return { format: 1, owner: null, expiresAt: Date.now() + 600_000, bytes: 512 + text.length, content, ...more };
}

/** What every ResultStore must do. `makeStore` gives a store, or a promise of one. */
export function storeSuite(makeStore) {
  test('gives back what was put', async () => {
    const store = await makeStore();
    const result = storedResult('naïve 東京 😀 \u0000 \ud800 "\\', { owner: 'user:a', message: 'm', details: 'd' });
    const handle = newHandle();
    await store.put(handle, result);
    expect(await store.get(handle)).toEqual(result);
  });

  test('keeps __proto__ as an ordinary key', async () => {
    const store = await makeStore();
    const json = '{"kind":"table","headers":["a"],"rows":[[{"__proto__":{"x":1}}]]}';
    const handle = newHandle();
    await store.put(handle, storedResult('', { content: JSON.parse(json) }));
    expect(JSON.stringify((await store.get(handle)).content)).toBe(json);
  });

  test('gives nothing for an unknown handle', async () => {
    expect((await (await makeStore()).get(newHandle())) ?? undefined).toBeUndefined();
  });

  test('gives nothing once a result has expired', async () => {
    const store = await makeStore();
    const handle = newHandle();
    await store.put(handle, storedResult('brief', { expiresAt: Date.now() + 50 }));
    await expect.poll(async () => (await store.get(handle)) ?? undefined).toBeUndefined();
  });

  test('keeps results apart when many are put at once', async () => {
    const store = await makeStore();
    const handles = Array.from({ length: 40 }, newHandle);
    await Promise.all(handles.map((handle) => store.put(handle, storedResult(handle))));
    const results = await Promise.all(handles.map((handle) => store.get(handle)));
    expect(results.map(({ content }) => content.text)).toEqual(handles);
  });

  test('holds a result of several megabytes', async () => {
    const store = await makeStore();
    const text = randomBytes(3_000_000).toString('base64');
    const handle = newHandle();
    await store.put(handle, storedResult(text));
    expect((await store.get(handle)).content.text === text).toBe(true);
  });
}

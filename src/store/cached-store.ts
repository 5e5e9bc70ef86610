import { inTime } from './in-time.ts';
import { MemoryStore } from './memory-store.ts';
import type { ResultStore, StoredResult } from './store.ts';

const STORE_TIMEOUT_MS = 30_000;

/** Puts a time limit on a store outside the process, and fetches a result once, not for each page. */
export function cachedStore(store: ResultStore): ResultStore {
  const cache = new MemoryStore();
  const fetching = new Map<string, Promise<StoredResult | undefined>>();

  async function fetchResult(handle: string): Promise<StoredResult | undefined> {
    const result = await inTime(store.get(handle), STORE_TIMEOUT_MS);
    if (!result) return undefined;
    if (result.format !== 1) {
      throw new Error(`The result is stored in format ${result.format}, which needs a newer mcp-vitrine.`);
    }
    await cache.put(handle, result);
    return result;
  }

  return {
    put: (handle, result) => inTime(store.put(handle, result), STORE_TIMEOUT_MS),
    async get(handle) {
      const cached = await cache.get(handle);
      if (cached) return cached;
      const pending = fetching.get(handle) ?? fetchResult(handle).finally(() => fetching.delete(handle));
      fetching.set(handle, pending);
      return pending;
    },
  };
}

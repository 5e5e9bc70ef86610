// The default store, which keeps records in this process's cache and nowhere else.
import { checkOptions, wholeNumber } from '../base/options.ts';
import { Cache } from './cache.ts';
import { OpenRecord } from './open-record.ts';
import { hasJustMethods, type ResultStore, type StoreMethods } from './store.ts';

export interface MemoryStoreOptions {
  /**
   * When the total passes this, whoever holds the most loses their least recently used results. By default all of a
   * process's results share a quarter of its heap, and at most 512 MiB.
   */
  maxBytes?: number;
}

interface MemoryStore extends ResultStore {
  /** Lets a `Vitrine` hold records open, without a copy as JSON. `insteadOf` is as that of `ResultStreams`. */
  inProcess: { cache: Cache; insteadOf: StoreMethods };
}

/** The default store: this process's memory. */
export function memoryStore(options?: MemoryStoreOptions): ResultStore {
  checkOptions('options of memoryStore', options, { maxBytes: wholeNumber(1) });
  const cache = new Cache(options?.maxBytes);
  const methods: StoreMethods = {
    put: async (handle, value) => cache.add(handle, value),
    async get(handle) {
      const found = cache.find(handle);
      return found instanceof OpenRecord ? found.toJson() : found;
    },
  };
  const store: MemoryStore = { ...methods, inProcess: { cache, insteadOf: methods } };
  return store;
}

/** The cache that is all there is to this store. Nothing for any other store, or for one that has been wrapped. */
export function cacheOf(store: ResultStore): Cache | undefined {
  const { inProcess } = store as Partial<MemoryStore>;
  return hasJustMethods(store, inProcess?.insteadOf) ? inProcess?.cache : undefined;
}

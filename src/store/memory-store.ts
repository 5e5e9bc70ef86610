import { LRUCache } from 'lru-cache';
import { MIB } from '../base/limits.ts';
import { positiveInteger } from '../base/positive-integer.ts';
import { withSeparators } from '../base/text.ts';
import type { ResultStore, StoredResult } from './store.ts';

export interface MemoryStoreOptions {
  /** The least recently used results go when the total passes this. Default 512 MiB. */
  maxBytes?: number;
}

const SWEEP_INTERVAL_MS = 60_000;

export class MemoryStore implements ResultStore {
  readonly #results: LRUCache<string, StoredResult>;
  #sweptAt = Date.now();

  constructor({ maxBytes = 512 * MIB }: MemoryStoreOptions = {}) {
    this.#results = new LRUCache({ maxSize: positiveInteger('maxBytes', maxBytes) });
  }

  async put(handle: string, result: StoredResult): Promise<void> {
    const { maxSize } = this.#results;
    if (result.bytes > maxSize) {
      throw new RangeError(
        `The result takes ${withSeparators(result.bytes)} bytes, and the store holds ${withSeparators(maxSize)}.`,
      );
    }
    this.#sweep();
    this.#results.set(handle, result, { size: result.bytes });
  }

  async get(handle: string): Promise<StoredResult | undefined> {
    this.#sweep();
    const result = this.#results.get(handle);
    return result && result.expiresAt > Date.now() ? result : undefined;
  }

  /** Runs on use, not on a timer: some runtimes allow none between requests. */
  #sweep(): void {
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_INTERVAL_MS) return;
    this.#sweptAt = now;
    for (const [handle, { expiresAt }] of [...this.#results]) if (expiresAt <= now) this.#results.delete(handle);
  }
}

/** The default store: this process's memory. */
export function memoryStore(options?: MemoryStoreOptions): ResultStore {
  return new MemoryStore(options);
}

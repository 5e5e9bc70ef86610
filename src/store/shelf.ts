import { LRUCache } from 'lru-cache';
import { MIB } from '../base/limits.ts';
import { heapLimit } from '../base/memory.ts';
import { OpenResult } from './open-result.ts';
import type { StoredResult } from './store.ts';

const MAX_DEFAULT_BYTES = 512 * MIB;
/** The rest of the heap is for the author's own data, and for results on their way in and out. */
const HEAP_SHARE = 1 / 4;
const SWEEP_INTERVAL_MS = 60_000;

export type Shelved = OpenResult | StoredResult;

/** Results in this process's memory, within a number of bytes. The least recently used go first. */
export class Shelf {
  readonly maxBytes: number;
  readonly #results: LRUCache<string, Shelved>;
  #sweptAt = Date.now();

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
    this.#results = new LRUCache({ maxSize: maxBytes });
  }

  /** A result that is, or grows, larger than the shelf has it to itself. */
  put(key: string, result: Shelved): void {
    this.#sweep();
    this.#results.delete(key);
    this.#results.set(key, result, { size: Math.min(this.maxBytes, Math.ceil(result.bytes)) });
    if (!(result instanceof OpenResult)) return;
    const resized = (): void => {
      if (this.#results.peek(key) === result) this.put(key, result);
    };
    result.holder = { maxBytes: this.maxBytes, resized };
  }

  get(key: string): Shelved | undefined {
    this.#sweep();
    const result = this.#results.get(key);
    return result && expiryOf(result) > Date.now() ? result : undefined;
  }

  delete(key: string): void {
    this.#results.delete(key);
  }

  /** Runs on use, not on a timer: some runtimes allow none between requests. */
  #sweep(): void {
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_INTERVAL_MS) return;
    this.#sweptAt = now;
    for (const [key, result] of [...this.#results]) if (expiryOf(result) <= now) this.#results.delete(key);
  }
}

function expiryOf(result: Shelved): number {
  return (result instanceof OpenResult ? result.heading : result).expiresAt;
}

let shared: Shelf | undefined;

/** One for the process, so that several stores and caches together still fit in the heap. */
export function defaultShelf(): Shelf {
  shared ??= new Shelf(Math.min(MAX_DEFAULT_BYTES, Math.floor(heapLimit() * HEAP_SHARE)));
  return shared;
}

import { checkOptions, wholeNumber } from '../base/options.ts';
import { OpenResult } from './open-result.ts';
import { defaultShelf, Shelf, type Shelved } from './shelf.ts';
import type { ResultStore, StoredResult } from './store.ts';

export interface MemoryStoreOptions {
  /**
   * When the total passes this, whoever holds the most loses their least recently used results. By default all of a
   * process's results share a quarter of its heap, and at most 512 MiB.
   */
  maxBytes?: number;
}

let stores = 0;

export class MemoryStore implements ResultStore {
  readonly #ownShelf: Shelf | undefined;
  /** Keeps this store's results apart from the others on a shared shelf. */
  readonly prefix: string = `${stores++}:`;

  constructor({ maxBytes }: MemoryStoreOptions = {}) {
    this.#ownShelf = maxBytes === undefined ? undefined : new Shelf(maxBytes);
  }

  async put(handle: string, result: StoredResult): Promise<void> {
    this.hold(handle, result);
  }

  async get(handle: string): Promise<StoredResult | undefined> {
    const result = this.find(handle);
    return result instanceof OpenResult ? result.toStored() : result;
  }

  /** Throws for a result that there is no room for. */
  hold(handle: string, result: Shelved): void {
    this.shelf.add(this.prefix + handle, result);
  }

  /** For a result that exists already, and so is kept whatever its size. */
  cache(handle: string, result: Shelved): void {
    this.shelf.put(this.prefix + handle, result);
  }

  find(handle: string): Shelved | undefined {
    return this.shelf.get(this.prefix + handle);
  }

  get shelf(): Shelf {
    return this.#ownShelf ?? defaultShelf();
  }
}

/** The default store: this process's memory. */
export function memoryStore(options?: MemoryStoreOptions): ResultStore {
  checkOptions('options of memoryStore', options, { maxBytes: wholeNumber(1) });
  return new MemoryStore(options);
}

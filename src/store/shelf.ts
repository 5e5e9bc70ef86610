import { MIB } from '../base/limits.ts';
import { heapLimit } from '../base/memory.ts';
import { withSeparators } from '../base/text.ts';
import { crowdedOut, type Held, Holdings, type Room } from './holdings.ts';
import { type Heading, OpenResult } from './open-result.ts';
import type { StoredResult } from './store.ts';

const MAX_DEFAULT_BYTES = 512 * MIB;
/** The rest of the heap is for the author's own data, and for results on their way in and out. */
const HEAP_SHARE = 1 / 4;
const SWEEP_INTERVAL_MS = 60_000;

export type Shelved = OpenResult | StoredResult;

interface Entry extends Held {
  key: string;
  result: Shelved;
}

/** Results in this process's memory, within a number of bytes. Whoever holds the most loses their least recently used. */
export class Shelf {
  readonly maxBytes: number;
  readonly #entries = new Map<string, Entry>();
  readonly #holdings: Holdings<Entry>;
  #sweptAt = Date.now();

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
    this.#holdings = new Holdings(maxBytes);
  }

  /** For a new result. Throws, and drops nothing, if it is larger than the shelf or cannot have its room fairly. */
  add(key: string, result: Shelved): void {
    const entry = entryOf(key, result);
    if (!(entry.bytes <= this.maxBytes)) {
      const [takes, holds] = [entry.bytes, this.maxBytes].map(withSeparators);
      throw new RangeError(`The result takes ${takes} bytes, and the store holds ${holds}.`);
    }
    const { dropped, isEnough } = this.#roomFor(entry);
    if (!isEnough) throw crowdedOut(entry.bytes, this.maxBytes);
    this.#place(entry, dropped);
  }

  /** For a result that is in use already. If it cannot have its room fairly, the shelf is overfull until the next comes. */
  put(key: string, result: Shelved): void {
    const entry = entryOf(key, result);
    this.#place(entry, this.#roomFor(entry).dropped);
  }

  get(key: string): Shelved | undefined {
    this.#sweep();
    const entry = this.#entries.get(key);
    if (!entry || headingOf(entry.result).expiresAt <= Date.now()) return undefined;
    this.#holdings.add(entry);
    return entry.result;
  }

  delete(key: string): void {
    const entry = this.#entries.get(key);
    if (entry) this.#holdings.delete(entry);
    this.#entries.delete(key);
  }

  /** The entry takes the place of any other with its key. */
  #roomFor(entry: Entry): Room<Entry> {
    this.#sweep();
    this.delete(entry.key);
    return this.#holdings.roomFor(entry);
  }

  #place(entry: Entry, dropped: Entry[]): void {
    const { key, result } = entry;
    for (const each of dropped) this.delete(each.key);
    this.#entries.set(key, entry);
    this.#holdings.add(entry);
    if (!(result instanceof OpenResult)) return;
    const resized = (): void => {
      if (this.#entries.get(key) === entry) this.put(key, result);
    };
    result.holder = { maxBytes: this.maxBytes, resized };
  }

  /** Runs on use, not on a timer: some runtimes allow none between requests. */
  #sweep(): void {
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_INTERVAL_MS) return;
    this.#sweptAt = now;
    for (const { key, result } of this.#entries.values()) if (headingOf(result).expiresAt <= now) this.delete(key);
  }
}

function entryOf(key: string, result: Shelved): Entry {
  return { key, result, owner: headingOf(result).owner, bytes: Math.ceil(result.bytes) };
}

function headingOf(result: Shelved): Heading {
  return result instanceof OpenResult ? result.heading : result;
}

let shared: Shelf | undefined;

/** One for the process, so that several stores and caches together still fit in the heap. */
export function defaultShelf(): Shelf {
  shared ??= new Shelf(Math.min(MAX_DEFAULT_BYTES, Math.floor(heapLimit() * HEAP_SHARE)));
  return shared;
}

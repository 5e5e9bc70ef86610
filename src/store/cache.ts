// The records that this process has in memory. For `memoryStore` the cache is the store itself, and before any other
// store it saves reading a record again. Every record counts against a budget of bytes.
import { MIB } from '../base/limits.ts';
import { heapLimit } from '../base/memory.ts';
import { withSeparators } from '../base/text.ts';
import { crowdedOut, type Holding, Holdings, type Room } from './holdings.ts';
import { OpenRecord } from './open-record.ts';
import { placeOf } from './records.ts';
import type { StoredResult } from './store.ts';

const MAX_DEFAULT_BYTES = 512 * MIB;
/** The rest of the heap is for the author's own data, and for results on their way in and out. */
const HEAP_SHARE = 1 / 4;
/** The budgets for the latest record of each view that refreshes, and for replaced ones, as shares of the default. */
const [LATEST_SHARE, REPLACED_SHARE] = [1 / 8, 1 / 32];
/** A record that takes more than this share of the budget for the latest would push other views' records out of it. */
const LARGE_SHARE = 1 / 4;
const SWEEP_INTERVAL_MS = 60_000;

/** A value that an author has put in a `memoryStore` stays as it is until a request opens it. */
export type Cached = OpenRecord | StoredResult;

let caches = 0;

/** The records of one store. */
export class Cache {
  readonly #ownBudget: Budget | undefined;
  /** Keeps this cache's keys apart from those of others that share a budget. */
  readonly #prefix = `${caches++}:`;

  /** Without `maxBytes` it shares the process's default budget. */
  constructor(maxBytes?: number) {
    this.#ownBudget = maxBytes === undefined ? undefined : new Budget(maxBytes);
  }

  /** For a record that is held nowhere else. Throws, and drops nothing, if there is no room for it. */
  add(handle: string, item: Cached): void {
    this.#budget.add(this.#prefix + handle, item);
  }

  /** For a record that a store has already, and that is therefore kept whatever its size. */
  keep(handle: string, item: Cached): void {
    this.#budget.keep(this.#prefix + handle, item);
  }

  /** A view may refresh without end, so its records have budgets of their own, and only a large one uses the store's. */
  keepRefreshed(handle: string, open: OpenRecord): void {
    const { latest, replaced } = sharedBudgets();
    const [key, before] = [this.#refreshKey(placeOf(handle)), this.latestOfView(handle)];
    latest.delete(key);
    this.#budget.delete(key);
    // The model may be in the middle of its questions about the record before.
    if (before && before.bytes <= replaced.maxBytes) replaced.keep(this.#refreshKey(before.record.refreshedAs), before);
    (open.bytes <= latest.maxBytes * LARGE_SHARE ? latest : this.#budget).keep(key, open);
  }

  /** The very record that the handle was given for. */
  find(handle: string): Cached | undefined {
    const found = this.#budget.get(this.#prefix + handle);
    if (found) return found;
    const latest = this.latestOfView(handle);
    return latest?.record.refreshedAs === handle ? latest : sharedBudgets().replaced.get(this.#refreshKey(handle));
  }

  /** The last record of the view that the handle came from. */
  latestOfView(handle: string): OpenRecord | undefined {
    const key = this.#refreshKey(placeOf(handle));
    return (sharedBudgets().latest.get(key) ?? this.#budget.get(key)) as OpenRecord | undefined;
  }

  get #budget(): Budget {
    return this.#ownBudget ?? sharedBudgets().main;
  }

  #refreshKey(handle: string | undefined): string {
    return `${this.#prefix}refreshed:${handle}`;
  }
}

let shared: Record<'main' | 'latest' | 'replaced', Budget> | undefined;

/** They are the process's, so that all its caches together still fit in the heap. */
function sharedBudgets(): NonNullable<typeof shared> {
  const budget = (share: number): Budget => new Budget(Math.floor(defaultBudgetBytes() * share));
  shared ??= { main: budget(1), latest: budget(LATEST_SHARE), replaced: budget(REPLACED_SHARE) };
  return shared;
}

export function defaultBudgetBytes(): number {
  return Math.min(MAX_DEFAULT_BYTES, Math.floor(heapLimit() * HEAP_SHARE));
}

interface Entry extends Holding {
  key: string;
  item: Cached;
  expiresAt: number;
}

/** Records within a number of bytes. Whoever holds the most loses their least recently used. */
class Budget {
  readonly maxBytes: number;
  readonly #entries = new Map<string, Entry>();
  readonly #holdings: Holdings<Entry>;
  #sweptAt = Date.now();

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
    this.#holdings = new Holdings(maxBytes);
  }

  /** Throws if the item is larger than the budget, or cannot have its room fairly. */
  add(key: string, item: Cached): void {
    const entry = entryOf(key, item);
    if (!(entry.bytes <= this.maxBytes)) {
      const [takes, holds] = [entry.bytes, this.maxBytes].map(withSeparators);
      throw new RangeError(`The result takes ${takes} bytes, and the store holds ${holds}.`);
    }
    const { dropped, isEnough } = this.#roomFor(entry);
    if (!isEnough) throw crowdedOut(entry.bytes, this.maxBytes);
    this.#place(entry, dropped);
  }

  /** If the item cannot have its room fairly, the budget is exceeded until the next item comes. */
  keep(key: string, item: Cached): void {
    const entry = entryOf(key, item);
    this.#place(entry, this.#roomFor(entry).dropped);
  }

  get(key: string): Cached | undefined {
    this.#sweep();
    const entry = this.#entries.get(key);
    if (!entry || entry.expiresAt <= Date.now()) return undefined;
    this.#holdings.add(entry);
    return entry.item;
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
    const { key, item } = entry;
    for (const each of dropped) this.delete(each.key);
    this.#entries.set(key, entry);
    this.#holdings.add(entry);
    if (!(item instanceof OpenRecord)) return;
    const resized = (): void => {
      if (this.#entries.get(key) === entry) this.keep(key, item);
    };
    item.holder = { maxBytes: this.maxBytes, resized };
  }

  /** Drops what has expired. It runs on use, since some runtimes allow no timer between requests. */
  #sweep(): void {
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_INTERVAL_MS) return;
    this.#sweptAt = now;
    for (const { key, expiresAt } of this.#entries.values()) if (expiresAt <= now) this.delete(key);
  }
}

function entryOf(key: string, item: Cached): Entry {
  const { owner, expiresAt } = item instanceof OpenRecord ? item.record : item;
  return { key, item, owner, expiresAt, bytes: Math.ceil(item.bytes) };
}

// Puts open records in a store and gets them back, through the cache. It checks neither owner nor type.
import { inTime } from '../base/time-limit.ts';
import type { Zones } from '../data/column-info.ts';
import { Cache } from './cache.ts';
import { cacheOf } from './memory-store.ts';
import { OpenRecord } from './open-record.ts';
import { placeOf } from './records.ts';
import { hasJustMethods, type ResultStore, type ResultStreams, type StoredResult } from './store.ts';
import { readValue, writeValue } from './streams.ts';

const STORE_TIMEOUT_MS = 30_000;

export class Keeper {
  readonly #store: ResultStore;
  /** For a store that keeps its records anywhere else than in a cache of its own. */
  readonly #frontCache = new Cache();
  readonly #zones: () => Zones;
  /** Requests that want the same record at once share one read. */
  readonly #opening = new Map<string, Promise<OpenRecord | undefined>>();
  /** Records that stayed in the cache when they were written, and that the store has not been asked about since. */
  readonly #unconfirmed = new WeakSet<OpenRecord>();

  constructor(store: ResultStore, zones: () => Zones) {
    this.#store = store;
    this.#zones = zones;
  }

  async put(handle: string, open: OpenRecord): Promise<void> {
    if (this.#isInProcess) return this.#cache.add(handle, open);
    const streams = this.#streams;
    if (!streams) return inTime(this.#store.put(handle, await open.toJson()), STORE_TIMEOUT_MS);
    await inTime(writeValue(streams, handle, await open.toStored()), STORE_TIMEOUT_MS);
    this.#unconfirmed.add(open);
    this.#cache.keep(handle, open);
  }

  /** For a record of a refresh. A store that cannot replace gets it only if it may not stay in this process. */
  async replace(handle: string, open: OpenRecord, mayStayLocal: boolean): Promise<void> {
    const [streams, place] = [this.#streams, placeOf(handle)];
    if (streams) await inTime(writeValue(streams, place, await open.toStored()), STORE_TIMEOUT_MS);
    else if (this.#store.replace) await inTime(this.#store.replace(place, await open.toJson()), STORE_TIMEOUT_MS);
    else if (!mayStayLocal && !this.#isInProcess) return this.put(handle, open);
    this.#cache.keepRefreshed(handle, open);
  }

  /** For a refreshed record that is no longer kept, it gives the latest of the same view. */
  async get(handle: string): Promise<OpenRecord | undefined> {
    const found = this.#cache.find(handle);
    if (found instanceof OpenRecord && !this.#unconfirmed.has(found)) return found;
    let opening = this.#opening.get(handle);
    if (!opening) {
      opening = found instanceof OpenRecord ? this.#confirm(handle, found) : this.#open(handle, found);
      opening = opening.finally(() => this.#opening.delete(handle));
      this.#opening.set(handle, opening);
    }
    return opening;
  }

  /** The store may have dropped it for room, and then no node should still serve it. */
  async #confirm(handle: string, open: OpenRecord): Promise<OpenRecord | undefined> {
    const streams = this.#streams;
    if (streams && !(await inTime(streams.has(handle), STORE_TIMEOUT_MS))) return undefined;
    this.#unconfirmed.delete(open);
    return open;
  }

  async #open(handle: string, cached: StoredResult | undefined): Promise<OpenRecord | undefined> {
    const stored = cached ?? (await this.#read(handle));
    if (!stored) return this.#latestOfView(handle);
    const open = await OpenRecord.from(stored, this.#zones);
    this.#cache.keep(handle, open);
    return open;
  }

  /** Another node may have refreshed the view since this one did, so the store is asked first. */
  async #latestOfView(handle: string): Promise<OpenRecord | undefined> {
    const stored = this.#streams || this.#store.replace ? await this.#read(placeOf(handle)) : undefined;
    if (!stored?.refreshedAs) return this.#cache.latestOfView(handle);
    const known = this.#cache.find(stored.refreshedAs);
    if (known instanceof OpenRecord) return known;
    const open = await OpenRecord.from(stored, this.#zones);
    this.#cache.keepRefreshed(stored.refreshedAs, open);
    return open;
  }

  async #read(handle: string): Promise<StoredResult | null | undefined> {
    if (this.#isInProcess) return undefined;
    const streams = this.#streams;
    return inTime(streams ? readValue(streams, handle) : this.#store.get(handle), STORE_TIMEOUT_MS);
  }

  // These are asked each time, since an author may override a method after the store has been handed over.

  get #isInProcess(): boolean {
    return cacheOf(this.#store) !== undefined;
  }

  get #cache(): Cache {
    return cacheOf(this.#store) ?? this.#frontCache;
  }

  get #streams(): ResultStreams | undefined {
    const { streams } = this.#store;
    return hasJustMethods(this.#store, streams?.insteadOf) ? streams : undefined;
  }
}

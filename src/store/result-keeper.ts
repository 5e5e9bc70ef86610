import { inTime } from '../base/time-limit.ts';
import type { Zones } from '../data/column-info.ts';
import { MemoryStore } from './memory-store.ts';
import { OpenResult } from './open-result.ts';
import { placeOf, RefreshedResults } from './refreshed-results.ts';
import { type PackedResult, packedAccessTo, type ResultStore } from './store.ts';

const STORE_TIMEOUT_MS = 30_000;

type Readable = { get(handle: string): Promise<PackedResult | null | undefined> };

/** Keeps open results in any store. One outside the process gets JSON and a time limit, and its answers are cached. */
export class ResultKeeper {
  readonly #memory: MemoryStore;
  readonly #refreshed: RefreshedResults;
  readonly #outside: ResultStore | undefined;
  readonly #zones: () => Zones;
  readonly #opening = new Map<string, Promise<OpenResult | undefined>>();
  /** Results that stayed in memory when they were put, and that the outside store has not been asked about since. */
  readonly #unconfirmed = new WeakSet<OpenResult>();

  constructor(store: ResultStore, zones: () => Zones) {
    const inMemory = store instanceof MemoryStore;
    this.#memory = inMemory ? store : new MemoryStore();
    this.#refreshed = new RefreshedResults(this.#memory);
    this.#outside = inMemory ? undefined : store;
    this.#zones = zones;
  }

  async put(handle: string, result: OpenResult): Promise<void> {
    if (!this.#outside) return this.#memory.hold(handle, result);
    const packed = packedAccessTo(this.#outside);
    if (!packed) return inTime(this.#outside.put(handle, result.toStored()), STORE_TIMEOUT_MS);
    await inTime(packed.put(handle, result.toPacked()), STORE_TIMEOUT_MS);
    this.#unconfirmed.add(result);
    this.#memory.cache(handle, result);
  }

  /** For a result of a refresh. A store that cannot replace gets it only if it may not stay in this process. */
  async replace(handle: string, result: OpenResult, mayStayLocal: boolean): Promise<void> {
    if (this.#outside && !this.#replaces && !mayStayLocal) return this.put(handle, result);
    const packed = this.#outside && packedAccessTo(this.#outside);
    const place = placeOf(handle);
    const writing = packed ? packed.put(place, result.toPacked()) : this.#outside?.replace?.(place, result.toStored());
    if (writing) await inTime(writing, STORE_TIMEOUT_MS);
    this.#refreshed.keep(handle, result);
  }

  /** For a refreshed result that is no longer kept, it gives the latest of the same view. */
  async get(handle: string): Promise<OpenResult | undefined> {
    const found = this.#memory.find(handle) ?? this.#refreshed.find(handle);
    if (found instanceof OpenResult && !this.#unconfirmed.has(found)) return found;
    const opening = this.#opening.get(handle) ?? this.#open(handle).finally(() => this.#opening.delete(handle));
    this.#opening.set(handle, opening);
    return opening;
  }

  async #open(handle: string): Promise<OpenResult | undefined> {
    const found = this.#memory.find(handle);
    const packed = this.#outside && packedAccessTo(this.#outside);
    if (found instanceof OpenResult) {
      if (packed && !(await inTime(packed.has(handle), STORE_TIMEOUT_MS))) return undefined;
      this.#unconfirmed.delete(found);
      return found;
    }
    const stored = found ?? (await this.#read(handle));
    if (!stored) return this.#openLatest(handle);
    const result = await OpenResult.from(stored, this.#zones);
    this.#memory.cache(handle, result);
    return result;
  }

  /** Another node may have refreshed the view since this one did. */
  async #openLatest(handle: string): Promise<OpenResult | undefined> {
    const stored = this.#replaces ? await this.#read(placeOf(handle)) : undefined;
    if (!stored?.refreshedAs) return this.#refreshed.latest(handle);
    const known = this.#refreshed.find(stored.refreshedAs);
    const result = known ?? (await OpenResult.from(stored, this.#zones));
    if (!known) this.#refreshed.keep(stored.refreshedAs, result);
    return result;
  }

  async #read(handle: string): Promise<PackedResult | null | undefined> {
    const outside: Readable | undefined = this.#outside && (packedAccessTo(this.#outside) ?? this.#outside);
    return outside && inTime(outside.get(handle), STORE_TIMEOUT_MS);
  }

  get #replaces(): boolean {
    return Boolean(this.#outside && (this.#outside.replace ?? packedAccessTo(this.#outside)));
  }
}

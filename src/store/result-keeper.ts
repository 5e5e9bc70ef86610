import type { Zones } from '../data/column-info.ts';
import { inTime } from './in-time.ts';
import { MemoryStore } from './memory-store.ts';
import { OpenResult } from './open-result.ts';
import { type PackedResult, packedAccessTo, type ResultStore } from './store.ts';

const STORE_TIMEOUT_MS = 30_000;

type Readable = { get(handle: string): Promise<PackedResult | null | undefined> };

/** Keeps open results in any store. One outside the process gets JSON and a time limit, and is asked once a result. */
export class ResultKeeper {
  readonly #memory: MemoryStore;
  readonly #outside: ResultStore | undefined;
  readonly #zones: () => Zones;
  readonly #opening = new Map<string, Promise<OpenResult | undefined>>();
  /** Results that stayed in memory when they were put, and that the outside store has not been asked about since. */
  readonly #unconfirmed = new WeakSet<OpenResult>();

  constructor(store: ResultStore, zones: () => Zones) {
    const inMemory = store instanceof MemoryStore;
    this.#memory = inMemory ? store : new MemoryStore();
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

  async get(handle: string): Promise<OpenResult | undefined> {
    const found = this.#memory.find(handle);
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
    const outside: Readable | undefined = packed ?? this.#outside;
    const stored = found ?? (outside && (await inTime(outside.get(handle), STORE_TIMEOUT_MS)));
    if (!stored) return undefined;
    const result = await OpenResult.from(stored, this.#zones);
    this.#memory.cache(handle, result);
    return result;
  }
}

// A list's selection, as gestures and refreshes change it. The rows that a gesture points at may have to be fetched.
import { signal } from '@preact/signals';
import type { Json, JsonObject } from '../base/json.ts';
import { messageOf } from '../base/text.ts';
import { MAX_SELECTED } from '../data/arguments.ts';
import { sleep } from './async.ts';
import { untilReleased } from './gestures.ts';

const RETRY_MS = [300, 1_500];

/** One selected thing: what actions get, and its line for the model. */
export interface Picked {
  item: Json;
  line: string;
  /** The line leaves something out. */
  abridged?: boolean | undefined;
  /** The item leaves something out, so it has to be fetched whole for an action. */
  partial?: boolean | undefined;
}

/** By id, which is the thing's row among those that the model can read. */
export type PickMap = ReadonlyMap<number, Picked>;

export type Entry = [id: number, picked: Picked];

/** What a gesture points at, which may have to be fetched first. */
export type Entries = Entry[] | Promise<Entry[]>;

export interface PickingState {
  /** What is drawn as selected. */
  shown: PickMap;
  /** The selection once every gesture so far has its rows. It rejects if some cannot be fetched. */
  latest: Promise<PickMap>;
  /** A question, in the arguments of the model's tool, that keeps exactly the latest selection, if one is known. */
  predicate?: JsonObject | undefined;
  waiting: boolean;
  error?: string | undefined;
  /** Counts the changes to which things are selected. */
  version: number;
  /** How many have been lost to refreshes since the last gesture. */
  lost: number;
}

/** A selection that gestures change in their order, however late the rows of each arrive. */
export class Picking {
  readonly #state = signal<PickingState>({ ...settledOn(new Map()), version: 0, lost: 0 });
  /** Replaced at each reset, so that gestures from before it are ignored. */
  #era = {};
  #range: { anchor: object; base: PickMap } | undefined;

  get state(): PickingState {
    return this.#state.value;
  }

  /** Calls `watcher` now and at each change, until the function that it gives is called. */
  watch(watcher: (state: PickingState) => void): () => void {
    return this.#state.subscribe(watcher);
  }

  toggle(entries: Entries): void {
    this.#queue(entries, (before, toggled) => {
      const after = withEntries(before, toggled);
      for (const [id] of toggled) if (before.has(id)) after.delete(id);
      return after;
    });
  }

  /** Selects a range in place of the last one from the same anchor, so that a range can shrink. */
  extend(anchor: object, entries: Entries): void {
    this.#queue(entries, (before, range) => {
      if (this.#range?.anchor !== anchor) this.#range = { anchor, base: before };
      return withEntries(this.#range.base, range);
    });
  }

  replace(entries: Entries, predicate?: JsonObject): void {
    this.#range = undefined;
    this.#queue(entries, (_, all) => withEntries(new Map(), all), predicate);
  }

  /** Brings things that are selected up to date. While a gesture waits, its own entries are the newer. */
  update(entries: Entry[]): void {
    const { shown, waiting } = this.state;
    const changed = entries.filter(([id, { item }]) => JSON.stringify(item) !== JSON.stringify(shown.get(id)?.item));
    if (changed.length > 0 && !waiting) this.#reset(new Map([...shown, ...changed]));
  }

  /** It takes effect at once, and gestures that still wait are dropped. */
  clear(): void {
    this.#reset(new Map(), { version: this.state.version + 1, lost: 0 });
  }

  /**
   * Moves the selection to a refresh's data, in which `find` looks for what is selected. `swap` must start drawing
   * that data, and runs in the same step. What cannot be found is dropped.
   */
  async carryOver(find: (picks: PickMap) => Entries, swap: () => void): Promise<void> {
    const { version, latest } = this.state;
    const before = await latest.catch(() => this.state.shown);
    const { found = [], error } = before.size > 0 ? await withRetries(() => find(before)) : {};
    await untilReleased();
    if (version !== this.state.version) return this.carryOver(find, swap);
    const after = new Map(found);
    const dropped = before.size - after.size;
    swap();
    this.#reset(after, {
      ...(dropped > 0 && { version: version + 1, lost: this.state.lost + dropped }),
      error: error && `The selection could not be found again after the refresh. ${error}`,
    });
  }

  #change(change: Partial<PickingState>): void {
    this.#state.value = { ...this.state, ...change };
  }

  #reset(shown: PickMap, change: Partial<PickingState> = {}): void {
    this.#era = {};
    this.#range = undefined;
    this.#change({ ...settledOn(shown), predicate: undefined, error: undefined, ...change });
  }

  #queue(entries: Entries, apply: (before: PickMap, entries: Entry[]) => PickMap, predicate?: JsonObject): void {
    const era = this.#era;
    const latest = Promise.all([this.state.latest, entries]).then(([before, arrived]) =>
      era === this.#era ? apply(before, arrived) : before,
    );
    const settle = (shown: PickMap, change: Partial<PickingState>): void => {
      if (era !== this.#era) return;
      const isLastGesture = this.state.latest === latest;
      this.#change({ ...(isLastGesture ? settledOn(shown) : { shown }), ...change });
    };
    latest.then(
      (shown) => settle(shown, { error: undefined }),
      (failure: unknown) => settle(this.state.shown, { error: messageOf(failure), predicate: undefined }),
    );
    this.#change({ latest, predicate, waiting: true, version: this.state.version + 1, lost: 0 });
  }
}

function settledOn(shown: PickMap): Pick<PickingState, 'shown' | 'latest' | 'waiting'> {
  return { shown, latest: Promise.resolve(shown), waiting: false };
}

/** One failed request must not cost the person their selection. */
async function withRetries(
  find: () => Entries,
  [rest, ...later] = RETRY_MS,
): Promise<{ found?: Entry[]; error?: string }> {
  try {
    return { found: await find() };
  } catch (failure) {
    if (rest === undefined) return { error: messageOf(failure) };
    await sleep(rest);
    return withRetries(find, later);
  }
}

function withEntries(before: PickMap, entries: Entry[]): Map<number, Picked> {
  const after = new Map(before);
  for (const [id, picked] of entries) if (after.size < MAX_SELECTED) after.set(id, picked);
  return after;
}

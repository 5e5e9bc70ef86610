// A list's selection, as gestures and refreshes change it. The rows that a gesture points at may have to be fetched.
import type { Json } from '../base/json.ts';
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

/** A selection that gestures change in their order, however late the rows of each arrive. */
export class Picking {
  /** What is drawn as selected. */
  shown: PickMap = new Map();
  /** The selection once every gesture so far has its rows. It rejects if some cannot be fetched. */
  latest: Promise<PickMap> = Promise.resolve(this.shown);
  waiting = false;
  error: string | undefined;
  /** Counts the changes to which things are selected. */
  version = 0;
  /** How many have been lost to refreshes since the last gesture. */
  lost = 0;
  readonly #onChange: () => void;
  /** Replaced at each reset, so that gestures from before it are ignored. */
  #era = {};
  #range: { anchor: object; base: PickMap } | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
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

  replace(entries: Entries): void {
    this.#range = undefined;
    this.#queue(entries, (_, all) => withEntries(new Map(), all));
  }

  /** Brings things that are selected up to date. While a gesture waits, its own entries are the newer. */
  update(entries: Entry[]): void {
    const changed = entries.filter(
      ([id, { item }]) => JSON.stringify(item) !== JSON.stringify(this.shown.get(id)?.item),
    );
    if (changed.length > 0 && !this.waiting) this.#reset(new Map([...this.shown, ...changed]));
  }

  /** It takes effect at once, and gestures that still wait are dropped. */
  clear(): void {
    [this.version, this.lost] = [this.version + 1, 0];
    this.#reset(new Map());
  }

  /**
   * Moves the selection to a refresh's data, in which `find` looks for what is selected. `swap` must start drawing
   * that data, and runs in the same step. What cannot be found is dropped.
   */
  async carryOver(find: (picks: PickMap) => Entries, swap: () => void): Promise<void> {
    const { version } = this;
    const before = await this.latest.catch(() => this.shown);
    const { found = [], error } = before.size > 0 ? await withRetries(() => find(before)) : {};
    await untilReleased();
    if (version !== this.version) return this.carryOver(find, swap);
    const after = new Map(found);
    if (after.size < before.size) [this.version, this.lost] = [version + 1, this.lost + before.size - after.size];
    swap();
    this.#reset(after, error && `The selection could not be found again after the refresh. ${error}`);
  }

  #reset(shown: PickMap, error?: string): void {
    this.#era = {};
    this.#range = undefined;
    this.shown = shown;
    this.latest = Promise.resolve(this.shown);
    this.waiting = false;
    this.error = error;
    this.#onChange();
  }

  #queue(entries: Entries, apply: (before: PickMap, entries: Entry[]) => PickMap): void {
    const era = this.#era;
    const next = Promise.all([this.latest, entries]).then(([before, arrived]) =>
      era === this.#era ? apply(before, arrived) : before,
    );
    const settle = (shown: PickMap, error?: string): void => {
      if (era !== this.#era) return;
      [this.shown, this.error] = [shown, error];
      if (this.latest === next) [this.latest, this.waiting] = [Promise.resolve(shown), false];
      this.#onChange();
    };
    next.then(settle, (failure: unknown) => settle(this.shown, messageOf(failure)));
    [this.latest, this.waiting, this.version, this.lost] = [next, true, this.version + 1, 0];
    this.#onChange();
  }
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

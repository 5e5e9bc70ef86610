import type { Json } from '../base/json.ts';
import { messageOf } from '../base/text.ts';
import { MAX_SELECTED } from '../data/row-numbers.ts';

/** One selected thing: what actions get, and its line for the model. */
export interface Picked {
  item: Json;
  line: string;
  /** The line leaves something out. */
  abridged?: boolean | undefined;
  /** So does the item, which has to be fetched whole for an action. */
  partial?: boolean | undefined;
}

/** By id, which is the thing's row among those that the model can read. */
export type PickMap = ReadonlyMap<number, Picked>;

type Entry = [id: number, picked: Picked];

/** What a gesture points at, which may have to be fetched first. */
export type Entries = Entry[] | Promise<Entry[]>;

/** A selection that gestures change in their order, however late the rows of each arrive. */
export class Picking {
  /** What is drawn as selected. */
  shown: PickMap = new Map();
  /** What will be, once every gesture so far has its rows. It rejects if some cannot be fetched. */
  latest: Promise<PickMap> = Promise.resolve(this.shown);
  waiting = false;
  error: string | undefined;
  readonly #onChange: () => void;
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

  /** It takes effect at once, and gestures that still wait are dropped. */
  clear(): void {
    this.#era = {};
    this.#range = undefined;
    this.shown = new Map();
    this.latest = Promise.resolve(this.shown);
    this.waiting = false;
    this.error = undefined;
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
    [this.latest, this.waiting] = [next, true];
    this.#onChange();
  }
}

function withEntries(before: PickMap, entries: Entry[]): Map<number, Picked> {
  const after = new Map(before);
  for (const [id, picked] of entries) if (after.size < MAX_SELECTED) after.set(id, picked);
  return after;
}

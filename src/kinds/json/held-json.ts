// A JSON value and the ways to walk it. A `Place` is one value inside it, which knows the way back to the top.
import { isObject, type Json, type JsonObject, type Step } from '../../base/json.ts';
import { LatestKept } from '../../base/kept.ts';
import type { Work } from '../../base/work.ts';
import type { PartAccess } from '../../content/kind.ts';
import type { RowOffsets } from '../outline-pages.ts';
import type { JsonPayload, JsonType } from './types.ts';

/** `Object.keys` cannot pause, so the keys of a wider object are listed once and kept. */
const MANY_KEYS = 1_000;
const SLOT_BYTES = 8;
/** A key that is a whole number has no string of its own until it is listed. */
const NUMERAL_BYTES = 24;

const ITEMS_PER_STEP = 512;

/** A value, and the way to it. */
export interface Place {
  value: Json;
  step: Step;
  parent: Place | undefined;
  /**
   * Set where the path that was asked for and the value differ by this step (see paths.ts). A `path` step enters a list
   * of one that the value lacks. A `value` step enters an array that the path passes over.
   */
  onlyIn?: 'path' | 'value';
}

/** The value of one part, with what has been worked out about it. All of that counts towards the result's memory. */
export class HeldJson {
  static readonly #ofPart = new WeakMap<PartAccess, HeldJson>();
  readonly root: Place;
  /** Is told of the memory that is kept. */
  readonly grow: (bytes: number) => void;
  /** The last search. */
  readonly searches: LatestKept;
  /** For large arrays and objects, the rows of their members when all is expanded. */
  readonly rowOffsets: Map<Json, RowOffsets> = new Map();
  readonly #keys = new Map<JsonObject, string[]>();

  static of({ value }: JsonPayload, part: PartAccess): HeldJson {
    const held = HeldJson.#ofPart.get(part) ?? new HeldJson(value, (bytes) => part.grow(bytes));
    HeldJson.#ofPart.set(part, held);
    return held;
  }

  constructor(value: Json, grow: (bytes: number) => void = () => {}) {
    this.root = { value, step: '', parent: undefined };
    this.grow = grow;
    this.searches = lastKept(grow);
  }

  keysOf(object: JsonObject): string[] {
    const known = this.#keys.get(object);
    if (known) return known;
    const keys = Object.keys(object);
    if (keys.length > MANY_KEYS) {
      this.#keys.set(object, keys);
      this.grow(keys.length * (SLOT_BYTES + (/^\d+$/.test(keys[0] as string) ? NUMERAL_BYTES : 0)));
    }
    return keys;
  }

  /** How many members a value has. A scalar has none. */
  sizeOf(value: Json): number {
    return Array.isArray(value) ? value.length : isObject(value) ? this.keysOf(value).length : 0;
  }

  memberAt(parent: Place, at: number): Place {
    return memberOf(parent, isObject(parent.value) ? (this.keysOf(parent.value)[at] as string) : at);
  }

  /** The members from the one at `from` on, each made when it is reached. */
  *members(parent: Place, from = 0): Generator<Place> {
    const { value } = parent;
    const keys = isObject(value) ? this.keysOf(value) : undefined;
    const size = keys?.length ?? this.sizeOf(value);
    for (let index = from; index < size; index++) yield memberOf(parent, keys?.[index] ?? index);
  }

  /** All that is inside a place, in the order in which it is written. */
  *inside(start: Place): Generator<Place> {
    const open = [this.members(start)];
    for (let last = open.at(-1); last; last = open.at(-1)) {
      const { done, value: place } = last.next();
      if (done) open.pop();
      else {
        yield place;
        if (isContainer(place.value)) open.push(this.members(place));
      }
    }
  }
}

export function memberOf(parent: Place, step: Step): Place {
  return { value: (parent.value as Record<Step, Json>)[step] as Json, step, parent };
}

export function stepsTo(place: Place): Step[] {
  return wayTo(place).map(({ step }) => step);
}

/** The places from the root's member down to this one: as the value has them, or one for each step of the path. */
export function wayTo(place: Place, by: 'path' | 'value' = 'value'): Place[] {
  const way: Place[] = [];
  for (let each = place; each.parent; each = each.parent) if ((each.onlyIn ?? by) === by) way.push(each);
  return way.reverse();
}

export function isContainer(value: Json): value is Json[] | JsonObject {
  return typeof value === 'object' && value !== null;
}

export function typeOf(value: Json): JsonType {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

/** Keeps one thing, and tells `grow` of each change in its size. */
export function lastKept(grow: (bytes: number) => void): LatestKept {
  let counted = 0;
  const kept = new LatestKept(
    () => 0,
    () => {
      grow(kept.bytes - counted);
      counted = kept.bytes;
    },
  );
  return kept;
}

/** Visits items whose number is not known beforehand, with pauses. */
export function* eachOf<Item>(items: Iterable<Item>, visit: (item: Item) => void): Work {
  let seen = 0;
  for (const item of items) {
    visit(item);
    if (++seen % ITEMS_PER_STEP === 0) yield;
  }
}

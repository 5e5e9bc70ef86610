// V8 hashes a long string by its length alone. A Map or a Set of many such texts then compares each with all the others,
// which takes seconds if they start alike. Use these wherever a user's text of any length is a key.

/** The longest string that V8 hashes by its characters. */
export const HASHED_LENGTH = 16_383;

/** Stands for the start of a text, and leads to what stands for each longer start. */
type StandIn = Map<string, StandIn>;

/** Gives each long text an object to stand for it, which is found piece by piece. Any other value stands for itself. */
class Keys {
  readonly #empty: StandIn = new Map();
  /** The first text of each length needs no hash to be told from the others. */
  readonly #firsts = new Map<number, { text: string }>();
  #last = { text: '', standIn: this.#empty };

  of(value: unknown): unknown {
    if (typeof value !== 'string' || value.length <= HASHED_LENGTH) return value;
    if (!this.#firsts.has(value.length)) this.#firsts.set(value.length, { text: value });
    const first = this.#firsts.get(value.length);
    if (first?.text === value) return first;
    if (value === this.#last.text) return this.#last.standIn;
    let standIn = this.#empty;
    for (let start = 0; start < value.length; start += HASHED_LENGTH) {
      const piece = value.slice(start, start + HASHED_LENGTH);
      const next = standIn.get(piece) ?? new Map();
      standIn.set(piece, next);
      standIn = next;
    }
    this.#last = { text: value, standIn };
    return standIn;
  }
}

/** A Map from text that stays fast for long keys. */
export class TextMap<Value> {
  readonly #keys = new Keys();
  readonly #values = new Map<unknown, Value>();

  get size(): number {
    return this.#values.size;
  }

  has(text: string): boolean {
    return this.#values.has(this.#keys.of(text));
  }

  get(text: string): Value | undefined {
    return this.#values.get(this.#keys.of(text));
  }

  set(text: string, value: Value): this {
    this.#values.set(this.#keys.of(text), value);
    return this;
  }

  /** In the order in which their keys were first set. */
  values(): IterableIterator<Value> {
    return this.#values.values();
  }
}

/** The same as `[...new Set(items)]`, and fast for long texts too. */
export function distinct<Item>(items: Iterable<Item>): Item[] {
  const keys = new Keys();
  const found = new Map<unknown, Item>();
  for (const item of items) found.set(keys.of(item), item);
  return [...found.values()];
}

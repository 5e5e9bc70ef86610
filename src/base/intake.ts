// Copies an author's data into JSON that we own, within the limits on size and nesting. An error names the place in the
// data and the cause.
import type { Json, JsonObject } from './json.ts';
import { keyFaults, type Strictness } from './known-keys.ts';
import { MAX_NESTING, MAX_RESULT_BYTES, MIB } from './limits.ts';
import { meantNumber } from './noise.ts';
import type { Packed } from './packed.ts';
import { clip, count, oneLine } from './text.ts';

export type Fields = Readonly<Record<string, unknown>>;

/** Gives an array in a smaller form, or nothing to have it copied as usual. `place` is the way to it. */
export type Packer = (items: unknown[], place: readonly (string | number)[]) => Packed | undefined;

// Towards the limit on size, these count for a reference, and for a string, fraction, array or object as such.
export const SLOT_BYTES = 8;
const HEADER_BYTES = 16;

/**
 * Copies an author's input into JSON that we own. It keeps the place, for errors, and the size so far, so that
 * oversized input is refused before it is all read.
 */
export class Intake {
  /** As if nothing in the copy were shared, which is how it would be stored or sent. */
  size = 0;
  readonly #subject: string;
  readonly #place: (string | number)[] = [];
  readonly #ancestors = new Set<unknown>();
  #pack: Packer | undefined;

  constructor(subject: string) {
    this.#subject = subject;
  }

  fail(cause: string): never {
    throw new TypeError(this.message(cause));
  }

  /** The cause, with what is being read and the place in it. */
  protected message(cause: string): string {
    const steps = this.#place.map((step) => (typeof step === 'number' ? `[${step}]` : `.${oneLine(step, 40)}`));
    const place = clip(steps.join('').replace(/^\./, ''), 200);
    return `Invalid ${this.#subject}: ${cause}${place && ` (at ${place})`}`;
  }

  expected(what: string, value: unknown): never {
    return this.fail(`expected ${what}, got ${describe(value)}`);
  }

  spend(bytes: number): void {
    this.size += bytes;
    if (this.size > MAX_RESULT_BYTES) this.fail(`it is larger than the limit of ${MAX_RESULT_BYTES / MIB} MiB`);
  }

  /** Runs `read` one step deeper. */
  at<Value>(step: string | number, read: () => Value): Value {
    this.#place.push(step);
    try {
      if (this.#place.length > MAX_NESTING) this.fail(`it nests deeper than the limit of ${MAX_NESTING} levels`);
      return read();
    } finally {
      this.#place.pop();
    }
  }

  /** Runs `read` some steps deeper. */
  within<Value>([step, ...deeper]: readonly (string | number)[], read: () => Value): Value {
    return step === undefined ? read() : this.at(step, () => this.within(deeper, read));
  }

  /** Refuses a key that is not `known`. */
  onlyKeys(fields: Fields, known: readonly string[], strictness?: Strictness): void {
    for (const fault of keyFaults(fields, known, strictness)) this.unknownKey(fault);
  }

  protected unknownKey(fault: string): void {
    this.fail(fault);
  }

  required<Value>(fields: Fields, key: string, read: (value: unknown) => Value): Value {
    return this.at(key, () => read(fields[key]));
  }

  /** For spreading: nothing when the key is missing or null, as Python's `None` arrives. */
  optional<Key extends string, Value>(
    fields: Fields,
    key: Key,
    read: (value: unknown) => Value,
  ): { [Each in Key]?: Value } {
    return fields[key] == null ? {} : ({ [key]: this.required(fields, key, read) } as Record<Key, Value>);
  }

  object<Value>(value: unknown, read: (fields: Fields) => Value): Value {
    const form = this.#form(value);
    if (!isRecord(form)) this.expected('an object', form);
    return this.#inside(value, () => read(form));
  }

  /** As `object`, for one that may have only these keys. */
  objectWith<Value>(
    value: unknown,
    keys: readonly string[],
    read: (fields: Fields) => Value,
    strictness?: Strictness,
  ): Value {
    return this.object(value, (fields) => {
      this.onlyKeys(fields, keys, strictness);
      return read(fields);
    });
  }

  /** As `objectWith`, for an item that may be the author's own object. Only a misspelling of one of the keys is refused. */
  item<Value>(value: unknown, keys: readonly string[], read: (fields: Fields) => Value): Value {
    return this.objectWith(value, keys, read, { open: true });
  }

  list<Item>(value: unknown, read: (item: unknown, index: number) => Item): Item[] {
    const form = this.#form(value);
    if (!Array.isArray(form)) this.expected('an array', form);
    this.spend(form.length * SLOT_BYTES);
    // Made at its full length, so that it has no spare room.
    const places = new Array<undefined>(form.length).fill(undefined);
    return this.#inside(value, () => places.map((_, index) => this.at(index, () => read(form[index], index))));
  }

  /** A list that is refused, before it is read, if it has more than `most` items. */
  boundedList<Item>(value: unknown, most: number, noun: string, read: (item: unknown, index: number) => Item): Item[] {
    const form = this.#form(value);
    if (Array.isArray(form) && form.length > most) this.fail(`it has more than the limit of ${count(most, noun)}`);
    return this.list(form, read);
  }

  readonly string = (value: unknown): string => {
    if (typeof value !== 'string') this.expected('a string', value);
    this.spend(HEADER_BYTES + value.length);
    return this.keep(value);
  };

  /** The string that goes into the copy. */
  protected keep(text: string): string {
    return text;
  }

  /** A string, or a number or date where one may stand for a label. */
  readonly label = (value: unknown): string => {
    if (typeof value === 'number') return String(meantNumber(value));
    return typeof value === 'bigint' || value instanceof Date ? String(this.json(value)) : this.string(value);
  };

  readonly boolean = (value: unknown): boolean =>
    typeof value === 'boolean' ? value : this.expected('true or false', value);

  /** Makes a reader that takes only these values. */
  oneOf<Choice>(choices: readonly Choice[]): (value: unknown) => Choice {
    return (value) => choices.find((each) => each === value) ?? this.expected(`one of ${choices.join(', ')}`, value);
  }

  integer(value: unknown, least: number, most: number): number {
    const fits = typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;
    return fits ? value : this.expected(`a whole number from ${least} to ${most}`, value);
  }

  readonly jsonObject = (value: unknown): JsonObject =>
    this.object(value, (fields) => {
      const entries: [string, Json][] = [];
      for (const [key, item] of Object.entries(fields)) {
        const copy = this.at(key, () => this.jsonOrNothing(item));
        if (copy === undefined) continue;
        this.spend(SLOT_BYTES + key.length);
        entries.push([key, copy]);
      }
      return Object.fromEntries(entries);
    });

  /** As `jsonObject`, but any array in the copy may be `Packed`. */
  packedObject(value: unknown, pack: Packer): JsonObject {
    this.#pack = pack;
    try {
      return this.jsonObject(value);
    } finally {
      this.#pack = undefined;
    }
  }

  /** Any value, under the rules in docs/reference/results.md for what JSON cannot hold. */
  readonly json = (value: unknown): Json => this.jsonOrNothing(value) ?? null;

  /** Nothing for a value that `JSON.stringify` leaves out of an object. */
  jsonOrNothing(value: unknown): Json | undefined {
    switch (typeof value) {
      case 'string':
        return this.string(value);
      case 'number':
        if ((value | 0) !== value) this.spend(HEADER_BYTES);
        return Number.isFinite(value) ? value : String(value);
      case 'boolean':
        return value;
      case 'bigint':
        return this.json(Number.isSafeInteger(Number(value)) ? Number(value) : String(value));
      case 'undefined':
        return undefined;
      default:
        return value === null ? null : this.#composite(value);
    }
  }

  #composite(value: unknown): Json | undefined {
    if (value instanceof Date && Number.isNaN(value.getTime())) this.fail('the date is invalid');
    const form = this.#form(value);
    if (form !== value) return this.#inside(value, () => this.at('toJSON()', () => this.jsonOrNothing(form)));
    if (Array.isArray(value))
      return (this.#pack?.(value, this.#place) as Json | undefined) ?? this.list(value, this.json);
    if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
      this.spend(value.byteLength);
      return this.list(Array.from(value as Uint8Array), this.json);
    }
    return isRecord(value) ? this.jsonObject(value) : this.fail(`${describe(value)} cannot be sent as JSON`);
  }

  #form(value: unknown): unknown {
    return jsonForm(value, this.#place.at(-1));
  }

  #inside<Value>(container: unknown, read: () => Value): Value {
    if (this.#ancestors.has(container)) this.fail('it contains itself (a cycle)');
    this.spend(3 * HEADER_BYTES);
    this.#ancestors.add(container);
    try {
      return read();
    } finally {
      this.#ancestors.delete(container);
    }
  }
}

/** Plain objects and class instances, but not arrays, maps, promises and other built-ins. */
export function isRecord(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function describe(value: unknown): string {
  if (typeof value === 'string') return `"${oneLine(value, 40)}"`;
  if (value instanceof Promise) return 'a Promise (is an await missing?)';
  if (value == null || typeof value === 'number' || typeof value === 'boolean') return String(value);
  const type = typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  return /^(Array|Object)$/.test(type) ? `an ${type.toLowerCase()}` : `${/^[AEIO]/.test(type) ? 'an' : 'a'} ${type}`;
}

/** How many times one `toJSON` may hand over to another. */
const MAX_STEPS = 16;

interface HasToJson {
  toJSON(key: string): unknown;
}

/**
 * What an object's `toJSON` gives, or the value itself if it has none. Authors hide private fields there, so every read
 * of their data starts here. `key` is the value's key in its parent, as `JSON.stringify` passes it.
 */
export function jsonForm(value: unknown, key: string | number = ''): unknown {
  if (!hasToJson(value)) return value;
  const applied = new Set<unknown>();
  let form: unknown = value;
  while (hasToJson(form)) {
    // A `toJSON` may give its own object, or a copy that has the same method.
    if (applied.has(form.toJSON) || applied.size > MAX_STEPS) return withoutToJson(form);
    applied.add(form.toJSON);
    form = form.toJSON(String(key));
  }
  return form;
}

function hasToJson(value: unknown): value is HasToJson {
  const toJson = (value as Partial<HasToJson> | null | undefined)?.toJSON;
  if (typeof toJson !== 'function' || typeof value === 'bigint') return false;
  // A Buffer's `toJSON` hides nothing, and a Buffer is read like any other typed array. A Set has one only because
  // loading Vega-Lite adds it, and that one writes `Set(1,2)`.
  return toJson !== globalThis.Buffer?.prototype.toJSON && toJson !== Reflect.get(Set.prototype, 'toJSON');
}

function withoutToJson(form: HasToJson): object {
  if (Array.isArray(form)) return Array.from(form);
  return Object.fromEntries(Object.entries(form).filter(([key]) => key !== 'toJSON'));
}

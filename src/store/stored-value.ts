// Turns a record into the value that is stored, and back. Each table and each binary file gets a name, and is written
// once however many parts share it. The value lists their places, since an author's JSON could imitate any marker.
import { toUint8Array } from 'js-base64';
import { toBase64 } from '../base/bytes.ts';
import type { Json, JsonObject, Step } from '../base/json.ts';
import { Packed } from '../base/packed.ts';
import type { Work } from '../base/work.ts';
import { CellTable } from '../data/cells/cell-table.ts';
import { PackedRecords } from '../kinds/chart/server/records.ts';
import type { HeldRecord } from './records.ts';
import { FORMAT, type NamedValue, type StoredResult, UnreadableError } from './store.ts';

const VALUES_PER_STEP = 4_096;

type Container = Record<Step, unknown>;
type Nameable = CellTable | PackedRecords | Uint8Array;

/** The value for a record, with its tables still packed and its files still bytes. `asJson` makes it JSON-safe. */
export function* storedValueOf(record: HeldRecord, bytes: number): Work<StoredResult> {
  const copy = new PartialCopy({ format: FORMAT, ...record, bytes });
  const named: Record<string, NamedValue> = {};
  for (const [index, [value, places]] of [...(yield* placesIn(record))].entries()) {
    const name = `${value instanceof Uint8Array ? 'bytes' : 'table'}.${index}`;
    named[name] = describe(value, places);
    for (const place of places.slice(1)) copy.set(place, name);
  }
  return { ...copy.root, named } as StoredResult;
}

/** A fresh copy with each table as rows or records, and with bytes as base64. */
export function asJson(stored: StoredResult): StoredResult {
  const copy = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Uint8Array) return toBase64(value);
    if (value instanceof Packed) return value.toJSON();
    if (Array.isArray(value)) return value.map(copy);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member)]));
  };
  return copy(stored) as StoredResult;
}

/** Takes a value of the current format, whether or not it has been through `asJson`, and leaves it as it is. */
export function* recordOf({ format: _format, bytes: _bytes, named = {}, ...rest }: StoredResult): Work<HeldRecord> {
  const copy = new PartialCopy(rest);
  for (const entry of Object.values(named)) {
    const value = yield* packed(copy.get(entry.places[0] ?? []), entry);
    for (const place of entry.places) copy.set(place, value);
    yield;
  }
  return copy.root as HeldRecord;
}

function describe(value: Nameable, places: Step[][]): NamedValue {
  if (value instanceof CellTable) return { as: 'rows', width: value.columns.length, places };
  if (value instanceof PackedRecords) return { as: 'records', keys: value.headers, places };
  return { as: 'base64', places };
}

function isNameable(value: unknown): value is Nameable {
  return value instanceof CellTable || value instanceof PackedRecords || value instanceof Uint8Array;
}

function* packed(value: unknown, entry: NamedValue): Work<Nameable> {
  if (isNameable(value)) return value;
  if (entry.as === 'base64' && typeof value === 'string') return toUint8Array(value);
  if (entry.as === 'base64' || !Array.isArray(value)) throw UnreadableError.damaged();
  if (entry.as === 'rows') return yield* CellTable.from(value, entry.width);
  return new PackedRecords(entry.keys, yield* CellTable.from(rowsOf(value, entry.keys), entry.keys.length));
}

function* rowsOf(records: JsonObject[], keys: readonly string[]): Generator<Json[]> {
  for (const record of records) yield keys.map((key) => record[key] as Json);
}

/** Each table and each run of bytes inside a value, with the paths at which it is found, in the order of its JSON. */
function* placesIn(root: object): Work<Map<Nameable, Step[][]>> {
  const found = new Map<Nameable, Step[][]>();
  /** The arrays and objects that are being gone through, the innermost last, and the step taken in each. */
  const open: { container: Container; steps: Iterator<Step>; step: Step }[] = [];
  const enter = (container: object): void => {
    const steps = Array.isArray(container) ? container.keys() : Object.keys(container).values();
    open.push({ container: container as Container, steps, step: '' });
  };
  enter(root);
  for (let seen = 1, inner = open.at(-1); inner; seen++, inner = open.at(-1)) {
    if (seen % VALUES_PER_STEP === 0) yield;
    const next = inner.steps.next();
    if (next.done) {
      open.pop();
      continue;
    }
    inner.step = next.value;
    const value = inner.container[next.value];
    if (typeof value !== 'object' || value === null) continue;
    if (isNameable(value)) {
      const places = found.get(value) ?? [];
      places.push(open.map(({ step }) => step));
      found.set(value, places);
    } else if (!(value instanceof Packed)) enter(value);
  }
  return found;
}

/** Changes values deep inside another, and copies only the arrays and objects on the way to them. */
class PartialCopy {
  readonly root: object;
  readonly #copied = new Set<unknown>();

  /** The root itself is changed, so it must be the caller's own. */
  constructor(root: object) {
    this.root = root;
  }

  get(path: Step[]): unknown {
    return path.reduce<unknown>(memberOf, this.root);
  }

  set(path: Step[], value: unknown): void {
    let container = this.root as Container;
    for (const [depth, step] of path.entries()) {
      const member = memberOf(container, step);
      container[step] = depth === path.length - 1 ? value : this.#copyOf(member);
      container = container[step] as Container;
    }
  }

  #copyOf(container: unknown): unknown {
    if (this.#copied.has(container)) return container;
    const copy = Array.isArray(container) ? [...container] : { ...(container as object) };
    this.#copied.add(copy);
    return copy;
  }
}

function memberOf(container: unknown, step: Step): unknown {
  if (typeof container !== 'object' || container === null || !Object.hasOwn(container, step)) {
    throw UnreadableError.damaged();
  }
  return (container as Container)[step];
}

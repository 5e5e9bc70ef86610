// The shape of JSON is what its values have in common: their types, keys and lengths, over all of them and not a sample.
// This works it out, writes it for the model, and finds in it the lists of records that can be questioned as tables.
import { isObject, type Json, type JsonObject, pathTo, shownPath } from '../../../base/json.ts';
import { clip, count, literalPattern, withSeparators } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { isMap, MAX_FIELDS } from '../../../data/reader/json/record-columns.ts';
import { LISTED_TEXTS } from '../../../data/table-source.ts';
import { type HeldJson, typeOf } from '../held-json.ts';
import { quoted } from '../sketch.ts';
import type { JsonType } from '../types.ts';

const SAMPLE_KEYS = 2;
const LEAST_LIKE_LISTS = 12;
const VALUES_PER_STEP = 2_048;

const MAX_TRIES = 100;
/** Arrays in arrays are told to this depth. */
const MAX_RANK = 6;
const KEY_LENGTH = 50;

const MAX_PATH_LENGTH = 200;

export interface ValueShape {
  /** How many values it stands for. */
  count: number;
  /** How many of them are of each type. */
  types: Map<JsonType, number>;
  /** The values themselves, in the lists that they came in. */
  lists: readonly Json[][];
  /** What is in the arrays. */
  items?: Members;
  /** What is in the objects, if they are records. */
  fields?: Map<string, ValueShape>;
  /** What is in the objects, if their keys are data, such as ids. */
  entries?: Members & { firstKeys: string[] };
}

export interface Members {
  least: number;
  most: number;
  shape: ValueShape;
}

/** The values come in lists, so that the items of arrays need no copying. */
export function* shapeOf(held: HeldJson, lists: readonly Json[][]): Work<ValueShape> {
  const shape: ValueShape = { count: 0, types: new Map(), lists };
  const [arrays, objects]: [Json[][], JsonObject[]] = [[], []];
  // Most values have the type of the one before, so types are counted in runs.
  let run: { type?: JsonType | undefined; start: number } = { start: 0 };
  const endRun = (next?: JsonType): void => {
    if (run.type) shape.types.set(run.type, (shape.types.get(run.type) ?? 0) + shape.count - run.start);
    run = { type: next, start: shape.count };
  };
  for (const list of lists) {
    for (const value of list) {
      const type = typeOf(value);
      if (type !== run.type) endRun(type);
      if (Array.isArray(value)) arrays.push(value);
      else if (isObject(value)) objects.push(value);
      if (++shape.count % VALUES_PER_STEP === 0) yield;
    }
  }
  endRun();
  if (arrays.length > 0) shape.items = yield* membersOf(held, arrays);
  if (objects.length === 0) return shape;

  const byKey = yield* valuesByKey(held, objects);
  const uses = [...(byKey ?? [])].map(([key, values]) => ({ key, count: values.length, first: values[0] as Json }));
  if (byKey && !isMap(uses, objects.length, (object) => held.keysOf(object)) && !areLikeLists(held, uses)) {
    shape.fields = new Map();
    for (const [key, values] of byKey) shape.fields.set(key, yield* shapeOf(held, [values]));
  } else {
    const firstKeys = held.keysOf(objects.find((object) => held.sizeOf(object) > 0) ?? {}).slice(0, LISTED_TEXTS);
    shape.entries = { ...(yield* membersOf(held, yield* valuesOf(held, objects))), firstKeys };
  }
  yield;
  return shape;
}

/** Whether many keys each have a list of the same records, as the tables of a schema have their columns. */
function areLikeLists(held: HeldJson, uses: { first: Json }[]): boolean {
  if (uses.length < LEAST_LIKE_LISTS || !uses.every(({ first }) => Array.isArray(first))) return false;
  const records = uses.flatMap(({ first }) => (first as Json[]).slice(0, 1));
  const keys = records.map((record) => isObject(record) && held.keysOf(record).slice(0, MAX_FIELDS).join());
  return records.length >= LEAST_LIKE_LISTS && keys.every((each) => each && each === keys[0]);
}

function* membersOf(held: HeldJson, lists: Json[][]): Work<Members> {
  let [least, most] = [Infinity, 0];
  for (const { length } of lists) [least, most] = [Math.min(least, length), Math.max(most, length)];
  return { least, most, shape: yield* shapeOf(held, lists) };
}

/** Nothing if there are too many keys for a record. */
function* valuesByKey(held: HeldJson, objects: JsonObject[]): Work<Map<string, Json[]> | undefined> {
  const byKey = new Map<string, Json[]>();
  let seen = 0;
  for (const object of objects) {
    for (const key of held.keysOf(object)) {
      const values = byKey.get(key);
      if (values) values.push(object[key] as Json);
      else if (byKey.set(key, [object[key] as Json]).size > MAX_FIELDS) return undefined;
      if (++seen % VALUES_PER_STEP === 0) yield;
    }
  }
  return byKey;
}

function* valuesOf(held: HeldJson, objects: JsonObject[]): Work<Json[][]> {
  const lists: Json[][] = [];
  let seen = 0;
  for (const object of objects) {
    const values: Json[] = [];
    for (const key of held.keysOf(object)) {
      values.push(object[key] as Json);
      if (++seen % VALUES_PER_STEP === 0) yield;
    }
    lists.push(values);
  }
  return lists;
}

/** How many of its fields each record shows. One that is absent shows none. */
type Opened = Map<ValueShape, number>;

/**
 * Writes a shape as in `{total: number; items: [30 × {id, size: number; name?: string|null}]}`. Records show their fields
 * from the top down, for as long as the text fits.
 */
export function shapeText(root: ValueShape, room: number): string {
  const opened: Opened = new Map();
  const fits = (): boolean => write(root, opened).length <= room;
  const waiting = recordsIn(root);
  const tooWide: ValueShape[] = [];
  for (const [tries, record] of waiting.entries()) {
    if (tries === MAX_TRIES) break;
    opened.set(record, Infinity);
    if (fits()) {
      for (const [key, field] of record.fields ?? []) {
        const inner = recordsIn(field);
        // The records of a list matter more than the objects beside it.
        if (!repeatsItself(record, key, field)) waiting.splice(field.fields ? Infinity : tries + 1, 0, ...inner);
      }
    } else if (opened.delete(record)) tooWide.push(record);
  }
  for (const record of tooWide.slice(0, 1)) {
    // Records that are alike share their text, so one that was too wide may fit whole once others are open.
    let shown = 0;
    do opened.set(record, ++shown);
    while (shown <= (record.fields?.size ?? 0) && fits());
    opened.set(record, shown - 1);
  }
  return clip(write(root, opened), room);
}

/** The nearest records, through any arrays and maps. */
function recordsIn(shape: ValueShape): ValueShape[] {
  const inner = [shape.items, shape.entries].flatMap((members) => (members ? recordsIn(members.shape) : []));
  return shape.fields ? [shape, ...inner] : inner;
}

function write(shape: ValueShape, opened: Opened, rank = 0): string {
  const types = [...shape.types.keys()].sort((one, other) => Number(one === 'null') - Number(other === 'null'));
  const inner = (members: Members): string => (rank < MAX_RANK ? write(members.shape, opened, rank + 1) : '…');
  const writeType = (type: JsonType): string => {
    const { items, entries } = shape;
    if (type === 'array' && items) return items.most === 0 ? '[]' : `[${lengthsOf(items)} × ${inner(items)}]`;
    if (type !== 'object') return type;
    if (!entries) return writeRecord(shape, opened);
    const keys = entries.firstKeys
      .slice(0, SAMPLE_KEYS)
      .map((key) => quoted(key, KEY_LENGTH))
      .join(', ');
    return `{${lengthsOf(entries)} keys like ${keys}: ${inner(entries)}}`;
  };
  return types.map(writeType).join('|');
}

/** Keys of one type are named together. */
function writeRecord(record: ValueShape, opened: Opened): string {
  const size = record.fields?.size ?? 0;
  const shown = Math.min(size, opened.get(record) ?? 0);
  if (shown === 0) return size === 0 ? '{}' : `{${count(size, 'key')}}`;
  const keysByType = new Map<string, string[]>();
  for (const [key, field] of [...(record.fields ?? [])].slice(0, shown)) {
    const type = repeatsItself(record, key, field) ? '[more of these, nested]' : write(field, opened);
    const name = pathTo('', key) === key ? clip(key, KEY_LENGTH) : quoted(key, KEY_LENGTH);
    const isOptional = field.count < (record.types.get('object') ?? 0);
    keysByType.set(type, [...(keysByType.get(type) ?? []), isOptional ? `${name}?` : name]);
  }
  const groups = [...keysByType].map(([type, keys]) => `${keys.join(', ')}: ${type}`);
  return `{${[...groups, ...(shown < size ? [`… ${count(size - shown, 'more key')}`] : [])].join('; ')}}`;
}

function lengthsOf({ least, most }: Members): string {
  return withSeparators(least) + (most > least ? `–${withSeparators(most)}` : '');
}

export interface RecordList {
  path: string;
  /** The rows of its table. Unknown if its path may reach more than this shape. */
  rows: number | undefined;
  /** It is inside the records of another. */
  isInner: boolean;
}

/** What lies on the way to a shape. */
interface Way {
  path: string;
  /** It has a `[*]`. */
  isPlural?: boolean;
  isInner?: boolean;
  /** It passes a mix of arrays and other values, where one step leads into both. */
  isMixed?: boolean;
}

/** The arrays and maps of records in a shape. The outer ones come first, and among those the longest. */
export function recordListsIn(root: ValueShape): RecordList[] {
  const distinct = [...new Map([...listsIn(root, { path: '' })].map((list) => [list.path, list])).values()];
  return distinct.sort((one, other) => Number(one.isInner) - Number(other.isInner) || sizeOf(other) - sizeOf(one));
}

function* listsIn(shape: ValueShape, way: Way): Generator<RecordList> {
  const { path, isPlural, isInner = false } = way;
  if (path.length > MAX_PATH_LENGTH) return;
  const areArrays = [...shape.types.keys()].every((type) => type === 'array' || type === 'null');
  const isMixed = way.isMixed || (shape.types.has('array') && !areArrays);
  for (const [key, field] of shape.fields ?? []) {
    if (repeatsItself(shape, key, field)) yield { path: atAnyDepth(path, key), rows: undefined, isInner: true };
    else yield* listsIn(field, { ...way, path: pathTo(path, key), isMixed });
  }
  // Of many values, only the arrays at a key give their members as rows without one more step.
  const needsStep = isPlural && (!areArrays || path.endsWith('[*]'));
  for (const members of [shape.items, shape.entries]) {
    if (!members) continue;
    const { fields, count } = members.shape;
    if (fields) yield { path: shownPath(needsStep ? `${path}[*]` : path), rows: isMixed ? undefined : count, isInner };
    yield* listsIn(members.shape, { path: `${path}[*]`, isPlural: true, isInner: isInner || Boolean(fields), isMixed });
  }
}

/** Whether a field holds a list of records like the ones that have it, as the folders in a folder do. */
function repeatsItself(record: ValueShape, key: string, field: ValueShape): boolean {
  const [outer, inner] = [record.fields, field.items?.shape.fields];
  if (!outer || !inner?.has(key) || record.count < 2) return false;
  return [...inner.keys()].every((each) => outer.has(each));
}

/** The path to a key at any depth below where its nesting starts: `tree.children[*]` gives `tree..children`. */
function atAnyDepth(path: string, key: string): string {
  const step = pathTo('', key);
  const start = path.replace(new RegExp(`((^|\\.)${literalPattern(`${step}[*]`)})+$`), '');
  return `${shownPath(start)}..${step}`;
}

function sizeOf({ rows }: RecordList): number {
  return rows ?? Number.MAX_SAFE_INTEGER;
}

// Records as packed columns. Records inside a record become dotted columns, and arrays and maps stay whole in one cell.
import { isObject, type Json, type JsonObject, pathTo } from '../../../base/json.ts';
import { keepCompiled } from '../../../base/packed.ts';
import { count } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { type Cells, CellsBuilder } from '../../cells/cells.ts';
import { byKeyOrder } from '../../cells/rows-reader.ts';

/** Objects with more keys than this between them are never records. */
export const MAX_FIELDS = 1_000;
const MAX_COLUMNS = 2 * MAX_FIELDS;
const MAX_CELLS = 50_000_000;
/** Maps are looked for in this many records first, so that few records are read twice. */
const TRIAL_LENGTH = 512;
/** Each map that shows only late costs another pass over the records. */
const MAX_PASSES = 8;
const VALUES_PER_STEP = 8_192;

/** A list that can be gone through more than once, some items at a time. */
export interface Batched {
  readonly length: number;
  batches(): Iterable<readonly Json[]>;
}

export interface NamedCells {
  name: string;
  /** For when another column has that name. */
  otherName: string;
  cells: Cells;
}

export interface RecordColumn extends NamedCells {
  /** The way to its cells in a record. It is empty for the items that are no records. */
  keys: string[];
}

interface Spreading {
  /** An object that is this many keys deep is not spread. */
  depth?: number;
  /** Leaves out each field that has an array, or an object that is not spread. */
  withoutLists?: boolean;
}

export class TooLargeTable extends RangeError {}

export function checkTableSize(rows: number, columns: number): void {
  if (columns <= MAX_COLUMNS && columns * rows <= MAX_CELLS) return;
  const size = `${count(rows, 'row')} of ${count(columns, 'column')}`;
  throw new TooLargeTable(
    `That is too large a table: ${size}. Pass a path to a part of each row, as in items[*].user.`,
  );
}

export function headersOf(columns: readonly NamedCells[]): string[] {
  const uses = new Map<string, number>();
  for (const { name } of columns) uses.set(name, (uses.get(name) ?? 0) + 1);
  return columns.map(({ name, otherName }) => (uses.get(name) === 1 ? name : otherName));
}

export function batched(items: readonly Json[]): Batched {
  return { length: items.length, batches: () => [items] };
}

/** No record is held on to. `characters` counts the text in the cells. Throws `TooLargeTable`. */
export function* recordColumns(
  records: Batched,
  spreading: Spreading = {},
): Work<{ columns: RecordColumn[]; characters: number }> {
  const maps = new Set<string>();
  let length = Math.min(records.length, TRIAL_LENGTH);
  for (let passes = 1; ; passes++) {
    const pass = new Pass(length, maps, spreading);
    const fault = yield* pass.read(records);
    const known = maps.size;
    if (passes < MAX_PASSES || fault) pass.addMaps();
    if (fault && (maps.size === known || passes >= MAX_PASSES)) throw fault;
    if (maps.size > known) continue;
    if (length === records.length) return { columns: yield* pass.columns(), characters: pass.characters };
    length = records.length;
  }
}

/** What the records have at one key. */
class Field {
  readonly key: string;
  readonly keys: string[];
  /** Its place among its parent's fields. */
  readonly index: number;
  readonly first: Json;
  readonly cells: CellsBuilder;
  readonly fields: Field[] = [];
  readonly byKey = new Map<string, Field>();
  staysWhole = false;
  count = 0;
  nulls = 0;
  arrays = 0;
  objects = 0;

  constructor(keys: string[], index: number, first: Json, rows: number) {
    this.key = keys.at(-1) ?? '';
    this.keys = keys;
    this.index = index;
    this.first = first;
    this.cells = new CellsBuilder(rows);
  }
}

/** One reading of the first `length` records, which spreads every object that is not known to be a map. */
class Pass {
  characters = 0;
  readonly #length: number;
  readonly #maps: Set<string>;
  readonly #depth: number;
  readonly #withoutLists: boolean;
  readonly #root: Field;
  #leaves = 1;
  #row = 0;
  #effort = 0;

  constructor(length: number, maps: Set<string>, { depth = Infinity, withoutLists = false }: Spreading) {
    this.#length = length;
    this.#maps = maps;
    this.#depth = depth;
    this.#withoutLists = withoutLists;
    this.#root = new Field([], 0, null, length);
  }

  /** Gives the fault that stopped it, if one did. */
  *read(records: Batched): Work<TooLargeTable | undefined> {
    try {
      for (const batch of records.batches()) {
        let at = 0;
        do {
          at = this.#addSome(batch, at);
          yield;
          if (this.#row === this.#length) return undefined;
        } while (at < batch.length);
      }
    } catch (error) {
      if (error instanceof TooLargeTable) return error;
      throw error;
    }
    return undefined;
  }

  addMaps(parent: Field = this.#root): void {
    for (const field of parent.fields) {
      const { fields, keys, objects } = field;
      if (fields.length > MAX_FIELDS || (fields.length > 0 && isMap(fields, objects)))
        this.#maps.add(JSON.stringify(keys));
      else this.addMaps(field);
    }
  }

  *columns(field: Field = this.#root): Work<RecordColumn[]> {
    const { keys, fields, count: values, nulls, objects, arrays, staysWhole } = field;
    if (this.#withoutLists && (arrays > 0 || (staysWhole && objects > 0))) return [];
    const columns: RecordColumn[] = [];
    if (values > (fields.length > 0 ? nulls + objects : 0)) {
      const [name, otherName] = keys.length > 0 ? [keys.join('.'), keys.reduce(pathTo, '')] : ['value', '$value'];
      columns.push({ name, otherName, keys, cells: field.cells.build(this.#length) });
      yield;
    }
    for (const inner of [...fields].sort((one, other) => byKeyOrder(one.key, other.key))) {
      columns.push(...(yield* this.columns(inner)));
    }
    return columns;
  }

  #addSome(batch: readonly Json[], from: number): number {
    const end = Math.min(batch.length, from + this.#length - this.#row);
    let at = from;
    for (this.#effort = 0; at < end && this.#effort < VALUES_PER_STEP; this.#row++)
      this.#add(this.#root, batch[at++] as Json);
    return at;
  }

  /** This runs for tens of millions of values. */
  #add(field: Field, value: Json): void {
    field.count++;
    this.#effort++;
    if (typeof value === 'string') {
      field.cells.setText(this.#row, value);
      this.characters += value.length;
    } else if (typeof value !== 'object') field.cells.set(this.#row, value);
    else if (value === null) field.nulls++;
    else if (Array.isArray(value)) {
      field.arrays++;
      this.#addWhole(field, value);
    } else {
      field.objects++;
      if (field.staysWhole) this.#addWhole(field, value);
      else this.#addFields(field, value);
    }
  }

  #addFields(parent: Field, record: JsonObject): void {
    const { fields } = parent;
    let next = 0;
    for (const key in record) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 compiles this form away inside for-in, and not Object.hasOwn.
      if (!Object.prototype.hasOwnProperty.call(record, key)) continue;
      const value = record[key] as Json;
      let field = fields[next];
      if (field === undefined || field.key !== key) field = parent.byKey.get(key) ?? this.#newField(parent, key, value);
      next = field.index + 1;
      this.#add(field, value);
    }
    if (next === 0) this.#addWhole(parent, record);
  }

  #addWhole(field: Field, value: Json): void {
    if (this.#withoutLists) return;
    const json = JSON.stringify(value);
    field.cells.setJson(this.#row, json);
    this.characters += json.length;
    this.#effort += json.length >> 3;
  }

  #newField(parent: Field, key: string, first: Json): Field {
    const field = new Field([...parent.keys, key], parent.fields.length, first, this.#length);
    field.staysWhole = field.keys.length >= this.#depth || this.#maps.has(JSON.stringify(field.keys));
    parent.byKey.set(key, field);
    if (parent.fields.push(field) > MAX_FIELDS) {
      const fault = `These objects have over ${count(MAX_FIELDS, 'key')} between them, which is too many for columns.`;
      throw new TooLargeTable(`${fault} For a row for each key, end the path with one more [*].`);
    }
    if (field.index > 0) checkTableSize(this.#length, ++this.#leaves);
    return field;
  }
}

keepCompiled(new Pass(0, new Set(), {}));

/** A number, a date, a hash, a path or an address. */
const ID = /^\d|\d{3}|\d[a-z]+\d|.[/@]|^\//i;
const MOST = 0.8;
const ID_SHARE = 1 / 3;
/** The fewest keys that make a map. It takes fewer where the keys look like ids, or the values are alike. */
const LEAST_KEYS = { ids: 3, likeRecords: 5, scattered: 12, alone: 100 };

/** A key that some objects have, with how many of them do, and its value in the first. */
interface KeyUse {
  key: string;
  count: number;
  first: Json;
}

type KeysOf = (object: JsonObject) => string[];

/**
 * Guesses whether the keys of some objects are data, such as ids, and not the names of fields. A wrong guess changes how
 * a shape is told and which columns a table has, but hides nothing from a path.
 */
export function isMap(uses: readonly KeyUse[], objects: number, keysOf: KeysOf = Object.keys): boolean {
  if (objects > 1 && uses.some(({ count }) => count > MOST * objects)) return false;
  const samples = uses.map(({ first }) => first).filter((value) => value !== null);
  if (new Set(samples.map((value) => Array.isArray(value) || typeof value)).size > 1) return false;
  const ids = uses.filter(({ key }) => ID.test(key)).length;
  if (ids >= LEAST_KEYS.ids && ids >= ID_SHARE * uses.length) return true;
  if (uses.length >= LEAST_KEYS.likeRecords && shareKey(samples, keysOf)) return true;
  return uses.length >= (objects > 1 ? LEAST_KEYS.scattered : LEAST_KEYS.alone);
}

function shareKey(values: Json[], keysOf: KeysOf): boolean {
  const records = values.filter(isObject);
  const isCommon = (key: string): boolean =>
    records.filter((record) => Object.hasOwn(record, key)).length > MOST * records.length;
  return records.slice(0, 2).some((record) => keysOf(record).slice(0, 20).some(isCommon));
}

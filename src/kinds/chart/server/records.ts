// The records in a Vega-Lite specification: where they are, how they are packed, the paths that lead to their fields, and
// the table that the model can question.
import { dsvFormat } from 'd3-dsv';
import { splitAccessPath } from 'vega-util';
import { type Intake, isRecord, type Packer } from '../../../base/intake.ts';
import { isObject, type Json, type JsonObject, listOf, objectOf, own, stringOf } from '../../../base/json.ts';
import { Packed } from '../../../base/packed.ts';
import type { CellTable } from '../../../data/cells/cell-table.ts';
import { RowsReader } from '../../../data/cells/rows-reader.ts';
import type { ColumnDisplay } from '../../../data/column-info.ts';
import type { Grid } from '../../../data/table-source.ts';
import { originOf } from '../../../data/values/locale.ts';
import { ADDS_UP } from '../adds-up.ts';
import { allViews, channelsOf, unescaped, unitsOf, valuesOf } from '../vega/units.ts';

export const MAX_GRID_COLUMNS = 100;
const LEAST_PACKED = 2_000;
const MAX_PACKED_KEYS = 100;
const DELIMITERS = new Map<Json | undefined, string>([
  ['csv', ','],
  ['tsv', '\t'],
  ['dsv', ','],
]);

/** Records that all have the same keys, held by column. */
export class PackedRecords extends Packed {
  readonly headers: readonly string[];
  readonly table: CellTable;
  readonly length: number;
  readonly bytes: number;
  readonly unpackedBytes: number;

  constructor(headers: readonly string[], table: CellTable) {
    super();
    this.headers = headers;
    this.table = table;
    this.length = table.length;
    this.bytes = table.bytes;
    this.unpackedBytes = table.unpackedBytes;
  }

  at(row: number): JsonObject {
    return this.#record(this.table.at(row));
  }

  toJSON(): JsonObject[] {
    return this.table.toJSON().map((cells) => this.#record(cells));
  }

  #record(cells: Json[]): JsonObject {
    const record: JsonObject = {};
    for (const [column, header] of this.headers.entries()) record[header] = cells[column] as Json;
    return record;
  }
}

export type Records = JsonObject[] | PackedRecords;

/** Packs a specification's long lists of records. Any that would not come back the same are left to be copied. */
export function recordsPacker(intake: Intake): Packer {
  return (items, place) => {
    const isData = place.at(-2) === 'datasets' || (place.at(-2) === 'data' && place.at(-1) === 'values');
    const keys = isData && items.length >= LEAST_PACKED && isRecord(items[0]) ? Object.keys(items[0]) : [];
    if (keys.length === 0 || keys.length > MAX_PACKED_KEYS || keys.includes('__proto__')) return undefined;
    for (const item of items) if (!hasJust(keys, item)) return undefined;
    const reader = new RowsReader(keys, items.length, intake);
    for (const item of items) reader.addRecord(item);
    return new PackedRecords(keys, reader.build());
  };
}

function hasJust(keys: string[], item: unknown): boolean {
  if (!isRecord(item) || item.toJSON) return false;
  const found = Object.keys(item);
  return found.length === keys.length && keys.every((key, at) => found[at] === key && item[key] !== undefined);
}

/** The `data` of each view, and of each lookup. */
export function dataNodes(root: JsonObject): { views: JsonObject[]; lookups: JsonObject[] } {
  const views = allViews(root);
  const lookups = views.flatMap(({ transform }) => listOf(transform).map((each) => objectOf(objectOf(each).from).data));
  return { views: views.flatMap(({ data }) => data).filter(isObject), lookups: lookups.filter(isObject) };
}

export function isDelimited({ format }: JsonObject): boolean {
  return DELIMITERS.has(objectOf(format).type);
}

/** Nothing for data that is not delimited text. */
export function delimiterOf({ format }: JsonObject): string | undefined {
  const { type, delimiter } = objectOf(format);
  return (type === 'dsv' && stringOf(delimiter)) || DELIMITERS.get(type);
}

/** Nothing for data that only Vega can read or make, such as TopoJSON or a sequence. */
export function recordsOf(data: JsonObject, root: JsonObject): Records | undefined {
  const [values, format] = [valuesOf(data, root), objectOf(data.format)];
  if (typeof values === 'string' && isDelimited(data))
    return parseDelimited(values, delimiterOf(data) as string, format);
  if (format.property) return undefined;
  if (values instanceof PackedRecords) return values;
  if (!Array.isArray(values)) return undefined;
  return values.every(isObject) ? values : values.map((value) => (isObject(value) ? value : { data: value }));
}

/** Vega's own reader builds a function from the header, which needs eval. */
function parseDelimited(text: string, mark: string, { header }: JsonObject): JsonObject[] {
  const lines = dsvFormat(mark).parseRows(text.replace(/^\ufeff/, ''));
  const rows = lines.map((row) => row.map((cell) => cell.trim())).filter((row) => row.some(Boolean));
  const names = Array.isArray(header) ? header : (rows.shift() ?? []);
  return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column] ?? ''])));
}

/** The chart's own records. Where it has several sets, a first column tells them apart. */
export function vegaLiteGrid(spec: JsonObject): Grid {
  const nodes = new Map(unitsOf(spec).map(({ data = {} }) => [valuesOf(data, spec), data]));
  const sets = [...nodes.values()].map((data) => recordsOf(data, spec) ?? []).filter(({ length }) => length > 0);
  const [first] = sets;
  if (sets.length === 1 && first instanceof PackedRecords) {
    return { headers: [...first.headers], rows: first.table, displays: displaysOf(spec, first.headers) };
  }

  const headers = [...new Set(sets.flatMap(namesIn))].slice(0, MAX_GRID_COLUMNS);
  const lead = (set: number): Json[] => (sets.length > 1 ? [set] : []);
  function* rows(): Generator<Json[]> {
    for (const [set, records] of sets.entries()) {
      for (let row = 0; row < records.length; row++) {
        const record = records.at(row) as JsonObject;
        yield [...lead(set), ...headers.map((key) => own(record, key) ?? null)];
      }
    }
  }
  const [delimiter] = [...nodes.values()].map(delimiterOf);
  const all = [...(sets.length > 1 ? ['data set'] : []), ...headers];
  return { headers: all, rows: rows(), displays: displaysOf(spec, all), ...originOf(delimiter) };
}

/** The records of a drawn answer may be drawn again, so they keep what is known of whether they add up. */
function displaysOf(spec: JsonObject, headers: readonly string[]): ColumnDisplay[] {
  const stating = unitsOf(spec)
    .flatMap(channelsOf)
    .filter(({ def }) => typeof def[ADDS_UP] === 'boolean');
  const stated = new Map(stating.map(({ def }) => [unescaped(String(def.field)), def[ADDS_UP] === true]));
  return headers.map((name) => ({ addsUp: stated.get(name) }));
}

/** The keys that any of the records has. */
export function namesIn(records: Records): string[] {
  if (records instanceof PackedRecords) return [...records.headers];
  const names = new Set<string>();
  for (const record of records) for (const key in record) names.add(key);
  return [...names];
}

/**
 * A field is a path as Vega reads it, such as `price.usd` for a nested value and `price\.usd` for a flat one. A name
 * that is no valid path stands for itself.
 */
export function stepsOf(field: string): string[] {
  try {
    return field === '' ? [field] : splitAccessPath(field);
  } catch {
    return [field];
  }
}

/** The path that leads to the field with just this name. */
export function pathTo(name: string): string {
  return name.replace(/[.[\]\\'"]/g, '\\$&');
}

/** One spelling for all the paths to a field, so that `a["b"]` and `a.b` are one key. */
export function canonicalPath(field: string): string {
  return stepsOf(field).map(pathTo).join('.');
}

export function valueAtPath(record: Json | undefined, steps: readonly string[]): Json | undefined {
  const inside = (value: Json | undefined, step: string): Json | undefined =>
    Array.isArray(value) ? value[Number(step)] : own(objectOf(value), step);
  return steps.reduce(inside, record);
}

/** A copy of `outer` with `value` at the end of the path. */
export function withValue(outer: Json | undefined, [step, ...rest]: readonly string[], value: Json): Json {
  if (step === undefined) return value;
  const inner = withValue(valueAtPath(outer, [step]), rest, value);
  return Array.isArray(outer)
    ? Object.assign([...outer], { [step]: inner })
    : { ...(outer as JsonObject), [step]: inner };
}

/** The first address on the network that an image mark would load. */
export function remoteImageIn(root: JsonObject): string | undefined {
  for (const { spec, encoding, data } of unitsOf(root).filter(({ mark }) => mark === 'image')) {
    const { field, value } = objectOf(encoding.url);
    const records = (typeof field === 'string' && data && recordsOf(data, root)) || [];
    const inData = Array.from({ length: records.length }, (_, row) => {
      const record = records.at(row) as JsonObject;
      return own(record, String(field)) ?? valueAtPath(record, stepsOf(String(field)));
    });
    const urls = [value, objectOf(spec.mark).url, ...inData].map(stringOf);
    const remote = urls.find((url) => /^\s*(https?:|file:|\/\/)/i.test(url ?? ''));
    if (remote) return remote;
  }
  return undefined;
}

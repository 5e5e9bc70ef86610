import { dsvFormat } from 'd3-dsv';
import { type Intake, isRecord, type Packer } from '../../../base/intake.ts';
import { isObject, type Json, type JsonObject, listOf, objectOf, stringOf } from '../../../base/json.ts';
import { Packed } from '../../../base/packed.ts';
import type { CellTable } from '../../../data/cells/cell-table.ts';
import { RowsReader } from '../../../data/cells/rows-reader.ts';
import { allViews, valuesOf } from '../vega/units.ts';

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

// The rows that a chart draws from, as a table and a query on it. They are asked for through `TableSource`, and written
// as records in which Vega reads each value as the data layer does.
import { type Json, type JsonObject, objectOf, own } from '../../../base/json.ts';
import { count, withSeparators } from '../../../base/text.ts';
import { forEachIndex, runInSlices } from '../../../base/work.ts';
import { CellTableBuilder } from '../../../data/cells/cell-table.ts';
import { type ColumnInfo, isTemporal, type Zones } from '../../../data/column-info.ts';
import type { ComputedColumn, Condition, GroupKey, Query } from '../../../data/query.ts';
import type { Among } from '../../../data/read-linked.ts';
import type { Answer, AnswerRow, NumberColumns, TableSource } from '../../../data/table-source.ts';
import { type ChartCube, GIVEN } from '../types.ts';
import { PackedRecords, type Records, stepsOf, valueAtPath, withValue } from './records.ts';

const PAGE_ROWS = 10_000;
const PAGE_CELLS = 50_000;
/** Up to this many rows are sent to the view as they are. A sample has as many, so that it is all of a small chart. */
export const FEW_ROWS = 5_000;

/**
 * What a chart needs of a field: to tell its values apart, to know whether it has one, to compute with it, or to place
 * it as a number or as a time. A later one asks for more.
 */
export const USES = ['label', 'presence', 'computed', 'number', 'time'] as const;
export type Use = (typeof USES)[number];

/** Whether every cell reaches Vega as its typed value, and not as it is spelled. */
export function isTyped(use: Use): boolean {
  return USES.indexOf(use) >= USES.indexOf('computed');
}

export interface Field {
  /** Its index among the table's columns, which the computed ones follow. */
  column: number;
  info: ColumnInfo;
  use: Use;
  wasCsv?: boolean;
}

export interface Rows {
  table: TableSource;
  zones: Zones;
  /** The table's rows as the author gave them. Absent where its cells are those. */
  records?: Records | undefined;
  computed: ComputedColumn[];
  /** A row must pass all of these. */
  where: Condition[];
  /** How many rows pass. After a condition is added it is only an upper bound, until they are `counted`. */
  length: number;
  /** The author's keys that a written record has. */
  names: readonly string[];
  /** The fields that the chart uses, by their canonical paths. */
  fields: ReadonlyMap<string, Field>;
  /** The keys whose cells a written record always keeps under `GIVEN`, even where they are not changed. */
  keptAsGiven: readonly string[];
  /** What the parts that are linked to the chart leave. Like `where`, it makes `length` an upper bound. */
  among?: Among | undefined;
  /** The ends of fields among all rows, whatever `among` leaves, so that bins stay where they are. */
  extents?: Map<string, Json[]> | undefined;
  cubing?: Cubing | undefined;
}

/** Collects a cube for each view that is pooled with figures that have one. */
export interface Cubing {
  /** The brushed chart's keys. Without them no cube is made, and the records are only counted. */
  by?: GroupKey[] | undefined;
  runs: ChartCube['runs'];
  records: number;
}

/** A chart cannot be drawn without more rows than it may have. The message is for the author. */
export class TooManyRows extends RangeError {}

export function allRows(table: TableSource, length: number, zones: Zones): Rows {
  const names = table.columns.map(({ name }) => name);
  return { table, zones, computed: [], where: [], length, names, fields: new Map(), keptAsGiven: [] };
}

/** The most rows or groups that one question may fetch. */
export function fetchLimit({ table }: Rows): number {
  return table.live?.maxRows ?? Infinity;
}

export function isComputed({ table }: Rows, { column }: Field): boolean {
  return column >= table.columns.length;
}

/** A query on these rows. By default it asks for all of them. */
function queryOn({ among, computed, where }: Rows, query: Partial<Query>): Query {
  return {
    ...among,
    ...(computed.length > 0 && { computed }),
    ...(where.length > 0 && { where: { and: where } }),
    withValues: true,
    offset: 0,
    limit: Infinity,
    ...query,
  };
}

export function ask(rows: Rows, query: Partial<Query>): Promise<Answer> {
  return rows.table.query(queryOn(rows, query));
}

function isNarrowed({ where, among }: Rows): boolean {
  return where.length > 0 || among !== undefined;
}

/** Counting takes a pass over the table, which a chart that only asks for groups does not need. */
export async function counted(rows: Rows): Promise<Rows> {
  return isNarrowed(rows) ? { ...rows, length: (await ask(rows, { limit: 0 })).total } : rows;
}

/** The rows must be in memory. */
export function numbersOf(rows: Rows, fields: readonly Pick<Field, 'column'>[]): Promise<NumberColumns> {
  return rows.table.numbers?.(queryOn(rows, { columns: fields.map(({ column }) => column) })) as Promise<NumberColumns>;
}

/** The whole answer. A database is asked once, so that its rows are of one moment. */
export async function* pagesOf(rows: Rows, query: Partial<Query>): AsyncGenerator<Answer> {
  const size = Math.min(PAGE_ROWS, Math.ceil(PAGE_CELLS / (query.columns?.length || 1)));
  if (rows.table.live) return yield await rows.table.query(queryOn(rows, query), { pageOnly: !query.grouping });
  let end = query.limit ?? Infinity;
  for (let offset = 0; offset < end; offset += size) {
    const page = await ask(rows, { ...query, offset, limit: Math.min(size, end - offset) });
    end = Math.min(end, page.total);
    yield page;
  }
}

/** Asks for at most `most` rows: spread evenly over a whole table in memory, and else the first. */
export function sampleQuery(rows: Rows, most: number): Partial<Query> {
  const limit = Math.min(most, fetchLimit(rows));
  if (rows.table.live || isNarrowed(rows)) return { limit };
  if (rows.length <= most) return {};
  return { ids: Array.from({ length: most }, (_, index) => Math.floor((index * rows.length) / most)) };
}

/** Some rows with just one field's cell. */
export async function sampleOf(rows: Rows, { column }: Field): Promise<AnswerRow[]> {
  const query = queryOn(rows, { ...sampleQuery(rows, FEW_ROWS), columns: [column] });
  return (await rows.table.query(query, { pageOnly: true })).rows;
}

/** A field's cell as Vega is to get it. `at` is the cell's place in the row. */
export function writtenCell({ info, use, wasCsv }: Field, { cells, shown, values }: AnswerRow, at: number): Json {
  const [cell = null, value = null] = [cells[at], values?.[at]];
  if (isTyped(use)) return info.type === 'number' ? finiteOrNull(value) : value;
  // Blanks, nulls and missing cells are one group. Among numbers or dates, a label such as TBD is a group of its own.
  if (value === null && (use === 'presence' || info.type === 'text')) return null;
  if (info.type === 'number') return use === 'presence' || (wasCsv && String(value) === cell) ? value : cell;
  return isTemporal(info) ? (shown[at] ?? null) : cell;
}

/** A database gives a number with more digits than a double has as text. */
export function finiteOrNull(value: Json | undefined): number | null {
  return value != null && Number.isFinite(Number(value)) ? Number(value) : null;
}

/**
 * Gives the label that a record would have for a group's value, such as `$5.00` for 5. That is how the first row with the
 * value spells it.
 */
export async function labelsFor(given: Rows, field: Field, values: readonly Json[]): Promise<(value: Json) => Json> {
  // A label stays the same under any filter of a linked part.
  const rows = { ...given, among: undefined };
  const labels = new Map<Json, Json>();
  const learn = (page: AnswerRow[]): void => {
    for (const row of page) {
      const value = row.values?.[0] ?? null;
      if (value !== null && !labels.has(value)) labels.set(value, writtenCell(field, row, 0));
    }
  };
  const lacksAny = (): boolean => values.some((value) => value !== null && !labels.has(value));
  learn(await sampleOf(rows, field));
  const areSpelled = [...labels].some(([value, label]) => value !== label);
  if (areSpelled && !rows.table.live && lacksAny()) {
    for await (const page of pagesOf(rows, { columns: [field.column] })) {
      learn(page.rows);
      if (!lacksAny()) break;
    }
  }
  return (value) => labels.get(value) ?? value;
}

export interface Reading {
  /** Which of the rows. Default: all. */
  query?: Partial<Query>;
  /** Why the chart needs the rows themselves, for the error if a database has too many. */
  reason?: string;
}

/** The rows as records for Vega, a page at a time. */
async function* recordPages(rows: Rows, { query, reason }: Reading): AsyncGenerator<JsonObject[]> {
  if (Math.min(rows.length, query?.limit ?? Infinity) > fetchLimit(rows)) throw overFetchLimit(rows, reason);
  const { table, records, names } = rows;
  const givenColumns = records ? [] : names.map((name) => table.columns.findIndex((info) => info.name === name));
  const columns = [...new Set([...givenColumns, ...[...rows.fields.values()].map(({ column }) => column)])];
  const write = recordWriter(rows, columns);
  for await (const page of pagesOf(rows, { ...query, columns })) {
    const written: JsonObject[] = [];
    await runInSlices(forEachIndex(page.rows.length, (index) => written.push(write(page.rows[index] as AnswerRow))));
    yield written;
  }
}

function overFetchLimit(rows: Rows, reason = 'the database cannot work out these marks and transforms'): TooManyRows {
  return new TooManyRows(
    `This chart needs ${count(rows.length, 'row')} from its database, since ${reason}. ` +
      `The limit, maxRows, is ${withSeparators(fetchLimit(rows))}. Filter, group or convert them in the SQL.`,
  );
}

/** A record keeps the author's form of each cell that is changed under `GIVEN`. `columns` are those of the answer. */
function recordWriter(rows: Rows, columns: number[]): (row: AnswerRow) => JsonObject {
  const { records, names, keptAsGiven } = rows;
  const fields = [...rows.fields].map(([path, field]) => ({
    field,
    steps: stepsOf(path),
    at: columns.indexOf(field.column),
    isMade: isComputed(rows, field),
  }));
  const givenOf = ({ id, cells }: AnswerRow): JsonObject => {
    if (!records) return Object.fromEntries(names.map((name, at) => [name, cells[at] ?? null]));
    return records.at(id) as JsonObject;
  };
  return (row) => {
    const given = givenOf(row);
    let record = given;
    let changed: JsonObject | undefined;
    const keep = (name: string): void => {
      changed = { ...changed, [name]: own(given, name) ?? null };
    };
    keptAsGiven.forEach(keep);
    for (const { field, steps, at, isMade } of fields) {
      const [before, after] = [valueAtPath(given, steps), writtenCell(field, row, at)];
      // A text cell may be an object, whose copy is not the same one.
      const isSame = before === after || (field.info.type === 'text' && after !== null);
      // A missing key stays so, unless it has to join the group of empty labels.
      const isLabel = field.info.type === 'text' || !isTyped(field.use);
      const staysMissing = before === undefined && !isMade && (steps.length > 1 || !isLabel);
      if (isSame || staysMissing) continue;
      record = withValue(record, steps, after) as JsonObject;
      if (!isMade) keep(steps[0] as string);
    }
    if (!changed) return record;
    // V8 gives each object that is spread and then gains a key a hidden class of its own, which doubles its memory.
    return Object.fromEntries([...Object.entries(record), [GIVEN, { ...changed, ...objectOf(given[GIVEN]) }]]);
  };
}

export async function listRecords(rows: Rows, reading: Reading = {}): Promise<JsonObject[]> {
  const pages: JsonObject[][] = [];
  for await (const page of recordPages(rows, reading)) pages.push(page);
  return pages.flat();
}

/** Makes other records of each page of records. Those also have the keys that it `adds`. */
export interface Change {
  adds: readonly string[];
  apply(records: JsonObject[]): Promise<JsonObject[]> | JsonObject[];
}

/** A copy of the rows in memory, held by column. */
export async function packRecords(rows: Rows, reading: Reading, change?: Change): Promise<PackedRecords> {
  const made = [...rows.fields.values()].filter((field) => isComputed(rows, field)).map(({ info }) => info.name);
  const headers = [...new Set([...rows.names, ...made, ...(change?.adds ?? [])])];
  const builder = new CellTableBuilder(headers.length);
  for await (const page of recordPages(rows, reading)) {
    const records = (await change?.apply(page)) ?? page;
    await runInSlices(builder.add(records.map((record) => headers.map((name) => own(record, name) ?? null))));
  }
  return new PackedRecords(headers, await runInSlices(builder.build()));
}

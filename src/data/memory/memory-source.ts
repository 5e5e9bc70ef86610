// The `TableSource` for rows in memory. It types the columns once, and answers a query in steps: compute, filter,
// group, sort, and read the page.
import { type Kept, LatestKept } from '../../base/kept.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import { forEachIndex, runInSlices, shared, type Work } from '../../base/work.ts';
import { requireRows } from '../arguments.ts';
import { CellTable } from '../cells/cell-table.ts';
import { askedNames, type ColumnInfo, type Zones } from '../column-info.ts';
import { oneSidedRows, ratioUnitNotes, totalledAsNumbers } from '../figures.ts';
import { operandColumns, resolveFilters, sortedLast } from '../filters.ts';
import { withDisplay } from '../format.ts';
import { isFiltered, type Query } from '../query.ts';
import type { Answer, AnswerRow, Asking, Grid, NumberColumns, Profile, TableSource } from '../table-source.ts';
import { type Column, isTextAt, shownAt, valueAt } from '../typing/column.ts';
import { Conventions } from '../typing/conventions.ts';
import { type SurveyedColumn, surveyColumn, typeSurveyed } from '../typing/type-column.ts';
import { numberCell } from '../values/numbers.ts';
import { withComputed } from './computed.ts';
import { RowFinder } from './filter.ts';
import { groupRows, type Keeping } from './group-rows.ts';
import { Notes } from './notes.ts';
import { gather, type Rows, rowAt, rowsOf } from './rows.ts';
import { firstRows, sortRows } from './sort.ts';
import { profileOf } from './statistics.ts';

const CELLS_PER_STEP = 1_024;
/** To read more cells than this at once is heavy work. */
const MAX_PAGE_CELLS = 100_000;
const SOURCE_BYTES = 700;

export interface MemoryOptions {
  zones: Zones;
  /**
   * Keeps the latest answers, so that a later page neither filters nor sorts again, and the bins that rows were
   * grouped by. By default only the last of these is kept.
   */
  kept?: Kept;
}

/** A table in this process's memory. Its work pauses every few milliseconds, and stops when it is cancelled. */
export class MemorySource implements TableSource {
  readonly columns: readonly ColumnInfo[];
  /** What it takes in memory, besides the grid that it was made from and the answers that it keeps. */
  readonly bytes: number;
  readonly cautions: readonly string[];
  /** For an engine that takes the whole table. They must not be changed. */
  readonly typedColumns: readonly Column[];
  readonly length: number;
  readonly #kept: Kept;
  readonly #running = new Map<string, Promise<unknown>>();
  /** By its filters, the search for the rows of a query that is running. */
  readonly #narrowing = new Map<string, () => Work<Narrowed>>();

  static *of(grid: Grid, { zones, kept }: MemoryOptions): Work<MemorySource> {
    const { headers, rows, types, locales, displays, labelOrders, notes = [] } = grid;
    const table = rows instanceof CellTable ? rows : yield* CellTable.from(rows, headers.length);
    const names = askedNames(headers);
    const totalled = totalledAsNumbers(names.map((name, index) => ({ name, total: displays?.[index]?.total })));
    const surveyed: SurveyedColumn[] = [];
    for (const [index, cells] of table.columns.entries()) {
      const { format, addsUp } = displays?.[index] ?? {};
      const hasQuantities = Boolean(format || addsUp || totalled.has(names[index]));
      const declared = { type: types?.[index] ?? undefined, locale: locales?.[index], hasQuantities };
      surveyed.push(yield* surveyColumn(cells, declared, grid.locale));
      yield;
    }
    const conventions = new Conventions(grid, surveyed);
    const columns: Column[] = [];
    for (const [index, each] of surveyed.entries()) {
      const [name, header] = [names[index] as string, headers[index] as string];
      const column = yield* typeSurveyed(name, each, conventions, zones);
      const info = name === header ? column.info : { ...column.info, sharedName: header };
      columns.push({ ...column, info: withDisplay(info, displays?.[index] ?? {}), labelOrder: labelOrders?.[index] });
      yield;
    }
    return new MemorySource(
      columns,
      table.length,
      kept ?? new LatestKept(() => 0),
      table === rows ? 0 : table.bytes,
      notes,
    );
  }

  private constructor(columns: Column[], length: number, kept: Kept, cellBytes: number, notes: readonly string[]) {
    this.columns = columns.map(({ info }) => info);
    this.typedColumns = columns;
    this.length = length;
    this.#kept = kept;
    this.cautions = notes;
    this.bytes = columns.reduce((sum, { bytes }) => sum + bytes, SOURCE_BYTES + cellBytes);
  }

  async count(): Promise<number> {
    return this.length;
  }

  profile(column: number, { signal }: Asking = {}): Promise<Profile> {
    return runInSlices(profileOf(this.typedColumns[column] as Column, this.length), signal);
  }

  async query(query: Query, { signal }: Asking = {}): Promise<Answer> {
    const selection = await this.#select(query, signal);
    const { total, matched, notes } = selection;
    const columns = query.columns?.map((index) => selection.columns[index] as Column) ?? selection.columns;
    const length = Math.max(0, Math.min(query.limit, total - query.offset));
    if (length * columns.length > MAX_PAGE_CELLS) await beforeHeavyWork(signal);
    const rows = await runInSlices(
      readRows(columns, length, (index) => rowAt(selection.rows, query.offset + index), query.withValues),
      signal,
    );
    return {
      columns: columns.map(({ info }) => info),
      rows,
      total,
      matched,
      notes: [...new Set([...this.cautions, ...notes])],
    };
  }

  async numbers(query: Query, { signal }: Asking = {}): Promise<NumberColumns> {
    const { columns, rows } = await this.#select({ ...query, offset: 0, limit: Infinity }, signal);
    const wanted = query.columns?.map((index) => columns[index] as Column) ?? columns;
    const read = wanted.map((column) => runInSlices(readNumbers(column, rows), signal));
    return { columns: await Promise.all(read), ids: rows.ids };
  }

  async rows(ids: readonly number[], { signal }: Asking = {}): Promise<AnswerRow[]> {
    const unknown = ids.find((id) => !(id >= 0 && id < this.length));
    if (unknown !== undefined) throw new RangeError(`There is no row ${unknown}.`);
    return runInSlices(
      readRows(this.typedColumns, ids.length, (index) => ids[index] as number),
      signal,
    );
  }

  async #select(query: Query, signal: AbortSignal | undefined): Promise<Selection> {
    const { ids, search, computed, filters, where, grouping, sort, locale } = query;
    const ownRows = narrow(this.typedColumns, this.length, query);
    const answer = (narrowing: Work<Narrowed>): Promise<Selection> =>
      runInSlices(select(narrowing, query, { kept: this.#kept, lasting: this.columns.length }), signal);
    if (!isFiltered(query) && !computed?.length && !grouping && !sort) return answer(ownRows);
    const rowsKey = JSON.stringify([ids, search, computed, filters, where, locale], withInfinities);
    const key = rowsKey + JSON.stringify([grouping, sort], withInfinities);
    const ready = this.#keptFor(key, query);
    if (ready) return ready;
    await beforeHeavyWork(signal);
    // The view asks for several pages of one order at once, and the first of them does the work for all.
    while (this.#running.has(key)) await this.#running.get(key);
    const known = this.#keptFor(key, query);
    if (known) return known;
    // The parts of a dashboard ask at once under the same filters, so they look for those rows together.
    const narrowing = this.#narrowing.get(rowsKey) ?? shared(ownRows);
    this.#narrowing.set(rowsKey, narrowing);
    const running = answer(narrowing());
    this.#running.set(
      key,
      running.catch(() => {}),
    );
    try {
      const selection = await running;
      this.#kept.set(key, selection, selection.bytes);
      return selection;
    } finally {
      this.#running.delete(key);
      this.#narrowing.delete(rowsKey);
    }
  }

  #keptFor(key: string, { offset, limit }: Query): Selection | undefined {
    const known = this.#kept.get<Selection>(key);
    return known && known.rows.length >= Math.min(known.total, offset + limit) ? known : undefined;
  }
}

/** JSON has one null for both infinities, which would give two queries one key. */
function withInfinities(_: string, value: unknown): unknown {
  return typeof value === 'number' ? numberCell(value) : value;
}

function* readRows(
  columns: readonly Column[],
  length: number,
  idAt: (index: number) => number,
  withValues = false,
): Work<AnswerRow[]> {
  const rows: AnswerRow[] = [];
  const differs = columns.some(({ shown }) => shown);
  const formatted = columns.some(({ info }) => info.format);
  const read = (index: number): void => {
    const id = idAt(index);
    const cells = columns.map((column) => column.cell(id));
    const row: AnswerRow = { id, cells, shown: differs ? columns.map((column) => shownAt(column, id)) : cells };
    if (formatted) row.numbers = columns.map(({ numbers }) => numbers?.[id] ?? NaN);
    if (withValues) {
      row.values = columns.map((column) => (column.numbers && isTextAt(column, id) ? null : valueAt(column, id)));
    }
    rows.push(row);
  };
  yield* forEachIndex(length, read, Math.ceil(CELLS_PER_STEP / (columns.length || 1)));
  return rows;
}

function* readNumbers(column: Column, rows: Rows): Work<Float64Array> {
  if (column.numbers) return yield* gather(column.numbers, rows);
  const codes = new Float64Array(rows.length);
  yield* forEachIndex(rows.length, (place) => {
    const row = rowAt(rows, place);
    codes[place] = isTextAt(column, row) ? (column.dictionary?.codes[row] as number) : NaN;
  });
  return codes;
}

/** The answer to a query, before it is cut into pages. */
interface Selection {
  /** The table's own, or those of its groups. */
  columns: readonly Column[];
  /** In order. For a first page they may stop short of `total`. */
  rows: Rows;
  total: number;
  matched: number;
  notes: string[];
  /** What it takes besides the table. */
  bytes: number;
}

/** The rows that pass a query's filters. Several queries may share them, so they must not be changed. */
interface Narrowed {
  /** The table's own, and then the computed ones. */
  columns: readonly Column[];
  /** How many rows the whole table has. */
  length: number;
  rows: Rows;
  notes: readonly string[];
}

function* narrow(table: readonly Column[], length: number, query: Query): Work<Narrowed> {
  const { ids, locale, computed = [] } = query;
  requireRows(ids, length);
  const notes = new Notes();
  const operands = operandColumns(table, computed).map((index) => table[index] as Column);
  const columns = yield* withComputed(table, length, computed);
  const given: Rows = ids ? rowsOf(Uint32Array.from(ids)) : { length };
  for (const column of operands) {
    notes.addDoubt(column.info);
    yield* notes.countTexts(column, given);
  }
  const rows = yield* new RowFinder(columns, length, notes, locale).filter(given, resolveFilters(columns, query));
  return { columns, length, rows, notes: notes.list() };
}

function* select(narrowing: Work<Narrowed>, query: Query, keeping: Keeping): Work<Selection> {
  const { locale, grouping, sort = [], offset, limit } = query;
  const narrowed = yield* narrowing;
  let { columns, rows } = narrowed;
  const notes = new Notes();
  for (const note of narrowed.notes) notes.add(note);
  const matched = rows.length;
  // The answer holds on to the columns that were made for it.
  let made = columns.slice(keeping.lasting);

  if (grouping) {
    const grouped = yield* groupRows(columns, rows, grouping, notes, keeping);
    const infos = columns.map(({ info }) => info);
    for (const figure of grouping.aggregates) for (const note of ratioUnitNotes(figure, infos)) notes.add(note);
    yield* new RowFinder(columns, narrowed.length, notes, locale).noteDoubtful(
      rows,
      grouping.aggregates.flatMap((figure) => oneSidedRows(figure, infos)),
    );
    columns = grouped.columns;
    made = [...made, ...columns];
    const having = resolveFilters(columns, { filters: grouping.having });
    rows = yield* new RowFinder(columns, grouped.length, notes).filter({ length: grouped.length }, having);
  }
  const total = rows.length;
  const sortedKeys = grouping && !grouping.inRowOrder ? grouping.keys.length : 0;
  const asked = sort.map(({ column, descending }) => ({ column: columns[column] as Column, descending }));
  for (const { column } of asked) notes.addDoubt(column.info);
  const last = sortedLast(
    query,
    columns.map(({ info }) => info),
  );
  if (last) yield* notes.countTexts(columns[last.column] as Column, rows, last.note);
  const byKeys = columns.slice(0, sortedKeys).map((column) => ({ column, descending: false }));
  const orderings = [...asked, ...byKeys];
  // Whoever asks for a later page is likely to ask for more, so all rows are then sorted once and kept.
  rows = yield* offset === 0 ? firstRows(orderings, rows, limit) : sortRows(orderings, rows);
  const bytes = made.reduce((sum, column) => sum + column.bytes, 1_000 + (rows.ids?.buffer.byteLength ?? 0));
  return { columns, rows, total, matched, notes: notes.list(), bytes };
}

// Copies the answer to a question into a table of its own, which is read and drawn as its source is, and keeps its doubts.
import { Intake } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import { forEachIndex, runInSlices } from '../../base/work.ts';
import { PackedRows } from '../../data/cells/cell-table.ts';
import { RowsReader } from '../../data/cells/rows-reader.ts';
import { type ColumnInfo, isTemporal, localeOf, type Zones } from '../../data/column-info.ts';
import { possibleTotals } from '../../data/figures.ts';
import { isPercent, plainFormat } from '../../data/format.ts';
import { MemorySource } from '../../data/memory/memory-source.ts';
import { doubtNotes, tellsOfLoss } from '../../data/messages.ts';
import type { GroupUnit, Query } from '../../data/query.ts';
import { MAX_FACTS_LENGTH } from '../../data/reader/shape.ts';
import type { Answer, AnswerRow, TableSource } from '../../data/table-source.ts';
import { plainCell } from '../../data/values/operands.ts';
import { aggregateAddsUp, declaredAddsUp } from '../../kinds/chart/adds-up.ts';
import { type ColumnDeclaration, gridOf, type TablePayload } from '../../kinds/table/types.ts';

const PAGE_CELLS = 50_000;
const MORE_DOUBTS = 'The source has more doubts than fit here.';

/**
 * What is drawn keeps these, so that they stay with its figures: the table's cautions, the doubts about the columns
 * that the question rests on, and the cells that it skipped or merged. Plain rows also keep those about the columns that are `shown`.
 */
export function doubtsOf(source: TableSource, { grouping }: Query, notes: string[], shown: ColumnInfo[]): string[] {
  const used = typedDoubts(source.columns).filter((doubt) => notes.includes(doubt));
  return [
    ...new Set([
      ...(source.cautions ?? []),
      ...used,
      ...notes.filter(tellsOfLoss),
      ...(grouping ? [] : typedDoubts(shown)),
    ]),
  ];
}

/** As many of the doubts as a table's facts have room for. If any are left out, the last one says so. */
export function asCaution(doubts: string[]): string[] {
  const fits = (caution: string[]): boolean => jsonLength({ caution }, MAX_FACTS_LENGTH) <= MAX_FACTS_LENGTH;
  if (fits(doubts)) return doubts;
  const kept: string[] = [];
  for (const doubt of doubts) if (fits([...kept, doubt, MORE_DOUBTS])) kept.push(doubt);
  return [...new Set([...kept, MORE_DOUBTS])];
}

export function typedDoubts(columns: readonly (ColumnInfo | undefined)[]): string[] {
  return columns.flatMap((column) => (column && column.type !== 'text' ? doubtNotes(column) : []));
}

export type EachRow = (visit: (row: AnswerRow) => void) => Promise<void>;

/** An answer whose rows can be read through, and whose `columns` are as they are to be drawn. */
export interface FetchedAnswer {
  answer: Answer;
  columns: ColumnInfo[];
  eachRow: EachRow;
}

/** With `firstRows`, a database gives only so many, and need not count the rest. */
export async function fetchAnswer(
  source: TableSource,
  query: Query,
  signal: AbortSignal,
  firstRows?: number,
): Promise<FetchedAnswer> {
  const { live } = source;
  // A database is asked once, so that the rows are of one moment.
  const limit = firstRows ?? (live ? query.limit : 0);
  const answer = await source.query({ ...query, limit }, { signal, pageOnly: firstRows !== undefined });
  const totals = possibleTotals(answer.columns);
  const columns = answer.columns.map((column, at) => ({
    ...withAddsUp(column, query, source.columns),
    total: totals[at],
    // A figure is a plain number, so its unit is drawn by a format.
    format: query.grouping && column.type === 'number' ? plainFormat(column) : column.format,
  }));
  const eachRow: EachRow = (visit) =>
    live ? visitEach(answer.rows, visit, signal) : readAll(source, query, columns.length, visit, signal);
  return { answer, columns, eachRow };
}

/** A column of an answer, with `addsUp` set if the question or the table shows it. */
function withAddsUp(column: ColumnInfo, { grouping }: Query, table: readonly ColumnInfo[]): ColumnInfo {
  const aggregate = grouping?.aggregates.find(({ name }) => name === column.name);
  if (!aggregate) return { ...column, addsUp: declaredAddsUp(column) };
  if (aggregate.per) return { ...column, addsUp: false };
  const summed = aggregate.op === 'sum' ? table[aggregate.column as number] : undefined;
  if (!summed) return { ...column, addsUp: aggregateAddsUp(aggregate.op) };
  // A sum of means or of rates adds up no better than they do.
  return { ...column, addsUp: declaredAddsUp(summed) ?? (isPercent(summed) ? undefined : true) };
}

/** A copy would not read `2025` or `2025-Q1` as a date, so such groups become text, which sorts them as well. */
export function withLongPeriodsAsText(columns: ColumnInfo[], { grouping }: Query): ColumnInfo[] {
  const isLong = ({ name }: ColumnInfo): boolean => isLongPeriod(grouping?.keys.find((key) => key.name === name)?.unit);
  return columns.map((column) => (isLong(column) ? { name: column.name, type: 'text' } : column));
}

export function isLongPeriod(unit: GroupUnit | undefined): unit is 'year' | 'quarter' {
  return unit === 'year' || unit === 'quarter';
}

/** The answer to a question as a table in memory, which can be asked in turn. */
export async function copiedSource(
  source: TableSource,
  query: Query,
  zones: Zones,
  signal: AbortSignal,
): Promise<MemorySource> {
  const { answer, eachRow } = await fetchAnswer(source, query, signal);
  const { columns, notes } = answer;
  const table = await copiedTable(withLongPeriodsAsText(columns, query), eachRow);
  const grid = { ...gridOf({ ...table, rows: table.rows.cells }), notes: doubtsOf(source, query, notes, columns) };
  return runInSlices(MemorySource.of(grid, { zones }), signal);
}

async function readAll(
  source: TableSource,
  query: Query,
  width: number,
  visit: (row: AnswerRow) => void,
  signal: AbortSignal,
): Promise<void> {
  await beforeHeavyWork(signal);
  const [page, end] = [Math.ceil(PAGE_CELLS / (width || 1)), query.offset + query.limit];
  for (let offset = query.offset; offset < end; offset += page) {
    const { rows } = await source.query({ ...query, offset, limit: Math.min(page, end - offset) }, { signal });
    await visitEach(rows, visit, signal);
    if (rows.length < page) return;
  }
}

function visitEach(rows: AnswerRow[], visit: (row: AnswerRow) => void, signal: AbortSignal): Promise<void> {
  return runInSlices(
    forEachIndex(rows.length, (index) => visit(rows[index] as AnswerRow)),
    signal,
  );
}

export function givenCell({ type }: ColumnInfo, index: number, { cells, shown }: AnswerRow): Json {
  return (type === 'date' ? shown : cells)[index] as Json;
}

/** Whether the rest of its table decided how a column is read, which fewer rows and columns may no longer show. */
export function needsPlainCells(column: ColumnInfo): boolean {
  return isTemporal(column) || Boolean(column.convention ?? column.negativeEntry);
}

export async function copiedTable(columns: ColumnInfo[], eachRow: EachRow): Promise<TablePayload<PackedRows>> {
  const headers = columns.map(({ name }) => name);
  const intake = new Intake('table');
  const reader = new RowsReader(headers, 0, intake);
  const cellsOf = (row: AnswerRow): Json[] =>
    columns.map((column, index) => {
      const cell = givenCell(column, index, row);
      return (needsPlainCells(column) ? plainCell(column, cell) : cell) ?? cell;
    });
  await eachRow((row) => reader.addRow(cellsOf(row)));
  return {
    headers,
    rows: new PackedRows(reader.build(), intake.size),
    columns: columns.map((column) => ({ ...declarationOf(column), locale: localeOf(column) })),
  };
}

/** An answer is drawn as its table is. */
export function declarationOf(column: ColumnInfo): ColumnDeclaration {
  const { name, sharedName, type, label = sharedName, format, hidden, link, tones, total, addsUp } = column;
  return {
    name,
    type,
    label,
    format,
    hidden,
    link,
    tones,
    addsUp,
    total,
  };
}

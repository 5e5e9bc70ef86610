import type { Work } from '../../base/work.ts';
import type { Query } from '../query.ts';
import { requireRows } from '../row-numbers.ts';
import type { Column } from './column.ts';
import { filterRows } from './filter.ts';
import { groupRows } from './group-rows.ts';
import { Notes } from './notes.ts';
import { type Rows, rowsOf } from './rows.ts';
import { searchRows } from './search.ts';
import { firstRows, sortRows } from './sort.ts';

/** The answer to a query, before it is cut into pages. */
export interface Selection {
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

export function* select(table: readonly Column[], length: number, query: Query): Work<Selection> {
  const { ids, search, locale, filters = [], grouping, sort, offset, limit } = query;
  requireRows(ids, length);
  const notes = new Notes();
  let columns = table;
  let rows: Rows = ids ? rowsOf(Uint32Array.from(ids)) : { length };
  if (search) rows = yield* searchRows(columns, rows, search, length, locale);
  rows = yield* filterRows(columns, rows, filters, notes, locale);
  const matched = rows.length;

  if (grouping) {
    const grouped = yield* groupRows(table, rows, grouping, notes);
    columns = grouped.columns;
    rows = yield* filterRows(columns, { length: grouped.length }, grouping.having, notes);
    // Each sort keeps the order of the one before among its ties, so the last key goes first.
    for (const key of columns.slice(0, grouping.keys.length).reverse()) rows = yield* sortRows(key, rows, false);
  }
  const total = rows.length;
  if (sort) {
    const column = columns[sort.column] as Column;
    notes.addDoubt(column.info);
    const isFirstPage = offset === 0 && !grouping;
    rows = yield* isFirstPage
      ? firstRows(column, rows, sort.descending, limit)
      : sortRows(column, rows, sort.descending);
  }
  const bytes = (grouping ? columns : []).reduce(
    (sum, column) => sum + column.bytes,
    1_000 + (rows.ids?.buffer.byteLength ?? 0),
  );
  return { columns, rows, total, matched, notes: notes.list(), bytes };
}

// The types of a table's payload, and of all that passes between the server and the table's view.
import type { Json, JsonObject } from '../../base/json.ts';
import type { ColumnDisplay, ColumnInfo, ColumnType, Zones } from '../../data/column-info.ts';
import type { Grid } from '../../data/table-source.ts';
import type { Delimiter, Origin } from '../../data/values/locale.ts';
import { cellText } from '../../data/values/text.ts';
import type { FirstPivot } from '../pivot/types.ts';

export interface ColumnDeclaration extends ColumnDisplay {
  name: string;
  /** Worked out from the cells if it is not given. */
  type?: ColumnType | undefined;
  /** The locale in which this column's text was written. A cell that follows another convention is skipped. */
  locale?: string | undefined;
}

/** A column's name, alone or with what is declared about it. */
export type ColumnOption = string | ColumnDeclaration;

export interface TablePayload<Rows = Json[][]> {
  headers: string[];
  rows: Rows;
  title?: string;
  columns?: ColumnOption[];
  key?: string;
  /** The locale in which numbers and dates that are text were written, such as `de-DE`. */
  locale?: string | undefined;
  /** What separated the cells, if they were text. It hints at their decimal mark. */
  delimiter?: Delimiter | undefined;
  /** What holds for the whole table, such as the total and the cursor of a page. Person and model both get it. */
  facts?: JsonObject | undefined;
  /** The source in which its rows stay. `rows` is then empty, and no table can be made from the dict. */
  staysIn?: string;
}

/** A column as the view gets it. */
export interface ColumnLook extends Omit<ColumnInfo, 'name'> {
  /** In characters, judged from a sample. The view widens a column whose numbers need more. */
  width: number;
}

export interface PageRow {
  /** The row's index before sorting and filtering, or in a live table a digest of its key or its cells. */
  id: number;
  /** As the author gave them. */
  cells: Json[];
  /** By column, what is shown in place of the cell, where the two differ. */
  shown?: Record<number, Json>;
  /** By column, what a format is applied to where the cell is not that number itself. */
  numbers?: Record<number, number>;
  /** Whether a long cell was shortened. */
  cut?: boolean;
}

export interface TablePage {
  total: number;
  rows: PageRow[];
  /** What the answer leaves out or had to assume. */
  notes?: string[];
  /** With a first page: a figure for each column that has one, over the rows of all pages. */
  totals?: PageRow;
  /** There are at least `total` rows. */
  uncounted?: true;
  /** With a first page: its count or its totals were slow, and have to be asked for. */
  pending?: true;
  /** In a live table, the id that the next page starts with if nothing changes. */
  nextId?: number | undefined;
}

export interface CsvPage {
  text: string;
  /** The offset to ask for next, unless this is the end. */
  next?: number;
  /** In a live table, the id of its first row, and of the one that the next piece starts with if nothing changes. */
  seams?: [first: number | undefined, next: number | undefined];
}

/** The rows that have one value. Empty cells have the value null. */
export interface ValueCount {
  row: PageRow;
  count: number;
}

/** From `from` up to just before `until`, as a filter takes those. An end that is missing is open. */
export interface Edges {
  from?: number | string | undefined;
  until?: number | string | undefined;
}

export interface Bin extends Edges {
  /** For a span of time, such as `2024-03`. */
  name?: string;
  /** Among whole numbers, the last one that it has. Without this, it may have any fraction below `until`. */
  last?: number;
  count: number;
}

/** A column of numbers or dates has `bins`, and its `values` are only what fits in none. */
export interface Distribution {
  bins: Bin[];
  values: ValueCount[];
  /** The values that are not listed, and the rows that have them. */
  rest: { values: number; rows: number };
}

export interface TableViewData extends TablePage, Origin {
  headers: string[];
  looks: ColumnLook[];
  title?: string | undefined;
  key?: string | undefined;
  facts?: JsonObject | undefined;
  /** Its rows stay in a database, and may change between two pages. A page that was `saved` cannot reach them. */
  live?: true | 'saved';
  /** With these and its `Origin`, a view that has every row gives its columns the same types as the server. */
  zones?: Zones;
  columns?: ColumnOption[] | undefined;
  /** A pivot's view is that of its table, which opens on the pivot. */
  pivot?: FirstPivot;
}

/** A longer cell is shortened in a page of rows. */
export const MAX_CELL_LENGTH = 300;

export function shownCell({ cells, shown }: PageRow, column: number): Json {
  return shown?.[column] ?? cells[column] ?? null;
}

/** Rows in one page: fewer for a wide table. */
export function pageSize(columns: number): number {
  return Math.max(1, Math.min(200, Math.floor(4_000 / columns)));
}

/** About how many digits wide a text is. East Asian characters take two. */
export function textWidth(text: string): number {
  return text.slice(0, 80).replace(/[\u2e80-\ud7ff\uf900-\uffef]/g, '00').length;
}

/** `columns` must describe the first headers, in their order, as `parseTable` arranges. */
export function gridOf(table: Omit<TablePayload<Grid['rows']>, 'title'>): Grid {
  const { headers, rows, columns = [], locale, delimiter, facts } = table;
  const declared = columns.map((option): ColumnDeclaration => (typeof option === 'string' ? { name: option } : option));
  return {
    headers,
    rows,
    locale,
    delimiter,
    types: declared.map(({ type }) => type ?? null),
    locales: declared.map((column) => column.locale),
    displays: declared.map(({ name: _name, type: _type, locale: _locale, ...display }) => display),
    notes: [facts?.caution].flat().map(cellText).filter(Boolean),
  };
}

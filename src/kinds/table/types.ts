import type { Json } from '../../base/json.ts';
import type { ColumnType, Zones } from '../../data/column-info.ts';

/** A column's name, alone or with what is declared about it. */
export type ColumnOption = string | { name: string; type?: ColumnType | undefined };

export interface TablePayload<Rows = Json[][]> {
  headers: string[];
  rows: Rows;
  title?: string;
  columns?: ColumnOption[];
}

/** How to lay out a column, judged from a sample of its cells. */
export interface ColumnLook {
  /** In characters. */
  width: number;
  /** Present for a column of numbers. */
  decimals?: number;
  grouped?: boolean;
  /** Present for a column of dates or times. */
  temporal?: true;
}

export interface PageRow {
  /** The row's index before sorting and filtering. */
  id: number;
  /** As the author gave them. */
  cells: Json[];
  /** By column, the cells that are shown otherwise. */
  shown?: Record<number, Json>;
  /** Whether a long cell was shortened. */
  cut?: boolean;
}

export interface TablePage {
  total: number;
  rows: PageRow[];
  /** What the answer leaves out or had to assume. */
  notes?: string[];
}

export interface CsvPage {
  text: string;
  /** The offset to ask for next, unless this is the end. */
  next?: number;
}

export interface TableViewData extends TablePage {
  headers: string[];
  looks: ColumnLook[];
  title?: string | undefined;
  /** With these, a view that has every row gives its columns the same types as the server. */
  zones?: Zones;
  declared?: (ColumnType | null)[] | undefined;
}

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

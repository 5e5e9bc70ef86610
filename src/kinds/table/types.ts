import type { Json } from '../../base/json.ts';
import type { Grid } from '../../data/grid.ts';

export interface TablePayload extends Grid {
  title?: string;
}

/** How to lay out a column, judged from a sample of its cells. */
export interface ColumnLook {
  /** In characters. */
  width: number;
  /** Present for a column of numbers. */
  decimals?: number;
  grouped?: boolean;
}

export interface PageRow {
  /** The row's index before sorting and filtering. */
  id: number;
  cells: Json[];
  /** Whether a long cell was shortened. */
  cut?: boolean;
}

export interface TablePage {
  total: number;
  rows: PageRow[];
}

export interface CsvPage {
  text: string;
  /** The offset to ask for next, unless this is the end. */
  next?: number;
}

export type TableViewData = TablePage & { headers: string[]; looks: ColumnLook[]; title?: string };

/** Rows in one page: fewer for a wide table. */
export function pageSize(columns: number): number {
  return Math.max(1, Math.min(200, Math.floor(4_000 / columns)));
}

/** About how many digits wide a text is. East Asian characters take two. */
export function textWidth(text: string): number {
  return text.slice(0, 80).replace(/[\u2e80-\ud7ff\uf900-\uffef]/g, '00').length;
}

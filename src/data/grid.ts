import type { Json } from '../base/json.ts';
import type { ColumnDisplay, ColumnType } from './column-info.ts';
import type { CellTable } from './memory/cell-table.ts';
import type { Origin } from './values/locale.ts';

/** Rows under headers, which is how any kind can be questioned. An iterable is read once. */
export interface Grid extends Origin {
  headers: string[];
  rows: Iterable<Json[]> | CellTable;
  /** By column. A missing one is worked out from the cells. */
  types?: (ColumnType | null)[] | undefined;
  /** By column, a locale that holds for it whatever its cells and the other columns show. */
  locales?: (string | undefined)[] | undefined;
  /** By column. */
  displays?: ColumnDisplay[] | undefined;
  /** Sentences on a doubt that the cells do not show. Every answer gives them. */
  notes?: string[] | undefined;
}

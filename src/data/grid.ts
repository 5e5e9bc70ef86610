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
  /** By column. */
  displays?: ColumnDisplay[] | undefined;
  /** Sentences on a doubt that the cells no longer show. Every answer gives them. */
  notes?: string[] | undefined;
}

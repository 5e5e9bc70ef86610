// The types of a pivot: what an author or the person asks for, and the figures that come of it.
import type { Json } from '../../base/json.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import type { Figure, TimeUnit } from '../../data/query.ts';

/** Each pair of a row level and a column level costs one query, so an axis has few fields. */
export const MAX_FIELDS = 4;
export const MAX_VALUES = 12;
/** Rows times columns times values, with subtotals and totals, whether or not a cell is empty. */
export const MAX_CELLS = 100_000;
/** Columns times values. */
export const MAX_WIDTH = 2_000;

export const SHARES_OF = ['row', 'column', 'total'] as const;

/** A column whose values head rows or columns. Dates may be put together by a `unit`, and numbers by a `step`. */
export type GroupedField = { column: string; unit?: TimeUnit; step?: number };
export type PivotField = string | GroupedField;

export type PivotValue = Figure & {
  /** In place of a name such as `Sum of total`. */
  label?: string;
  /** The options of `Intl.NumberFormat`. Without them, a figure is written as its column is. */
  format?: Intl.NumberFormatOptions;
};

/** The value of one field that a group's rows share, as a question's groups name it. Empty cells have null. */
export type GroupName = string | number | boolean | null;

/** Orders the rows, within each group, by one column of figures. */
export type PivotSort = {
  /** The values that head the column, from the outermost field. Default: the total. */
  column?: readonly GroupName[];
  /** An index in `values`. Default 0. */
  value?: number;
  descending?: boolean;
};

export interface PivotSpec {
  /** The fields that head the rows, from the outermost. */
  rows?: readonly PivotField[] | undefined;
  columns?: readonly PivotField[] | undefined;
  /** Default: the count of rows. */
  values?: readonly PivotValue[] | undefined;
  title?: string | undefined;
  /** Colours each figure by its size. */
  shading?: boolean | undefined;
  /** Shows sums and counts as shares of their row's total, their column's, or the total of all. */
  shares?: (typeof SHARES_OF)[number] | undefined;
  sort?: PivotSort | undefined;
}

export interface PivotPayload<Table> extends PivotSpec {
  data?: Table;
}

/** All that decides a pivot's figures. */
export type Layout = { rows: GroupedField[]; columns: GroupedField[]; values: PivotValue[] };

/** How the figures are shown, which can change without asking for them again. */
export type Display = Pick<PivotSpec, 'shading' | 'shares' | 'sort'>;

export type Axis = 'rows' | 'columns';

/** How a field's values or a value's figures are titled and written. */
export type Look = Pick<ColumnInfo, 'type' | 'format' | 'decimals' | 'grouped'> & { label: string };

/**
 * A group on one axis, with the index of the group that it is in. An axis starts with the group of all rows, whose parent
 * is -1. The groups in one parent come after it, in their field's order.
 */
export type Group = [parent: number, name: GroupName];

export interface Pivot {
  layout: Layout;
  looks: Record<keyof Layout, Look[]>;
  rows: Group[];
  columns: Group[];
  /** By the indexes of a row and a column, a figure for each value. A pair that no row of the table has is absent. */
  cells: Record<number, Json[]>[];
  /** How many of the table's rows it sums up. */
  matched: number;
  notes: string[];
}

/** What a table's view opens on, if it is the view of a pivot. */
export interface FirstPivot {
  spec: Layout & Display;
  /** Absent if they did not fit or could not be worked out. The view then asks for them. */
  figures?: Pivot;
}

/** The layout that a checked specification stands for. */
export function layoutOf({ rows = [], columns = [], values = [] }: PivotSpec): Layout {
  const grouped = (field: PivotField): GroupedField => (typeof field === 'string' ? { column: field } : field);
  return {
    rows: rows.map(grouped),
    columns: columns.map(grouped),
    values: values.length > 0 ? [...values] : [{ op: 'count' }],
  };
}

/** Whether the figures of some groups add up to that of the group around them, so that each is a share of it. */
export function addsUp({ op, per }: Figure): boolean {
  return !per && (op === 'sum' || op === 'count');
}

// The questions that a table can be asked. A `Question` names its columns and comes from outside. A `Query` has been
// checked, and is what a `TableSource` answers.

export const FILTER_OPERATORS = [
  '=',
  '!=',
  '<',
  '<=',
  '>',
  '>=',
  'in',
  'not in',
  'exactly',
  'contains',
  'starts with',
  'empty',
  'not empty',
] as const;

export const TIME_UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'weekday', 'hourOfDay'] as const;

export const AGGREGATE_OPERATORS = [
  'count',
  'distinct',
  'sum',
  'mean',
  'median',
  'min',
  'max',
  'stdev',
  'p90',
  'p95',
  'p99',
] as const;

export const MAX_SORT_KEYS = 8;
/** The most values that one filter may list. */
export const MAX_VALUES = 1_000;

export type FilterOperator = (typeof FILTER_OPERATORS)[number];
export type TimeUnit = (typeof TIME_UNITS)[number];
/**
 * The units that a query has besides those of a question, so that it can group as a chart does. All but the first give a
 * number. A year's first week starts on its first Sunday, and the days before that are in week 0.
 */
export type ChartUnit = 'sundayWeek' | 'quarterOfYear' | 'monthOfYear' | 'weekOfYear' | 'dayOfYear' | 'dayOfMonth';
export type GroupUnit = TimeUnit | ChartUnit;
/** The units whose groups come round again, as weekdays do, so that no range of dates stands for one. */
export const REPEATING_UNITS = [
  'weekday',
  'hourOfDay',
  'dayOfMonth',
  'dayOfYear',
  'weekOfYear',
  'monthOfYear',
  'quarterOfYear',
] as const;
export type RepeatingUnit = (typeof REPEATING_UNITS)[number];
export type AggregateOperator = (typeof AGGREGATE_OPERATORS)[number];

/** The share of the values that lies below each of these figures. */
export const SHARES = { median: 0.5, p90: 0.9, p95: 0.95, p99: 0.99 } as const;

export const FOR_ANY_TYPE: readonly AggregateOperator[] = ['count', 'distinct', 'min', 'max'];

export function canAggregate(op: AggregateOperator, { type, blank }: { type: string; blank?: true }): boolean {
  return FOR_ANY_TYPE.includes(op) || type === 'number' || type === 'boolean' || blank === true;
}

/** A filter's value as it was asked. The column's type says how it is read. Empty text stands for an empty cell. */
export type Operand = string | number | boolean;

/**
 * `values` has a list for `in`, `not in` and `exactly`, nothing for `empty` and `not empty`, and else one value. With a
 * `unit`, they are compared with that part of a date, as its group is named.
 */
export type Filter = { column: number; unit?: RepeatingUnit; op: FilterOperator; values: Operand[] };
/** Filters joined by logic. A row passes or it does not, so `not` keeps just the rows that its condition drops. */
export type Condition = Filter | { and: Condition[] } | { or: Condition[] } | { not: Condition };
/**
 * Arithmetic on columns of numbers, or of booleans as 0 and 1. An operand that is empty or not a number gives an empty
 * cell, and so does a division by zero. Division keeps its fraction. A column with `ifEmpty` has that number in
 * place of such an operand.
 */
export type Expression =
  | { column: number; ifEmpty?: number }
  | { value: number }
  | { op: '+' | '-' | '*' | '/'; left: Expression; right: Expression };
export type ComputedColumn = { name: string; expression: Expression };
export type SortKey = { column: number; descending: boolean };
export type GroupKey = { column: number; name: string; unit?: GroupUnit; step?: number };
/** An operator on a column. Only `count` may have no column, and then it counts rows. */
export type Term<Column = string> = { op: AggregateOperator; column?: Column };
/**
 * One number for some rows, such as `{ op: 'sum', column: 'profit' }`. With `per`, it is divided by a second one for the
 * same rows, and is empty where that is zero or empty.
 */
export type Figure<Column = string> = Term<Column> & { per?: Term<Column> };
/**
 * A figure in a query, with the name that it has in the answer. A `median` with a `share` is the value that this share
 * of the values lies below, so that a chart can ask for quartiles. A `min` that `takesAny` is of a column that the
 * rows are grouped by, and may be any of a group's values, which in memory takes no pass over the rows.
 */
export type Aggregate = Figure<number> & { name: string; share?: number | undefined; takesAny?: boolean };

/** One row for each group: its keys, and then its aggregates. With no keys, all rows are one group. */
export interface Grouping {
  keys: GroupKey[];
  aggregates: Aggregate[];
  having: Filter[];
  /** The groups come in the order of their first rows, and not of their keys. A database must sort every row for this. */
  inRowOrder?: boolean;
}

/**
 * A checked question, with columns by index. With a `grouping`, the indexes in `having`, `sort` and `columns` are
 * those of the grouped rows.
 */
export interface Query {
  /** Only these rows, in rising order. */
  ids?: number[];
  /** A row must have each text of a list, in any of its cells. */
  search?: string | string[];
  /** Asks as the person does, who sees numbers and dates as this locale writes them, and no hidden column. */
  locale?: string;
  /**
   * Columns of numbers that follow the table's own, and are used as those are, though a search does not look in them.
   * Each may use the ones before it.
   */
  computed?: ComputedColumn[];
  filters?: Filter[];
  /** A row must pass this as well as the `filters`. */
  where?: Condition;
  grouping?: Grouping;
  /** Each key breaks the ties of those before it. A query with no keys has no list. */
  sort?: SortKey[];
  columns?: number[];
  /** Each row of the answer also has its `values`. */
  withValues?: true;
  offset: number;
  limit: number;
}

/** Whether a query has a search or a condition that may leave rows out. */
export function isFiltered({ search, filters = [], where }: Query): boolean {
  return Boolean(search) || filters.length > 0 || where !== undefined;
}

type Value = string | number | bigint | boolean | Date | null;

interface NamedFilter {
  column: string;
  /** Tests this part of a date, such as its weekday. */
  unit?: RepeatingUnit;
  op: FilterOperator;
  value?: Value | readonly Value[];
}

interface NamedSortKey {
  column: string;
  descending?: boolean;
}

/** A question as the model or an author asks it, with columns by name. */
export interface Question {
  /** Only these rows, by their places in the table from 1, as in `3-20,45`. */
  rows?: string | undefined;
  /** A row must have each text of a list. */
  search?: string | readonly string[] | undefined;
  /** Searches and filters what the person sees in this locale. */
  locale?: string | undefined;
  filters?: readonly NamedFilter[] | undefined;
  groupBy?: readonly (string | { column: string; unit?: TimeUnit; step?: number; as?: string })[] | undefined;
  aggregate?: readonly (Figure & { as?: string })[] | undefined;
  /** Filters on the grouped rows. */
  having?: readonly NamedFilter[] | undefined;
  /** In a list, each key breaks the ties of those before it. */
  sort?: NamedSortKey | readonly NamedSortKey[] | undefined;
  columns?: readonly string[] | undefined;
  offset?: number | undefined;
  limit?: number | undefined;
}

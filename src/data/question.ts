import type { AggregateOperator, FilterOperator, TimeUnit } from './query.ts';

type Value = string | number | bigint | boolean | Date | null;

interface Condition {
  column: string;
  op: FilterOperator;
  value?: Value | readonly Value[];
}

/** A question as the model or an author asks it, with columns by name. */
export interface Question {
  /** Only these rows, by their places in the table from 1, as in `3-20,45`. */
  rows?: string | undefined;
  search?: string | undefined;
  /** Searches and filters what the person sees in this locale. */
  locale?: string | undefined;
  filters?: readonly Condition[] | undefined;
  groupBy?: readonly (string | { column: string; unit?: TimeUnit; step?: number; as?: string })[] | undefined;
  aggregate?: readonly { op: AggregateOperator; column?: string; as?: string }[] | undefined;
  /** Filters on the grouped rows. */
  having?: readonly Condition[] | undefined;
  sort?: { column: string; descending?: boolean } | undefined;
  columns?: readonly string[] | undefined;
  offset?: number | undefined;
  limit?: number | undefined;
}

import type { FilterOperator, Sort } from '../../../data/query.ts';

export type ViewFilter = { column: number; op: FilterOperator; value: string };

/** The rows that the person asks for, with columns by index. */
export type ViewQuery = { sort?: Sort; search?: string; filters?: ViewFilter[] };

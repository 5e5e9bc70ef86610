import type { AggregateOperator, FilterOperator, Operand, Sort, TimeUnit } from '../../../data/query.ts';

export type ViewFilter = { column: number; op: FilterOperator; value?: Operand | Operand[] };
export type ViewAggregate = { op: AggregateOperator; column?: number; as: string };

/** The rows that the person asks for, as the arguments of the model's tool but with columns by index. */
export type ViewQuery = {
  search?: string;
  filters?: ViewFilter[];
  /** With a search or a filter. */
  locale?: string;
  groupBy?: [{ column: number; unit?: TimeUnit; as: string }];
  aggregate?: ViewAggregate[];
  sort?: Sort;
};

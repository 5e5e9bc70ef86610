// What the person reads for each operator, in groups, under columns and in pivots.
import type { AggregateOperator } from '../../data/query.ts';

/** In the order in which the person is offered them. */
export const FIGURE_NAMES: Readonly<Record<AggregateOperator | 'total', string>> = {
  total: 'Overall',
  sum: 'Sum',
  mean: 'Mean',
  median: 'Median',
  min: 'Min',
  max: 'Max',
  stdev: 'Std. dev.',
  distinct: 'Distinct',
  count: 'Count',
  p90: 'P90',
  p95: 'P95',
  p99: 'P99',
};

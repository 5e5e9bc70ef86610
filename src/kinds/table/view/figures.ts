// The columns that hold figures: the totals under a table, and its groups.
import { clip } from '../../../base/text.ts';
import { isTemporal } from '../../../data/column-info.ts';
import { type AggregateOperator, canAggregate } from '../../../data/query.ts';
import { type Column, columnOf, distinctNames, titleOf } from './columns.ts';
import { roundedTo } from './typed-values.ts';
import type { ViewAggregate, ViewQuery } from './view-query.ts';

const MAX_FIGURES = 31;
const NAME_LENGTH = 80;

export const FIGURE_NAMES: Readonly<Record<AggregateOperator, string>> = {
  count: 'Count',
  distinct: 'Distinct',
  sum: 'Sum',
  mean: 'Mean',
  median: 'Median',
  min: 'Min',
  max: 'Max',
  stdev: 'Std. dev.',
  p90: 'P90',
  p95: 'P95',
  p99: 'P99',
};

/** How a figure of `source` is written: a count as a count, and any other as the cells are. */
export function figureColumn(source: Column, op: AggregateOperator, index: number, name: string): Column {
  const { locale, width } = source;
  const own = { index, name, id: `${op} ${source.id}`, label: undefined, total: undefined };
  const asCells = { ...source, ...own, link: false, tones: undefined };
  if (op === 'min' || op === 'max') return columnOf(asCells, true);
  if (op !== 'count' && op !== 'distinct') return columnOf({ ...asCells, type: 'number' }, true);
  return columnOf({ ...own, type: 'number', width: Math.min(width, 6), locale, isWritten: false });
}

/** A count, and the totals that the author declared. With none, each other column of numbers is summed. */
export function groupQuery(
  by: Column,
  drawn: Column[],
  key: string | undefined,
): { name: string; aggregate: ViewAggregate[] } {
  const others = drawn.filter((column) => column !== by);
  const declared = others.filter((column) => column.total && canAggregate(column.total, column));
  // Whole numbers may be ids, whose sum means nothing, so they come last.
  const isAmount = ({ decimals, unit, format }: Column): number => Number(Boolean(decimals || unit || format));
  const summed = others
    .filter(({ type, name }) => type === 'number' && name !== key)
    .sort((one, other) => isAmount(other) - isAmount(one));
  const totalled = (drawn.some(({ total }) => total) ? declared : summed).slice(0, MAX_FIGURES);
  const short = (column: Column): string => clip(titleOf(column), NAME_LENGTH);
  const [name = '', rows = '', ...names] = distinctNames([
    short(by),
    'Rows',
    ...totalled.map((column) => `${FIGURE_NAMES[column.total ?? 'sum']} of ${short(column)}`),
  ]);
  const figures = totalled.map(
    ({ total = 'sum', index }, place): ViewAggregate => ({ op: total, column: index, as: names[place] as string }),
  );
  return { name, aggregate: [{ op: 'count', as: rows }, ...figures] };
}

/** The columns of a grouped query's answer. */
export function groupColumns({ groupBy, aggregate = [] }: ViewQuery, table: Column[]): Column[] | undefined {
  if (!groupBy) return undefined;
  const [{ column, unit, as: name }] = groupBy;
  const by = table[column] as Column;
  const own = { name, id: `group ${by.id} ${unit}`, label: undefined, total: undefined, link: false };
  const key = keyColumn({ ...by, ...own, ...(unit && { format: undefined, width: 10 }) });
  return [
    key,
    ...aggregate.map(({ op, column: of = column, as }, at) => figureColumn(table[of] as Column, op, at + 1, as)),
  ];
}

/** Writes the values that head groups. They are not rounded, or several groups would have one name. */
export function keyColumn(column: Column): Column {
  const format = roundedTo(column) === undefined ? column.format : { ...column.format, maximumFractionDigits: 12 };
  return columnOf({ ...column, index: 0, format }, true);
}

/** Words are best read by how common they are, and numbers and dates in their own order. */
export function isOrdered(column: Column): boolean {
  return column.type === 'number' || isTemporal(column);
}

// The columns that hold figures: the totals under a table, and its groups.
import { clip } from '../../../base/text.ts';
import { type AggregateOperator, canAggregate } from '../../../data/query.ts';
import { type Column, columnOf, columnWithId, distinctNames, titleOf } from './columns.ts';
import { roundedTo } from './filter-text.ts';
import type { ViewAggregate, ViewQuery } from './query.ts';

/** With the count, as many as one question may ask for. */
export const MAX_FIGURES = 31;
const NAME_LENGTH = 80;

/** Its column is named by id. */
export type Figure = { op: AggregateOperator; column: string };

/** In the order in which the person is offered them. */
export const FIGURE_NAMES: Readonly<Record<AggregateOperator, string>> = {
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

/** How a figure of `source` is written: a count as a count, and any other as the cells are. */
export function figureColumn(source: Column, op: AggregateOperator, index: number, name: string): Column {
  const { locale, width } = source;
  const own = { index, name, id: `${op} ${source.id} ${name}`, label: undefined, total: undefined };
  const asCells = { ...source, ...own, link: false, tones: undefined };
  if (op === 'min' || op === 'max') return columnOf(asCells, true);
  if (op !== 'count' && op !== 'distinct') return columnOf({ ...asCells, type: 'number' }, true);
  return columnOf({ ...own, type: 'number', width: Math.min(width, 6), locale, isWritten: false });
}

/** Such as `Sum of total`. */
export function figureName(op: AggregateOperator, column: Column): string {
  return `${FIGURE_NAMES[op]} of ${shortTitle(column)}`;
}

function shortTitle(column: Column): string {
  return clip(titleOf(column), NAME_LENGTH);
}

/**
 * The figures that groups have beside their count: those that the person chose, or until then the author's totals. No
 * type tells an amount from a year or a zip code, so nothing is worked out unasked.
 */
export function figuresOf(chosen: Figure[] | undefined, by: Column, drawn: Column[]): Figure[] {
  const declared = drawn.flatMap(({ total: op, id }) => (op && id !== by.id ? { op, column: id } : []));
  const isPossible = ({ op, column }: Figure): boolean =>
    drawn.some((each) => each.id === column && canAggregate(op, each));
  return (chosen ?? declared).filter(isPossible).slice(0, MAX_FIGURES);
}

/** The name of the groups' first column, and then their count and their figures. */
export function groupQuery(
  by: Column,
  figures: Figure[],
  table: Column[],
): { name: string; aggregate: ViewAggregate[] } {
  const columns = figures.map(({ column }) => columnWithId(table, column) as Column);
  const [name = '', rows = '', ...names] = distinctNames([
    shortTitle(by),
    'Rows',
    ...figures.map(({ op }, at) => figureName(op, columns[at] as Column)),
  ]);
  const named = figures.map(
    ({ op }, at): ViewAggregate => ({ op, column: columns[at]?.index, as: names[at] as string }),
  );
  return { name, aggregate: [{ op: 'count', as: rows }, ...named] };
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

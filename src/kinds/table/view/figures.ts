// The columns that hold figures: the totals under a table, and its groups.
import { clip } from '../../../base/text.ts';
import { isCount, misfitOf, termsOf, withColumns } from '../../../data/figures.ts';
import { type AggregateOperator, canAggregate, type Figure } from '../../../data/query.ts';
import { withoutNoise } from '../../../data/values/numbers.ts';
import { cellText } from '../../../data/values/text.ts';
import { FIGURE_NAMES } from '../figure-names.ts';
import type { PageRow } from '../types.ts';
import { type Column, columnOf, columnWithId, distinctNames, titleOf } from './columns.ts';
import { roundedTo } from './filter-text.ts';
import type { ViewAggregate, ViewQuery } from './query.ts';

/** With the count, as many as one question may ask for. */
export const MAX_FIGURES = 31;
const NAME_LENGTH = 80;

/** A figure that groups have. Its column is named by id, and `total` stands for that column's `compoundTotal`. */
export type ChosenFigure = { op: AggregateOperator | 'total'; column: string };

/** How a figure of `source` is written: a count as a count, and any other as the cells are. */
function figureColumn(source: Column, op: AggregateOperator, index: number, name: string): Column {
  const { locale, width } = source;
  const own = { index, name, askedAs: name, id: `${op} ${source.id} ${name}`, label: undefined, totalled: undefined };
  const asCells = { ...source, ...own, link: false, tones: undefined };
  if (op === 'min' || op === 'max') return columnOf(asCells, true);
  if (!isCount(op)) return columnOf({ ...asCells, type: 'number' }, true);
  return columnOf({ ...own, type: 'number', width: Math.min(width, 6), locale, isWritten: false });
}

/** A column's total, if that is more than an operator on the column itself. */
function compoundTotal({ id, totalled: total }: Column): Figure<Column> | undefined {
  return total && (total.per || total.column?.id !== id) ? total : undefined;
}

/** How the total under a column is written. A ratio is written as the cells above it, which it is the whole of. */
export function totalColumn(under: Column, index: number, name: string): Column {
  const { op, column: source = under, per } = under.totalled as Figure<Column>;
  if (!per) return figureColumn(source, op, index, name);
  const plain = { ...under, format: undefined, unit: undefined, isWritten: false };
  const written = figureColumn(under.type === 'number' ? under : plain, 'mean', index, name);
  // A cell of `12%` has the number 12, but a ratio of 0.12 is that percentage, unless it is itself one per row.
  if (!isInPoints(written) || (isInPoints(source) && !isCount(op) && isCount(per.op))) return written;
  const textIn = ({ cells: { [index]: cell } }: PageRow): string =>
    typeof cell === 'number' ? written.writeFigure(withoutNoise(100 * cell)) : cellText(cell);
  return { ...written, textIn };
}

function isInPoints({ unit, format }: Column): boolean {
  return unit === '%' || (format as Intl.NumberFormatOptions | undefined)?.unit === 'percent';
}

/** The word before a column's total, and for a ratio what it is of, as in `Sum of profit per Sum of revenue`. */
export function totalLabel(column: Column): { label: string; meaning?: string } {
  const total = compoundTotal(column);
  if (!total) return { label: FIGURE_NAMES[(column.totalled as Figure<Column>).op] };
  const meaning = termsOf(total)
    .map(({ op, column }) => (column ? figureName(op, column) : 'Rows'))
    .join(' per ');
  return total.per ? { label: FIGURE_NAMES.total, meaning } : { label: meaning };
}

/** Whether groups can have this figure of a column. */
export function allows(column: Column, op: ChosenFigure['op']): boolean {
  if (op !== 'total') return canAggregate(op, column);
  const total = compoundTotal(column);
  return total !== undefined && misfitOf(total) === undefined;
}

/** Such as `Sum of total`, or `Overall margin`. */
export function figureName(op: ChosenFigure['op'], column: Column): string {
  if (op === 'total')
    return column.totalled?.per ? `${FIGURE_NAMES.total} ${shortTitle(column)}` : totalLabel(column).label;
  return `${FIGURE_NAMES[op]} of ${shortTitle(column)}`;
}

function shortTitle(column: Column): string {
  return clip(titleOf(column), NAME_LENGTH);
}

/**
 * The figures that groups have beside their count: those that the person chose, or until then the author's totals. No
 * type tells an amount from a year or a zip code, so nothing is worked out unasked.
 */
export function figuresOf(chosen: ChosenFigure[] | undefined, by: Column | undefined, drawn: Column[]): ChosenFigure[] {
  const declared = drawn.flatMap((column): ChosenFigure[] => {
    const { totalled: total, id } = column;
    return total && id !== by?.id ? [{ op: compoundTotal(column) ? 'total' : total.op, column: id }] : [];
  });
  const isPossible = ({ op, column }: ChosenFigure): boolean =>
    drawn.some((each) => each.id === column && allows(each, op));
  return (chosen ?? declared).filter(isPossible).slice(0, MAX_FIGURES);
}

/** The name of the groups' first column, and then their count and their figures. */
export function groupQuery(
  by: Column,
  figures: ChosenFigure[],
  table: Column[],
): { name: string; aggregate: ViewAggregate[] } {
  const columns = figures.map(({ column }) => columnWithId(table, column) as Column);
  const [name = '', rows = '', ...names] = distinctNames([
    shortTitle(by),
    'Rows',
    ...figures.map(({ op }, at) => figureName(op, columns[at] as Column)),
  ]);
  const named = figures.map(({ op }, at): ViewAggregate => {
    const column = columns[at] as Column;
    const figure = op === 'total' ? (column.totalled as Figure<Column>) : { op, column };
    return { ...byIndex(figure), as: names[at] as string };
  });
  return { name, aggregate: [{ op: 'count', as: rows }, ...named] };
}

function byIndex(figure: Figure<Column>): Figure<number> {
  return withColumns(figure, ({ index }) => index);
}

/** The columns of a grouped query's answer. */
export function groupColumns({ groupBy, aggregate = [] }: ViewQuery, table: Column[]): Column[] | undefined {
  if (!groupBy) return undefined;
  const [{ column, unit, as: name }] = groupBy;
  const by = table[column] as Column;
  const own = { name, id: `group ${by.id} ${unit}`, label: undefined, totalled: undefined, link: false };
  const key = keyColumn({ ...by, ...own, ...(unit && { format: undefined, width: 10 }) });
  const figures = aggregate.map(({ as, ...figure }, at) => {
    // The view asks for a ratio only as some column's total.
    const under =
      figure.per &&
      table.find(({ totalled: total }) => total && JSON.stringify(byIndex(total)) === JSON.stringify(figure));
    return under
      ? totalColumn(under, at + 1, as)
      : figureColumn(table[figure.column ?? column] as Column, figure.op, at + 1, as);
  });
  return [key, ...figures];
}

/** Writes the values that head groups. They are not rounded, or several groups would have one name. */
export function keyColumn(column: Column): Column {
  const format = roundedTo(column) === undefined ? column.format : { ...column.format, maximumFractionDigits: 12 };
  return columnOf({ ...column, index: 0, format }, true);
}

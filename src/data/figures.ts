// Says what a figure means: which columns it may be of, what it is called, what unit it has, and what is in doubt about
// a ratio. A table source only works out the numbers, so a figure cannot mean two things in two sources.
import { TextMap } from '../base/text-map.ts';
import type { ColumnInfo } from './column-info.ts';
import type { RowPredicate } from './filters.ts';
import { oneSidedNote, unitsOfRatioNote, wrongType } from './messages.ts';
import { type AggregateOperator, canAggregate, type Figure, FOR_ANY_TYPE, type Term } from './query.ts';
import { isSameUnit } from './values/numbers.ts';

type Columns = readonly ColumnInfo[];
type Totalled = Pick<ColumnInfo, 'name' | 'total'>;

/** Whether the figure is a number of rows or of values, and so has none of its column's unit. */
export function isCount(op: AggregateOperator): boolean {
  return op === 'count' || op === 'distinct';
}

/** The figure itself, and then what it is divided by. */
export function termsOf<Column>({ op, column, per }: Figure<Column>): Term<Column>[] {
  return per ? [{ op, column }, per] : [{ op, column }];
}

/** The terms whose columns must hold numbers. The earliest of some dates is a figure, but it cannot be divided. */
export function numericTerms<Column>(figure: Figure<Column>): Required<Term<Column>>[] {
  return termsOf(figure).flatMap(({ op, column }) => {
    const takesAnyType = figure.per ? isCount(op) : FOR_ANY_TYPE.includes(op);
    return column === undefined || takesAnyType ? [] : { op, column };
  });
}

/** Such as `mean(delay)`, `count` or `sum(profit)/sum(total)`. */
export function figureText(figure: Figure): string {
  return termsOf(figure)
    .map(({ op, column }) => (column === undefined ? op : `${op}(${column})`))
    .join('/');
}

/** The figure with its columns given in another way, as by name in place of index. */
export function withColumns<From, To>({ op, column, per }: Figure<From>, convert: (column: From) => To): Figure<To> {
  return {
    op,
    ...(column !== undefined && { column: convert(column) }),
    ...(per && { per: withColumns(per, convert) }),
  };
}

/** The first term that needs numbers, and whose column has none. */
export function misfitOf<Column extends Parameters<typeof canAggregate>[1]>(
  figure: Figure<Column>,
): Required<Term<Column>> | undefined {
  return numericTerms(figure).find(({ column }) => !canAggregate('sum', column));
}

/** Throws unless the figure suits the types of its columns. `advice` follows the words on an operator that does not. */
export function checkFigure(figure: Figure<number>, columns: Columns, advice = ''): void {
  const misfit = misfitOf(withColumns(figure, (column) => columns[column] as ColumnInfo));
  if (!misfit) return;
  const { op, column } = misfit;
  throw wrongType(
    column,
    canAggregate(op, column) ? `its ${op} cannot be part of a ratio` : `it has no ${op}${advice}`,
  );
}

/** The figure that is declared to stand under a column, if any is. An operator alone is of that column. */
export function totalFigure({ name, total }: Totalled): Figure | undefined {
  return typeof total === 'string' ? { op: total, column: name } : total;
}

/**
 * The figure under each column, with columns by index. A total is left out unless each of its names is that of just one
 * column, which a table with no records, or an answer with some of the columns, may not have.
 */
export function totalFigures(columns: readonly Totalled[]): (Figure<number> | undefined)[] {
  const places = new TextMap<number>();
  for (const [place, { name }] of columns.entries()) places.set(name, places.has(name) ? -1 : place);
  return columns.map(({ total }, column) => {
    if (typeof total === 'string') return { op: total, column };
    const figure = total && withColumns(total, (name) => places.get(name) ?? -1);
    return figure && termsOf(figure).every((term) => term.column !== -1) ? figure : undefined;
  });
}

/** By column, its `total` if a table of just these columns and types may declare that. */
export function possibleTotals(columns: Columns): ColumnInfo['total'][] {
  return totalFigures(columns).map((figure, place) => {
    // A drawn answer declares its types, so a column with no cells no longer suits every figure.
    const typed = figure && withColumns(figure, (column) => ({ type: (columns[column] as ColumnInfo).type }));
    return typed && !misfitOf(typed) ? columns[place]?.total : undefined;
  });
}

/** The names of the columns that the declared totals take for numbers. A column with a ratio under it is one. */
export function totalledAsNumbers(columns: readonly Totalled[]): Set<string | undefined> {
  const names = columns.flatMap((column) => {
    const figure = totalFigure(column);
    const terms = figure ? numericTerms(figure) : [];
    return [...terms.map((term) => term.column), ...(figure?.per ? [column.name] : [])];
  });
  return new Set(names);
}

/**
 * The unit and format of a figure that is worked out, and not picked from the cells. Euros per order are euros, but
 * euros per euro are not, and a divisor with no declared unit may well be in euros too.
 */
export function unitsOf({ op, column, per }: Figure<number>, columns: Columns): Pick<ColumnInfo, 'unit' | 'format'> {
  const keepsUnit = !isCount(op) && (!per || isCount(per.op));
  const { unit, format } = (keepsUnit && columns[column ?? -1]) || {};
  return { ...(unit && { unit }), ...(format && { format }) };
}

/** Rows that an answer must tell of, if any of those that it covers pass the test. */
export interface DoubtfulRows {
  rows: RowPredicate;
  note(count: number): string;
}

/**
 * Each side of a ratio leaves out its own empty cells, so a row may count on one side alone. An empty cell may mean
 * zero or may be unknown, which only the reader can tell. Where a count is divided, leaving them out is its purpose.
 */
export function oneSidedRows({ op, column, per }: Figure<number>, columns: Columns): DoubtfulRows[] {
  if (!per || per.column === column) return [];
  const lacksValue = (column: number): RowPredicate => {
    const invalid: RowPredicate[] = columns[column]?.type === 'text' ? [] : [{ kind: 'text', column }];
    return { kind: 'or', parts: [{ kind: 'empty', column }, ...invalid] };
  };
  const rowsWithout = (lacking: number | undefined, other: number | undefined): DoubtfulRows[] => {
    if (lacking === undefined) return [];
    const hasOther: RowPredicate[] = other === undefined ? [] : [{ kind: 'not', part: lacksValue(other) }];
    const note = (count: number): string => oneSidedNote(count, columns[lacking] as ColumnInfo, columns[other ?? -1]);
    return [{ rows: { kind: 'and', parts: [lacksValue(lacking), ...hasOther] }, note }];
  };
  return [...(isCount(op) ? [] : rowsWithout(column, per.column)), ...rowsWithout(per.column, column)];
}

/** The note for a ratio of two columns that are in different units, such as euros and dollars. */
export function ratioUnitNotes(figure: Figure<number>, columns: Columns): string[] {
  const [divided, divisor] = termsOf(figure).map(({ op, column }) => {
    const info = isCount(op) ? undefined : columns[column ?? -1];
    const unit = info?.unit ?? (info?.format as Intl.NumberFormatOptions | undefined)?.currency;
    return info && unit ? { ...info, unit } : undefined;
  });
  return divided && divisor && !isSameUnit(divided.unit, divisor.unit) ? [unitsOfRatioNote(divided, divisor)] : [];
}

// What the person has chosen in one control of the filter bar, and the filters and the words that it stands for.

import type { Json } from '../../../base/json.ts';
import { oneLine, valueName, withSeparators } from '../../../base/text.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import type { NamedFilter } from '../../../data/narrowing.ts';
import { intervalOf } from '../../../data/values/operands.ts';
import { type Column, columnOf } from '../../table/view/columns.ts';
import { filtersFrom } from '../../table/view/filter-text.ts';

const NAMED_VALUES = 3;

export type Picked = string | number;

/** The ends are as they were typed, and either may be empty. A day is written with its year first. */
export type Ends = { type: 'number' | 'date'; from: string; to: string };

/** Some values, where empty text stands for the empty cells, or a range with both of its ends. */
export type Choice = Picked[] | Ends | null;

/** The column as a table reads and writes it, so that a number means the same in the bar as over a table's column. */
export function barColumn(info: ColumnInfo, locale: string): Column {
  const { total: _, ...look } = info;
  return columnOf({ ...look, index: 0, id: info.name, askedAs: info.name, width: 0, locale, isWritten: false });
}

export function rangeType(column: Column): Ends['type'] | undefined {
  return isTemporal(column) ? 'date' : column.type === 'number' ? 'number' : undefined;
}

/** State that does not suit the column counts as none. A refresh may have given the column another type. */
export function choiceIn(state: Json, column: Column): Choice {
  if (Array.isArray(state)) {
    const isPicked = (value: Json): value is Picked => typeof value === 'string' || typeof value === 'number';
    return state.length > 0 && state.every(isPicked) ? state : null;
  }
  const { type, from, to } = Object(state);
  const fits = type && type === rangeType(column) && typeof from === 'string' && typeof to === 'string';
  return fits && (from || to) && !readEnds({ type, from, to }, column).fault ? { type, from, to } : null;
}

export function filtersOf(choice: NonNullable<Choice>, column: Column): NamedFilter[] {
  return Array.isArray(choice)
    ? [{ column: column.name, op: 'exactly', value: choice }]
    : readEnds(choice, column).filters;
}

/** `fault` says why the ends cannot be used. `notes` say how one was read that could have meant something else. */
export function readEnds(
  { type, from, to }: Ends,
  column: Column,
): { filters: NamedFilter[]; notes: string[]; fault?: string } {
  const filters: NamedFilter[] = [];
  const notes: string[] = [];
  const refuse = (fault: string): ReturnType<typeof readEnds> => ({ filters: [], notes: [], fault });
  for (const [op, text] of [['>=', from.trim()] as const, ['<=', to.trim()] as const]) {
    if (text === '') continue;
    const read = type === 'date' ? readDay(op, text, column) : readNumber(op, text, column);
    if (!read) {
      const example = type === 'date' ? '2024-03-15' : (1234.5).toLocaleString(column.locale);
      return refuse(`"${oneLine(text, 40)}" is not a ${type} for this column. Type one such as ${example}.`);
    }
    filters.push({ column: column.name, op: read.op, value: read.value });
    notes.push(...read.notes);
  }
  const [start, end] = filters.map(({ value }) => intervalOf(column, value as Picked, () => {})?.from ?? NaN);
  const isEmpty = (start ?? NaN) > (end ?? NaN) || (start === end && filters[1]?.op === '<');
  return isEmpty ? refuse('The range starts after its end.') : { filters, notes };
}

type ReadEnd = Pick<NamedFilter, 'op' | 'value'> & { notes: string[] };

function readDay(op: '>=' | '<=', text: string, column: Column): ReadEnd | undefined {
  return intervalOf(column, text, () => {}) && { op, value: text, notes: [] };
}

function readNumber(op: '>=' | '<=', text: string, column: Column): ReadEnd | undefined {
  // A table takes these for further conditions.
  if (/[<>=≤≥≠]/.test(text)) return undefined;
  try {
    const {
      filters: [filter],
      notes,
    } = filtersFrom(`${op} ${text}`, column);
    return filter && { op: filter.op, value: filter.value, notes };
  } catch {
    return undefined;
  }
}

export function valueLabel(value: Picked, column: Column): string {
  if (typeof value === 'number') return column.type === 'number' ? column.writeFigure(value) : String(value);
  return valueName(value, 60);
}

/** Such as `Region: North, West`, or `Total: 100 to 500`. */
export function choiceLabel(choice: NonNullable<Choice>, column: Column): string {
  const name = oneLine(column.header, 60);
  if (Array.isArray(choice)) {
    const named = choice.slice(0, NAMED_VALUES).map((value) => valueLabel(value, column));
    const more = choice.length - named.length;
    return `${name}: ${named.join(', ')}${more > 0 ? ` and ${withSeparators(more)} more` : ''}`;
  }
  const [from, to] = [choice.from.trim(), choice.to.trim()];
  if (from && to) return `${name}: ${from === to ? from : `${from} to ${to}`}`;
  return `${name}: ${from ? `from ${from}` : `up to ${to}`}`;
}

import type { Json } from '../../base/json.ts';
import { ARRAY_BYTES, type Dictionary } from '../cells/cells.ts';
import type { ColumnInfo } from '../column-info.ts';
import type { FilterColumn } from '../filters.ts';
import { clockText, dayText, zonedText, zoneNamed } from '../values/calendar.ts';
import { numberCell } from '../values/numbers.ts';

/** The cells of a column that are compared as text. In a column that is not text, they are those that do not fit. */
export interface Words extends Dictionary {
  /** By code: 1 for such a text, and 0 for one that is empty or has an amount. */
  isWord: Uint8Array;
  /** How many rows have one. */
  rows: number;
  /** The codes whose text counts as empty only for being a placeholder, such as `N/A`. */
  placeholderCodes: readonly number[];
}

/** A column with its type. A cell has an amount, or is a word, or is empty. */
export interface Column extends FilterColumn {
  /** By row, as operands.ts describes them, and NaN where there is none. Text has them only to give it an order. */
  amounts: Float64Array | undefined;
  words: Words | undefined;
  /** Some of its cells are numbers written as text, which `words` does not list. */
  hasNumerals?: boolean;
  /** Its numbers are text and not plainly amounts, so `3.10` may mean something else than `3.1`. */
  mayBeNames?: boolean | undefined;
  /** As the author gave it. */
  cell(row: number): Json;
  /** As it is read, if that can differ. */
  shown?: ((row: number) => Json) | undefined;
  /** What it takes besides the cells that it was made from. */
  bytes: number;
}

export function isWordAt({ words }: Column, row: number): boolean {
  return words?.isWord[words.codes[row] as number] === 1;
}

export function hasAmountAt({ amounts }: Column, row: number): boolean {
  return amounts !== undefined && !Number.isNaN(amounts[row]);
}

export function shownAt(column: Column, row: number): Json {
  return column.shown ? column.shown(row) : column.cell(row);
}

/** A cell's value in the form that answers use: a plain number or boolean, or a date with its year first. */
export function valueAt(column: Column, row: number): Json {
  const { info, amounts, words } = column;
  if (isWordAt(column, row)) return words?.texts.at(words.codes[row] as number) ?? null;
  if (!hasAmountAt(column, row)) return null;
  const amount = amounts?.[row] as number;
  if (info.type === 'number') return numberCell(amount);
  if (info.type === 'boolean') return amount === 1;
  const shown = String(shownAt(column, row));
  if (/^\d{4}-\d\d(-\d\d|$)/.test(shown)) return info.type === 'date' ? shown.slice(0, 10) : shown;
  if (info.type === 'date') return dayText(amount);
  if (!info.zone) return clockText(amount, shown);
  return zonedText(amount, zoneNamed(info.zone).offsetAt(amount), shown);
}

/** A column of numbers that were worked out, such as the figures of groups. */
export function numbersColumn(info: Pick<ColumnInfo, 'name' | 'unit' | 'format'>, amounts: Float64Array): Column {
  const cell = (row: number): Json => numberCell(amounts[row] as number);
  const bytes = ARRAY_BYTES + amounts.byteLength;
  return { info: { ...info, type: 'number' }, amounts, words: undefined, cell, bytes };
}

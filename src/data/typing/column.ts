// A column whose cells have been given a type, which is what queries in memory work on. Each cell has a number (see
// values/operands.ts), or is text, or is empty. In a column of any type but text, a cell is text only if it does not
// fit the type, as `TBD` among prices does not. Such a cell is called invalid.
import type { Json } from '../../base/json.ts';
import { ARRAY_BYTES, type Dictionary } from '../cells/cells.ts';
import type { ColumnInfo } from '../column-info.ts';
import type { FilterColumn } from '../filters.ts';
import { clockText, dayText, zonedText, zoneNamed } from '../values/calendar.ts';
import { numberCell } from '../values/numbers.ts';

/** A column's dictionary, with which of its entries still count as text now that the column has a type. */
export interface TypedDictionary extends Dictionary {
  /** By code: 1 for text, and 0 for an entry that is empty or was read as a number. */
  isText: Uint8Array;
  /** How many rows have a cell that is text. */
  textRows: number;
  /** The codes whose text counts as empty only for being a placeholder, such as `N/A`. */
  placeholderCodes: readonly number[];
}

export interface Column extends FilterColumn {
  /** Each row's number, or NaN if it has none. A text column has none. */
  numbers: Float64Array | undefined;
  dictionary: TypedDictionary | undefined;
  /** Some of its cells were text such as `12.50` that is packed as a number, and so are not in the `dictionary`. */
  hasNumerals?: boolean;
  /** Its numbers were written as text and may be names, so `3.10` may mean something else than `3.1`. */
  mayBeNames?: boolean | undefined;
  /** The cell as the author gave it. */
  cell(row: number): Json;
  /** The cell as the person and the model read it, if that can differ. */
  shown?: ((row: number) => Json) | undefined;
  /** The memory that it takes, besides the cells that it was made from. */
  bytes: number;
}

export function isTextAt({ dictionary }: Column, row: number): boolean {
  return dictionary?.isText[dictionary.codes[row] as number] === 1;
}

export function hasNumberAt({ numbers }: Column, row: number): boolean {
  return numbers !== undefined && !Number.isNaN(numbers[row]);
}

export function shownAt(column: Column, row: number): Json {
  return column.shown ? column.shown(row) : column.cell(row);
}

/** A cell's value in the form that answers use: a plain number or boolean, or a date with its year first. */
export function valueAt(column: Column, row: number): Json {
  const { info, numbers, dictionary } = column;
  if (isTextAt(column, row)) return dictionary?.texts.at(dictionary.codes[row] as number) ?? null;
  if (!hasNumberAt(column, row)) return null;
  const number = numbers?.[row] as number;
  if (info.type === 'number') return numberCell(number);
  if (info.type === 'boolean') return number === 1;
  const shown = String(shownAt(column, row));
  if (/^\d{4}-\d\d(-\d\d|$)/.test(shown)) return info.type === 'date' ? shown.slice(0, 10) : shown;
  if (info.type === 'date') return dayText(number);
  if (!info.zone) return clockText(number, shown);
  return zonedText(number, zoneNamed(info.zone).offsetAt(number), shown);
}

/** A column of numbers that were worked out, such as the figures of groups. */
export function numbersColumn(info: Pick<ColumnInfo, 'name' | 'unit' | 'format'>, numbers: Float64Array): Column {
  const cell = (row: number): Json => numberCell(numbers[row] as number);
  const bytes = ARRAY_BYTES + numbers.byteLength;
  return { info: { ...info, type: 'number' }, numbers, dictionary: undefined, cell, bytes };
}

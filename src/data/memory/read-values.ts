// What the readers of numbers, dates and booleans have in common.
import { inBatches, type Work } from '../../base/work.ts';
import type { ColumnInfo } from '../column-info.ts';
import type { Cells } from './cells.ts';
import type { Column } from './column.ts';

/** A column's cells as one type. */
export interface Values {
  info: Omit<ColumnInfo, 'name'>;
  amounts: Float64Array;
  /** The amount of each of the dictionary's texts, or NaN. */
  byCode: Float64Array;
  shown?: Column['shown'];
  /** What `shown` holds on to. */
  bytes?: number;
}

/** The column is not of the type that was tried. With a `doubt`, it nearly is. */
export interface Refusal {
  doubt?: string | undefined;
  /** Its numerals were held with another decimal mark than the column's, and must be read from their text. */
  needsText?: true;
}

/** Each row's amount. `fromHeld` converts those that are held as numbers, whose array is shared where it can be. */
export function* amountsByRow(
  { length, numbers, dictionary }: Cells,
  byCode: Float64Array,
  fromHeld?: (number: number) => number,
): Work<Float64Array> {
  if (numbers && !fromHeld && byCode.every(Number.isNaN)) return numbers;
  const amounts = new Float64Array(length);
  const fill = (from: number, to: number): void => {
    for (let row = from; row < to; row++) {
      const number = numbers ? (numbers[row] as number) : NaN;
      if (Number.isNaN(number)) amounts[row] = byCode[dictionary ? (dictionary.codes[row] as number) : 0] as number;
      else amounts[row] = fromHeld ? fromHeld(number) : number;
    }
  };
  yield* inBatches(length, fill, fromHeld && 512);
  return amounts;
}

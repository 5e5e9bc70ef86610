// What the readers of numbers, dates and booleans have in common.
import { inBatches, type Work } from '../../base/work.ts';
import type { ColumnInfo, Zones } from '../column-info.ts';
import type { Cells } from './cells.ts';
import type { Column } from './column.ts';
import type { Survey } from './survey.ts';

/** One of the two readings of a cell, as reading.ts names them. */
export type Side = 'usual' | 'other';

/** The convention of one column. */
export interface Choice {
  /** Nothing for dates whose order nothing shows. */
  side: Side | undefined;
  /**
   * - `settled`: the locale says it, or cells prove it.
   * - `likely`: it is the usual one, and the delimiter or other columns bear it out, but they prove nothing.
   * - `default`: nothing speaks for it or against it.
   * - `guessed`: it rests on a hint, or something speaks against it.
   */
  basis: 'settled' | 'likely' | 'default' | 'guessed';
  /** Why no one convention reads the column. `side` is then the commoner. */
  conflict?: string;
}

/** A column's cells as they read under one type, before the table has settled their convention. */
export interface Candidate {
  family: 'number' | 'date' | 'boolean';
  survey: Survey;
  /** Why the cells are not of this type, though they look it. A declared type has no such reason. */
  refusal?: string | undefined;
  read(choice: Choice, zones: Zones): Work<Values | Refusal>;
}

/** A column's cells as one type. */
export interface Values {
  info: Omit<ColumnInfo, 'name'>;
  amounts: Float64Array;
  /** The amount of each of the dictionary's texts, or NaN. */
  byCode: Float64Array;
  mayBeNames?: Column['mayBeNames'];
  shown?: Column['shown'];
  /** What `shown` holds on to. */
  bytes?: number;
}

/** The column is not of the type that was tried. With a `doubt`, it nearly is. */
export interface Refusal {
  doubt?: string | undefined;
}

/** Several doubts as one, or nothing if there is none. */
export function joinDoubts(...doubts: (string | false | undefined)[]): { doubt?: string } {
  const doubt = doubts.filter(Boolean).join('; ');
  return doubt ? { doubt } : {};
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

// Lists of a table's rows, and the loops that narrow them. Every step of a query takes such a list and gives another.
import { inBatches, type Work } from '../../base/work.ts';

const BATCH_LENGTH = 16_384;

/** Some of a table's rows, by index. With no `ids`, they are the first `length`. */
export interface Rows {
  length: number;
  ids?: Uint32Array | undefined;
}

export const NO_ROWS: Rows = { length: 0 };

/**
 * Tests the rows at the places from `from` up to `to`. It writes those that pass to the start of `into`, which has room
 * for them all, and says how many they are.
 */
export type RowTest = (ids: Rows['ids'], from: number, to: number, into: Uint32Array) => number;

export function rowsOf(ids: Uint32Array): Rows {
  return { length: ids.length, ids };
}

export function rowAt({ ids }: Rows, place: number): number {
  return ids ? (ids[place] as number) : place;
}

/** The rows that pass, in their order. `size` is how many rows are tested in one step. */
export function* keepRows(rows: Rows, test: RowTest, size: number = BATCH_LENGTH): Work<Rows> {
  const passed = new Uint32Array(Math.min(rows.length, size));
  let kept = new Uint32Array(passed.length);
  let count = 0;
  const keep = (from: number, to: number): void => {
    const more = test(rows.ids, from, to, passed);
    if (count + more > kept.length) {
      // There is room for as many as the rows so far suggest, and a quarter more.
      const longer = new Uint32Array(Math.min(rows.length, Math.ceil((1.25 * (count + more) * rows.length) / to)));
      longer.set(kept.subarray(0, count));
      kept = longer;
    }
    kept.set(passed.subarray(0, more), count);
    count += more;
  };
  yield* inBatches(rows.length, keep, size);
  return count === rows.length ? rows : rowsOf(kept.subarray(0, count));
}

/** The rows that are not among `some`. Both lists must be in one order, and `some` must be taken from `rows`. */
export function* rowsBesides(rows: Rows, some: Rows): Work<Rows> {
  if (some.length === 0) return rows;
  if (some.length === rows.length) return NO_ROWS;
  const others = new Uint32Array(rows.length - some.length);
  let count = 0;
  yield* inBatches(rows.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const row = rowAt(rows, place);
      const next = place - count;
      if (next === some.length || rowAt(some, next) !== row) others[count++] = row;
    }
  });
  return rowsOf(others);
}

/** A test that asks about one row at a time, for all that is too rare to have a loop of its own. */
export function rowByRow(passes: (row: number) => boolean): RowTest {
  return (ids, from, to, into) => {
    let count = 0;
    for (let place = from; place < to; place++) {
      const row = ids ? (ids[place] as number) : place;
      if (passes(row)) into[count++] = row;
    }
    return count;
  };
}

/** The rows whose code has 1 in `passes`. All other codes must have 0. */
export function byCode(codes: Uint32Array, passes: Uint8Array): RowTest {
  return (ids, from, to, into) => keepCodes(codes, passes, ids, from, to, into);
}

/** The rows whose number is from `least` to `most`, with both ends. */
export function byRange(numbers: Float64Array, least: number, most: number): RowTest {
  return (ids, from, to, into) => keepRange(numbers, least, most, ids, from, to, into);
}

// These two loops write every row and count only those that pass, since a processor cannot foresee which will.
function keepCodes(
  codes: Uint32Array,
  passes: Uint8Array,
  ids: Rows['ids'],
  from: number,
  to: number,
  into: Uint32Array,
): number {
  let count = 0;
  for (let place = from; place < to; place++) {
    const row = ids ? (ids[place] as number) | 0 : place;
    into[count] = row;
    count += passes[codes[row] as number] as number;
  }
  return count;
}

function keepRange(
  numbers: Float64Array,
  least: number,
  most: number,
  ids: Rows['ids'],
  from: number,
  to: number,
  into: Uint32Array,
): number {
  let count = 0;
  for (let place = from; place < to; place++) {
    const row = ids ? (ids[place] as number) | 0 : place;
    const number = numbers[row] as number;
    into[count] = row;
    count += +(number >= least) & +(number <= most);
  }
  return count;
}

/** The numbers at these rows. It may be the same array, and so must not be changed. */
export function* gather(numbers: Float64Array, { ids, length }: Rows): Work<Float64Array> {
  if (!ids) return numbers.subarray(0, length);
  const picked = new Float64Array(length);
  yield* inBatches(length, (from, to) => pick(numbers, ids.subarray(from, to), picked.subarray(from, to)));
  return picked;
}

/** Writes the numbers at these rows to the start of `into`. */
export function pick(numbers: Float64Array, ids: Uint32Array, into: Float64Array): void {
  for (let place = 0; place < ids.length; place++) into[place] = numbers[(ids[place] as number) | 0] as number;
}

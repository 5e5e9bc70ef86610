import { inBatches, type Work } from '../../base/work.ts';

const BATCH_LENGTH = 8_192;

/** Some of a table's rows, by index. With no `ids`, they are the first `length`. */
export interface Rows {
  length: number;
  ids?: Uint32Array | undefined;
}

/** Appends to `into`, after its first `count`, the rows from place `from` up to `to` that pass. Gives the new count. */
export type RowTest = (ids: Rows['ids'], from: number, to: number, into: Uint32Array, count: number) => number;

export function rowsOf(ids: Uint32Array): Rows {
  return { length: ids.length, ids };
}

export function rowAt({ ids }: Rows, place: number): number {
  return ids ? (ids[place] as number) : place;
}

/** Fills `into` from place `from` up to `to` with those places. */
export function numberPlaces(into: Uint32Array, from: number, to: number): void {
  for (let place = from; place < to; place++) into[place] = place;
}

/** The rows that pass, in their order. */
export function* keepRows(rows: Rows, test: RowTest, size: number = BATCH_LENGTH): Work<Rows> {
  let kept = new Uint32Array(Math.min(rows.length, 4 * size));
  let count = 0;
  const keep = (from: number, to: number): void => {
    if (count + to - from > kept.length) {
      // Room for as many as have passed so far would suggest, and a quarter more.
      const longer = new Uint32Array(Math.min(rows.length, Math.ceil((1.25 * count * rows.length) / from) + 2 * size));
      longer.set(kept.subarray(0, count));
      kept = longer;
    }
    count = test(rows.ids, from, to, kept, count);
  };
  yield* inBatches(rows.length, keep, size);
  return count === rows.length ? rows : rowsOf(kept.subarray(0, count));
}

/** A test that asks about one row at a time, for all that is too rare to have a loop of its own. */
export function rowByRow(passes: (row: number) => boolean): RowTest {
  return (ids, from, to, into, before) => {
    let count = before;
    for (let place = from; place < to; place++) {
      const row = ids ? (ids[place] as number) : place;
      if (passes(row)) into[count++] = row;
    }
    return count;
  };
}

/** The rows whose code has 1 in `passes`. */
export function byCode(codes: Uint32Array, passes: Uint8Array): RowTest {
  return keepCodes.bind(undefined, codes, passes);
}

/** The rows whose amount is from `least` to `most`. */
export function byRange(amounts: Float64Array, least: number, most: number): RowTest {
  return keepRange.bind(undefined, amounts, least, most);
}

// This loop is written out for each test, here and in sort.ts, so that no function is called for each row.
function keepCodes(
  codes: Uint32Array,
  passes: Uint8Array,
  ids: Rows['ids'],
  from: number,
  to: number,
  into: Uint32Array,
  before: number,
): number {
  let count = before;
  for (let place = from; place < to; place++) {
    const row = ids ? (ids[place] as number) | 0 : place;
    if (passes[codes[row] as number] === 1) into[count++] = row;
  }
  return count;
}

function keepRange(
  amounts: Float64Array,
  least: number,
  most: number,
  ids: Rows['ids'],
  from: number,
  to: number,
  into: Uint32Array,
  before: number,
): number {
  let count = before;
  for (let place = from; place < to; place++) {
    const row = ids ? (ids[place] as number) | 0 : place;
    const amount = amounts[row] as number;
    if (amount >= least && amount <= most) into[count++] = row;
  }
  return count;
}

/** The amounts at these rows. It may be the same array, and so must not be changed. */
export function* gather(amounts: Float64Array, { ids, length }: Rows): Work<Float64Array> {
  if (!ids) return amounts.subarray(0, length);
  const picked = new Float64Array(length);
  yield* inBatches(length, (from, to) => {
    for (let place = from; place < to; place++) picked[place] = amounts[ids[place] as number] as number;
  });
  return picked;
}

import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import { type Column, hasAmountAt, isWordAt, type Words, wordKey } from '../typing/column.ts';
import { orderByKeys } from './order-by-keys.ts';
import { byRange, gather, keepRows, type Rows, type RowTest, rowAt, rowByRow, rowsOf } from './rows.ts';
import { compareWords, wordRanks } from './text-order.ts';

/** The rows in order: amounts, then words, then empty cells, whichever the direction. Ties keep their order. */
export function* sortRows(column: Column, rows: Rows, descending: boolean): Work<Rows> {
  const { amounts, words } = column;
  const sorted = new Uint32Array(rows.length);
  let filled = 0;
  function* append(some: Rows, keys?: Float64Array): Work {
    const places = keys ? rowsOf(yield* orderByKeys(keys, descending)) : { length: some.length };
    yield* inBatches(some.length, (from, to) => {
      for (let place = from; place < to; place++) sorted[filled + place] = rowAt(some, rowAt(places, place));
    });
    filled += some.length;
  }
  if (amounts) {
    const valued = yield* keepRows(rows, byRange(amounts, -Infinity, Infinity));
    yield* append(valued, yield* gather(amounts, valued));
  }
  if (words?.rows && filled < rows.length) {
    const worded = yield* keepRows(
      rows,
      rowByRow((row) => isWordAt(column, row) && !hasAmountAt(column, row)),
    );
    yield* append(worded, yield* wordRanks(words, worded));
  }
  if (filled < rows.length) {
    yield* append(
      yield* keepRows(
        rows,
        rowByRow((row) => !isWordAt(column, row) && !hasAmountAt(column, row)),
      ),
    );
  }
  return rowsOf(sorted);
}

/**
 * At least the first `wanted` rows of `sortRows`, for rows that are in the table's order. It sorts a sample to find a
 * row that so many come before, and then sorts only what comes before that row.
 */
export function* firstRows(column: Column, rows: Rows, descending: boolean, wanted: number): Work<Rows> {
  const size = Math.ceil(Math.sqrt(rows.length * wanted));
  if (wanted === 0 || 4 * size > rows.length)
    return wanted === 0 ? { length: 0 } : yield* sortRows(column, rows, descending);
  const sample = new Uint32Array(size).map((_, index) => rowAt(rows, Math.floor((index * rows.length) / size)));
  const last = rowAt(yield* sortRows(column, rowsOf(sample), descending), wanted - 1);
  const sign = descending ? -1 : 1;
  const { amounts, words } = column;
  let test: RowTest | undefined;
  if (amounts && hasAmountAt(column, last)) test = keepUpTo.bind(undefined, amounts, sign, last);
  else if (!amounts && words && isWordAt(column, last)) test = yield* wordsUpTo(words, sign, last);
  return yield* sortRows(column, test ? yield* keepRows(rows, test) : rows, descending);
}

function keepUpTo(
  amounts: Float64Array,
  sign: number,
  last: number,
  ids: Rows['ids'],
  from: number,
  to: number,
  into: Uint32Array,
  before: number,
): number {
  const bound = sign * (amounts[last] as number);
  let count = before;
  for (let place = from; place < to; place++) {
    const row = ids ? (ids[place] as number) | 0 : place;
    const amount = sign * (amounts[row] as number);
    if (amount <= bound && (amount < bound || row <= last)) into[count++] = row;
  }
  return count;
}

function* wordsUpTo(words: Words, sign: number, last: number): Work<RowTest> {
  const { codes, texts, isWord } = words;
  const lastText = texts.at(codes[last] as number);
  const lastKey = wordKey(words, lastText);
  // By code: the row up to which that word comes no later than the last row does.
  const upTo = new Int32Array(texts.length).fill(-1);
  const place = (code: number): void => {
    const text = texts.at(code);
    const order = isWord[code] ? sign * compareWords(wordKey(words, text), text, lastKey, lastText) : 1;
    if (order <= 0) upTo[code] = order < 0 ? codes.length : last;
  };
  yield* forEachIndex(texts.length, place, textsPerStep(words));
  return keepCodesUpTo.bind(undefined, codes, upTo);
}

function keepCodesUpTo(
  codes: Uint32Array,
  upTo: Int32Array,
  ids: Rows['ids'],
  from: number,
  to: number,
  into: Uint32Array,
  before: number,
): number {
  let count = before;
  for (let place = from; place < to; place++) {
    const row = ids ? (ids[place] as number) | 0 : place;
    if (row <= (upTo[codes[row] as number] as number)) into[count++] = row;
  }
  return count;
}

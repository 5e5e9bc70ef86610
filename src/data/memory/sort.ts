// Puts rows in order. In a column, numbers come first, then text, then empty cells, whichever the direction.
import { inBatches, type Work } from '../../base/work.ts';
import { type Column, hasNumberAt, isTextAt } from '../typing/column.ts';
import { type NumberKey, orderOfNumbers } from './radix-sort.ts';
import {
  byCode,
  byRange,
  gather,
  keepRows,
  NO_ROWS,
  type Rows,
  type RowTest,
  rowAt,
  rowByRow,
  rowsBesides,
  rowsOf,
} from './rows.ts';
import { codesWhere } from './search.ts';
import { comparerTo, textRanks } from './text-order.ts';

export interface Ordering {
  column: Column;
  descending: boolean;
}

/** Each ordering breaks the ties of those before it. Rows that tie in all of them keep their order. */
export function* sortRows(orderings: readonly Ordering[], rows: Rows): Work<Rows> {
  const [first, ...rest] = orderings;
  if (!first) return rows;
  // Setting the first column's numbers, texts and empty cells apart spares each of them the others' passes.
  const { column, descending } = first;
  const { numbers, dictionary } = column;
  const numbered = numbers ? yield* keepRows(rows, byRange(numbers, -Infinity, Infinity)) : NO_ROWS;
  const others = yield* rowsBesides(rows, numbered);
  const texts = dictionary ? yield* keepRows(others, byCode(dictionary.codes, dictionary.isText)) : NO_ROWS;
  function* inOrderOf(values: Float64Array, some: Rows): Work<Rows> {
    const order = yield* orderOfNumbers([{ numbers: values, descending }, ...(yield* keysOf(rest, some))], some.length);
    yield* inBatches(order.length, (from, to) => {
      for (let place = from; place < to; place++) order[place] = rowAt(some, order[place] as number);
    });
    return rowsOf(order);
  }
  const empty = yield* rowsBesides(others, texts);
  return yield* joined([
    numbers && numbered.length > 0 ? yield* inOrderOf(yield* gather(numbers, numbered), numbered) : NO_ROWS,
    texts.length > 0 ? yield* inOrderOf(yield* textRanks(column, texts), texts) : NO_ROWS,
    empty.length > 0 ? yield* sortRows(rest, empty) : NO_ROWS,
  ]);
}

/** A cell that is text has no number, so it comes after those that have, and its rank then puts it before the empty. */
function* keysOf(orderings: readonly Ordering[], rows: Rows): Work<NumberKey[]> {
  const keys: NumberKey[] = [];
  for (const { column, descending } of orderings) {
    if (column.numbers) keys.push({ numbers: yield* gather(column.numbers, rows), descending });
    if (column.dictionary?.textRows) keys.push({ numbers: yield* textRanks(column, rows), descending });
  }
  return keys;
}

/**
 * At least the first `wanted` rows of `sortRows`. It sorts a sample to find a row that so many come before, and then
 * sorts only what comes before that row, with as many as are needed of those that tie with it.
 */
export function* firstRows(orderings: readonly Ordering[], rows: Rows, wanted: number): Work<Rows> {
  const [first, ...rest] = orderings;
  if (!first) return rows;
  if (wanted === 0) return NO_ROWS;
  const size = Math.ceil(Math.sqrt(rows.length * wanted));
  if (4 * size > rows.length || size === 0) return yield* sortRows(orderings, rows);
  const sample = new Uint32Array(size).map((_, index) => rowAt(rows, Math.floor((index * rows.length) / size)));
  const last = rowAt(yield* sortRows([first], rowsOf(sample)), wanted - 1);
  const upToLast = yield* rowsUpTo(first, rows, last);
  const tied = yield* keepRows(upToLast, tiesWith(first.column, last));
  const firstTied = rest.length > 0 ? yield* firstRows(rest, tied, wanted) : startOf(tied, size);
  const sorted = yield* sortRows(orderings, yield* joined([yield* rowsBesides(upToLast, tied), firstTied]));
  // Up to the last tie that was taken no row is missing, so all those are given, and serve the next few pages.
  let length = sorted.length;
  while (rowAt(sorted, length - 1) !== rowAt(firstTied, firstTied.length - 1)) length--;
  return startOf(sorted, length);
}

/** The rows that do not come after `last`. There may be a few more, whose text differs from its own only in case. */
function* rowsUpTo({ column, descending }: Ordering, rows: Rows, last: number): Work<Rows> {
  const { numbers, dictionary, hasNaturalOrder } = column;
  if (numbers && hasNumberAt(column, last)) {
    const bound = numbers[last] as number;
    return yield* keepRows(rows, descending ? byRange(numbers, bound, Infinity) : byRange(numbers, -Infinity, bound));
  }
  if (numbers || column.labelOrder || !dictionary || !isTextAt(column, last)) return rows;
  const { codes, texts, isText } = dictionary;
  const compare = comparerTo(texts.at(codes[last] as number), texts, hasNaturalOrder);
  const sign = descending ? -1 : 1;
  const passing = yield* codesWhere(dictionary, rows, (code) => isText[code] === 1 && sign * compare(code) <= 0);
  return yield* keepRows(rows, byCode(codes, passing));
}

function tiesWith(column: Column, last: number): RowTest {
  const { numbers, dictionary } = column;
  if (numbers && hasNumberAt(column, last)) return byRange(numbers, numbers[last] as number, numbers[last] as number);
  if (dictionary && isTextAt(column, last)) return rowByRow((row) => dictionary.codes[row] === dictionary.codes[last]);
  return rowByRow((row) => !hasNumberAt(column, row) && !isTextAt(column, row));
}

function startOf({ ids, length }: Rows, most: number): Rows {
  return { length: Math.min(length, most), ids: ids?.subarray(0, most) };
}

/** One list after another. */
function* joined(lists: readonly Rows[]): Work<Rows> {
  const filled = lists.filter(({ length }) => length > 0);
  if (filled.length < 2) return filled[0] ?? NO_ROWS;
  const all = new Uint32Array(filled.reduce((sum, { length }) => sum + length, 0));
  let count = 0;
  for (const rows of filled) {
    yield* inBatches(rows.length, (from, to) => {
      for (let place = from; place < to; place++) all[count++] = rowAt(rows, place);
    });
  }
  return rowsOf(all);
}

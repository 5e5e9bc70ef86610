// Cuts a table into the batches in which it is sent to the child process. Each is small enough to be written in one step.
import { MIB } from '../base/limits.ts';
import { forEachIndex, inBatches, type Work } from '../base/work.ts';
import { isTemporal } from '../data/column-info.ts';
import type { Column } from '../data/typing/column.ts';
import { cellBytes, type StackedColumn, type StackedTable, type Stretch } from './stacked-table.ts';

const BATCH_BYTES = 4 * MIB;

/** An empty cell, or one that does not fit its column's type, has NaN or the text null. Times are in milliseconds. */
export type BatchColumn =
  { numbers: Float64Array; areTimes: boolean } | { codes: Uint32Array; texts: (string | null)[] };

export interface Batch {
  length: number;
  columns: BatchColumn[];
}

export function* batchesOf({ columns, lengths }: StackedTable): Generator<Work<Batch>> {
  for (const [index, total] of lengths.entries()) {
    const stretches = columns.map((column) => column.stretches[index] as Stretch);
    const rowBytes = stretches.reduce((sum, { column }) => sum + (column ? cellBytes(column) : 4), 0);
    const most = Math.ceil(BATCH_BYTES / rowBytes);
    for (let start = 0; start < total; start += most) {
      yield batchOf(columns, stretches, start, Math.min(most, total - start));
    }
  }
}

function* batchOf(columns: StackedColumn[], stretches: Stretch[], start: number, length: number): Work<Batch> {
  const batch: Batch = { length, columns: [] };
  for (const [index, { column, from }] of stretches.entries()) {
    const [first, end] = [from + start, from + start + length];
    let cells: BatchColumn;
    if (!column) cells = { codes: new Uint32Array(length), texts: [null] };
    else if (columns[index]?.hasLongNumbers) cells = yield* digitsOf(column, first, end);
    else if (column.numbers)
      cells = { numbers: column.numbers.subarray(first, end), areTimes: isTemporal(column.info) };
    else cells = yield* textsOf(column, first, end);
    batch.columns.push(cells);
    yield;
  }
  return batch;
}

/** Each text that these rows have, once. */
function* textsOf({ dictionary }: Column, first: number, end: number): Work<BatchColumn> {
  const codes = new Uint32Array(end - first);
  const texts: (string | null)[] = [null];
  if (!dictionary) return { codes, texts };
  const places = new Uint32Array(dictionary.isText.length);
  yield* inBatches(codes.length, (from, to) => {
    for (let row = from; row < to; row++) {
      const code = dictionary.codes[first + row] as number;
      if (places[code] === 0 && dictionary.isText[code]) places[code] = texts.push(dictionary.texts.at(code)) - 1;
      codes[row] = places[code] as number;
    }
  });
  return { codes, texts };
}

/** A database gives a long number as text, which has all of its digits. */
function* digitsOf({ numbers, cell }: Column, first: number, end: number): Work<BatchColumn> {
  const codes = new Uint32Array(end - first);
  const texts: (string | null)[] = [null];
  yield* forEachIndex(codes.length, (row) => {
    const number = numbers?.[first + row] as number;
    const given = String(cell(first + row));
    if (!Number.isNaN(number))
      codes[row] = texts.push(Number(given) === number && /^-?[\d.]+$/.test(given) ? given : String(number)) - 1;
  });
  return { codes, texts };
}

import { inBatches, type Work } from '../../base/work.ts';
import type { Column, Words } from './column.ts';
import { PairNumbers } from './pair-numbers.ts';
import type { Rows } from './rows.ts';

/** Binning a time may have to ask `Intl`, which is slow. */
const BATCH_LENGTH = 1_024;

/** Rows split into groups, which are numbered in the order of their first rows. */
export interface Groups {
  count: number;
  /** By a row's place among the rows. */
  ids: Uint32Array;
  /** The first row of each group. */
  firsts: Uint32Array;
}

/** All rows as one group, which exists even if there are none. */
export function oneGroup(rows: Rows): Groups {
  return { count: 1, ids: new Uint32Array(rows.length), firsts: new Uint32Array(1) };
}

/**
 * Splits groups, or all rows, by a column's exact values or by what `bin` makes of its amounts. Each word is a value,
 * and all empty cells are one.
 */
export function* splitByColumn(
  given: Groups | undefined,
  rows: Rows,
  { amounts, words }: Column,
  bin?: (amount: number) => number,
): Work<Groups> {
  if (!amounts && words) return yield* splitByWords(given, rows, words);
  // With neither, no row has an amount.
  const groups = yield* splitByKeys(given, rows, amounts ?? new Float64Array(), bin);
  return words?.rows ? yield* splitByWords(groups, rows, words) : groups;
}

function* splitByWords(parents: Groups | undefined, rows: Rows, { codes, isWord }: Words): Work<Groups> {
  const pairs = (parents?.count ?? 1) * isWord.length;
  if (pairs > 4 * rows.length + 65_536) {
    return yield* splitByKeys(parents, rows, codes, (code) => code * (isWord[code] as number));
  }
  // With few pairs of a group and a word, each can have its own place, and nothing is hashed.
  const groups = { count: 0, ids: new Uint32Array(rows.length), firsts: new Uint32Array(Math.min(pairs, rows.length)) };
  const byPair = new Int32Array(pairs);
  yield* inBatches(rows.length, (from, to) =>
    assignWords(codes, isWord, parents?.ids, rows.ids, from, to, byPair, groups),
  );
  return { ...groups, firsts: groups.firsts.slice(0, groups.count) };
}

/** `byPair` has each pair's group plus one. */
function assignWords(
  codes: Uint32Array,
  isWord: Uint8Array,
  parents: Uint32Array | undefined,
  rows: Rows['ids'],
  from: number,
  to: number,
  byPair: Int32Array,
  groups: Groups,
): void {
  const { ids, firsts } = groups;
  for (let place = from; place < to; place++) {
    const row = rows ? (rows[place] as number) | 0 : place;
    const code = (codes[row] as number) | 0;
    const pair = (parents ? Math.imul(parents[place] as number, isWord.length) : 0) + (isWord[code] === 1 ? code : 0);
    if (byPair[pair] === 0) {
      firsts[groups.count] = row;
      byPair[pair] = ++groups.count;
    }
    ids[place] = (byPair[pair] as number) - 1;
  }
}

function* splitByKeys(
  parents: Groups | undefined,
  rows: Rows,
  values: Float64Array | Uint32Array,
  bin?: (value: number) => number,
): Work<Groups> {
  const ids = new Uint32Array(rows.length);
  const numbers = new PairNumbers(Math.min(BATCH_LENGTH, rows.length));
  for (let from = 0; from < rows.length; from += BATCH_LENGTH) {
    const to = Math.min(rows.length, from + BATCH_LENGTH);
    if (!numbers.hasRoomFor(to - from)) yield* numbers.grow();
    assignKeys(values, bin, parents?.ids, rows.ids, from, to, numbers, ids);
    yield;
  }
  return { count: numbers.count, ids, firsts: numbers.firsts.slice(0, numbers.count) };
}

/** Neighbours often have the same value or bin, and then the work is not done again. */
function assignKeys(
  values: Float64Array | Uint32Array,
  bin: ((value: number) => number) | undefined,
  parents: Uint32Array | undefined,
  rows: Rows['ids'],
  from: number,
  to: number,
  numbers: PairNumbers,
  ids: Uint32Array,
): void {
  let lastValue = NaN;
  let lastKey = NaN;
  let lastParent = 0;
  let id = 0;
  for (let place = from; place < to; place++) {
    const row = rows ? (rows[place] as number) | 0 : place;
    const value = values[row] ?? NaN;
    const parent = parents ? (parents[place] as number) | 0 : 0;
    const key = value === lastValue ? lastKey : bin && !Number.isNaN(value) ? bin(value) : value;
    if (key !== lastKey || parent !== lastParent) id = numbers.numberOf(parent, key, row);
    ids[place] = id;
    lastValue = value;
    lastKey = key;
    lastParent = parent;
  }
}

// Splits rows into groups by the values of one column after another.
import { inBatches, type Work } from '../../base/work.ts';
import type { Column, TypedDictionary } from '../typing/column.ts';
import type { Rows } from './rows.ts';

/** Binning a time may have to ask `Intl`, which is slow. */
const BATCH_LENGTH = 1_024;

/** Rows split into groups, which are numbered in the order of their first rows. */
export interface Groups {
  count: number;
  /** The group of each row, by its place in the list of rows. */
  ids: Uint32Array;
  /** The first row of each group. */
  firsts: Uint32Array;
}

/** All rows as one group, which exists even if there are none. */
export function oneGroup(rows: Rows): Groups {
  return { count: 1, ids: new Uint32Array(rows.length), firsts: new Uint32Array(1) };
}

/**
 * Splits groups further, or else all rows, by a column's values or by what `bin` makes of its numbers. Each distinct
 * text has a group of its own, and all empty cells share one.
 */
export function* splitByColumn(
  given: Groups | undefined,
  rows: Rows,
  { numbers, dictionary }: Column,
  bin?: (number: number) => number,
): Work<Groups> {
  if (!numbers && dictionary) return yield* splitByTexts(given, rows, dictionary);
  // A column that has neither numbers nor text is all empty.
  const groups = yield* splitByKeys(given, rows, numbers ?? new Float64Array(), bin);
  return dictionary?.textRows ? yield* splitByTexts(groups, rows, dictionary) : groups;
}

function* splitByTexts(parents: Groups | undefined, rows: Rows, { codes, isText }: TypedDictionary): Work<Groups> {
  const pairs = (parents?.count ?? 1) * isText.length;
  if (pairs > 4 * rows.length + 65_536) {
    return yield* splitByKeys(parents, rows, codes, (code) => code * (isText[code] as number));
  }
  // If there are few pairs of a group and a code, each can have its own slot, and nothing is hashed.
  const groups = { count: 0, ids: new Uint32Array(rows.length), firsts: new Uint32Array(Math.min(pairs, rows.length)) };
  const byPair = new Int32Array(pairs);
  yield* inBatches(rows.length, (from, to) =>
    assignCodes(codes, isText, parents?.ids, rows.ids, from, to, byPair, groups),
  );
  return { ...groups, firsts: groups.firsts.slice(0, groups.count) };
}

/** For each pair of a parent group and a code, `byPair` has its group plus one, or 0 until a row has it. */
function assignCodes(
  codes: Uint32Array,
  isText: Uint8Array,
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
    const pair = (parents ? Math.imul(parents[place] as number, isText.length) : 0) + (isText[code] === 1 ? code : 0);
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
  const pairs = new PairNumbers(Math.min(BATCH_LENGTH, rows.length));
  for (let from = 0; from < rows.length; from += BATCH_LENGTH) {
    const to = Math.min(rows.length, from + BATCH_LENGTH);
    if (!pairs.hasRoomFor(to - from)) yield* pairs.grow();
    assignKeys(values, bin, parents?.ids, rows.ids, from, to, pairs, ids);
    yield;
  }
  return { count: pairs.count, ids, firsts: pairs.firsts.slice(0, pairs.count) };
}

/** Neighbours often have the same value or bin, and then the work is not done again. */
function assignKeys(
  values: Float64Array | Uint32Array,
  bin: ((value: number) => number) | undefined,
  parents: Uint32Array | undefined,
  rows: Rows['ids'],
  from: number,
  to: number,
  pairs: PairNumbers,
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
    if (key !== lastKey || parent !== lastParent) id = pairs.numberOf(parent, key, row);
    ids[place] = id;
    lastValue = value;
    lastKey = key;
    lastParent = parent;
  }
}

/** A slot holds a pair's number plus one, its group, and the two halves of its key. */
const SLOT = 4;

const asDouble = new Float64Array(1);
const asHalves = new Int32Array(asDouble.buffer);

/** Numbers pairs of a group and a key, from 0 up. A Map would box each key, and stall for long when it grows. */
class PairNumbers {
  count = 0;
  /** The row at which each pair was first seen. */
  firsts: Uint32Array;
  #slots: Int32Array;

  constructor(room: number) {
    this.firsts = new Uint32Array(2 ** Math.ceil(Math.log2(2 * room + 1)));
    this.#slots = new Int32Array(2 * SLOT * this.firsts.length);
  }

  hasRoomFor(more: number): boolean {
    return this.count + more <= this.firsts.length;
  }

  /** Gives the pair's number, and notes `row` if the pair is new. Every NaN is one key, and so are 0 and -0. */
  numberOf(group: number, key: number, row: number): number {
    asDouble[0] = Number.isNaN(key) ? NaN : key + 0;
    const slots = this.#slots;
    const low = asHalves[0] as number;
    const high = asHalves[1] as number;
    const at = slotOf(slots, group, low, high);
    if (slots[at] === 0) {
      this.firsts[this.count] = row;
      slots[at] = ++this.count;
      slots[at + 1] = group;
      slots[at + 2] = low;
      slots[at + 3] = high;
    }
    return (slots[at] as number) - 1;
  }

  *grow(): Work {
    const [old, firsts] = [this.#slots, new Uint32Array(2 * this.firsts.length)];
    const slots = new Int32Array(2 * old.length);
    firsts.set(this.firsts);
    // The first write to each page of new memory is slow, so that is done in order and in steps of its own.
    yield* inBatches(slots.length, (from, to) => slots.fill(0, from, to));
    yield* inBatches(old.length, (from, to) => {
      for (let at = from; at < to; at += SLOT) {
        if (old[at] === 0) continue;
        const free = slotOf(slots, old[at + 1] as number, old[at + 2] as number, old[at + 3] as number);
        for (let part = 0; part < SLOT; part++) slots[free + part] = old[at + part] as number;
      }
    });
    [this.#slots, this.firsts] = [slots, firsts];
  }
}

/** Where this pair is, or the free slot where it belongs. */
function slotOf(slots: Int32Array, group: number, low: number, high: number): number {
  let hash = Math.imul(high ^ (high >>> 15), 0x85ebca6b) + Math.imul(low ^ (low >>> 15), 0xc2b2ae35) + group;
  hash = Math.imul(hash ^ (hash >>> 16), 0x9e3779b1);
  const mask = slots.length - SLOT;
  let at = ((hash ^ (hash >>> 15)) << 2) & mask;
  while (slots[at] !== 0 && (slots[at + 3] !== high || slots[at + 2] !== low || slots[at + 1] !== group)) {
    at = (at + SLOT) & mask;
  }
  return at;
}

// Splits rows into groups by the codes that they have in some columns.
import { inBatches, type Work } from '../../base/work.ts';
import { type Codes, readCodes } from './codes.ts';
import { PairNumbers } from './pair-numbers.ts';
import { type Rows, rowAt } from './rows.ts';

const BATCH_LENGTH = 4_096;

/** Rows split into groups, which are numbered in the order of their first rows. */
export interface Groups {
  count: number;
  /** The group of each row, by its place in the list of rows. */
  ids: Uint32Array;
  /** The first row of each group. */
  firsts: Uint32Array;
}

/** Rows are in one group if they agree in all of the codes. With none, there is one group even if there are no rows. */
export function* splitByCodes(rows: Rows, [first, second, ...others]: readonly Codes[]): Work<Groups> {
  const ids = new Uint32Array(rows.length);
  if (!first) return { count: 1, ids, firsts: new Uint32Array(1) };
  if (!second && first.firsts) {
    yield* inBatches(rows.length, (from, to) => readCodes(first, from, to, ids.subarray(from, to)));
    return { count: first.count, ids, firsts: first.firsts };
  }
  let groups = yield* splitByPairs(rows, first, second, ids);
  for (const next of others) groups = yield* splitByPairs(rows, asCodes(groups), next, ids);
  return groups;
}

export function asCodes({ ids, count }: Groups): Codes {
  return { codes: ids, count };
}

/** Writes the groups to `ids`, which may be the array of some of the codes. */
function* splitByPairs(rows: Rows, one: Codes, other: Codes | undefined, ids: Uint32Array): Work<Groups> {
  const pairs = one.count * (other?.count ?? 1);
  const groups: Groups = { count: 0, ids, firsts: new Uint32Array(Math.min(pairs, rows.length)) };
  const size = Math.min(BATCH_LENGTH, rows.length);
  const [ones, others] = [new Uint32Array(size), new Uint32Array(size)];
  // If there are few pairs of codes, each can have its own slot, and nothing is hashed.
  const table = pairs <= 4 * rows.length + 65_536 ? new Int32Array(pairs) : new PairNumbers(size);
  for (let from = 0; from < rows.length; from += size) {
    const to = Math.min(rows.length, from + size);
    readCodes(one, from, to, ones);
    if (other) readCodes(other, from, to, others);
    if (table instanceof PairNumbers) {
      if (!table.hasRoomFor(size)) yield* table.grow();
      assignHashed(ones, others, rows, from, to, table, groups);
    } else {
      assignSlots(ones, others, one.count, rows, from, to, table, groups);
    }
    yield;
  }
  return { ...groups, firsts: groups.firsts.slice(0, groups.count) };
}

/** For each pair of codes, `byPair` has its group plus one, or 0 until a row has it. `ones` are below `count`. */
function assignSlots(
  ones: Uint32Array,
  others: Uint32Array,
  count: number,
  rows: Rows,
  from: number,
  to: number,
  byPair: Int32Array,
  groups: Groups,
): void {
  const { ids, firsts } = groups;
  for (let place = from; place < to; place++) {
    const pair = (Math.imul(others[place - from] as number, count) + (ones[place - from] as number)) | 0;
    let group = (byPair[pair] as number) - 1;
    if (group < 0) {
      group = groups.count++;
      firsts[group] = rowAt(rows, place);
      byPair[pair] = group + 1;
    }
    ids[place] = group;
  }
}

function assignHashed(
  ones: Uint32Array,
  others: Uint32Array,
  rows: Rows,
  from: number,
  to: number,
  pairs: PairNumbers,
  groups: Groups,
): void {
  for (let place = from; place < to; place++) {
    const group = pairs.numberOf(others[place - from] as number, ones[place - from] as number);
    if (group === groups.count) groups.firsts[groups.count++] = rowAt(rows, place);
    groups.ids[place] = group;
  }
}

// Works out a figure for each group, and the profile of a column. Throughout, NaN is left out.
import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { LISTED_TEXTS, type Profile } from '../table-source.ts';
import { type Column, type TypedDictionary, valueAt } from '../typing/column.ts';
import { withoutNoise } from '../values/numbers.ts';
import { isPlaceholder, lookalikesAmong } from '../values/text.ts';
import type { Groups } from './groups.ts';

/** For each group: its sum, what rounding took from that, the sum of its sizes, and its count. */
const TOTALS = 4;
const VALUES_PER_STEP = 8_192;

/** A number for each of the grouped rows. They are read where they lie, since a copy would cost more than most figures. */
export interface Values {
  numbers: Float64Array;
  /** Where each row's number is, by the row's place. Without this it is at that place. */
  at?: Uint32Array | undefined;
}

function numberAt(numbers: Float64Array, at: Values['at'], place: number): number {
  return numbers[at === undefined ? place : (at[place] as number) | 0] as number;
}

export function* countRows({ count, ids }: Groups): Work<Float64Array> {
  // Neighbouring rows often share a group, and whole numbers are quicker to add to again and again.
  const counts = new Int32Array(count);
  yield* inBatches(ids.length, (from, to) => addOnes(ids, from, to, counts));
  return new Float64Array(counts);
}

function addOnes(ids: Uint32Array, from: number, to: number, counts: Int32Array): void {
  for (let place = from; place < to; place++) (counts[(ids[place] as number) | 0] as number)++;
}

export function* hasInfinity({ numbers, at }: Values, length: number): Work<boolean> {
  let found = false;
  yield* inBatches(length, (from, to) => {
    for (let place = from; place < to; place++) found ||= Math.abs(numberAt(numbers, at, place)) === Infinity;
  });
  return found;
}

/** A group with no values has a sum of NaN. */
export interface Sums {
  sums: Float64Array;
  counts: Float64Array;
}

export function* sumsOf(values: Values, { count, ids }: Groups): Work<Sums> {
  const totals = new Float64Array(TOTALS * count);
  yield* inBatches(ids.length, (from, to) => addValues(values, ids, from, to, totals));
  const [sums, counts] = [new Float64Array(count), new Float64Array(count)];
  yield* forEachIndex(count, (group) => {
    const at = TOTALS * group;
    const sum = totals[at] as number;
    counts[group] = totals[at + 3] as number;
    if (counts[group] === 0) sums[group] = NaN;
    else sums[group] = Number.isFinite(sum) ? withoutNoise(sum + (totals[at + 1] as number), totals[at + 2]) : sum;
  });
  return { sums, counts };
}

function addValues({ numbers, at }: Values, ids: Uint32Array, from: number, to: number, totals: Float64Array): void {
  for (let place = from; place < to; place++) {
    const value = numberAt(numbers, at, place);
    if (Number.isNaN(value)) continue;
    const slot = TOTALS * (ids[place] as number);
    const before = totals[slot] as number;
    const sum = before + value;
    const added = sum - before;
    totals[slot] = sum;
    (totals[slot + 1] as number) += before - (sum - added) + (value - added);
    (totals[slot + 2] as number) += Math.abs(value);
    (totals[slot + 3] as number)++;
  }
}

/** What is done to a figure that does not come out even. */
export type Rounding = (figure: number) => number;

export function meansOf({ sums, counts }: Sums, groups: Groups, round: Rounding): Work<Float64Array> {
  return eachGroup(groups, (group) => round((sums[group] as number) / (counts[group] as number)));
}

/** The standard deviation of a sample, so a group with one value has none. */
export function* deviationsOf(
  values: Values,
  { sums, counts }: Sums,
  groups: Groups,
  round: Rounding,
): Work<Float64Array> {
  const [gaps, squares] = [new Float64Array(groups.count), new Float64Array(groups.count)];
  yield* inBatches(groups.ids.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const value = numberAt(values.numbers, values.at, place);
      if (Number.isNaN(value)) continue;
      const group = groups.ids[place] as number;
      const gap = value - (sums[group] as number) / (counts[group] as number);
      (gaps[group] as number) += gap;
      (squares[group] as number) += gap * gap;
    }
  });
  return yield* eachGroup(groups, (group) => {
    const count = counts[group] as number;
    // The gaps would add up to zero if the mean were exact.
    const spread = Math.max(0, (squares[group] as number) - (gaps[group] as number) ** 2 / count);
    return count < 2 ? NaN : round(Math.sqrt(spread / (count - 1)));
  });
}

/** The value that `share` of a group lies below, on the line between its two nearest values. */
export function* quantilesOf(values: Values, groups: Groups, share: number): Work<Float64Array> {
  const { count, ids } = groups;
  // Each group's values are copied to a stretch of their own, which has room for all its rows.
  const sizes = yield* countRows(groups);
  const starts = new Int32Array(count);
  yield* inBatches(count - 1, (from, to) => {
    for (let group = from; group < to; group++)
      starts[group + 1] = (starts[group] as number) + (sizes[group] as number);
  });
  const [byGroup, ends] = [new Float64Array(ids.length), starts.slice()];
  yield* inBatches(ids.length, (from, to) => copyByGroup(values, ids, from, to, ends, byGroup));

  const quantiles = new Float64Array(count).fill(NaN);
  let lastPause = 0;
  for (let group = 0; group < count; group++) {
    const [start, end] = [starts[group] as number, ends[group] as number];
    if (end > start) quantiles[group] = yield* quantileOf(byGroup, start, end, share);
    if (start - lastPause < VALUES_PER_STEP) continue;
    lastPause = start;
    yield;
  }
  return quantiles;
}

function copyByGroup(
  { numbers, at }: Values,
  ids: Uint32Array,
  from: number,
  to: number,
  ends: Int32Array,
  into: Float64Array,
): void {
  for (let place = from; place < to; place++) {
    const value = numberAt(numbers, at, place);
    if (!Number.isNaN(value)) into[(ends[ids[place] as number] as number)++] = value;
  }
}

/** Reorders the values from `start` up to `end`. */
function* quantileOf(values: Float64Array, start: number, end: number, share: number): Work<number> {
  const position = (end - start - 1) * share;
  const below = start + Math.floor(position);
  const low = yield* selectNth(values, start, end, below);
  const high = Number.isInteger(position) ? low : yield* selectNth(values, below + 1, end, below + 1);
  if (low === high) return low;
  const part = withoutNoise(position % 1, position);
  return withoutNoise(low * (1 - part) + high * part, Math.max(Math.abs(low), Math.abs(high)));
}

/** Quickselect: gives the value that sorting would put at `nth`, and leaves no smaller one after it. */
function* selectNth(values: Float64Array, start: number, end: number, nth: number): Work<number> {
  let [from, to] = [start, end];
  while (to - from > 1) {
    // A random pivot keeps any order of the values from being slow.
    const pivot = values[from + Math.floor(Math.random() * (to - from))] as number;
    const smaller = yield* moveToFront(values, from, to, pivot, false);
    if (nth < smaller) to = smaller;
    else if (smaller > from) from = smaller;
    else {
      // The pivot is the least value, so only its equals can be set aside.
      from = yield* moveToFront(values, from, to, pivot, true);
      if (nth < from) break;
    }
  }
  return values[nth] as number;
}

/** Moves the values below `pivot` to the front, or with `orEqual` its equals too, and gives the place after them. */
function* moveToFront(values: Float64Array, from: number, to: number, pivot: number, orEqual: boolean): Work<number> {
  let front = from;
  for (let start = from; start < to; start += VALUES_PER_STEP) {
    front = swapForward(values, front, start, Math.min(to, start + VALUES_PER_STEP), pivot, Number(orEqual));
    if (to - start > VALUES_PER_STEP) yield;
  }
  return front;
}

/** It swaps every value and advances only for those that belong in front, since a processor cannot foresee which do. */
function swapForward(
  values: Float64Array,
  first: number,
  from: number,
  to: number,
  pivot: number,
  orEqual: number,
): number {
  let front = first;
  for (let at = from; at < to; at++) {
    const value = values[at] as number;
    values[at] = values[front] as number;
    values[front] = value;
    front += +(value < pivot) | (orEqual & +(value <= pivot));
  }
  return front;
}

/** The place of each group's greatest value, or with a `sign` of -1 its least. It is -1 for a group with none. */
export function* extremePlaces(values: Values, { count, ids }: Groups, sign: 1 | -1): Work<Int32Array> {
  const bests = { places: new Int32Array(count).fill(-1), values: new Float64Array(count).fill(NaN) };
  yield* inBatches(ids.length, (from, to) => raiseBests(values, ids, from, to, sign, bests));
  return bests.places;
}

function raiseBests(
  { numbers, at }: Values,
  ids: Uint32Array,
  from: number,
  to: number,
  sign: number,
  { places, values }: { places: Int32Array; values: Float64Array },
): void {
  for (let place = from; place < to; place++) {
    const group = (ids[place] as number) | 0;
    const value = sign * numberAt(numbers, at, place);
    if (value <= (values[group] as number) || Number.isNaN(value)) continue;
    values[group] = value;
    places[group] = place;
  }
}

export function* eachGroup({ count }: Groups, figure: (group: number) => number): Work<Float64Array> {
  const figures = new Float64Array(count);
  yield* forEachIndex(count, (group) => {
    figures[group] = figure(group);
  });
  return figures;
}

const LISTED_PLACEHOLDERS = 3;
/** The commonest texts are found among this many rows, so that a long table takes no more time than a short one. */
const SAMPLED_ROWS = 2_048;
/** Steps of this share of the rows spread evenly, and fall in with no cycle that the rows may have. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;
/** Among more distinct texts than this, only the listed ones are compared. */
const MAX_COMPARED_TEXTS = 2_000;

/** How many rows have a number, and which rows have the least and the greatest. */
interface Extent {
  count: number;
  least: number;
  most: number;
}

export function* profileOf(column: Column, length: number): Work<Profile> {
  const { numbers, dictionary, info } = column;
  const extent: Extent = { count: 0, least: -1, most: -1 };
  if (numbers) yield* inBatches(length, (from, to) => extend(extent, numbers, from, to));

  const listed = dictionary
    ? [...dictionary.blankCodes, ...dictionary.placeholderCodes].sort((one, other) => one - other)
    : [];
  const placeholders = listed.map((code) => dictionary?.texts.at(code).trim() ?? '').filter(isPlaceholder);
  const texts = dictionary ? yield* textsOf(dictionary) : { cells: 0, distinct: 0, first: [], lookalikes: [] };
  const ranged = extent.count > 0 && info.type !== 'text';
  return {
    ...(ranged && { range: [valueAt(column, extent.least), valueAt(column, extent.most)] }),
    empty: length - extent.count - texts.cells,
    placeholders: [...new Set(placeholders)].slice(0, LISTED_PLACEHOLDERS),
    texts,
  };
}

function* textsOf(dictionary: TypedDictionary): Work<Profile['texts']> {
  const { texts, isText, textRows } = dictionary;
  let distinct = 0;
  yield* inBatches(isText.length, (from, to) => {
    distinct += countOnes(isText, from, to);
  });
  const codes = new Set(distinct > 0 ? repeatedCodes(dictionary).slice(0, LISTED_TEXTS) : []);
  const wanted = distinct > MAX_COMPARED_TEXTS ? LISTED_TEXTS : distinct;
  for (let code = -1; codes.size < wanted; codes.add(code)) code = isText.indexOf(1, code + 1);
  const found = [...codes].map((code) => texts.at(code));
  yield;
  return { cells: textRows, distinct, first: found.slice(0, LISTED_TEXTS), lookalikes: lookalikesAmong(found) };
}

function countOnes(flags: Uint8Array, from: number, to: number): number {
  let ones = 0;
  for (let at = from; at < to; at++) ones += flags[at] as number;
  return ones;
}

/** The codes of the texts that several of the sampled rows have, with the commonest first. */
function repeatedCodes({ codes, isText }: TypedDictionary): number[] {
  const { length } = codes;
  const isSampled = length > 2 * SAMPLED_ROWS;
  const counts = new Map<number, number>();
  for (let step = 0; step < (isSampled ? SAMPLED_ROWS : length); step++) {
    const code = codes[isSampled ? Math.floor(((step * GOLDEN_STEP) % 1) * length) : step] as number;
    if (isText[code]) counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  const repeated = [...counts].filter(([, count]) => count > 1);
  return repeated.sort((one, other) => other[1] - one[1] || one[0] - other[0]).map(([code]) => code);
}

function extend(extent: Extent, numbers: Float64Array, from: number, to: number): void {
  let { count, least, most } = extent;
  let low = numbers[least] ?? NaN;
  let high = numbers[most] ?? NaN;
  for (let row = from; row < to; row++) {
    const number = numbers[row] as number;
    if (Number.isNaN(number)) continue;
    count++;
    // Any comparison with NaN fails, so the first number becomes both the least and the greatest.
    if (!(number >= low)) {
      low = number;
      least = row;
    }
    if (!(number <= high)) {
      high = number;
      most = row;
    }
  }
  Object.assign(extent, { count, least, most });
}

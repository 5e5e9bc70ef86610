// Figures for each group. `values` is by a row's place, like the groups' ids, and NaN is left out.
import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { LISTED_WORDS, type Profile } from '../table-source.ts';
import { type Column, valueAt } from '../typing/column.ts';
import { withoutNoise } from '../values/numbers.ts';
import { isPlaceholder } from '../values/text.ts';
import type { Groups } from './groups.ts';
import { orderByKeys } from './order-by-keys.ts';
import { byRange, gather, keepRows, rowAt } from './rows.ts';

/** For each group: its sum, what rounding took from that, the sum of its sizes, and its count. */
const TOTALS = 4;

export function* countRows({ count, ids }: Groups): Work<Float64Array> {
  const counts = new Float64Array(count);
  yield* inBatches(ids.length, (from, to) => addOnes(ids, from, to, counts));
  return counts;
}

function addOnes(ids: Uint32Array, from: number, to: number, counts: Float64Array): void {
  for (let place = from; place < to; place++) (counts[ids[place] as number] as number)++;
}

/** A group with no values has a sum of NaN. */
export function* sumsOf(
  values: Float64Array,
  { count, ids }: Groups,
): Work<{ sums: Float64Array; counts: Float64Array }> {
  const totals = new Float64Array(TOTALS * count);
  yield* inBatches(ids.length, (from, to) => addValues(values, ids, from, to, totals));
  const [sums, counts] = [new Float64Array(count), new Float64Array(count)];
  yield* forEachIndex(count, (group) => {
    const [sum = 0, lost = 0, size = 0, found = 0] = totals.subarray(TOTALS * group, TOTALS * (group + 1));
    counts[group] = found;
    sums[group] = found === 0 ? NaN : Number.isFinite(sum) ? withoutNoise(sum + lost, size) : sum;
  });
  return { sums, counts };
}

function addValues(values: Float64Array, ids: Uint32Array, from: number, to: number, totals: Float64Array): void {
  for (let place = from; place < to; place++) {
    const value = values[place] as number;
    if (Number.isNaN(value)) continue;
    const at = TOTALS * (ids[place] as number);
    const before = totals[at] as number;
    const sum = before + value;
    const added = sum - before;
    totals[at] = sum;
    (totals[at + 1] as number) += before - (sum - added) + (value - added);
    (totals[at + 2] as number) += Math.abs(value);
    (totals[at + 3] as number)++;
  }
}

export function* meansOf(values: Float64Array, groups: Groups): Work<Float64Array> {
  const { sums, counts } = yield* sumsOf(values, groups);
  return yield* eachGroup(groups, (group) => withoutNoise((sums[group] as number) / (counts[group] as number)));
}

/** Of a sample, so one value has none. */
export function* deviationsOf(values: Float64Array, groups: Groups): Work<Float64Array> {
  const { sums, counts } = yield* sumsOf(values, groups);
  const [gaps, squares] = [new Float64Array(groups.count), new Float64Array(groups.count)];
  yield* inBatches(values.length, (from, to) => {
    for (let place = from; place < to; place++) {
      if (Number.isNaN(values[place])) continue;
      const group = groups.ids[place] as number;
      const gap = (values[place] as number) - (sums[group] as number) / (counts[group] as number);
      (gaps[group] as number) += gap;
      (squares[group] as number) += gap * gap;
    }
  });
  return yield* eachGroup(groups, (group) => {
    const count = counts[group] as number;
    // The gaps would add up to zero if the mean were exact.
    const spread = Math.max(0, (squares[group] as number) - (gaps[group] as number) ** 2 / count);
    return count < 2 ? NaN : withoutNoise(Math.sqrt(spread / (count - 1)));
  });
}

/** The value that `share` of a group lies below, on the line between its two nearest values. */
export function* quantilesOf(values: Float64Array, groups: Groups, share: number): Work<Float64Array> {
  const { counts } = yield* sumsOf(values, groups);
  const places = yield* keepRows({ length: values.length }, byRange(values, -Infinity, Infinity));
  const order = yield* orderByKeys(yield* gather(values, places), false);
  const seen = new Uint32Array(groups.count);
  const [below, above] = [new Float64Array(groups.count).fill(NaN), new Float64Array(groups.count).fill(NaN)];
  const positionIn = (group: number): number => ((counts[group] as number) - 1) * share;
  yield* inBatches(order.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const place = rowAt(places, order[index] as number);
      const group = groups.ids[place] as number;
      const rank = (seen[group] as number)++;
      if (rank === Math.floor(positionIn(group))) below[group] = values[place] as number;
      if (rank === Math.ceil(positionIn(group))) above[group] = values[place] as number;
    }
  });
  return yield* eachGroup(groups, (group) => {
    const [low, high, part] = [
      below[group] as number,
      above[group] as number,
      withoutNoise(positionIn(group) % 1, positionIn(group)),
    ];
    return low === high ? low : withoutNoise(low * (1 - part) + high * part, Math.max(Math.abs(low), Math.abs(high)));
  });
}

/** The place of each group's greatest value, or with a `sign` of -1 its least. It is -1 for a group with none. */
export function* extremePlaces(values: Float64Array, { count, ids }: Groups, sign: 1 | -1): Work<Int32Array> {
  const places = new Int32Array(count).fill(-1);
  const bests = new Float64Array(count).fill(NaN);
  yield* inBatches(ids.length, (from, to) => {
    for (let place = from; place < to; place++) {
      const group = ids[place] as number;
      const value = sign * (values[place] as number);
      if (value <= (bests[group] as number) || Number.isNaN(value)) continue;
      bests[group] = value;
      places[group] = place;
    }
  });
  return places;
}

function* eachGroup({ count }: Groups, figure: (group: number) => number): Work<Float64Array> {
  const figures = new Float64Array(count);
  yield* forEachIndex(count, (group) => {
    figures[group] = figure(group);
  });
  return figures;
}

const LISTED_PLACEHOLDERS = 3;

/** How many rows have an amount, and which have the least and the greatest. */
interface Extent {
  count: number;
  least: number;
  most: number;
}

export function* profileOf(column: Column, length: number): Work<Profile> {
  const { amounts, words, info } = column;
  const extent: Extent = { count: 0, least: -1, most: -1 };
  if (amounts) yield* inBatches(length, (from, to) => extend(extent, amounts, from, to));

  const [first, placeholders]: [string[], string[]] = [[], []];
  let distinct = 0;
  yield* inBatches(words?.texts.length ?? 0, (from, to) => {
    for (let code = from; words && code < to; code++) {
      if (words.isWord[code]) {
        if (distinct++ < LISTED_WORDS) first.push(words.texts.at(code));
      } else if (placeholders.length < LISTED_PLACEHOLDERS && isPlaceholder(words.texts.at(code))) {
        placeholders.push(words.texts.at(code).trim());
      }
    }
  });
  const cells = words?.rows ?? 0;
  const ranged = extent.count > 0 && info.type !== 'text';
  return {
    ...(ranged && { range: [valueAt(column, extent.least), valueAt(column, extent.most)] }),
    empty: length - extent.count - cells,
    placeholders,
    words: { cells, distinct, first },
  };
}

function extend(extent: Extent, amounts: Float64Array, from: number, to: number): void {
  let { count, least, most } = extent;
  let low = amounts[least] ?? NaN;
  let high = amounts[most] ?? NaN;
  for (let row = from; row < to; row++) {
    const amount = amounts[row] as number;
    if (Number.isNaN(amount)) continue;
    count++;
    // Against NaN, the first amount is both.
    if (!(amount >= low)) {
      low = amount;
      least = row;
    }
    if (!(amount <= high)) {
      high = amount;
      most = row;
    }
  }
  Object.assign(extent, { count, least, most });
}

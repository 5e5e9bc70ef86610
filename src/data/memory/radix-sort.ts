// The one sort for numbers and text. It is a radix sort, because that makes no comparisons and, unlike the built-in
// sorts, can pause anywhere. A key is a list of 32-bit digits. All places are sorted by their first digit, then each
// run that ties by its second, and so on.
import { inBatches, type Work } from '../../base/work.ts';

const PASS_BITS = 11;
const PASS_MASK = (1 << PASS_BITS) - 1;
/** Up to these lengths, a run is sorted by insertion, or else by the built-in sort. Each is then the quickest. */
const [TINY_RUN, SHORT_RUN] = [24, 1_024];
const PLACES_PER_STEP = 8_192;

/** Places in some order, with the digit of each that they are being sorted by. */
export interface Entries {
  places: Uint32Array;
  digits: Uint32Array;
}

export interface Keys {
  length: number;
  /** How many keys can be read between two pauses. */
  step: number;
  /** Fills the entries from `from` up to `to` with their digits at `depth`. False if no key there is that long. */
  read(depth: number, entries: Entries, from: number, to: number): boolean;
  /** Orders places whose keys are equal. Without it they keep their order. */
  breakTie?(places: Uint32Array): Work;
}

/** The numbers from 0 up to `keys.length`, in the order of their keys. */
export function* radixOrder(keys: Keys): Work<Uint32Array> {
  const { length, step } = keys;
  const entries = { places: new Uint32Array(length), digits: new Uint32Array(length) };
  const spare = { places: new Uint32Array(length), digits: new Uint32Array(length) };
  yield* inBatches(length, (from, to) => {
    for (let place = from; place < to; place++) entries.places[place] = place;
  });
  // Each run that is still to be sorted is its start, its end and its depth.
  const runs = [0, length, 0];
  let sinceYield = 0;
  while (runs.length > 0) {
    const depth = runs.pop() as number;
    const to = runs.pop() as number;
    const from = runs.pop() as number;
    let hasDigits = false;
    for (let start = from; start < to; start += step) {
      if (start > from) yield;
      if (keys.read(depth, entries, start, Math.min(to, start + step))) hasDigits = true;
    }
    if (hasDigits) {
      if (to - from > SHORT_RUN) yield* sortLongRun(part(entries, from, to), part(spare, from, to));
      else if (to - from > TINY_RUN) sortShortRun(entries, from, to, spare.places);
      else sortTinyRun(entries, from, to);
      for (let start = from; start < to; ) {
        if (start > from) yield;
        start = addTies(entries.digits, start, to, depth + 1, runs);
      }
    } else if (keys.breakTie) yield* keys.breakTie(entries.places.subarray(from, to));
    sinceYield += to - from;
    if (sinceYield < step) continue;
    sinceYield = 0;
    yield;
  }
  return entries.places;
}

function part({ places, digits }: Entries, from: number, to: number): Entries {
  return { places: places.subarray(from, to), digits: digits.subarray(from, to) };
}

/** Adds the runs of equal digits to `runs`, for about one step, and gives the place at which it stopped. */
function addTies(digits: Uint32Array, from: number, to: number, depth: number, runs: number[]): number {
  let start = from;
  while (start < to && start - from < 4 * PLACES_PER_STEP) {
    let end = start + 1;
    while (end < to && digits[end] === digits[start]) end++;
    if (end - start > 1) runs.push(start, end, depth);
    start = end;
  }
  return start;
}

function sortTinyRun({ places, digits }: Entries, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const digit = digits[next] as number;
    const place = places[next] as number;
    let at = next;
    for (; at > from && (digits[at - 1] as number) > digit; at--) {
      digits[at] = digits[at - 1] as number;
      places[at] = places[at - 1] as number;
    }
    digits[at] = digit;
    places[at] = place;
  }
}

const packed = new Float64Array(SHORT_RUN);

/** A digit and its index in the run fit one double, so equal digits keep their order. */
function sortShortRun({ places, digits }: Entries, from: number, to: number, spare: Uint32Array): void {
  const run = packed.subarray(0, to - from);
  let differences = 0;
  for (let at = from; at < to; at++) {
    run[at - from] = (digits[at] as number) * SHORT_RUN + (at - from);
    spare[at] = places[at] as number;
    differences |= (digits[at] as number) ^ (digits[from] as number);
  }
  if (differences === 0) return;
  run.sort();
  for (let at = from; at < to; at++) {
    const digit = Math.floor((run[at - from] as number) / SHORT_RUN);
    digits[at] = digit;
    places[at] = spare[from + (run[at - from] as number) - digit * SHORT_RUN] as number;
  }
}

/** Sorts by some bits at a time, from the lowest up, and passes over those in which no digits differ. */
function* sortLongRun(run: Entries, spare: Entries): Work {
  const { length } = run.places;
  let differences = 0;
  yield* inBatches(length, (from, to) => {
    differences |= differingBits(run.digits, from, to);
  });
  let [source, target] = [run, spare];
  for (let shift = 0; shift < 32; shift += PASS_BITS) {
    while (shift < 32 && ((differences >>> shift) & 1) === 0) shift++;
    if (shift === 32) break;
    const starts = new Int32Array(PASS_MASK + 2);
    yield* inBatches(length, (from, to) => countBits(source.digits, shift, from, to, starts));
    for (let bits = 1; bits < starts.length; bits++) (starts[bits] as number) += starts[bits - 1] as number;
    yield* inBatches(length, (from, to) => spread(source, shift, from, to, starts, target));
    [source, target] = [target, source];
  }
  if (source === run) return;
  yield* inBatches(length, (from, to) => {
    run.places.set(spare.places.subarray(from, to), from);
    run.digits.set(spare.digits.subarray(from, to), from);
  });
}

function differingBits(digits: Uint32Array, from: number, to: number): number {
  let bits = 0;
  for (let at = from; at < to; at++) bits |= (digits[at] as number) ^ (digits[0] as number);
  return bits;
}

function countBits(digits: Uint32Array, shift: number, from: number, to: number, counts: Int32Array): void {
  for (let at = from; at < to; at++) (counts[(((digits[at] as number) >>> shift) & PASS_MASK) + 1] as number)++;
}

function spread(source: Entries, shift: number, from: number, to: number, starts: Int32Array, target: Entries): void {
  const { places, digits } = source;
  for (let at = from; at < to; at++) {
    const digit = digits[at] as number;
    const next = (starts[(digit >>> shift) & PASS_MASK] as number)++;
    target.digits[next] = digit;
    target.places[next] = places[at] as number;
  }
}

const bits = new DataView(new ArrayBuffer(8));

/** No number has this first digit, so it puts NaN after them all. */
const LAST_DIGIT = 0xffffffff;

export interface NumberKey {
  numbers: Float64Array;
  descending: boolean;
}

/**
 * The places from 0 up to `length`, in the order of their numbers, with NaN last in either direction. Each key breaks
 * the ties of those before it, and places that tie in all of them keep their order.
 */
export function orderOfNumbers(keys: readonly NumberKey[], length: number): Work<Uint32Array> {
  // A number has two digits.
  const read: Keys['read'] = (depth, { places, digits }, from, to) => {
    const key = keys[depth >> 1];
    if (!key) return false;
    const { numbers, descending } = key;
    const [sign, isSecondDigit] = [descending ? -1 : 1, depth % 2 === 1];
    for (let at = from; at < to; at++) {
      const number = sign * (numbers[places[at] as number] as number);
      bits.setFloat64(0, Math.abs(number));
      // The bits of a size sort as it does. Those of a negative number are negated, and the sign goes before them.
      const low = bits.getInt32(4);
      const high = bits.getInt32(0);
      if (Number.isNaN(number)) digits[at] = LAST_DIGIT;
      else if (isSecondDigit) digits[at] = number < 0 ? -low : low;
      else digits[at] = (number < 0 ? -high - Number(low !== 0) : high) ^ 0x80000000;
    }
    return true;
  };
  return radixOrder({ length, step: PLACES_PER_STEP, read });
}

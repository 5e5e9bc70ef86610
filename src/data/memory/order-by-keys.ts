import { inBatches, type Work } from '../../base/work.ts';
import { numberPlaces } from './rows.ts';

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;
/** Up to this many keys, setting up a radix sort costs more than it saves. */
const FEW_KEYS = 200;

const bits = new DataView(new ArrayBuffer(8));

/** The places of the keys, in the order of the keys. Equal keys keep their order. No key may be NaN. */
export function* orderByKeys(keys: Float64Array, descending: boolean): Work<Uint32Array> {
  const { length } = keys;
  const sign = descending ? -1 : 1;
  let order: Uint32Array = new Uint32Array(length);
  yield* inBatches(length, (from, to) => numberPlaces(order, from, to));
  if (length <= FEW_KEYS) return order.sort((a, b) => sign * ((keys[a] as number) - (keys[b] as number)) || a - b);

  // A radix sort, because it can pause anywhere and makes no comparisons.
  const [low, high] = [new Uint32Array(length), new Uint32Array(length)];
  yield* inBatches(length, (from, to) => splitKeys(keys, sign, from, to, low, high));
  let spare: Uint32Array = new Uint32Array(length);
  for (const half of [low, high]) {
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      const starts = new Uint32Array(DIGIT_MASK + 2);
      yield* inBatches(length, (from, to) => countDigits(half, shift, from, to, starts));
      if (starts.includes(length)) continue;
      for (let digit = 1; digit < starts.length; digit++) (starts[digit] as number) += starts[digit - 1] as number;
      yield* inBatches(length, (from, to) => spread(half, shift, order.subarray(from, to), starts, spare));
      [order, spare] = [spare, order];
    }
  }
  return order;
}

/** Writes each key as two whole numbers that sort as it does. The low bits of whole keys stay zero, to be skipped. */
function splitKeys(
  keys: Float64Array,
  sign: number,
  from: number,
  to: number,
  low: Uint32Array,
  high: Uint32Array,
): void {
  for (let place = from; place < to; place++) {
    const key = sign * (keys[place] as number);
    bits.setFloat64(0, Math.abs(key));
    const upper = bits.getInt32(0);
    const lower = bits.getInt32(4);
    low[place] = key < 0 ? -lower : lower;
    high[place] = (key < 0 ? -upper - (lower === 0 ? 0 : 1) : upper) ^ 0x80000000;
  }
}

function countDigits(half: Uint32Array, shift: number, from: number, to: number, counts: Uint32Array): void {
  for (let place = from; place < to; place++)
    (counts[(((half[place] as number) >>> shift) & DIGIT_MASK) + 1] as number)++;
}

function spread(half: Uint32Array, shift: number, places: Uint32Array, starts: Uint32Array, into: Uint32Array): void {
  for (let index = 0; index < places.length; index++) {
    const place = places[index] as number;
    into[(starts[((half[place] as number) >>> shift) & DIGIT_MASK] as number)++] = place;
  }
}

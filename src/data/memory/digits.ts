import { inBatches, type Work } from '../../base/work.ts';
import type { Digits } from '../column-info.ts';
import { LEAST_DECIMALS, ROUNDED_DECIMALS } from '../values/write-number.ts';

const GROUPED_FROM = 10_000;
/** Smaller numbers are written with an exponent. */
const LEAST_PLAIN = 1e-6;
/** Arithmetic on prices leaves errors under this share. */
const NOISE = 1e-13;

interface Needs {
  decimals: number;
  largest: number;
}

/** From every amount, so that no page of a column is written differently from another. */
export function* digitsOf(amounts: Float64Array): Work<Digits> {
  const needs = { decimals: 0, largest: 0 };
  yield* inBatches(amounts.length, (from, to) => extend(needs, amounts, from, to));
  if (needs.decimals === 0) return {};
  return {
    decimals: Math.max(LEAST_DECIMALS, needs.decimals),
    ...(needs.largest >= GROUPED_FROM && { grouped: true }),
  };
}

function extend(needs: Needs, amounts: Float64Array, from: number, to: number): void {
  let { decimals, largest } = needs;
  let scale = 10 ** decimals;
  for (let row = from; row < to; row++) {
    const size = Math.abs(amounts[row] as number);
    if (!(size >= LEAST_PLAIN && size < Infinity)) continue;
    if (size > largest) largest = size;
    while (decimals < ROUNDED_DECIMALS && Math.abs(Math.round(size * scale) / scale - size) > size * NOISE) {
      decimals++;
      scale *= 10;
    }
  }
  Object.assign(needs, { decimals, largest });
}

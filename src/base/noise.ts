// Binary arithmetic leaves noise in a number's last digits, as in 205990.33000000002. The model reads such a number as
// the short one that was meant, and its filters find it by that. A number that really has many digits, such as a third
// or a coordinate, is near no short one, and keeps them all.
import { changeTokens } from './json-text.ts';

/** One step of arithmetic is off by less than this share. */
export const NOISE: number = 2 * Number.EPSILON;
/** A long sum, or a difference of two close numbers, may be off by this share. */
const GATHERED_NOISE = 1e-13;
/** That much is taken for noise only behind five zeros or nines, which seldom come by chance. */
const BEHIND_RUN = 5e-6;
/** The sixth decimal may be a microsecond of a time stamp. */
const MOST_GATHERED = 5e-7;
const MOST_DIGITS = 13;
/** From this size on, a double has too few decimals to tell noise from a fraction. */
const LARGE = 1e12;

/** How far a number may be from this one and still be read as it. It is 0 unless this one is short. */
export function noiseAround(short: number): number {
  const size = Math.abs(short);
  if (!(size < LARGE)) return 0;
  const [mantissa = '', exponent] = size.toExponential().split('e');
  const digits = mantissa.replace('.', '').length;
  if (digits > MOST_DIGITS) return 0;
  const lastPlace = 10 ** Math.min(0, Number(exponent) - digits + 1);
  return Math.max(NOISE * size, Math.min(GATHERED_NOISE * size, BEHIND_RUN * lastPlace, MOST_GATHERED));
}

/** The short number that this one differs from only by noise, or else the number itself. */
export function meantNumber(number: number): number {
  if (Number.isInteger(number)) return number;
  // Gathered noise may reach the last of the digits, so one fewer is tried first.
  for (const digits of [MOST_DIGITS - 1, MOST_DIGITS]) {
    const short = Number(number.toPrecision(digits));
    if (Math.abs(short - number) <= noiseAround(short)) return short;
  }
  return number;
}

/** JSON text with each number as it was meant. Its strings stay as they are. */
export function meantJson(json: string): string {
  return changeTokens(json, /\d+(?:\.\d+)?(?:e[-+]\d+)?/, (token) =>
    token.includes('.') ? String(meantNumber(Number(token))) : token,
  );
}

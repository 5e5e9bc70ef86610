// Keeps a statement clear of the two faults of DECIMAL. DuckDB cuts a median of DECIMALs to the column's own decimals, which
// the check foresees. And a product may need more digits than a DECIMAL has, which shows only as it runs.
import { messageOf } from '../base/text.ts';
import type { Checked } from './child/check.ts';

const MOST_DIGITS = 38;
/** With so many more decimals, a median or a percentile such as 0.9995 is exact. */
export const SPARE_DECIMALS = 4;

/** For an answer whose decimals were too long even for the widest DECIMAL. */
export const AS_DOUBLES = 'Its decimals were worked with as DOUBLE, so = between figures may fail by a rounding error.';

/** Gives the type that a column must have for one try. Any type but DECIMAL stays as it is. */
export type Retype = (type: string) => string;

function retyping(change: (digits: number, decimals: number) => string): Retype {
  return (type) => {
    const [, digits, decimals] = /^DECIMAL\((\d+),(\d+)\)$/.exec(type) ?? [];
    return digits ? change(Number(digits), Number(decimals)) : type;
  };
}

/** Runs a statement, and again with wider types for as long as it overflows. `isExact` is false for the last of those. */
export async function withSafeDecimals<Value>(
  { interpolates }: Checked,
  run: (retype: Retype, isExact: boolean) => Promise<Value>,
): Promise<Value> {
  const withDigits = (least: number): Retype =>
    retyping((digits, decimals) => {
      const spare = interpolates ? Math.min(SPARE_DECIMALS, MOST_DIGITS - digits) : 0;
      return `DECIMAL(${Math.max(least, digits + spare)},${decimals + spare})`;
    });
  for (const least of [0, MOST_DIGITS]) {
    try {
      return await run(withDigits(least), true);
    } catch (error) {
      if (!/^(Out of Range|Conversion) Error.*DECIMAL/.test(messageOf(error))) throw error;
    }
  }
  // A DECIMAL with no decimals is often a long id, which a DOUBLE would round.
  return run(
    retyping((_, decimals) => (decimals === 0 ? 'HUGEINT' : 'DOUBLE')),
    false,
  );
}

// Where DECIMAL fails, a statement is run over DOUBLE in its place. DuckDB cuts a median of DECIMALs to the column's own
// decimals, which the check foresees. And a product may need more digits than a DECIMAL has, which shows only as it runs.
import { messageOf } from '../base/text.ts';
import type { Checked } from './child/check.ts';

export function isDecimal(type: string): boolean {
  return /^DECIMAL\(\d+,\d+\)$/.test(type);
}

/** Runs a statement once, or twice if it overflows. With `withoutDecimals`, its DECIMAL columns must be DOUBLE. */
export function withSafeDecimals<Value>(
  { interpolates }: Checked,
  run: (withoutDecimals: boolean) => Promise<Value>,
): Promise<Value> {
  return run(interpolates).catch((error: unknown) => {
    const overflows = /^(Out of Range|Conversion) Error.*DECIMAL/.test(messageOf(error));
    return overflows && !interpolates ? run(true) : Promise.reject(error);
  });
}

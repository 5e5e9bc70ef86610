import type { MetricInput } from './types.ts';

/** Such as 16 for 40 of 250. It is 100 only once all is done. Nothing if the value is not a number, or `max` is 0. */
export function percentDone({ value, max }: MetricInput): number | undefined {
  const amount = typeof value === 'number' || /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
  if (amount === undefined || !max) return undefined;
  return Math.min(Math.round((100 * amount) / max), amount < max ? 99 : Infinity);
}

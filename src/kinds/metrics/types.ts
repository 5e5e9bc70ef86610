// The types of metrics, as the server holds them and as the view gets them.

export interface MetricInput {
  label: string;
  value: number | string;
  /** Draws a progress bar, which is full when `value` reaches this. */
  max?: number | undefined;
  unit?: string | undefined;
  /** The change since some earlier time. A string is shown as it is. */
  delta?: number | string | undefined;
  /** For `value`, `max` and `delta`, where they are numbers. Without it, a whole number is shown as it was written. */
  format?: Intl.NumberFormatOptions | undefined;
}

export interface MetricsPayload {
  items: MetricInput[];
}

export type MetricsViewData = MetricsPayload;

/** Such as 16 for 40 of 250. It is 100 only once all is done. Nothing if the value is not a number, or `max` is 0. */
export function percentDone({ value, max }: MetricInput): number | undefined {
  const done = typeof value === 'number' || /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
  if (done === undefined || !max) return undefined;
  return Math.min(Math.round((100 * done) / max), done < max ? 99 : Infinity);
}

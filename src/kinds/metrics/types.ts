// The types of metrics, as the server holds them and as the view gets them.

export interface MetricInput {
  label: string;
  value: number | string;
  /** Draws a progress bar, which is full when `value` reaches this. */
  max?: number | undefined;
  unit?: string | undefined;
  /** The change since some earlier time. A string is shown as it is. */
  delta?: number | string | undefined;
  /** What the change is measured against, such as "vs last month". */
  deltaLabel?: string | undefined;
  /** For a `delta` that is a number, in place of `format`. A percentage has one decimal unless this sets its digits. */
  deltaFormat?: Intl.NumberFormatOptions | undefined;
  /** The direction in which a change is good. Without it, a change is shown as neither good nor bad. */
  good?: 'up' | 'down' | undefined;
  /** Earlier values at even steps, the oldest first, which are drawn as a small line. `null` is a gap. */
  trend?: readonly (number | null)[] | undefined;
  /** For the metric's numbers. Without it, a whole number is shown as it was written. */
  format?: Intl.NumberFormatOptions | undefined;
}

export interface MetricsPayload {
  items: MetricInput[];
}

/** A value of a trend, with its place in the author's list. */
export type TrendPoint = [index: number, value: number];

/** What the person and the model are told of a trend that has at least one number. */
export interface Trend {
  /** The length of the author's list, with its gaps. */
  length: number;
  gaps: number;
  first: number;
  last: number;
  lowest: number;
  highest: number;
  /** The stretches of the line between its gaps. Those of a long trend have only the points that give it its shape. */
  stretches: TrendPoint[][];
}

export interface Metric extends Omit<MetricInput, 'trend'> {
  trend?: Trend | undefined;
}

export interface MetricsViewData {
  items: Metric[];
}

/** Such as 16 for 40 of 250. It is 100 only once all is done. Nothing if the value is not a number, or `max` is 0. */
export function percentDone({ value, max }: Metric): number | undefined {
  const done = typeof value === 'number' || /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
  if (done === undefined || !max) return undefined;
  return Math.min(Math.round((100 * done) / max), done < max ? 99 : Infinity);
}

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

export interface MetricInput {
  label: string;
  value: number | string;
  unit?: string | undefined;
  /** The change since some earlier time. A string is shown as it is. */
  delta?: number | string | undefined;
  /** For `value` and `delta`, where they are numbers. Without it, a whole number is shown as it was written. */
  format?: Intl.NumberFormatOptions | undefined;
}

export interface MetricsPayload {
  items: MetricInput[];
}

export type MetricsViewData = MetricsPayload;

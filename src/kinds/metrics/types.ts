export interface MetricInput {
  label: string;
  value: number | string;
  unit?: string | undefined;
  /** The change since some earlier time. A string is shown as it is. */
  delta?: number | string | undefined;
}

export interface MetricsPayload {
  items: MetricInput[];
}

export type MetricsViewData = MetricsPayload;

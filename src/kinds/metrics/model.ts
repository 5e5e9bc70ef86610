export interface MetricInput {
  label: string;
  value: number | string;
  unit?: string | undefined;
  delta?: number | string | undefined;
}

export interface MetricsPayload {
  items: MetricInput[];
}

export interface MetricsModel {
  payload: MetricsPayload;
  view: MetricsPayload;
}

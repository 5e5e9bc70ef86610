// The types of metrics, as the server holds them and as the view gets them.

import type { ColumnInfo } from '../../data/column-info.ts';
import type { Cube } from '../../data/cube.ts';
import type { Figure } from '../../data/query.ts';
import type { Written } from '../../data/values/write.ts';

export const MAX_TREND_POINTS = 10_000;
export const TREND_UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour'] as const;

export type TrendUnit = (typeof TREND_UNITS)[number];

/** A chart's weeks start on Sunday. */
export type PeriodUnit = TrendUnit | 'sundayWeek';

/** Asks for a metric's own figure in each period of a column of dates. */
export interface TrendInput {
  column: string;
  unit: TrendUnit;
}

export interface MetricInput {
  label: string;
  /** A figure, such as `{ op: 'sum', column: 'total' }`, is worked out from the data, and follows a dashboard's filters. */
  value: number | string | Figure;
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
  /**
   * Earlier values at even steps, the oldest first, which are drawn as a small line. `null` is a gap. For a
   * `value` that is a figure, `{ column, unit }` gives that figure by period.
   */
  trend?: readonly (number | null)[] | TrendInput | undefined;
  /** For the metric's numbers. Without it, a figure has its column's, and a whole number is shown as it was written. */
  format?: Intl.NumberFormatOptions | Intl.DateTimeFormatOptions | undefined;
}

export interface MetricsPayload<Table = unknown> {
  items: MetricInput[];
  /** The table from which figures are worked out. */
  data?: Table;
}

export function trendByPeriod({ trend }: MetricInput): TrendInput | undefined {
  return trend && 'unit' in trend ? trend : undefined;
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
  /** For a trend from data, such as `by month from 2024-01 to 2024-06`. */
  span?: string;
  /** Its last point is of only a part of a period. */
  endsInPart?: true;
}

export interface Metric extends Omit<MetricInput, 'value' | 'trend' | 'format'> {
  /** Null for a figure that has no rows to be worked out from. */
  value: number | string | null;
  trend?: Trend | undefined;
  format?: Intl.NumberFormatOptions | undefined;
  /** Why it has no change, though its last two periods are whole. */
  uncompared?: string | undefined;
  /** Its whole numbers have separators too. */
  grouped?: boolean;
  /** How a value that is a date is written. */
  date?: Written | undefined;
}

/** The periods of a trend. They are those of all the data, so the line stays in place under a filter. Times are clocks. */
export interface Periods {
  column: ColumnInfo;
  unit: PeriodUnit;
  /** The starts of the first period and of the last. */
  first: number;
  last: number;
  /** The time that the data reaches over, and that has passed. Only a period within this is whole. */
  from: number;
  until: number;
}

/** How one metric is worked out from the data. */
export interface Plan {
  /** The metric's index. */
  at: number;
  figure: Figure<number>;
  periods?: Periods;
  /** How its last two whole periods are compared. A `share` is a fraction, and `points` are a percentage already. */
  change?: 'relative' | 'share' | 'points' | undefined;
}

/** What the data gives of a metric. */
export type Figures = Pick<Metric, 'value' | 'trend' | 'delta' | 'deltaLabel' | 'deltaFormat' | 'uncompared'>;

export interface MetricsAnswer {
  /** By plan. */
  figures: Figures[];
  notes: string[];
}

export interface MetricsCube {
  /** Each has the figures of some plans, which it lists by index. One for trends has each group's period, or -1. */
  pieces: { cube: Cube; plans: number[]; places?: number[] }[];
  notes: string[];
}

export interface MetricsViewData {
  /** Without what comes from data. */
  items: Metric[];
  plans?: Plan[];
  /** The figures of all the rows. */
  answer?: MetricsAnswer;
}

export function metricsOf({ items, plans = [] }: MetricsViewData, answer: MetricsAnswer | undefined): Metric[] {
  const metrics = [...items];
  for (const [index, { at }] of plans.entries()) metrics[at] = { ...(items[at] as Metric), ...answer?.figures[index] };
  return metrics;
}

/** Such as 16 for 40 of 250. It is 100 only once all is done. Nothing if the value is not a number, or `max` is 0. */
export function percentDone({ value, max }: Metric): number | undefined {
  const done = typeof value === 'number' || /^-?\d+(\.\d+)?$/.test(value ?? '') ? Number(value) : undefined;
  if (done === undefined || !max) return undefined;
  return Math.min(Math.round((100 * done) / max), done < max ? 99 : Infinity);
}

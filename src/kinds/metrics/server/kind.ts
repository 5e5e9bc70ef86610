// The server's half of metrics, which are figures with labels, and may have a change, a trend or a maximum.
import { count, listWithin } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { formatKind, readFormat } from '../../../data/format.ts';
import type { Metric, MetricInput, MetricsPayload, MetricsViewData } from '../types.ts';
import { gridOf, summaryLine } from './for-model.ts';
import { trendOf } from './trend.ts';

const MAX_METRICS = 10_000;
const MAX_TREND_POINTS = 10_000;
const METRIC_KEYS = ['label', 'value', 'max', 'unit', 'delta', 'deltaLabel', 'deltaFormat', 'good', 'trend', 'format'];

export const metrics: Kind<MetricsPayload, MetricsViewData> = {
  keys: ['items'],
  parse(fields, intake) {
    const figure = (given: unknown): number | string => {
      const value = intake.json(given);
      return typeof value === 'number' || typeof value === 'string'
        ? value
        : intake.expected('a number or a string', given);
    };
    const most = (given: unknown): number => {
      const value = intake.json(given);
      return typeof value === 'number' && value >= 0 ? value : intake.expected('a number of 0 or more', given);
    };
    const numberFormat = (given: unknown): Intl.NumberFormatOptions => {
      const format = readFormat(given, intake);
      return formatKind(format) === 'date' ? intake.fail('this format is for dates, and not for numbers') : format;
    };
    const direction = (given: unknown): 'up' | 'down' =>
      given === 'up' || given === 'down' ? given : intake.expected('"up" or "down"', given);
    const point = (given: unknown): number | null => {
      // A ratio of nothing to nothing is a gap too.
      const value = Number.isNaN(given) ? null : intake.json(given);
      return value === null || typeof value === 'number' ? value : intake.expected('a finite number or null', given);
    };
    const metric = (item: unknown): MetricInput =>
      intake.item(item, METRIC_KEYS, (given) => ({
        label: intake.required(given, 'label', intake.label),
        value: intake.required(given, 'value', figure),
        ...intake.optional(given, 'max', most),
        ...intake.optional(given, 'unit', intake.string),
        ...intake.optional(given, 'delta', figure),
        ...intake.optional(given, 'deltaLabel', intake.string),
        ...intake.optional(given, 'deltaFormat', numberFormat),
        ...intake.optional(given, 'good', direction),
        ...intake.optional(given, 'trend', (list) => intake.boundedList(list, MAX_TREND_POINTS, 'point', point)),
        ...intake.optional(given, 'format', numberFormat),
      }));
    // V8 gives the object above a slot for each option, whether or not the metric has it.
    const compact = (item: unknown): MetricInput => Object.assign({}, metric(item));
    return {
      items: intake.required(fields, 'items', (value) => intake.boundedList(value, MAX_METRICS, 'item', compact)),
    };
  },

  summarize: ({ items }, room) =>
    listWithin(`Metrics: ${count(items.length, 'item')}.`, items, room, (item) => summaryLine(metricOf(item))),

  grid: ({ items }) => gridOf(items.map(metricOf)),

  view: ({ items }) => ({ items: items.map(metricOf) }),
};

function metricOf({ trend: values, ...rest }: MetricInput): Metric {
  const trend = values && trendOf(values);
  return trend ? { ...rest, trend } : rest;
}

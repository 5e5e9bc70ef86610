// The server's half of metrics, which are figures with labels, and may have a change, a trend or a maximum.

import { type Fields, isRecord } from '../../../base/intake.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { count, messageOf, oneLine } from '../../../base/text.ts';
import type { AnyContent, Kind, PartAccess } from '../../../content/kind.ts';
import { termsOf } from '../../../data/figures.ts';
import { formatKind, readFormat } from '../../../data/format.ts';
import type { Figure } from '../../../data/query.ts';
import { FIGURE_KEYS, readFigure } from '../../../data/read-figure.ts';
import type { Grid } from '../../../data/table-source.ts';
import { describeMetrics, gridOf } from '../for-model.ts';
import { figuresAmong, metricsPage } from '../pages.ts';
import {
  MAX_TREND_POINTS,
  type MetricInput,
  type MetricsPayload,
  type MetricsViewData,
  metricsOf,
  type Plan,
  TREND_UNITS,
  type TrendInput,
  trendByPeriod,
} from '../types.ts';
import { fixedMetric, planned } from './plan.ts';

const MAX_METRICS = 10_000;
const MAX_FIGURES = 100;
const METRIC_KEYS = ['label', 'value', 'max', 'unit', 'delta', 'deltaLabel', 'deltaFormat', 'good', 'trend', 'format'];

type Payload = MetricsPayload<AnyContent>;

export const metrics: Kind<Payload, MetricsViewData> = {
  keys: ['items', 'data'],
  parse(fields, intake) {
    const fixed = (given: unknown): number | string => {
      const value = intake.json(given);
      return typeof value === 'number' || typeof value === 'string'
        ? value
        : intake.expected('a number or a string', given);
    };
    const figure = (given: unknown): Figure =>
      intake.objectWith(given, FIGURE_KEYS, (keys) => readFigure(keys, intake));
    const byPeriod = (given: unknown): TrendInput =>
      intake.objectWith(given, ['column', 'unit'], (keys) => ({
        column: intake.required(keys, 'column', intake.string),
        unit: intake.required(keys, 'unit', intake.oneOf(TREND_UNITS)),
      }));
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
    const trend = (given: unknown, value: unknown): MetricInput['trend'] => {
      if (!hasAnyKey(given, ['column', 'unit'])) return intake.boundedList(given, MAX_TREND_POINTS, 'point', point);
      if (!isFigure(value)) intake.fail("a trend by period needs a value that is a figure, such as { op: 'count' }");
      return byPeriod(given);
    };
    // Only the earliest or the latest of some dates can be a date.
    const format = (given: unknown, value: unknown): MetricInput['format'] =>
      isFigure(value) && !value.per && (value.op === 'min' || value.op === 'max')
        ? readFormat(given, intake)
        : numberFormat(given);
    const metric = (item: unknown): MetricInput =>
      intake.item(item, METRIC_KEYS, (given) => ({
        label: intake.required(given, 'label', intake.label),
        value: intake.required(given, 'value', (value) => (isFigure(value) ? figure(value) : fixed(value))),
        ...intake.optional(given, 'max', most),
        ...intake.optional(given, 'unit', intake.string),
        ...intake.optional(given, 'delta', fixed),
        ...intake.optional(given, 'deltaLabel', intake.string),
        ...intake.optional(given, 'deltaFormat', numberFormat),
        ...intake.optional(given, 'good', direction),
        ...intake.optional(given, 'trend', (value) => trend(value, given.value)),
        ...intake.optional(given, 'format', (value) => format(value, given.value)),
      }));
    // V8 gives the object above a slot for each option, whether or not the metric has it.
    const compact = (item: unknown): MetricInput => Object.assign({}, metric(item));
    const items = intake.required(fields, 'items', (value) => intake.boundedList(value, MAX_METRICS, 'item', compact));
    if (items.filter(comesFromData).length > MAX_FIGURES) {
      intake.fail(`more than the limit of ${MAX_FIGURES} metrics are worked out from data`);
    }
    return { items, ...intake.optional(fields, 'data', (value) => intake.table(value)) };
  },

  data: ({ data }) => data,
  takesData: ({ items, data }) => data === undefined && items.some(comesFromData),
  columnsUsed: ({ items }) =>
    items.flatMap((item) => {
      const terms = typeof item.value === 'object' ? termsOf(item.value) : [];
      return [...terms, trendByPeriod(item)].flatMap((each) => each?.column ?? []);
    }),
  shrinks: ({ data }) => data !== undefined,

  async summarize(payload, room, part) {
    const first = `Metrics: ${count(payload.items.length, 'item')}.`;
    try {
      const view = await viewOf(payload, part);
      return describeMetrics(first, metricsOf(view, view.answer), view.answer?.notes ?? [], room);
    } catch (error) {
      // The other parts of a result are still of use while a database is down.
      if (!payload.data?.staysIn) throw error;
      return `${first} Their figures could not be had: ${messageOf(error)}`;
    }
  },

  grid: drawn,
  drawn,

  view: (payload, _room, part) => viewOf(payload, part),

  async page(payload, request, part, signal) {
    if (!payload.data) throw new RangeError('These metrics have no data to filter.');
    const plans = part.kept.get<Plan[]>('plans') ?? (await viewOf(payload, part)).plans ?? [];
    return metricsPage(await part.table(), plans, request, { signal });
  },
};

function hasAnyKey(value: unknown, keys: readonly string[]): value is Fields {
  return isRecord(value) && keys.some((key) => key in value);
}

/** Other objects, such as a `Date`, stand for a number or a text. */
function isFigure(value: unknown): value is Fields {
  return hasAnyKey(value, FIGURE_KEYS);
}

function comesFromData({ value }: MetricInput): boolean {
  return typeof value === 'object';
}

async function viewOf({ items, data }: Payload, part: PartAccess): Promise<MetricsViewData> {
  const worked = items.find(comesFromData);
  if (!worked) return { items: items.map(fixedMetric) };
  if (!data) {
    throw new TypeError(
      `The metric "${oneLine(worked.label, 60)}" is a figure, but has no data. Pass { data } to the metrics, or to a dashboard around them.`,
    );
  }
  return part.once('view', async () => {
    const source = await part.table();
    const view = await planned(items, source, part.zones);
    // A database would else be asked for the ends of each trend at every change of a filter.
    part.kept.set('plans', view.plans, 2 * jsonLength(view.plans, Infinity));
    return { ...view, answer: await figuresAmong(source, view.plans, {}) };
  });
}

async function drawn(payload: Payload, part: PartAccess): Promise<Grid> {
  const view = await viewOf(payload, part);
  return { ...gridOf(metricsOf(view, view.answer)), notes: view.answer?.notes };
}

// What the model gets of metrics: a line of the summary for each, and a row for its questions.
import type { Json } from '../../base/json.ts';
import { clip, listWithin, oneLine } from '../../base/text.ts';
import { formatMeaning } from '../../data/format.ts';
import type { Grid } from '../../data/table-source.ts';
import { MODELS_LOCALE, shownNumber } from '../../data/values/write.ts';
import { type Metric, percentDone } from './types.ts';
import { changeText, TREND_FIGURES, trendText, verdictOf } from './wording.ts';

/** The notes get their room first, since a figure must not be read without its doubt. */
export function describeMetrics(first: string, metrics: Metric[], notes: string[], room: number): string {
  const last = notes.length > 0 ? `\n${clip(notes.join(' '), Math.floor(room / 2))}` : '';
  const left = room - last.length;
  // Trends, and after them changes, are left out before any metric's own figure is.
  const withoutTrends = metrics.map((metric) => ({ ...metric, trend: undefined }));
  const fits = (listed: Metric[]): boolean => [first, ...listed.map(summaryLine)].join('\n').length <= left;
  const bare = withoutTrends.map((metric) => ({ ...metric, delta: undefined, uncompared: undefined }));
  return listWithin(first, [metrics, withoutTrends, bare].find(fits) ?? metrics, left, summaryLine) + last;
}

function summaryLine(metric: Metric): string {
  const { label, value, max, unit, deltaFormat, format, trend } = metric;
  const percent = percentDone(metric);
  const meaning = format && formatMeaning(format);
  const notes = [describeChange(metric), meaning && `[${meaning}]`];
  const words = [
    value === null ? 'empty' : say(value),
    max !== undefined && `of ${say(max)}`,
    unit && value !== null && oneLine(unit, 20),
    percent !== undefined && `(${percent}%)`,
    // The meaning of a format follows only the figures that have that format.
    ...(deltaFormat ? notes.reverse() : notes),
  ];
  return `- ${oneLine(label, 80)}: ${words.filter(Boolean).join(' ')}${trend ? `. ${trendText(trend, say)}` : ''}`;
}

function describeChange(metric: Metric): string | undefined {
  const { delta, deltaLabel, uncompared } = metric;
  if (delta === undefined) return uncompared && `(${uncompared})`;
  const amount = formattedChange(metric) ?? `${typeof delta === 'number' && delta > 0 ? '+' : ''}${say(delta)}`;
  const verdict = verdictOf(metric);
  return `(change: ${amount}${deltaLabel ? ` ${oneLine(deltaLabel, 80)}` : ''}${verdict ? `, which is ${verdict}` : ''})`;
}

/** A change with a format of its own is not in the value's unit, so the model reads it as the person does. */
function formattedChange(metric: Metric): string | undefined {
  return metric.deltaFormat && typeof metric.delta === 'number' ? changeText(metric, MODELS_LOCALE) : undefined;
}

function say(figure: number | string): string {
  return typeof figure === 'number' ? String(shownNumber(figure)) : oneLine(figure, 80);
}

type Column = [header: string, cell: (metric: Metric) => Json | undefined];

const FIXED_COLUMNS = (['label', 'value', 'unit', 'delta'] as const).map((key): Column => [key, (each) => each[key]]);

/** Each of these is a column only if some metric has a cell in it. */
const OPTIONAL_COLUMNS: Column[] = [
  ['max', ({ max }) => max],
  ['delta shown', formattedChange],
  ['delta label', ({ delta, deltaLabel }) => (delta === undefined ? undefined : deltaLabel)],
  ['delta is', verdictOf],
  ...TREND_FIGURES.map((name): Column => [`trend ${name}`, ({ trend }) => trend?.[name]]),
];

export function gridOf(metrics: Metric[]): Grid {
  const used = OPTIONAL_COLUMNS.filter(([, cell]) => metrics.some((metric) => cell(metric) !== undefined));
  const columns = [...FIXED_COLUMNS, ...used];
  return {
    headers: columns.map(([header]) => header),
    rows: metrics.map((metric) => columns.map(([, cell]) => cell(metric) ?? null)),
  };
}

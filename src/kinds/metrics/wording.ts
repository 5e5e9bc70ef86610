// Writes a metric's figures, and judges its change. The view and the summary both use this, so they cannot disagree.
import { clip, count, withSeparators } from '../../base/text.ts';
import { intervalOf } from '../../data/values/operands.ts';
import { type NumberWriter, valueWriter, type Written } from '../../data/values/write.ts';
import type { Metric, Trend } from './types.ts';

export const MAX_TEXT_LENGTH = 48;

/** With one decimal, a smaller share than this would be written as 0%. */
const LEAST_WITH_ONE_DECIMAL = 0.001;

const MAX_KEPT_WRITERS = 200;
const writers = new Map<string, NumberWriter>();

/** Making a formatter takes longer than all else that a move of a brush asks of a tile. */
function writerOf(written: Written, locale: string): NumberWriter {
  const key = JSON.stringify([written, locale]);
  if (writers.size > MAX_KEPT_WRITERS) writers.clear();
  const writer = writers.get(key) ?? valueWriter(written, locale);
  writers.set(key, writer);
  return writer;
}

/** The value as the person sees it. An empty figure is a dash. */
export function valueText({ value, format, grouped, date }: Metric, locale: string): string {
  const time = date?.format && value !== null && intervalOf({ ...date, name: '' }, value, () => {});
  if (time) return writerOf(date, locale)(time.from);
  return value === null ? '–' : figureText(value, format, locale, grouped);
}

export function figureText(figure: number | string, format: Metric['format'], locale: string, grouped = false): string {
  if (typeof figure === 'string') return clip(figure, MAX_TEXT_LENGTH);
  return writerOf({ type: 'number', format, grouped: grouped || !Number.isInteger(figure) }, locale)(figure);
}

/** The change with its sign. It is empty for a metric that has none. */
export function changeText({ delta = '', deltaFormat, format }: Metric, locale: string): string {
  if (typeof delta === 'string') return figureText(delta, undefined, locale);
  const chosen = deltaFormat ?? format;
  if (chosen) return figureText(delta, { signDisplay: 'exceptZero', ...withPercentDigits(chosen, delta) }, locale);
  return (delta > 0 ? '+' : '') + figureText(delta, undefined, locale);
}

/** `Intl` rounds a percentage to a whole number, which hides most of a small change. */
function withPercentDigits(format: Intl.NumberFormatOptions, delta: number): Intl.NumberFormatOptions {
  const setsDigits = Object.keys(format).some((key) => /FractionDigits|SignificantDigits|roundingIncrement/.test(key));
  if (format.style !== 'percent' || setsDigits) return format;
  const isTiny = Math.abs(delta) < LEAST_WITH_ONE_DECIMAL;
  return { ...format, ...(isTiny ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 1 }) };
}

/** A text has a direction if it starts with a signed amount, or is a bare number. `3 fewer` has none. */
export function directionOf({ delta = 0 }: Metric): 'up' | 'down' | undefined {
  if (typeof delta === 'number') return delta === 0 ? undefined : delta > 0 ? 'up' : 'down';
  const [, sign, amount = delta] = /^[\s\p{Sc}]*([-+−–])\D{0,4}(\d[\d.,]*)/u.exec(delta) ?? [];
  if (!/^[\d.,%\s]+$/.test(amount) || !/[1-9]/.test(amount)) return undefined;
  return sign === undefined || sign === '+' ? 'up' : 'down';
}

/** Nothing unless the author has said which direction is good, and the change has a direction. */
export function verdictOf(metric: Metric): 'good' | 'bad' | undefined {
  const direction = directionOf(metric);
  if (!direction || !metric.good) return undefined;
  return direction === metric.good ? 'good' : 'bad';
}

export const TREND_FIGURES = ['first', 'last', 'lowest', 'highest'] as const;

/** Such as `Trend of 12 points: first 3, last 9, lowest 2, highest 9`. */
export function trendText(trend: Trend, write: (value: number) => string): string {
  const figures = TREND_FIGURES.map((name) => `${name} ${write(trend[name])}`);
  const gaps = trend.gaps > 0 ? ` (${withSeparators(trend.gaps)} missing)` : '';
  const extent = trend.span ?? `of ${count(trend.length, 'point')}${gaps}`;
  return `Trend ${extent}: ${figures.join(', ')}${trend.endsInPart ? '. The last is of only a part of its period' : ''}`;
}

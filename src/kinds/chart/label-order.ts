// Tells labels that run in order, such as dates and numbers, from names that only stand side by side.
import { DAY } from '../../data/values/calendar.ts';
import { readDate } from '../../data/values/dates.ts';

/** Words that name a time when a number goes with them, as in `Q3` and `Week 12`. */
const TIME_WORDS = /^(q|h|w|wk|week|day|month|year|fy|cw|am|pm|t|z|sept)$/;
/** Up to this many labels are all drawn, even if they run in order. */
const FEW = 12;

/**
 * Whether an axis may leave some of these labels out, since a reader can tell them from their neighbours. Months and
 * weekdays are known in English and in `locale`.
 */
export function mayBeThinned(labels: readonly string[], locale?: string): boolean {
  return labels.length > FEW && areInOrder(labels, locale);
}

export function areInOrder(labels: readonly string[], locale?: string): boolean {
  // Numbers in uneven steps may be ids.
  if (labels.every((label) => Number.isFinite(Number(label)))) {
    const steps = labels.slice(1).map((label, at) => (Number(label) - Number(labels[at])).toPrecision(6));
    return new Set(steps).size <= 1;
  }
  const dates = labels.map((label) => readDate(label)?.american ?? NaN);
  if (dates.every(Number.isFinite)) return runOneWay(dates);
  const calendar = new Set(['en', locale].flatMap(calendarWords));
  const isTime = (label: string): boolean => {
    const words = wordsIn(label);
    if (words.length === 0) return /\d:\d\d/.test(label);
    return words.every((word) => calendar.has(word) || (TIME_WORDS.test(word) && /\d/.test(label)));
  };
  const numberIn = (label: string): number => (wordsIn(label).length > 0 ? NaN : Number.parseFloat(label));
  return labels.every(isTime) || runOneWay(labels.map(numberIn));
}

/** False if any is NaN. */
export function runOneWay(values: number[]): boolean {
  return [1, -1].some((sign) => values.every((value, at) => sign * (value - (values[at - 1] ?? value)) >= 0));
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

function calendarWords(locale: string | undefined): string[] {
  // Twelve steps of 32 days land in every month, and on every day of the week.
  const days = Array.from({ length: 12 }, (_, step) => step * 32 * DAY);
  return (['short', 'long'] as const).flatMap((length) => {
    const { format } = new Intl.DateTimeFormat(locale, { month: length, weekday: length, timeZone: 'UTC' });
    return days.flatMap((day) => wordsIn(format(day)));
  });
}

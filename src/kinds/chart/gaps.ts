// Finds the numbers or dates that a row of bars lacks, so that 30 does not stand next to 60 where 45 has no rows.
import type { Json } from '../../base/json.ts';
import { clockText, DAY, dayText, HOUR, monthsLater, UNITS, WEEKDAY_ORDER } from '../../data/values/calendar.ts';
import { clockOf } from './clock.ts';
import { rounded } from './layers.ts';

/** In a channel, the `step` or the `unit` by which a question has grouped its values. */
export const GROUPED_BY = '$groupedBy';

/** Evenly spaced places, on which some values lie. */
export interface Sequence {
  /** Each value's place, as a whole number. */
  places: number[];
  /** Writes the value at a place. */
  labelAt(place: number): Json;
}

const MONTHS_IN = { year: 12, quarter: 3, month: 1 };
const LENGTHS = { week: 7 * DAY, day: DAY, hour: HOUR };
const QUARTER = /^(\d{4})-Q([1-4])$/;

/** The labels with those that are missing between them. Nothing if that would make more than `most`. */
export function withGaps(labels: readonly Json[], { places, labelAt }: Sequence, most: number): Json[] | undefined {
  const [first, length] = [Math.min(...places), Math.max(...places) - Math.min(...places) + 1];
  const given = new Map(places.map((place, at) => [place, labels[at]]));
  return length <= most ? Array.from({ length }, (_, at) => given.get(first + at) ?? labelAt(first + at)) : undefined;
}

/** With no `step`, the numbers must be whole, and step by their least distance or else by 1. */
export function numberSequence(numbers: readonly number[], step?: number): Sequence | undefined {
  const first = Math.min(...numbers);
  const by = (size: number): Sequence | undefined => {
    const places = numbers.map((number) => (number - first) / size);
    const fits = places.every((place) => Math.abs(place - Math.round(place)) < 1e-6);
    const labelAt = (place: number): number => rounded(rounded(first / size + place) * size);
    return fits ? { places: places.map(Math.round), labelAt } : undefined;
  };
  if (step) return by(step);
  const sorted = numbers.toSorted((one, other) => one - other);
  const least = Math.min(...sorted.slice(1).map((number, at) => number - (sorted[at] as number)));
  return numbers.every(Number.isInteger) ? (by(least) ?? by(1)) : undefined;
}

/** The clock at which a group of dates starts, or NaN. */
export function startOfPeriod(label: string): number {
  return clockOf(label.replace(QUARTER, (_, year, n) => `${year}-${3 * n - 2}`));
}

/** With no `unit`, it is the longest by which the dates step. Nothing for labels that are not all dates. */
export function timeSequence(labels: readonly string[], unit?: string): Sequence | undefined {
  if (unit === 'weekday') {
    const places = labels.map((label) => WEEKDAY_ORDER.starts.get(label) as number);
    return { places, labelAt: UNITS.weekday.label };
  }
  const clocks = labels.map(startOfPeriod);
  if (clocks.some(Number.isNaN)) return undefined;
  const first = Math.min(...clocks);
  const isAsked = ([name]: [string, number]): boolean => !unit || unit === name;
  // A month is often dated by its last day, which is the day before the next one starts.
  const shift = clocks.every((clock) => UNITS.month.keyOf(clock + DAY) === clock + DAY) ? DAY : 0;
  const monthOf = (clock: number): number => UNITS.monthOfYear.keyOf(clock) + 12 * new Date(clock).getUTCFullYear();
  const byMonths = ([, months]: [string, number]): Steps => ({
    places: clocks.map((clock) => (monthOf(clock) - monthOf(first)) / months),
    clockAt: (place) => monthsLater(first + shift, place * months) - shift,
  });
  const byLength = ([, length]: [string, number]): Steps => ({
    places: clocks.map((clock) => (clock - first) / length),
    clockAt: (place) => first + place * length,
  });
  const steps = [
    ...Object.entries(MONTHS_IN).filter(isAsked).map(byMonths),
    ...Object.entries(LENGTHS).filter(isAsked).map(byLength),
  ].find(({ places, clockAt }) =>
    places.every((place, at) => Number.isInteger(place) && clockAt(place) === clocks[at]),
  );
  const write = WRITERS.find((each) => clocks.every((clock, at) => each(clock) === labels[at]));
  const fallback = clocks.every((clock) => clock % DAY === 0) ? dayText : clockText;
  return steps && { places: steps.places, labelAt: (place) => (write ?? fallback)(steps.clockAt(place)) };
}

interface Steps {
  places: number[];
  clockAt(place: number): number;
}

/** A missing date is written as the others are, if they are in one of these forms. */
const WRITERS: ((clock: number) => Json)[] = [
  ...(['year', 'quarter', 'month', 'day', 'hour'] as const).map((unit) => UNITS[unit].label),
  ...(['short', 'long'] as const).map(
    (month) => (clock: number) => new Date(clock).toLocaleDateString('en', { month, year: 'numeric', timeZone: 'UTC' }),
  ),
];

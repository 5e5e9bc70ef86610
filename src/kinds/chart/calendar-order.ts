// Knows the names of weekdays, months and quarters, so that a chart can put them in the order of the calendar.
import { dateHabitsOf } from '../../data/values/locale.ts';
import { matchKey } from '../../data/values/text.ts';

const LANGUAGES = 'en es fr de pt it nl sv da nb fi pl cs ro hu tr el ru uk id hi ar he th zh ja ko'.split(' ');
const QUARTER = /^(?:(?:q|t|k|qtr|quarter) ?([1-4])|([1-4])q)$/;
const NUMBERED_MONTH = /^(0?[1-9]|1[0-2])[月월]$/;
/** The year or the day that stands before or after a name, as in `FY24 Q1`, `Jan '24` and `5 Jan`. */
const NUMBER_FIRST = /^(?:fy ?)?(\d{4}(?=\D)|\d\d?(?=[-/ .])|\d\d(?=q\d))[-/ .年년]*(.+)$/;
const NUMBER_LAST = /^(.+?)(?:[-/ ,]+(?:de )?|(?<=\D))(?:fy ?|['’])?(\d{4}|\d\d?)$/;
const MAX_NAME_LENGTH = 30;
/** For this many names there may be one label of another sort, such as `Unknown`. */
const NAMES_PER_OTHER = 4;
/** Two-digit numbers beside months are years only if they are this few, since days of the month are many. */
const MAX_SHORT_YEARS = 8;

/** The most names in a `sort`, for each of which Vega-Lite nests one condition in another. */
export const MAX_SORTED = 200;

/** Names that come round again and again, such as the months in one language. */
interface Cycle {
  of: 'weekdays' | 'months' | 'quarters';
  /** A name's place in the cycle, or -1. */
  placeOf(name: string): number;
}

interface Named {
  label: string;
  place: number;
  /** The year or the day that is written beside the name. */
  number?: string | undefined;
}

let cycles: Cycle[] | undefined;

function allCycles(): Cycle[] {
  cycles ??= [
    { of: 'quarters', placeOf: (name) => Number(QUARTER.exec(name)?.slice(1).join('') ?? 0) - 1 },
    { of: 'months', placeOf: (name) => Number(NUMBERED_MONTH.exec(name)?.[1] ?? 0) - 1 },
    ...LANGUAGES.map(dateHabitsOf).flatMap(({ months, weekdays }): Cycle[] => [
      { of: 'months', placeOf: (name) => placeAmong(months, name, 3) },
      { of: 'weekdays', placeOf: (name) => placeAmong(weekdays, name, 2) },
    ]),
  ];
  return cycles;
}

/** A name may be cut short, as `Thurs` is, down to `shortest` letters. */
function placeAmong(names: string[][], name: string, shortest: number): number {
  if (!/\p{L}/u.test(name)) return -1;
  const fits = (each: string): boolean => each === name || (name.length >= shortest && each.startsWith(name));
  const places = names.flatMap((spellings, place) => (spellings.some(fits) ? place : []));
  return places.length === 1 ? (places[0] as number) : -1;
}

function readName(label: string, { of, placeOf }: Cycle): Named | undefined {
  if (label.length > MAX_NAME_LENGTH) return undefined;
  const text = matchKey(label);
  const [first, last] = of === 'weekdays' ? [] : [NUMBER_FIRST.exec(text), NUMBER_LAST.exec(text)];
  const readings = [[text], [first?.[2], first?.[1]], [last?.[1], last?.[2]]];
  return readings
    .map(([name = '', number]) => ({ label, place: placeOf(name.replace(/\.$/, '')), number }))
    .find(({ place }) => place >= 0);
}

/** A quick test of one label, which spares a chart from listing categories that cannot be in a calendar. */
export function isCalendarName(label: string): boolean {
  return allCycles().some((cycle) => readName(label, cycle));
}

/**
 * The labels in the order of the calendar, with any others last. Nothing unless they are weekdays, months or quarters
 * in one language. Pass each label once, in the order of first appearance.
 */
export function inCalendarOrder(labels: readonly string[]): string[] | undefined {
  if (!labels.slice(0, 3).some(isCalendarName)) return undefined;
  const [named, { of }] = allCycles()
    .map((cycle): [Named[], Cycle] => [labels.flatMap((label) => readName(label, cycle) ?? []), cycle])
    .reduce((best, each) => (each[0].length > best[0].length ? each : best));
  const others = labels.filter((label) => !named.some((each) => each.label === label));
  const numbered = named.filter(({ number }) => number !== undefined);
  if (others.length * NAMES_PER_OTHER > named.length || ![0, named.length].includes(numbered.length)) return undefined;

  const hasYears = numbered.length > 0 && (of === 'quarters' || areYears(numbered));
  const timeOf = ({ place, number = '0' }: Named): number =>
    hasYears ? Number(number) * 12 + place : place + Number(number) / 32;
  const isInOrder = of === 'months' && !hasYears && runsIntoNextYear(named.map(timeOf));
  const ordered = isInOrder ? named : named.toSorted((one, other) => timeOf(one) - timeOf(other));
  return [...ordered.map(({ label }) => label), ...others];
}

/** `Jan 24, Feb 24, Jan 25` has years. `Jan 1, Jan 15` and `Mar 31, Jun 30` have days. */
function areYears(named: Named[]): boolean {
  if (named.every(({ label, number }) => number?.length === 4 || /['’]/.test(label))) return true;
  const numbers = [...new Set(named.map(({ number }) => Number(number)))];
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  return least >= 10 && most < 30 && most - least === numbers.length - 1 && numbers.length <= MAX_SHORT_YEARS;
}

/** Months that come as November, December, January are in order already, as are those of a financial year. */
function runsIntoNextYear(months: number[]): boolean {
  const steps = months.slice(1).map((month, at) => (month - (months[at] as number) + 12) % 12);
  return steps.length > 1 && steps.every((step) => step <= 1) && steps.reduce((sum, step) => sum + step, 0) < 12;
}

// What a locale or a delimiter tells about how a document writes its numbers and dates.
import type { Intake } from '../../base/intake.ts';
import { foldText } from './text.ts';

const MAX_KNOWN_LOCALES = 32;

export const DELIMITERS = [',', ';', '\t', '|'] as const;

export type Delimiter = (typeof DELIMITERS)[number];

/** What is known of the document that a table's cells were written in. */
export interface Origin {
  /** The locale in which its numbers and dates were written. */
  locale?: string | undefined;
  delimiter?: Delimiter | undefined;
}

export function originOf(delimiter: string | undefined): Origin {
  return { delimiter: DELIMITERS.find((each) => each === delimiter) };
}

/** Intl would take a locale that it does not know for the machine's own, so such a one is refused. */
export function readLocale(value: unknown, intake: Intake): string {
  const known = typeof value === 'string' ? knownLocale(value) : undefined;
  return known ?? intake.expected('a locale that Intl knows, such as "de-DE"', value);
}

function knownLocale(tag: string): string | undefined {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag)[0];
  } catch {
    return undefined;
  }
}

/** How a locale writes dates. Names are without case, accents and a closing dot. */
export interface DateHabits {
  /** What comes first in a date of digits. */
  first: 'day' | 'month' | 'year';
  /** For each month from January, its names: long and short, alone and after a day. */
  months: string[][];
  /** For each day from Monday, its long and its short name. */
  weekdays: string[][];
}

const knownHabits = new Map<string, DateHabits>();

export function dateHabitsOf(locale: string): DateHabits {
  const known = knownHabits.get(locale);
  if (known) return known;
  const formatOf = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(locale, { ...options, calendar: 'gregory', timeZone: 'UTC' });
  const namesOf = (formats: Intl.DateTimeFormat[], part: string, time: number): string[] =>
    formats
      .flatMap((format) => format.formatToParts(time).filter(({ type }) => type === part))
      .map(({ value }) => foldText(value).replace(/\.$/, ''));
  const lengths = ['long', 'short'] as const;
  const ofMonths = lengths.flatMap((month) => [formatOf({ month }), formatOf({ month, day: 'numeric' })]);
  const ofWeekdays = lengths.map((weekday) => formatOf({ weekday }));
  const parts = formatOf({}).formatToParts(0);
  const habits: DateHabits = {
    first: parts.find(({ type }) => ['day', 'month', 'year'].includes(type))?.type as DateHabits['first'],
    months: Array.from({ length: 12 }, (_, month) => namesOf(ofMonths, 'month', Date.UTC(2024, month, 15))),
    weekdays: [1, 2, 3, 4, 5, 6, 7].map((day) => namesOf(ofWeekdays, 'weekday', Date.UTC(2024, 0, day))),
  };
  if (knownHabits.size >= MAX_KNOWN_LOCALES) knownHabits.clear();
  knownHabits.set(locale, habits);
  return habits;
}

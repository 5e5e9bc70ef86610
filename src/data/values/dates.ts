// Reads one date or time from text, in the many ways that people and programs write them.
import { clockOfDay, HOUR, MINUTE } from './calendar.ts';
import { type DateHabits, dateHabitsOf } from './locale.ts';
import { certain, type Reading } from './reading.ts';
import { foldText } from './text.ts';

const MAX_LENGTH = 80;
const MAX_REMEMBERED = 100_000;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME_START = /(?:T|(?<=\/\d{4}):|,?\s+(?:at\s+)?)\d\d?:\d\d/i;
const TIME =
  /^(?:T|:|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)? ?(Z|UTC|GMT)?(?:([-+])(\d\d)(?::?(\d\d))?(?::(\d\d))?)?(?: \(.*\))?$/i;
const YEAR_FIRST = /^(\d{4})([-/.]) ?(\d\d?)\2 ?(\d\d?)(?:(?<=\. ?\d+)\.)?$/;
const WITH_UNITS = /^(\d{4})[年년] ?(\d\d?)[月월](?: ?(\d\d?)[日일])?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(\d\d?)(?:st|nd|rd|th|er|\.)?(?: de |[- /])?(\p{L}{3,12})\.?,?(?: de |[- /])?(\d{4}|\d\d)(?: [гр]\.)?$/iu;
const NAME_THEN_DAY = /^(\p{L}{3,12})\.?(?: de |[- ])(?:(\d\d?)(?:st|nd|rd|th)?(?:, ?|[- ]))?(\d{4})$/iu;
const NAME_THEN_SHORT_YEAR = /^(\p{L}{3,12})\.?[- ](\d\d?)(?:, ?|[- ])(\d\d)$/u;

export const CENTURY_DOUBT = 'does not say its century';

export interface DateReading extends Reading {
  /** Whether the text names a whole month, a whole day, or a time of day. */
  span: 'month' | 'day' | 'moment';
}

interface Time {
  sinceMidnight: number;
  offset: number | undefined;
}

type Reader<Read> = (text: string) => Read | undefined;

/**
 * Reads a date, with or without a time and a zone, as a clock (see calendar.ts). Months may be named in English or in
 * the language of `locale`.
 */
export function readDate(text: string, locale?: string): DateReading | undefined {
  return readInParts(text, (day) => readDay(day, locale), readTime);
}

/**
 * Makes a quicker `readDate` for the cells of one column, whose days and times of day repeat even where the cells do
 * not.
 */
export function dateReader(locale: string | undefined): Reader<DateReading> {
  const [dayOf, timeOf] = [remembering((day) => readDay(day, locale)), remembering(readTime)];
  return (text) => readInParts(text, dayOf, timeOf);
}

function remembering<Read>(read: Reader<Read>): Reader<Read> {
  const known = new Map<string, Read>();
  return (text) => {
    const before = known.get(text);
    const found = before ?? read(text);
    if (found && !before && known.size < MAX_REMEMBERED) known.set(text, found);
    return found;
  };
}

function readInParts(text: string, dayOf: Reader<DateReading>, timeOf: Reader<Time>): DateReading | undefined {
  if (text.length > MAX_LENGTH || text.length < 6 || !/\d\d/.test(text)) return undefined;
  const timeAt = text.includes(':') ? text.search(TIME_START) : -1;
  const date = dayOf(timeAt < 0 ? text : text.slice(0, timeAt));
  if (!date || timeAt < 0) return date;
  const time = timeOf(text.slice(timeAt));
  if (!time || date.span === 'month') return undefined;
  const { sinceMidnight, offset } = time;
  const [american, european] = [date.american + sinceMidnight, date.european + sinceMidnight];
  return { american, european, span: 'moment', doubt: date.doubt, offset };
}

function withPlainSpaces(text: string): string {
  return /\s\s|[^\S ]/.test(text) ? text.replace(/\s+/g, ' ') : text;
}

function readTime(text: string): Time | undefined {
  const parts = TIME.exec(withPlainSpaces(text.trimEnd()));
  if (!parts) return undefined;
  const [, hours, minutes, seconds = 0, fraction = '', half, utc, sign] = parts;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  // A double can tell today's times apart to the microsecond.
  const milliseconds = Number(fraction.padEnd(6, '0').slice(0, 6)) / 1000;
  const offset = sign ? (sign === '-' ? -1 : 1) * duration(...parts.slice(8)) || 0 : utc ? 0 : undefined;
  return { sinceMidnight: duration(hour, minutes, seconds) + milliseconds, offset };
}

function duration(...[hours = 0, minutes = 0, seconds = 0]: (string | number | undefined)[]): number {
  return Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000;
}

function readDay(given: string, locale: string | undefined): DateReading | undefined {
  const text = withPlainSpaces(given.trim());
  const habits = locale === undefined ? undefined : dateHabitsOf(locale);
  const day = readBareDay(text, habits);
  if (day) return day;
  const [lead = '', name = ''] = /^([\p{L}-]+)\.?,? /u.exec(text) ?? [];
  const isWeekday = lead && (WEEKDAY.test(lead) || habits?.weekdays.some((names) => names.includes(foldText(name))));
  return isWeekday ? readBareDay(text.slice(lead.length), habits) : undefined;
}

function readBareDay(text: string, habits: DateHabits | undefined): DateReading | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return dayReading(parts[1], parts[3], parts[4]);
  parts = YEAR_LAST.exec(text);
  if (parts) {
    if (habits?.first === 'year' && parts[4]?.length === 2) return dayReading(parts[1], parts[3], parts[4]);
    const [monthFirst, dayFirst] = [dayReading(parts[4], parts[1], parts[3]), dayReading(parts[4], parts[3], parts[1])];
    // Dots have the day first, so they neither follow nor settle the order of a column's other dates.
    if (parts[2] === '.') return dayFirst ?? (monthFirst && unreadable('day', 'has dots but not the day first'));
    const either = monthFirst ?? dayFirst;
    return either && { ...either, american: monthFirst?.american ?? NaN, european: dayFirst?.american ?? NaN };
  }
  parts = /^([12]\d{3})[-/](\d\d)$/.exec(text);
  // Seasons such as 2012-13 look like months until they pass December.
  if (parts) return dayReading(parts[1], parts[2]) ?? unreadable('month', 'is not a month');
  parts = WITH_UNITS.exec(text);
  if (parts) return dayReading(parts[1], parts[2], parts[3]);
  parts = DAY_THEN_NAME.exec(text);
  if (parts) return dayReading(parts[3], monthNamed(parts[2], habits), parts[1]);
  parts = NAME_THEN_DAY.exec(text) ?? NAME_THEN_SHORT_YEAR.exec(text);
  return parts ? dayReading(parts[3], monthNamed(parts[1], habits), parts[2]) : undefined;
}

function unreadable(span: DateReading['span'], doubt: string): DateReading {
  return { ...certain(NaN), span, doubt };
}

/** A year of two digits is taken as POSIX takes it, from 1969 to 2068. */
function dayReading(year = '', month: string | number | undefined, day?: string): DateReading | undefined {
  const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const clock = clockOfDay(century + Number(year), Number(month), Number(day ?? 1));
  if (Number.isNaN(clock)) return undefined;
  const doubt = century ? CENTURY_DOUBT : undefined;
  return { american: clock, european: clock, span: day ? 'day' : 'month', doubt };
}

/** The number of the month that has this name or abbreviation, from 1, or 0 if there is none. */
function monthNamed(given: string | undefined, habits: DateHabits | undefined): number {
  const name = foldText(given ?? '');
  const own = habits?.months.flatMap((names, index) => (names.some((each) => each.startsWith(name)) ? index + 1 : []));
  return own?.length === 1 ? (own[0] as number) : MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

/**
 * A date that is only digits, for a column that is known to have dates: `20240315`, or the seconds or milliseconds
 * since 1970 of a time from 1973 to 2286. Any shorter number may as well be a spreadsheet's count of days.
 */
export function readDateDigits(text: string): DateReading | undefined {
  if (!/^\d+$/.test(text)) return undefined;
  if (text.length === 8) return dayReading(text.slice(0, 4), text.slice(4, 6), text.slice(6));
  const scale = { 9: 1000, 10: 1000, 12: 1, 13: 1 }[text.length];
  return scale ? { ...certain(Number(text) * scale), span: 'moment', offset: 0 } : undefined;
}

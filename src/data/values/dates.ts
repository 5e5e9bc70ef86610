import { clockOfDay, HOUR, MINUTE } from './calendar.ts';
import { certain, type Reading } from './reading.ts';

const MAX_LENGTH = 80;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME =
  /(?:T|(?<=\/\d{4}):|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)? ?(Z|UTC|GMT)?(?:([-+])(\d\d)(?::?(\d\d))?(?::(\d\d))?)?(?: \(.*\))?$/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[- ](?:(\d\d?)(?:st|nd|rd|th)?(?:, ?|[- ]))?(\d{4})$/i;

export interface DateReading extends Reading {
  /** How much time it names. */
  span: 'month' | 'day' | 'moment';
}

/** A date as people write it, with or without a time and a zone. Its readings are clocks: see calendar.ts. */
export function readDate(given: string): DateReading | undefined {
  if (given.length > MAX_LENGTH || given.length < 6 || !/\d\d/.test(given)) return undefined;
  const text = given.trim().replace(/\s+/g, ' ').replace(WEEKDAY, '');
  const time = TIME.exec(text);
  const date = readDay(time ? text.slice(0, time.index) : text);
  if (!date || !time) return date;
  const [, hours, minutes, seconds = 0, fraction = '', half, utc, sign, ...offsetParts] = time;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (date.span === 'month' || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) {
    return undefined;
  }
  // A double can tell today's times apart to the microsecond.
  const milliseconds = Number(fraction.padEnd(6, '0').slice(0, 6)) / 1000;
  const sinceMidnight = duration(hour, minutes, seconds) + milliseconds;
  const offset = sign ? (sign === '-' ? -1 : 1) * duration(...offsetParts) || 0 : utc ? 0 : undefined;
  return { ...date, span: 'moment', usual: date.usual + sinceMidnight, other: date.other + sinceMidnight, offset };
}

function duration(...[hours = 0, minutes = 0, seconds = 0]: (string | number | undefined)[]): number {
  return Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000;
}

function readDay(text: string): DateReading | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return dayReading(parts[1], parts[3], parts[4]);
  parts = YEAR_LAST.exec(text);
  if (parts) {
    const [monthFirst, dayFirst] = [dayReading(parts[4], parts[1], parts[3]), dayReading(parts[4], parts[3], parts[1])];
    // Dots have the day first, so they neither follow nor settle the order of a column's other dates.
    if (parts[2] === '.') return dayFirst ?? (monthFirst && unreadable('day', 'has dots but not the day first'));
    const either = monthFirst ?? dayFirst;
    return either && { ...either, usual: monthFirst?.usual ?? NaN, other: dayFirst?.usual ?? NaN };
  }
  parts = /^([12]\d{3})[-/](\d\d)$/.exec(text);
  // Seasons such as 2012-13 look like months until they pass December.
  if (parts) return dayReading(parts[1], parts[2]) ?? unreadable('month', 'is not a month');
  parts = DAY_THEN_NAME.exec(text);
  if (parts) return dayReading(parts[3], monthNamed(parts[2]), parts[1]);
  parts = NAME_THEN_DAY.exec(text);
  return parts ? dayReading(parts[3], monthNamed(parts[1]), parts[2]) : undefined;
}

function unreadable(span: DateReading['span'], doubt: string): DateReading {
  return { ...certain(NaN), span, doubt };
}

/** A year of two digits is taken as POSIX takes it, from 1969 to 2068. */
function dayReading(year = '', month: string | number | undefined, day?: string): DateReading | undefined {
  const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const clock = clockOfDay(century + Number(year), Number(month), Number(day ?? 1));
  if (Number.isNaN(clock)) return undefined;
  const doubt = century ? 'does not say its century' : undefined;
  return { usual: clock, other: clock, span: day ? 'day' : 'month', doubt };
}

function monthNamed(name = ''): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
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

// Charts draw every time as a clock on a UTC axis, so that nothing depends on the zone of the machine that draws.
// The server writes instants with the offset of the result's zone, and the drawing reads the clock as it is written.
import { clockText, DAY, dayStart, dayText, offsetText, zonedText, zoneNamed } from '../../data/values/calendar.ts';
import { readDate } from '../../data/values/dates.ts';

/** NaN for a value that is no time. */
export function clockOf(value: unknown): number {
  if (typeof value !== 'string') return value === null ? NaN : Number(value);
  if (/^\d{4}$/.test(value)) return Date.parse(value);
  return (readDate(value) ?? readDate(respelled(value)))?.american ?? Date.parse(`${value} UTC`);
}

/** The server's `Date.parse` reads `2024-Mar-08` and `2024-3`, but not every browser's does. */
function respelled(date: string): string {
  return date
    .replace(/^(\d{4})[-/ ]([a-z]{3,9})(?:[-/ ](\d\d?)\b)?/i, (_, year, month, day = '1') => `${day} ${month} ${year}`)
    .replace(/^(\d{4}[-/])(\d)$/, (_, year, month) => `${year}0${month}`);
}

export function instantOf(clock: number, zone: string | undefined): number {
  return zone ? zoneNamed(zone).instantOf(clock) : clock;
}

export function instantText(instant: number, zone: string): string {
  return zonedText(instant, zoneNamed(zone).offsetAt(instant));
}

/** A time as the model reads it in a table. */
export function timeText(clock: number, zone: string | undefined): string {
  return clockText(clock) + (zone ? offsetText(clock - instantOf(clock, zone)) : '');
}

/** Writes all of these clocks in one form: as days if each is a midnight. */
export function timeWriter(clocks: readonly number[], zone: string | undefined): (clock: number) => string {
  const areDays = clocks.every((clock) => Number.isNaN(clock) || clock === dayStart(clock));
  return areDays ? dayText : (clock) => timeText(clock, zone);
}

/** The longest time unit that all of these clocks start, unless that is shorter than a day. */
export function unitOfClocks(clocks: readonly number[]): 'year' | 'yearmonth' | 'yearmonthdate' | undefined {
  const dates = [...new Set(clocks)].filter(Number.isFinite).map((clock) => new Date(clock));
  if (dates.some((date) => Number(date) % DAY !== 0)) return undefined;
  // One day alone may start a month by chance.
  if (dates.length < 2 || dates.some((date) => date.getUTCDate() > 1)) return 'yearmonthdate';
  return dates.some((date) => date.getUTCMonth() > 0) ? 'yearmonth' : 'year';
}

/** The ends of a dragged range. Along an axis of days, they are the first and the last day that it takes in. */
export function rangeText(
  from: number,
  to: number,
  areDays: boolean,
  zone: string | undefined,
): { from: string; to: string } {
  const [first, last] = [dayStart(Math.ceil(from) + DAY - 1), dayStart(to)];
  if (areDays && first <= last) return { from: dayText(first), to: dayText(last) };
  return { from: timeText(Math.ceil(from / 1000) * 1000, zone), to: timeText(Math.floor(to / 1000) * 1000, zone) };
}

// Writes the dates and times that a file has as numbers, in ISO 8601. It runs for millions of cells.
import { DAY, dayText } from '../../values/calendar.ts';

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));
/** The furthest that a `Date` reaches from 1970. Databases write infinity as a day beyond it. */
const MAX_DAYS = 100_000_000;

let last = { days: NaN, text: '' };

/** `days` are since 1970. */
export function dateText(days: number): string {
  if (Math.abs(days) > MAX_DAYS) return days < 0 ? '-infinity' : 'infinity';
  if (days !== last.days) last = { days, text: dayText(days * DAY) };
  return last.text;
}

/** The hours may pass 24. A fraction has three, six or nine digits. */
export function timeText(seconds: number, nanoseconds: number): string {
  const hours = Math.floor(seconds / 3600);
  const time = `${TWO_DIGITS[hours] ?? hours}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}:${TWO_DIGITS[seconds % 60]}`;
  if (nanoseconds === 0) return time;
  return `${time}.${String(nanoseconds)
    .padStart(9, '0')
    .replace(/(000){1,2}$/, '')}`;
}

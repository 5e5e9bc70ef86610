// Arithmetic on dates, and time zones. Two sorts of number stand for times. An *instant* is a moment, as the
// milliseconds since 1970 in UTC. A *clock* is what a calendar and a clock on the wall show, with no zone, counted as
// if that were UTC.
import type { LabelOrder } from '../column-info.ts';
import type { GroupUnit } from '../query.ts';

export const MINUTE = 60_000;
export const HOUR: number = 60 * MINUTE;
export const DAY: number = 24 * HOUR;

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const LEAP_DAYS_BEFORE_1970 = 477;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
export const WEEKDAY_ORDER: LabelOrder = { starts: new Map(WEEKDAYS.map((name, day) => [name, day])) };

/** Days from 1970 to the first of a month. Month 13 is the next January. */
function monthStart(year: number, month: number): number {
  const past = month > 2 ? year : year - 1;
  const leapDays = (past >> 2) - Math.floor(past / 100) + Math.floor(past / 400) - LEAP_DAYS_BEFORE_1970;
  return (year - 1970) * 365 + leapDays + (DAYS_BEFORE_MONTH[month - 1] as number);
}

/** The clock at a day's start, or NaN if there is no such day. */
export function clockOfDay(year: number, month: number, day: number): number {
  if (!(month >= 1 && month <= 12 && day >= 1)) return NaN;
  const days = monthStart(year, month) + day - 1;
  return day <= 28 || days < monthStart(year, month + 1) ? days * DAY : NaN;
}

/** The clock that is so many months after `start`. */
export function monthsLater(start: number, months: number): number {
  const date = new Date(start);
  return date.setUTCMonth(date.getUTCMonth() + months);
}

export function dayStart(clock: number): number {
  return Math.floor(clock / DAY) * DAY;
}

/** The start of the run of `months` months, counted from January, that a clock is in. */
function monthsStart(clock: number, months: number): number {
  const days = Math.floor(clock / DAY);
  let year = 1971 + Math.floor(days / 365.2425);
  while (monthStart(year, 1) > days) year--;
  let month = 1 + Math.floor((days - monthStart(year, 1)) / 31);
  if (monthStart(year, month + 1) <= days) month++;
  return monthStart(year, month - ((month - 1) % months)) * DAY;
}

/** The day of the week, from 0 for Monday. */
function weekdayOf(clock: number): number {
  const days = Math.floor(clock / DAY) + 3;
  return days - Math.floor(days / 7) * 7;
}

/** The start of the last Sunday, which may be the clock's own day. */
function sundayBefore(clock: number): number {
  return dayStart(clock) - weekdayOf(clock + DAY) * DAY;
}

/** Such as `2024-03-15T09:30:00`, with a fraction only if it has one. `written` may give that, to any precision. */
export function clockText(clock: number, written = ''): string {
  const milliseconds = Math.floor(clock - dayStart(clock));
  const ownDigits = milliseconds % 1000 === 0 ? undefined : padded(milliseconds % 1000, 3);
  const digits = /:\d\d[.,](\d{4,})/.exec(written)?.[1] ?? ownDigits;
  const fraction = digits ? `.${digits}` : '';
  return `${dayText(clock)}T${hoursText(milliseconds)}:${padded(Math.floor(milliseconds / 1000) % 60)}${fraction}`;
}

/** Such as `2024-03-15T09:30:00+01:00`: an instant by the clock at `offset`. `written` is as for `clockText`. */
export function zonedText(instant: number, offset: number, written?: string): string {
  return clockText(instant + offset, written) + offsetText(offset);
}

export function dayText(clock: number): string {
  const date = new Date(dayStart(clock));
  return `${padded(date.getUTCFullYear(), 4)}-${padded(date.getUTCMonth() + 1)}-${padded(date.getUTCDate())}`;
}

/** Such as `+01:00`. Before zones were agreed, an offset may have seconds too. */
export function offsetText(offset: number): string {
  const size = Math.abs(offset);
  const seconds = size % MINUTE === 0 ? '' : `:${padded((size % MINUTE) / 1000)}`;
  return offset === 0 ? 'Z' : (offset < 0 ? '-' : '+') + hoursText(size) + seconds;
}

function hoursText(milliseconds: number): string {
  return `${padded(Math.floor(milliseconds / HOUR))}:${padded(Math.floor(milliseconds / MINUTE) % 60)}`;
}

export function padded(whole: number, digits = 2): string {
  return String(whole).padStart(digits, '0');
}

interface Unit {
  /** A number that is the same for all clocks in one unit, and sorts as the units do. */
  keyOf(clock: number): number;
  label(key: number): string | number;
}

export const UNITS: Readonly<Record<GroupUnit, Unit>> = {
  year: { keyOf: (clock) => monthsStart(clock, 12), label: (key) => dayText(key).slice(0, -6) },
  quarter: {
    keyOf: (clock) => monthsStart(clock, 3),
    label: (key) => `${dayText(key).slice(0, -6)}-Q${new Date(key).getUTCMonth() / 3 + 1}`,
  },
  month: { keyOf: (clock) => monthsStart(clock, 1), label: (key) => dayText(key).slice(0, -3) },
  week: { keyOf: (clock) => dayStart(clock) - weekdayOf(clock) * DAY, label: dayText },
  day: { keyOf: dayStart, label: dayText },
  hour: {
    keyOf: (clock) => Math.floor(clock / HOUR) * HOUR,
    label: (key) => clockText(key).slice(0, -3).replace('T', ' '),
  },
  weekday: { keyOf: weekdayOf, label: (key) => WEEKDAYS[key] as string },
  hourOfDay: { keyOf: (clock) => Math.floor((clock - dayStart(clock)) / HOUR), label: Number },
  sundayWeek: { keyOf: sundayBefore, label: dayText },
  quarterOfYear: { keyOf: (clock) => Math.ceil(UNITS.monthOfYear.keyOf(clock) / 3), label: Number },
  monthOfYear: { keyOf: (clock) => new Date(dayStart(clock)).getUTCMonth() + 1, label: Number },
  weekOfYear: {
    keyOf: (clock) => Math.floor((sundayBefore(clock) - monthsStart(clock, 12)) / (7 * DAY)) + 1,
    label: Number,
  },
  dayOfYear: { keyOf: (clock) => (dayStart(clock) - monthsStart(clock, 12)) / DAY + 1, label: Number },
  dayOfMonth: { keyOf: (clock) => new Date(dayStart(clock)).getUTCDate(), label: Number },
};

const MAX_KNOWN_DAYS = 20_000;

/** A day of UTC in which the clocks change. */
interface Change {
  at: number;
  before: number;
  after: number;
}

const zones = new Map<string, Zone>();

export function zoneNamed(name: string): Zone {
  if (!zones.has(name)) zones.set(name, new Zone(name));
  return zones.get(name) as Zone;
}

/** Turns instants into a zone's clock and back. `Intl` takes microseconds, so it is asked about each day once. */
export class Zone {
  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #days = new Map<number, number | Change>();

  /** Throws a `RangeError` for a name that is no time zone. */
  constructor(timeZone: string) {
    if (timeZone === 'UTC') return;
    this.#format = new Intl.DateTimeFormat('en', { timeZone, era: 'narrow', timeZoneName: 'longOffset' });
  }

  /** The zone's offset at an instant, in milliseconds east of UTC. */
  offsetAt(instant: number): number {
    if (!this.#format) return 0;
    const day = Math.floor(instant / DAY) | 0;
    const known = this.#days.get(day) ?? this.#learn(day);
    return typeof known === 'number' ? known : instant < known.at ? known.before : known.after;
  }

  clockAt(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  /**
   * The instant at which this zone shows a clock. When clocks go back, that is the first of the two. A clock that is
   * skipped when they go forward is read by the offset before the change.
   */
  instantOf(clock: number): number {
    const [early, late] = [clock - this.offsetAt(clock - DAY), clock - this.offsetAt(clock + DAY)];
    return this.clockAt(early) !== clock && this.clockAt(late) === clock ? late : early;
  }

  /** Whether clocks were put back over this time. */
  comesTwice(clock: number): boolean {
    const late = clock - this.offsetAt(clock + DAY);
    return late !== this.instantOf(clock) && this.clockAt(late) === clock;
  }

  #learn(day: number): number | Change {
    let [from, to] = [day * DAY, (day + 1) * DAY];
    const [before, after] = [this.#ask(from), this.#ask(to)];
    while (before !== after && to - from > 1) {
      const middle = Math.floor((from + to) / 2);
      if (this.#ask(middle) === before) from = middle;
      else to = middle;
    }
    const known = before === after ? before : { at: to, before, after };
    if (this.#days.size >= MAX_KNOWN_DAYS) this.#days.clear();
    this.#days.set(day, known);
    return known;
  }

  #ask(instant: number): number {
    const written = this.#format?.format(instant) ?? '';
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([-+−])(\d+):(\d+)(?::(\d+))?/.exec(written) ?? [];
    return (sign === '+' ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000) || 0;
  }
}

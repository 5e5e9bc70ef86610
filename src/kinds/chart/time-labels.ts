// Writes the clocks of a chart in a locale. They are all in UTC: see clock.ts.
import type { TimeUnit } from 'vega';
import { DAY } from '../../data/values/calendar.ts';
import { timeFormat } from '../../data/values/write.ts';

type Options = Intl.DateTimeFormatOptions;

const UNIT_OPTIONS: Partial<Record<TimeUnit, Options>> = {
  year: { year: 'numeric' },
  month: { month: 'short' },
  date: { day: 'numeric' },
  day: { weekday: 'short' },
  hours: { hour: 'numeric' },
  minutes: { minute: '2-digit' },
  seconds: { second: '2-digit' },
};
const DATE: Options = { year: 'numeric', month: 'short', day: 'numeric' };
/** Vega's ticks are years or months when they would otherwise be at least this far apart. */
const YEARLY = 182 * DAY;
const MONTHLY = 14.5 * DAY;
const DAILY = 0.71 * DAY;

export class TimeLabels {
  readonly #locale: string;
  readonly #formats = new Map<string, Intl.DateTimeFormat>();
  readonly #wholes = new Map<number, string>();

  constructor(locale: string) {
    this.#locale = locale;
  }

  #formatFor(options: Options): Intl.DateTimeFormat {
    // Times are grouped by the Gregorian calendar, so a locale's own would misname the groups.
    const format = new Intl.DateTimeFormat(this.#locale, { calendar: 'gregory', ...options, timeZone: 'UTC' });
    // Browsers differ on whether a clock of 24 hours starts with a zero.
    const mayDiffer = options.minute && options.hour === 'numeric' && format.resolvedOptions().hour12 === false;
    return mayDiffer ? this.#formatFor({ ...options, hour: '2-digit' }) : format;
  }

  #write(clock: number, options: Options): string {
    const key = JSON.stringify(options);
    const format = this.#formats.get(key) ?? this.#formatFor(options);
    this.#formats.set(key, format);
    return Number.isFinite(clock) ? format.format(clock) : '';
  }

  /** Writes a time in full, or in its column's format. */
  whole(format: Options | undefined): (clock: number) => string {
    if (format) return timeFormat({ type: 'date', format }, this.#locale).format;
    // A mark's tooltip and its description both ask, and several series share their times.
    return (clock) => {
      const text =
        this.#wholes.get(clock) ?? this.#write(clock, { ...DATE, ...(clock % DAY !== 0 && timeOfDay(clock)) });
      this.#wholes.set(clock, text);
      return text;
    };
  }

  /** Writes a group of times. Nothing for units that `Intl` has no words for, such as weeks. */
  ofUnits(units: TimeUnit[]): ((clock: number) => string) | undefined {
    if (/^(year,)?quarter$/.test(units.join())) {
      const year = (clock: number): string => (units.length > 1 ? ` ${new Date(clock).getUTCFullYear()}` : '');
      return (clock) => `Q${Math.floor(new Date(clock).getUTCMonth() / 3) + 1}${year(clock)}`;
    }
    if (!units.every((unit) => UNIT_OPTIONS[unit])) return undefined;
    const options: Options = Object.assign({}, ...units.map((unit) => UNIT_OPTIONS[unit]));
    return (clock) => this.#write(clock, options);
  }

  /** Writes a category that is a quarter, a month, a week, a day or an hour as groups are named. Any other stays. */
  ofName(name: unknown): unknown {
    const text = String(name);
    if (/^\d{4}-Q[1-4]$/.test(text)) return text.split('-').reverse().join(' ');
    const [, lead, written = ''] = /^(week of )?(\d{4}-\d\d(?:-\d\d(?: \d\d:\d\d)?)?)$/i.exec(text) ?? [];
    const iso = written.replace(' ', 'T');
    const clock = Date.parse(iso.includes('T') ? `${iso}Z` : iso);
    if (!written || !new Date(clock).toJSON()?.startsWith(iso)) return name;
    const options: Options = iso.length === 7 ? { year: 'numeric', month: 'short' } : DATE;
    return (lead ?? '') + this.#write(clock, { ...options, ...(iso.includes('T') && timeOfDay(clock)) });
  }

  /** A tick says what sets it apart from those `step` away. A second line gives the year or the day where that is new. */
  ofTick(clock: number, step: number, isFirst: boolean): string | string[] {
    const date = new Date(clock);
    const isMidnight = clock % DAY === 0;
    const startsMonth = isMidnight && date.getUTCDate() === 1;
    const startsYear = startsMonth && date.getUTCMonth() === 0;
    const lines = (first: Options, second: Options, isNew: boolean): string | string[] =>
      isFirst || isNew ? [this.#write(clock, first), this.#write(clock, second)] : this.#write(clock, first);
    const [year, day]: [Options, Options] = [{ year: 'numeric' }, { month: 'short', day: 'numeric' }];
    if (startsYear && step >= YEARLY) return this.#write(clock, year);
    if (startsMonth && step >= MONTHLY) return lines({ month: 'short' }, year, startsYear);
    if (isMidnight && !(step > 0 && step < DAILY)) return lines(day, year, startsYear);
    return lines(timeOfDay(clock), day, isMidnight);
  }
}

/** Only as exact as the time needs. */
function timeOfDay(clock: number): Options {
  const seconds: Options = { second: '2-digit', ...(clock % 1_000 !== 0 && { fractionalSecondDigits: 3 }) };
  return { hour: 'numeric', minute: '2-digit', ...(clock % 60_000 !== 0 && seconds) };
}

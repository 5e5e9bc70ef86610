import { DAY, HOUR, MINUTE } from './calendar.ts';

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

  /** In milliseconds east of UTC. */
  offsetAt(instant: number): number {
    if (!this.#format) return 0;
    const day = Math.floor(instant / DAY) | 0;
    const known = this.#days.get(day) ?? this.#learn(day);
    return typeof known === 'number' ? known : instant < known.at ? known.before : known.after;
  }

  clockAt(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  /** A clock that comes twice is its first time, and one that is skipped is read by the offset before the change. */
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

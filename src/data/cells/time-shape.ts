// Lets a column of times that were written as text be packed as numbers.
import { clockOfDay, HOUR, MINUTE } from '../values/calendar.ts';
import { readDate } from '../values/dates.ts';

const MACHINE_TIME =
  /^(\d{4}([-/])\d\d\2\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?)?)(0*(?:Z| UTC|[-+]\d\d(?::?\d\d)?)?)$/;
const ZERO = 48;
const ANY_DIGIT = -1;

/**
 * One way in which programs write times, such as `2024-03-15T09:30:00.000Z`. Text of one shape can be held as a
 * number and written back exactly.
 */
export class TimeShape {
  /** In milliseconds east of UTC, if the shape names a zone. */
  readonly offset: number | undefined;
  /** Whether a `Date` is written in this shape. */
  readonly fitsDates: boolean;
  /** The code of each character, or `ANY_DIGIT`. */
  readonly #expected: number[];
  /** What brings the time's digits to all nine of hours, minutes, seconds and milliseconds. */
  readonly #timeScale: number;

  /** The shape of this text, if it has one. */
  static of(text: string): TimeShape | undefined {
    const [, start, , ending = ''] = (text.length <= 40 && MACHINE_TIME.exec(text)) || [];
    const reading = start === undefined ? undefined : readDate(text);
    return start && reading ? new TimeShape(start.replace(/\d/g, '0'), ending, reading.offset) : undefined;
  }

  /** `pattern` is the date and time with a zero for each digit, and `ending` is the rest. */
  private constructor(pattern: string, ending: string, offset: number | undefined) {
    const codeOf = (character: string, at: number): number =>
      character === '0' && at < pattern.length ? ANY_DIGIT : character.charCodeAt(0);
    this.#expected = Array.from(pattern + ending, codeOf);
    this.#timeScale = 10 ** (9 - pattern.slice(10).replace(/\D/g, '').length);
    this.offset = offset;
    this.fitsDates = pattern + ending === '0000-00-00T00:00:00.000Z';
  }

  /** The clock as written, or NaN for any text that `write` would not give back. This runs for millions of cells. */
  read(text: string): number {
    const expected = this.#expected;
    if (text.length !== expected.length) return NaN;
    // The digits of the date as one number, and then those of the time.
    let date = 0;
    let time = 0;
    for (let at = 0; at < expected.length; at++) {
      const character = text.charCodeAt(at);
      const wanted = expected[at];
      if (wanted !== ANY_DIGIT) {
        if (character !== wanted) return NaN;
      } else if (character < ZERO || character > ZERO + 9) return NaN;
      else if (at < 10) date = (date * 10 + character - ZERO) | 0;
      else time = (time * 10 + character - ZERO) | 0;
    }
    time = (time * this.#timeScale) | 0;
    const hours = (time / 1e7) | 0;
    const minutes = ((time / 1e5) | 0) % 100;
    const milliseconds = time % 1e5;
    if (hours > 23 || minutes > 59 || milliseconds >= MINUTE) return NaN;
    const day = clockOfDay((date / 1e4) | 0, ((date / 100) | 0) % 100, date % 100);
    return day + hours * HOUR + minutes * MINUTE + milliseconds;
  }

  /** Built from its characters, since joined pieces would take several times the memory. */
  write(clock: number): string {
    const date = new Date(clock);
    const characters = this.#expected.slice();
    const put = (at: number, digits: number, value: number): void => {
      for (let place = at + digits - 1, rest = value; place >= at; place--, rest = Math.floor(rest / 10)) {
        if (characters[place] === ANY_DIGIT) characters[place] = ZERO + (rest % 10);
      }
    };
    put(0, 4, date.getUTCFullYear());
    put(5, 2, date.getUTCMonth() + 1);
    put(8, 2, date.getUTCDate());
    put(11, 2, date.getUTCHours());
    put(14, 2, date.getUTCMinutes());
    put(17, 2, date.getUTCSeconds());
    put(20, 3, date.getUTCMilliseconds());
    return String.fromCharCode(...characters);
  }
}

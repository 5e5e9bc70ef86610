// Turns what Python prints for its lists, dicts and tuples into JSON. Nothing in it is run.
import type { Work } from '../../../base/work.ts';
import { clockOfDay, DAY, HOUR, MINUTE, offsetText, padded, zoneNamed } from '../../values/calendar.ts';
import { BrokenJson } from './json-pieces.ts';
import { afterBlanks, type JsonInText, jsonAt, MAX_DEPTH } from './json-scanner.ts';

const CHARACTERS_PER_STEP = 16_384;
const ITEMS_PER_JOIN = 1_024;
/** What is printed for one date, or for an object that has no literal, is never longer. */
const MAX_OPAQUE_LENGTH = 1_000;
const NUMBER = /-?(?:\d+(?:\.\d*)?(?:e[+-]?\d+)?(?![\w.])|inf\b)/iy;
const NAME = /[A-Za-z_][\w.]*/y;
const KEYWORD = /([A-Za-z_]\w*)=/y;
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs;
const ESCAPED = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', '\\': '\\', "'": "'", '"': '"' }));
const CONSTANTS = new Map(
  Object.entries({
    None: 'null',
    True: 'true',
    False: 'false',
    nan: 'NaN',
    NaT: 'null',
    True_: 'true',
    False_: 'false',
  }),
);
const CLOSERS = new Map(Object.entries({ '[': ']', '(': ')', '{': '}', '<': '>' }));
const TIME = /^(datetime\.)?(datetime|date|time|timedelta)$|^(\w+\.)?Timestamp$/;
/** A class that prints as a call, as against a function in some source code. */
const CLASS = /^(\w+\.)*[A-Z]\w*$|^(np|numpy)\.\w+$|^(array|bytearray|defaultdict|deque|frozenset|set)$/;
const PLAIN_NUMBER = /^"(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)"$/;

/** As `jsonAt`. `hasTuples` says that a list in it has tuples, as the rows of a database cursor are. */
export function* pythonAt(text: string, start: number): Work<JsonInText & { hasTuples: boolean }> {
  const reader = new Reader(text, start);
  const json = yield* reader.values();
  try {
    return { ...(yield* jsonAt(json, 0)), end: reader.at, hasTuples: reader.hasTuples };
  } catch (error) {
    throw error instanceof BrokenJson ? new BrokenJson(error.message, start, reader.at) : error;
  }
}

/** Joins many short texts as they come, so that they take little memory. */
class Joined {
  readonly #done: string[] = [];
  readonly #separator: string;
  #loose: string[] = [];

  constructor(separator: string) {
    this.#separator = separator;
  }

  add(text: string): void {
    if (this.#loose.length === ITEMS_PER_JOIN) this.#done.push(this.#loose.splice(0).join(this.#separator));
    this.#loose.push(text);
  }

  get text(): string {
    return this.#done.concat(this.#loose).join(this.#separator);
  }
}

/** Each method reads from `at` on, and gives JSON text. */
class Reader {
  at: number;
  hasTuples = false;
  readonly #text: string;
  #pausedAt: number;
  /** The class of the last object that was read as a record. */
  #lastClass: string | undefined;

  constructor(text: string, start: number) {
    this.#text = text;
    this.at = this.#pausedAt = start;
  }

  /** The value here, and those of its sort that start the next lines. */
  *values(): Work<string> {
    const [text, lines] = [this.#text, new Joined('\n')];
    const opener = text[this.at];
    this.hasTuples = opener === '(';
    for (;;) {
      lines.add(yield* this.#composite(1));
      const next = afterBlanks(text, this.at);
      if (
        text[next] !== opener ||
        text[next - 1] !== '\n' ||
        /^.\p{Ll}+[ \])]|^\(\d+ /u.test(text.slice(next, next + 30))
      )
        return lines.text;
      this.at = next;
    }
  }

  /** Nothing for a value that has others inside it. */
  #scalar(): string | undefined {
    const text = this.#text;
    const first = this.#next();
    if (first === "'" || first === '"') return JSON.stringify(this.#string());
    if (first === 'b' && /['"]/.test(text[this.at + 1] ?? '')) return this.#bytes();
    if (first === '<') return this.#described();
    if (CLOSERS.has(first)) return undefined;
    const number = this.#take(NUMBER);
    if (number) return number[0].replace('inf', 'Infinity').replace(/\.(?!\d)/, '');
    const start = this.at;
    const [name = ''] = this.#take(NAME) ?? [];
    const constant = CONSTANTS.get(name.replace(/^(np|numpy)\./, ''));
    if (constant) return constant;
    if (text[this.at] === '(' && TIME.test(name)) {
      const given = this.#opaque();
      return JSON.stringify(timeText(name.replace(/.*\./, ''), given.slice(1, -1)) ?? name + given);
    }
    const isCall = text[this.at] === '(' && CLASS.test(name);
    this.at = start;
    return isCall ? undefined : this.#fail();
  }

  *#composite(depth: number): Work<string> {
    if (depth > MAX_DEPTH) throw new BrokenJson(`it nests deeper than ${MAX_DEPTH} levels`, this.at);
    if (!CLOSERS.has(this.#next())) return yield* this.#call(depth);
    const opener = this.#text[this.at++] as string;
    const items = new Joined(',');
    let isDict: boolean | undefined;
    let itemClass: string | undefined;
    for (let count = 0; this.#hasItem(opener, count); count++) {
      if (opener === '[' && this.#next() === '(') this.hasTuples = true;
      const start = this.at;
      let item = this.#scalar() ?? (yield* this.#composite(depth + 1));
      isDict ??= opener === '{' && this.#next() === ':';
      if (isDict) {
        const key = item[0] === '"' ? item : JSON.stringify(this.#text.slice(start, this.at).trim());
        if (this.#next() !== ':') this.#fail();
        this.at++;
        item = `${key}:${this.#scalar() ?? (yield* this.#composite(depth + 1))}`;
      } else if (item[0] === '{' && this.#text[this.at - 1] === ')') {
        // Records of several classes would lose what tells them apart.
        itemClass ??= this.#lastClass;
        if (itemClass !== this.#lastClass) throw new BrokenJson('its objects are of several classes', start);
      }
      items.add(item);
      if (this.at - this.#pausedAt < CHARACTERS_PER_STEP) continue;
      this.#pausedAt = this.at;
      yield;
    }
    return (isDict ?? opener === '{') ? `{${items.text}}` : `[${items.text}]`;
  }

  /** `Row(a=1)` is a record, and `UUID('…')` is what it wraps. Any other stays as it is written. */
  *#call(depth: number): Work<string> {
    const start = this.at;
    const [name = ''] = this.#take(NAME) ?? [];
    const [given, named]: [string[], string[]] = [[], []];
    this.at++;
    const hasPairs = /Dict(Row)?$/.test(name) && this.#text.startsWith('[(', this.at);
    for (let count = 0; this.#hasItem('(', count); count++) {
      const keyword = this.#take(KEYWORD)?.[1];
      // The type of an array's items says nothing that they do not.
      if (keyword === 'dtype' && this.#take(NAME)) continue;
      const value = this.#scalar() ?? (yield* hasPairs ? this.#pairs(depth + 1) : this.#composite(depth + 1));
      if (keyword) named.push(`"${keyword}":${value}`);
      else given.push(value);
    }
    this.#lastClass = name;
    if (name === 'defaultdict') given.shift();
    const [only = /set$/.test(name) ? '[]' : /Dict$|Counter$/.test(name) ? '{}' : `"${name}()"`] = given;
    if (given.length === 0 && named.length > 0) return `{${named.join(',')}}`;
    if (given.length > 1 || named.length > 0) return JSON.stringify(this.#text.slice(start, this.at));
    if (/^(decimal\.)?Decimal$/.test(name)) return PLAIN_NUMBER.exec(only)?.[1] ?? only;
    return only;
  }

  /** The list in `OrderedDict([('a', 1)])`, as a dict. */
  *#pairs(depth: number): Work<string> {
    const members: string[] = [];
    this.at++;
    for (let count = 0; this.#hasItem('[', count); count++) {
      if (this.#text[this.at++] !== '(') this.#fail();
      const key = this.#scalar() ?? this.#fail();
      if (!this.#hasItem('(', 1)) this.#fail();
      members.push(`${key[0] === '"' ? key : `"${key}"`}:${this.#scalar() ?? (yield* this.#composite(depth + 1))}`);
      if (this.#hasItem('(', 2)) this.#fail();
    }
    return `{${members.join(',')}}`;
  }

  /** Steps over the comma before an item, or over the closing bracket. */
  #hasItem(opener: string, count: number): boolean {
    const closer = CLOSERS.get(opener);
    if (count > 0 && this.#next() !== closer) {
      if (this.#next() !== ',') this.#fail();
      this.at++;
    }
    if (this.#next() !== closer) return true;
    this.at++;
    return false;
  }

  #string(): string {
    const written = this.#quoted();
    if (!written.includes('\\')) return written;
    return written.replace(ESCAPE, (all, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED.get(code) ?? all),
    );
  }

  /** Bytes that are plain text are that text. Any others stay as Python wrote them. */
  #bytes(): string {
    const start = this.at++;
    const text = this.#string();
    return JSON.stringify(/^[ -~\t\r\n]*$/.test(text) ? text : this.#text.slice(start, this.at));
  }

  #quoted(): string {
    const [text, start] = [this.#text, this.at];
    const quote = text.charCodeAt(start);
    for (this.at++; text.charCodeAt(this.at) !== quote; this.at += text[this.at] === '\\' ? 2 : 1) {
      if (this.at >= text.length || text[this.at] === '\n') this.#fail();
    }
    return text.slice(start + 1, this.at++);
  }

  /** `<NA>`, a member of an enum, or an object that has no literal. */
  #described(): string {
    const written = this.#opaque();
    if (written === '<NA>') return 'null';
    return JSON.stringify(/^<\w+\.\w+: '([^'\\]*)'>$/.exec(written)?.[1] ?? written);
  }

  /** From a bracket to the one that closes it. */
  #opaque(): string {
    const [text, start] = [this.#text, this.at];
    const opener = text[start] as string;
    for (let open = 0; this.at < Math.min(text.length, start + MAX_OPAQUE_LENGTH); ) {
      const mark = text[this.at++];
      if (mark === opener) open++;
      else if (mark === CLOSERS.get(opener) && --open === 0) return text.slice(start, this.at);
    }
    if (this.at < text.length) this.at = start;
    return this.#fail();
  }

  /** Steps over white space, and gives the character after it. */
  #next(): string {
    while (this.#text.charCodeAt(this.at) <= 32) this.at++;
    return this.#text[this.at] ?? '';
  }

  #take(sticky: RegExp): RegExpExecArray | undefined {
    sticky.lastIndex = this.at;
    const match = sticky.exec(this.#text) ?? undefined;
    if (match) this.at = sticky.lastIndex;
    return match;
  }

  #fail(): never {
    const at = Math.min(this.at, this.#text.length);
    const isCut = at === this.#text.length || /^[\w.]{0,30}\s*$/.test(this.#text.slice(at, at + 40));
    throw isCut
      ? new BrokenJson('it is cut short', at, this.#text.length)
      : new BrokenJson(`it has an unexpected ${JSON.stringify(this.#text[at])}`, at);
  }
}

// Dates and times as Python prints them, with the zones of its own library, pytz, dateutil, psycopg2 and Pydantic.

const FIELDS = /^(\d+(?:, \d+)*)(.*)$/s;
const ZONE_NAME = /(?:key=|ZoneInfo\(|TzInfo |Timezone\(|zoneinfo\/)'?([\w/+-]+)'/;

/** ISO 8601 for the arguments of `date`, `datetime`, `time` or `Timestamp`, and what `str` gives for a `timedelta`. */
export function timeText(type: string, given: string): string | undefined {
  if (type === 'timedelta') return spanText(given);
  if (type === 'Timestamp') {
    const [, day, time, hours, minutes] = /^'([\d-]+) ([\d:.]+)(?:([+-]\d\d):?(\d\d))?'/.exec(given) ?? [];
    return day && `${day}T${time}${hours ? `${hours}:${minutes}` : ''}`;
  }
  const [, listed, rest = ''] = FIELDS.exec(given) ?? [];
  const numbers = listed?.split(', ').map(Number) ?? [];
  if (numbers.length < (type === 'time' ? 2 : 3)) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, micros = 0] =
    type === 'time' ? [1970, 1, 1, ...numbers] : numbers;
  const date = `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
  if (type === 'date') return date;
  const clock = clockOfDay(year, month, day) + hour * HOUR + minute * MINUTE + second * 1000;
  const offset = rest.includes('tzinfo=') ? offsetIn(rest, clock) : undefined;
  const time = `${padded(hour)}:${afterHour(minute, second, micros)}${offset === undefined ? '' : offsetText(offset)}`;
  if (type === 'time') return time;
  // The zone of the server's machine is unknown, like that of a time which has none.
  return offset !== undefined || !/tzinfo=(?!tzlocal|None)/.test(rest) ? `${date}T${time}` : undefined;
}

/** In milliseconds east of UTC. */
function offsetIn(zone: string, clock: number): number | undefined {
  if (zone.includes('timedelta(')) return numberAt('days', zone) * DAY + numberAt('seconds', zone) * 1000;
  const [, sign, hours, minutes] = /([+-])(\d\d?):(\d\d)/.exec(zone) ?? [];
  if (sign && !zone.includes(' day'))
    return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  const [, seconds] = /(?:tzoffset\([^,]*, |TzInfo\()(-?\d+)\)/.exec(zone) ?? [];
  if (seconds) return Number(seconds) * 1000;
  const [, inMinutes] = /FixedOffset\w*\((?:offset=)?(-?\d+)/.exec(zone) ?? [];
  if (inMinutes) return Number(inMinutes) * MINUTE;
  // pytz writes an offset to the west as a time of the day before.
  const [, pytzHours, pytzMinutes] = /-1 day, (\d+):(\d\d)/.exec(zone) ?? [];
  if (pytzHours) return Number(pytzHours) * HOUR + Number(pytzMinutes) * MINUTE - DAY;
  if (/utc/i.test(zone)) return 0;
  const [, name] = ZONE_NAME.exec(zone) ?? [];
  return name === undefined ? undefined : offsetInZone(name, clock, zone.includes('fold=1'));
}

/** `isLate` picks the second of the times at which clocks that are put back show the same. */
function offsetInZone(name: string, clock: number, isLate: boolean): number | undefined {
  try {
    const zone = zoneNamed(name);
    return isLate && zone.comesTwice(clock) ? zone.offsetAt(clock + DAY) : clock - zone.instantOf(clock);
  } catch {
    return undefined;
  }
}

function spanText(given: string): string | undefined {
  if (!/^(0|((days|seconds|microseconds)=-?\d+(, )?)+)$/.test(given)) return undefined;
  const [days, seconds] = [numberAt('days', given), numberAt('seconds', given)];
  const rest = afterHour(Math.floor(seconds / 60) % 60, seconds % 60, numberAt('microseconds', given));
  return `${days === 0 ? '' : `${days} ${Math.abs(days) === 1 ? 'day' : 'days'}, `}${Math.floor(seconds / 3600)}:${rest}`;
}

function numberAt(keyword: string, given: string): number {
  return Number(new RegExp(`\\b${keyword}=(-?\\d+)`).exec(given)?.[1] ?? 0);
}

function afterHour(minute: number, second: number, micros: number): string {
  return `${padded(minute)}:${padded(second)}${micros > 0 ? `.${padded(micros, 6)}` : ''}`;
}

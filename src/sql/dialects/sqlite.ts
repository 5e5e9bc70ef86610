// The dialect of SQLite, which has to make up for more than the others. A cell has a type and a column has none. There
// is no type for times, so here a time is its milliseconds since 1970, and a zone's changes are written into the query.
// It knows the case of ASCII alone, and no accents, so a pattern lists every form of each letter.
import { lazy } from '../../base/kept.ts';
import type { GroupUnit } from '../../data/query.ts';
import { DAY, HOUR, Zone } from '../../data/values/calendar.ts';
import { foldText, isPlaceholder } from '../../data/values/text.ts';
import { anyOf, empty, FALSE, list, literal, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect, Match, Storage, Typing } from './dialect.ts';
import { STANDARD_SYNTAX, standard, valueIn } from './standard.ts';

const text = (value: Sql): Sql => sql`cast(${value} as text)`;
const formatted = (format: string, clock: Sql, modifiers = sql``): Sql =>
  sql`strftime('${raw(format)}', ${clock} / 1000.0, 'unixepoch'${modifiers})`;
const moved = (clock: Sql, modifiers: Sql): Sql => sql`(${formatted('%s', clock, sql`, ${modifiers}`)} * 1000)`;
const floored = (clock: Sql, span: number): Sql => sql`(floor(${clock} * 1.0 / ${literal(span)}) * ${literal(span)})`;

const UNITS: Record<GroupUnit, (clock: Sql) => Sql> = {
  year: (clock) => moved(clock, sql`'start of year'`),
  quarter: (clock) => moved(clock, sql`'start of month', '-' || ((${formatted('%m', clock)} - 1) % 3) || ' months'`),
  month: (clock) => moved(clock, sql`'start of month'`),
  week: (clock) => moved(clock, sql`'start of day', '-6 days', 'weekday 1'`),
  day: (clock) => floored(clock, DAY),
  hour: (clock) => floored(clock, HOUR),
  weekday: (clock) => sql`((${formatted('%w', clock)} + 6) % 7)`,
  hourOfDay: (clock) => sql`(${formatted('%H', clock)} + 0)`,
  sundayWeek: (clock) => moved(clock, sql`'start of day', '-6 days', 'weekday 0'`),
  quarterOfYear: (clock) => sql`((${formatted('%m', clock)} + 2) / 3)`,
  monthOfYear: (clock) => sql`(${formatted('%m', clock)} + 0)`,
  weekOfYear: (clock) => sql`((${formatted('%j', clock)} + 6 - ${formatted('%w', clock)}) / 7)`,
  dayOfYear: (clock) => sql`(${formatted('%j', clock)} + 0)`,
  dayOfMonth: (clock) => sql`(${formatted('%d', clock)} + 0)`,
};

const hasHours = (cell: Sql): Sql => sql`${cell} glob '[0-9][0-9][0-9][0-9]-*:*'`;
const hasZone = (cell: Sql): Sql => sql`${cell} glob '[0-9][0-9][0-9][0-9]-*:*[-+Z]*'`;

/** A number is seconds or milliseconds since 1970, of a time after 1973. Any less may as well be a count of days. */
const timeIn: Dialect['timeIn'] = (cell, most) => {
  const day = sql`substr(${cell}, 1, 10)`;
  const saysMore = { date: hasHours(cell), clock: hasZone(cell), instant: FALSE }[most];
  // PostgreSQL exports an offset without its minutes.
  const days = sql`coalesce(julianday(${cell}), julianday(${cell} || ':00'))`;
  return sql`case when ${saysMore} then null
    when typeof(${cell}) = 'text' then case when date(${day}, '+0 days') = ${day} then round((${days} - 2440587.5) * ${literal(DAY)}) end
    when ${cell} between 1e8 and 1e10 then round(${cell} * 1000)
    when ${cell} between 1e11 and 1e13 then round(${cell}) end`;
};

/** The double 1.005 is a little less than that, so such a half is raised before it is rounded. */
function fixed(value: Sql, places: number): Sql {
  const printed = (number: Sql, decimals: number): Sql => sql`printf('%.${literal(decimals)}f', ${number})`;
  const mayBeHalf = sql`abs(${value}) < 1e${literal(14 - places)} and cast(${printed(value, places + 1)} as real) = ${value}`;
  return sql`case typeof(${value}) when 'integer' then ${value} || '${raw((0).toFixed(places).slice(1))}'
    when 'real' then ${printed(sql`${value} * iif(${mayBeHalf}, 1 + 2e-16, 1)`, places)} end`;
}

/** It takes the fewest of 15, 16 and 17 digits that read back as the number. */
function inFull(value: Sql): Sql {
  const readsBack = (digits: number): Sql => sql`cast(printf('%!.${literal(digits)}g', ${value}) as real) = ${value}`;
  const digits = sql`case when ${readsBack(15)} then 15 when ${readsBack(16)} then 16 else 17 end`;
  return sql`case when typeof(${value}) = 'integer' or ${value} = 0 then cast(${value} as integer) || '.0'
    when ${value} is not null then printf('%!.*f', max(1, ${digits} - 1 - floor(log10(abs(${value})))), ${value}) end`;
}

export const sqlite: Dialect = {
  ...standard,
  syntax: { ...STANDARD_SYNTAX, parameter: /\?\d*/, quotedName: /"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]/ },
  repeatedNames: /:\d+$/,

  typesByCell: true,
  typeOf: (column) => sql`case when typeof(${column}) = 'blob' then 'blob:'
    when ${standard.isVisible(column)} then typeof(${column}) || ':' || substr(${column}, 1, 40) end`,
  telling: (column) => [hasHours(column), hasZone(column), sql`${column} glob '0[0-9]*'`],
  typingOf: typingOfCells,

  text,
  exact: (value) => sql`${value} collate binary`,
  matches: matchesByGlob,
  isText: (cell) => sql`typeof(${cell}) = 'text'`,
  jsonText: text,
  hex: (bytes) => sql`case when ${bytes} is not null then '0x' || lower(hex(${bytes})) end`,

  double: (value) => sql`cast(${value} as real)`,
  number: (numeral) => (/^-?\d{16,19}$/.test(numeral) ? sql`cast(${numeral} as numeric)` : sql`${Number(numeral)}`),
  numberIn: (cell, isKnown) => sql`case when typeof(${cell}) in ('integer', 'real') then ${cell}
    when trim(${cell}) glob '*[0-9]' and ltrim(trim(${cell}), '+-') not glob '*[^0-9.]*'
      ${isKnown ? empty : sql`and ltrim(trim(${cell}), '+-') not glob '0[0-9]*'`} and trim(${cell}) not glob '*.*.*'
      and trim(${cell}) not glob '[-+][-+]*' then cast(${cell} as numeric) end`,
  // Its own text has only 15 digits of a double, and drivers give those exactly.
  writeNumber: (value) => sql`case when typeof(${value}) = 'integer' then ${text(value)} else ${value} end`,
  fixed,
  inFull,
  deviation: undefined,

  time: (clock) => sql`${Date.parse(`${clock}Z`)}`,
  timeIn,
  writeTime: (clock) => formatted('%Y-%m-%d %H:%M:%f', clock),
  clockOf: (instant, zone) => sql`(${instant} + ${offsetIn(zone, instant)})`,
  unit: (clock, unit) => UNITS[unit](clock),

  // Values are long here, since each tests its cell's type. The offset keeps SQLite from putting them back in place.
  anyValue(values, test) {
    const passes = test(raw('once.v'));
    return anyOf(
      values.map((value) => sql`(select ${passes} from (select ${valueIn(value)} as v limit 1 offset 0) once)`),
    );
  },
};

const NUMERAL = /^[-+]?((0|[1-9]\d{0,14})(\.\d+)?|\.\d+)$/;
const TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[-+]\d\d(:\d\d)?)?)?$/;

/** Takes a column for what most of its first cells are. Each of `cells` is a type, a colon and the start of a text. */
function typingOfCells(cells: readonly string[]): Typing {
  const texts = cells.map((cell) => cell.slice(cell.indexOf(':') + 1).trim());
  const storages = cells.flatMap((cell, index) => storageOf(cell.split(':')[0], texts[index] as string) ?? []);
  const areMost = (...wanted: Storage[]): boolean =>
    2 * storages.filter((storage) => wanted.includes(storage)).length > storages.length;
  // One leading zero or one telephone number shows that the digits are codes.
  if (areMost('double') && !texts.some((text) => /^(0\d+|\+\d{9,})$/.test(text))) {
    return { storage: 'double', loose: true, fractional: texts.some((text) => /\.\d*[1-9]/.test(text)) };
  }
  if (areMost('date', 'clock', 'instant')) {
    return { storage: (['instant', 'clock', 'date'] as const).find((each) => storages.includes(each)), loose: true };
  }
  if (areMost('binary')) return { storage: 'binary' };
  return { storage: cells.length === 0 ? undefined : areMost('json') ? 'json' : 'text' };
}

function storageOf(type: string | undefined, text: string): Storage | undefined {
  if (type === 'blob') return 'binary';
  if (type !== 'text' || NUMERAL.test(text)) return 'double';
  const [time, hours, , , zone] = TIME.exec(text) ?? [];
  if (time) return zone ? 'instant' : hours ? 'clock' : 'date';
  if (isPlaceholder(text)) return undefined;
  return /^(\{\s*["}]|\[\s*["{[\]\d-])/.test(text) ? 'json' : 'text';
}

/** Latin, Greek, Cyrillic, Armenian and Vietnamese. */
const ALPHABETS = [
  [0x41, 0x58f],
  [0x1e00, 0x1fff],
] as const;
/** SQLite refuses a pattern of over 50,000 bytes, so past this length a letter matches only in its two cases. */
const FOLDED_LENGTH = 150;

const forms = lazy(formsByLetter);

function matchesByGlob(cell: Sql, needles: readonly string[], match: Match): Sql {
  const patterns = needles.map(patternOf);
  const trimmed = standard.trim(cell);
  if (match === 'contains') return sql`${cell} glob ${`*${patterns[0]}*`}`;
  if (match === 'starts with') return sql`${trimmed} glob ${`${patterns[0]}*`}`;
  const byPattern = anyOf(patterns.map((pattern) => sql`${trimmed} glob ${pattern}`));
  return sql`(lower(${trimmed}) in (${list(needles.map(foldText))}) or ${cell} glob '*[^ -~]*' and ${byPattern})`;
}

function patternOf(needle: string): string {
  const choices = [...needle.normalize('NFC')].map((letter, index) => {
    const cases = [letter.toLowerCase(), letter.toUpperCase()].filter((each) => [...each].length === 1);
    const all = new Set([letter, ...cases, ...((index < FOLDED_LENGTH && forms().get(foldText(letter))) || [])]);
    return all.size > 1 || '*?['.includes(letter) ? `[${[...all].join('')}]` : letter;
  });
  return choices.join('');
}

function formsByLetter(): Map<string, string> {
  const found = new Map<string, string>();
  for (const [first, last] of ALPHABETS) {
    for (let code = first; code <= last; code++) {
      const letter = String.fromCharCode(code);
      if (/\p{L}/u.test(letter)) found.set(foldText(letter), (found.get(foldText(letter)) ?? '') + letter);
    }
  }
  return found;
}

/** Outside these years, the offset at their nearer end holds. */
const [FIRST, LAST] = [Date.UTC(1900, 0), Date.UTC(2100, 0)];
/** No zone keeps an offset for less time than this. */
const STRIDE = 6 * DAY;

interface Period {
  from: number;
  offset: number;
}

const known = new Map<string, Period[]>();

function offsetIn(timeZone: string, instant: Sql): Sql {
  if (!known.has(timeZone)) known.set(timeZone, periodsOf(new Zone(timeZone)));
  const choose = (periods: Period[]): Sql => {
    const half = periods.length >> 1;
    const { from, offset } = periods[half] as Period;
    if (half === 0) return literal(offset);
    const [before, after] = [choose(periods.slice(0, half)), choose(periods.slice(half))];
    return sql`case when ${instant} < ${literal(from)} then ${before} else ${after} end`;
  };
  return choose(known.get(timeZone) as Period[]);
}

function periodsOf(zone: Zone): Period[] {
  const periods = [{ from: FIRST, offset: zone.offsetAt(FIRST) }];
  for (let start = FIRST; start < LAST; start += STRIDE) {
    const offset = zone.offsetAt(start + STRIDE);
    if (offset === periods.at(-1)?.offset) continue;
    let [before, from] = [start, start + STRIDE];
    while (from - before > 1) {
      const middle = Math.floor((before + from) / 2);
      if (zone.offsetAt(middle) === offset) from = middle;
      else before = middle;
    }
    periods.push({ from, offset });
  }
  return periods;
}

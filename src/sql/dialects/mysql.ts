// The dialect of MySQL and MariaDB.
import type { GroupUnit } from '../../data/query.ts';
import { list, literal, numbered, ownText, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect, Storage } from './dialect.ts';
import { castNumeral, PLAIN_DECIMAL, PLAIN_TIME, SPACES, standard } from './standard.ts';

/** Unlike a cast, it keeps a column's collation. */
const text = (value: Sql): Sql => sql`concat(${value})`;
const inUnicode = (value: Sql): Sql => sql`convert(${value} using utf8mb4)`;
// Its own trim takes no set of signs, and a regular expression is slow, so cells with plain ends are left as they are.
const startsVisibly = (value: Sql): Sql => sql`ascii(${value}) between 33 and 126`;
const trim = (value: Sql): Sql => sql`if(${startsVisibly(value)} and ${startsVisibly(sql`right(${value}, 1)`)},
  ${inUnicode(value)}, regexp_replace(${inUnicode(value)}, ${ownText(`^[${SPACES}]+|[${SPACES}]+$`)}, ''))`;

/** Of a column's cells, one that is further down this list overrules those before. */
const STORAGES: Storage[] = [
  'json',
  'text',
  'binary',
  'bits',
  'time',
  'ordered',
  'date',
  'clock',
  'integer',
  'decimal',
  'double',
  'single',
];

const UNITS: Record<GroupUnit, (clock: Sql) => Sql> = {
  year: (clock) => sql`(date(${clock}) - interval (dayofyear(${clock}) - 1) day)`,
  quarter: (clock) => sql`(${UNITS.year(clock)} + interval (quarter(${clock}) - 1) quarter)`,
  month: (clock) => sql`(date(${clock}) - interval (dayofmonth(${clock}) - 1) day)`,
  week: (clock) => sql`(date(${clock}) - interval weekday(${clock}) day)`,
  day: (clock) => sql`date(${clock})`,
  hour: (clock) => sql`(cast(date(${clock}) as datetime) + interval hour(${clock}) hour)`,
  weekday: (clock) => sql`weekday(${clock})`,
  hourOfDay: (clock) => sql`hour(${clock})`,
  sundayWeek: (clock) => sql`(date(${clock}) - interval (dayofweek(${clock}) - 1) day)`,
  quarterOfYear: (clock) => sql`quarter(${clock})`,
  monthOfYear: (clock) => sql`month(${clock})`,
  weekOfYear: (clock) => sql`week(${clock}, 0)`,
  dayOfYear: (clock) => sql`dayofyear(${clock})`,
  dayOfMonth: (clock) => sql`dayofmonth(${clock})`,
};

/**
 * No function names a type, so it is told from how a cell behaves. A function that does not suit the column's type is
 * refused even in a branch that is not taken, so only those are used that suit every type, vectors and points included.
 */
function typeOf(column: Sql): Sql {
  const written = sql`convert(cast(${column} as binary) using latin1)`;
  // Text and bytes have a coercibility below 5. Through coalesce, MySQL's JSON shows as text, and bits as a number.
  return sql`case when ${column} is null then null
    when coercibility(${column}) < 5 then case
      when charset(${column}) <> 'binary' then
        if(collation(${column}) = 'utf8mb4_bin' and left(${written}, 1) in ('{', '[') and json_valid(${written}), 'json', 'text')
      when coercibility(coalesce(${column})) = 5 and length(${column}) <= 8 then 'bits'
      when charset(coalesce(${column})) <> 'binary' then 'json'
      else 'binary' end
    when length(${column}) <> length(${written}) then 'ordered'
    when ${written} like '____-__-__ %' then 'clock'
    when ${written} like '____-__-__' then 'date'
    when ${written} regexp '^[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+){0,1}$' then 'time'
    when ${written} regexp '^-{0,1}[0-9]+([.][0-9]+){0,1}(e-{0,1}[0-9]+){0,1}$' then 'integer'
    else 'ordered' end`;
}

/**
 * A value that stands in for a null takes on the column's type. Only floating point loses a 1 beside 10^17, and only a
 * single writes a third with six digits. MySQL does that only once it has stored the value, which the limit forces.
 */
function numberTypes(columns: readonly Sql[], nulls: Sql): Sql {
  const ones = columns.map((column) => sql`coalesce(${column}, 0) + 100000000000000001 - 100000000000000000`);
  const thirds = columns.map((column) => sql`coalesce(${column}, cast(1 / 3e0 as float))`);
  const types = columns.map((_, index) => {
    const [one, third] = [raw(`one${index}`), raw(`third${index}`)];
    return sql`case when ${one} = 1 then if(${text(one)} like '%.%', 'decimal', 'integer')
      when ${text(third)} = '0.333333' then 'single' else 'double' end`;
  });
  const standIns = list([...numbered('one', ones), ...numbered('third', thirds)]);
  return sql`select ${list(numbered('v', types))} from (select ${standIns} from ${nulls} limit 1) t`;
}

/** The shortest double that reads back as this single. MySQL writes six digits of one, and it may need nine. */
function single(value: Sql): Sql {
  const exact = sql`cast(${value} as double)`;
  const toDigits = (digits: number): Sql => sql`round(${exact}, ${literal(digits - 1)} - floor(log10(abs(${exact}))))`;
  const tries = [sql`(${text(value)} + 0e0)`, toDigits(7), toDigits(8)];
  const cases = tries.map((rounded) => sql`when cast(${rounded} as float) = ${value} then ${rounded}`);
  return sql`case ${list(cases, ' ')} else ${toDigits(9)} end`;
}

/** Their times name no zone, so none is an instant. */
export const mysql: Dialect = {
  ...standard,
  syntax: {
    placeholder: '?',
    parameter: /\?/,
    comment: /(?:#|--(?=\s|$))[^\n]*|\/\*[\s\S]*?\*\//,
    string: /'(?:[^'\\]|''|\\[\s\S])*'|"(?:[^"\\]|""|\\[\s\S])*"/,
    quotedName: /`(?:[^`]|``)*`/,
    ignoredEnding: /offset \S+ rows?$/,
  },
  quote: (name) => raw(`\`${name.replaceAll('`', '``')}\``),
  repeatedNames: 'refused',

  typesByCell: true,
  typeOf,
  numberTypes,
  typingOf: (types) => ({ storage: STORAGES.findLast((storage) => types.includes(storage)) }),

  text,
  trim,
  isVisible: (value) => sql`(${startsVisibly(value)} or ${trim(value)} <> '')`,
  // A sort or a window looks only at the start of a long value.
  exact: (value) => sql`unhex(sha2(${inUnicode(value)}, 256))`,
  matches(cell, needles, match) {
    const folding = (value: Sql): Sql => sql`${inUnicode(value)} collate utf8mb4_unicode_520_ci`;
    if (match === 'equals') return sql`${folding(trim(cell))} in (${list(needles)})`;
    const literally = String(needles[0]).replace(/[!%_]/g, '!$&');
    return match === 'contains'
      ? sql`${folding(cell)} like ${`%${literally}%`} escape '!'`
      : sql`${folding(trim(cell))} like ${`${literally}%`} escape '!'`;
  },
  inUnicode,
  joined: (texts) => sql`concat(${list(texts)})`,
  // Its own trim takes one string, and no set of signs.
  trimmed: (value, end, signs) =>
    signs.length === 1
      ? sql`trim(${raw(end)} '${raw(signs)}' from ${value})`
      : sql`regexp_replace(${value}, '${raw(end === 'leading' ? `^[${signs}]+` : `[${signs}]+$`)}', '')`,
  jsonText: text,
  hex: (bytes) => sql`concat('0x', lower(hex(${bytes})))`,

  single,
  number: (numeral) =>
    castNumeral(numeral.replace('Infinity', String(Number.MAX_VALUE)), { whole: 'signed', double: 'double' }),
  numberIn: (cell) => sql`case when ${cell} regexp ${PLAIN_DECIMAL} then cast(${cell} as double) end`,
  writeNumber: text,
  fixed: (value, places) => text(sql`cast(${value} as decimal(65, ${literal(places)}))`),
  round: (value, digits) => sql`round(${value}, ${digits})`,

  time: (clock) => sql`cast(${clock} as datetime(6))`,
  // A cast may make the 30th of February a zero date.
  timeIn: (cell) => sql`case when ${cell} regexp ${PLAIN_TIME}
    and substr(${cell}, 9, 2) <= dayofmonth(last_day(concat(left(${cell}, 8), '01'))) then cast(${cell} as datetime(6)) end`,
  isTime: (value) => sql`dayofmonth(${value}) > 0`,
  writeTime: text,
  clockOf: (clock) => clock,
  unit: (clock, unit) => UNITS[unit](clock),

  sortBy: (value, direction) => sql`${value} is null, ${value} ${direction}`,
  // MySQL fails on one document or shape that outgrows this buffer, by default 256 KB. It takes only what it needs.
  roomToSort: raw('/*+ SET_VAR(sort_buffer_size = 32M) */'),
};

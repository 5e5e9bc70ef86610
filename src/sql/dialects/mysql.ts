import type { TimeUnit } from '../../data/query.ts';
import { list, literal, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect, Storage } from './dialect.ts';
import { castNumeral, PLAIN_DECIMAL, PLAIN_TIME, standard } from './standard.ts';

/** Unlike a cast, it keeps a column's collation. */
const text = (value: Sql): Sql => sql`concat(${value})`;

/** Of a column's cells, one that is further down this list overrules those before. */
const STORAGES: Storage[] = [
  'json',
  'text',
  'binary',
  'time',
  'ordered',
  'date',
  'clock',
  'integer',
  'decimal',
  'double',
  'single',
];

const UNITS: Record<TimeUnit, (clock: Sql) => Sql> = {
  year: (clock) => sql`(date(${clock}) - interval (dayofyear(${clock}) - 1) day)`,
  quarter: (clock) => sql`(${UNITS.year(clock)} + interval (quarter(${clock}) - 1) quarter)`,
  month: (clock) => sql`(date(${clock}) - interval (dayofmonth(${clock}) - 1) day)`,
  week: (clock) => sql`(date(${clock}) - interval weekday(${clock}) day)`,
  day: (clock) => sql`date(${clock})`,
  hour: (clock) => sql`(cast(date(${clock}) as datetime) + interval hour(${clock}) hour)`,
  weekday: (clock) => sql`weekday(${clock})`,
  hourOfDay: (clock) => sql`hour(${clock})`,
};

/** The shortest double that reads back as this single. MySQL writes six digits of one, and it may need nine. */
function single(value: Sql): Sql {
  const exact = sql`cast(${value} as double)`;
  const toDigits = (digits: number): Sql => sql`round(${exact}, ${literal(digits - 1)} - floor(log10(abs(${exact}))))`;
  const tries = [sql`(${text(value)} + 0e0)`, toDigits(7), toDigits(8)];
  const cases = tries.map((rounded) => sql`when cast(${rounded} as float) = ${value} then ${rounded}`);
  return sql`case ${list(cases, ' ')} else ${toDigits(9)} end`;
}

/** MySQL and MariaDB. Their times name no zone, so none is an instant. */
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

  // No function names a type. Only text has a character set, and bytes coerce as text does.
  typesByCell: true,
  typeOf: (column) => sql`case when ${column} is null then null
    when charset(${column}) <> 'binary' and coercibility(${column}) < 5 then
      if(collation(${column}) = 'utf8mb4_bin' and left(${column}, 1) in ('{', '[') and json_valid(${text(column)}), 'json', 'text')
    when coercibility(${column}) < 5 then 'binary'
    when ${text(column)} like '____-__-__ %' then 'clock'
    when ${text(column)} like '____-__-__' then 'date'
    when ${text(column)} regexp '^[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+){0,1}$' then 'time'
    when ${text(column)} regexp '^-{0,1}[0-9]+([.][0-9]+){0,1}(e-{0,1}[0-9]+){0,1}$' then 'integer'
    else 'ordered' end`,
  // Arithmetic on a UUID or a point is refused even in a branch that is not taken, so this is asked apart.
  numberTypeOf: (column) => sql`case
    when ${text(sql`(coalesce(${column}, 0) + 1) / 3`)} <> '0.3333333333333333' then
      if(${text(sql`coalesce(${column}, 0)`)} like '%.%', 'decimal', 'integer')
    when ${text(sql`coalesce(${column}, cast(1 / 3e0 as float))`)} = '0.333333' then 'single'
    else 'double' end`,
  typingOf: (types) => ({ storage: STORAGES.findLast((storage) => types.includes(storage)) }),

  text,
  // A sort or a window looks only at the start of a long value.
  exact: (value) => sql`unhex(sha2(convert(${value} using utf8mb4), 256))`,
  matches(cell, needles, match) {
    const folding = (value: Sql): Sql => sql`convert(${value} using utf8mb4) collate utf8mb4_unicode_520_ci`;
    if (match === 'equals') return sql`${folding(sql`trim(${cell})`)} in (${list(needles)})`;
    const literally = String(needles[0]).replace(/[!%_]/g, '!$&');
    return match === 'contains'
      ? sql`${folding(cell)} like ${`%${literally}%`} escape '!'`
      : sql`${folding(sql`ltrim(${cell})`)} like ${`${literally}%`} escape '!'`;
  },
  jsonText: text,
  hex: (bytes) => sql`concat('0x', lower(hex(${bytes})))`,

  single,
  number: (numeral) =>
    castNumeral(numeral.replace('Infinity', String(Number.MAX_VALUE)), { whole: 'signed', double: 'double' }),
  numberIn: (cell) => sql`case when ${cell} regexp ${PLAIN_DECIMAL} then cast(${cell} as double) end`,
  writeNumber: text,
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
};

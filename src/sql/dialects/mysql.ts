import type { TimeUnit } from '../../data/query.ts';
import { list, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect, Storage } from './dialect.ts';
import { castNumeral, PLAIN_DECIMAL, PLAIN_TIME, standard } from './standard.ts';

/** Unlike a cast, it keeps a column's collation. */
const text = (value: Sql): Sql => sql`concat(${value})`;

/** Of a column's cells, one that is further down this list overrules those before. */
const STORAGES: Storage[] = [
  'json',
  'text',
  'binary',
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

/** MySQL and MariaDB. Their times name no zone, so none is an instant. */
export const mysql: Dialect = {
  ...standard,
  syntax: {
    placeholder: '?',
    parameter: /\?/,
    comment: /(?:#|--(?=\s|$))[^\n]*|\/\*[\s\S]*?\*\//,
    string: /'(?:[^'\\]|''|\\[\s\S])*'|"(?:[^"\\]|""|\\[\s\S])*"/,
    quotedName: /`(?:[^`]|``)*`/,
  },
  quote: (name) => raw(`\`${name.replaceAll('`', '``')}\``),

  // No function names a type. Only text has a character set, bytes coerce as text does, and only doubles divide as such.
  typesByCell: true,
  typeOf: (column) => sql`case when ${column} is null then null
    when charset(${column}) <> 'binary' and coercibility(${column}) < 5 then
      if(collation(${column}) = 'utf8mb4_bin' and left(${column}, 1) in ('{', '[') and json_valid(${text(column)}), 'json', 'text')
    when coercibility(${column}) < 5 then 'binary'
    when ${text(column)} like '____-__-__ %' then 'clock'
    when ${text(column)} like '____-__-__' then 'date'
    when ${text(column)} regexp '[^-+.0-9e]|-.*-.*-' then 'ordered'
    when ${text(sql`(0 * ${column} + 1) / 3`)} = '0.3333333333333333' then
      if(${text(column)} + 0e0 = ${column}, 'double', 'single')
    when ${text(column)} like '%.%' then 'decimal'
    else 'integer' end`,
  typingOf: (types) => ({ storage: STORAGES.findLast((storage) => types.includes(storage)) }),

  text,
  exact: (value) => sql`cast(convert(${value} using utf8mb4) as binary)`,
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

  double: (value) => sql`cast(${value} as double)`,
  number: (numeral) =>
    castNumeral(numeral.replace('Infinity', String(Number.MAX_VALUE)), { whole: 'signed', double: 'double' }),
  numberIn: (cell) => sql`case when ${cell} regexp ${PLAIN_DECIMAL} then cast(${cell} as double) end`,
  writeNumber: text,
  round: (value, digits) => sql`round(${value}, ${digits})`,

  time: (clock) => sql`cast(${clock} as datetime(6))`,
  timeIn: (cell) => sql`case when ${cell} regexp ${PLAIN_TIME} then cast(${cell} as datetime(6)) end`,
  isTime: (value) => sql`dayofmonth(${value}) > 0`,
  writeTime: text,
  clockOf: (clock) => clock,
  unit: (clock, unit) => UNITS[unit](clock),

  sortBy: (value, direction) => sql`${value} is null, ${value} ${direction}`,
};

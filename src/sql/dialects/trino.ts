// The dialect of Trino.
import { list, literal, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect } from './dialect.ts';
import {
  castNumeral,
  matchesFolded,
  PLAIN_DECIMAL,
  PLAIN_TIME,
  regionNamed,
  STANDARD_SYNTAX,
  standard,
  truncated,
  valueIn,
} from './standard.ts';

const text = (value: Sql): Sql => sql`cast(${value} as varchar)`;
const clock = (value: Sql): Sql => sql`cast(${value} as timestamp(6))`;
const fold = (cell: Sql): Sql => sql`lower(regexp_replace(normalize(${cell}, NFKD), '[\\u0300-\\u036f]', ''))`;

/** Its own percentiles are estimates, so it has no `quantile`. */
export const trino: Dialect = {
  ...standard,
  syntax: STANDARD_SYNTAX,
  repeatedNames: 'kept',

  typeOf: (column) => sql`typeof(${column})`,

  text,
  matches: matchesFolded(fold, standard.trim),
  // Its LIKE can miss text that starts inside a near match, as 0.00 does in 1000.00.
  isLike(cell, pattern) {
    const expression = pattern.replace(/[.+]/g, '[$&]').replaceAll('_', '.').replaceAll('%', '.*');
    return sql`regexp_like(${cell}, ${`^${expression}$`})`;
  },
  jsonText: (value) => sql`json_format(cast(${value} as json))`,
  hex: (bytes) => sql`('0x' || lower(to_hex(${bytes})))`,

  // A cast writes seven digits of a single, and it may need nine.
  single: (value) => sql`try_cast(format('%s', ${value}) as double)`,
  number: (numeral) => castNumeral(numeral, { whole: 'bigint', double: 'double' }),
  numberIn: (cell) => sql`case when regexp_like(${cell}, ${PLAIN_DECIMAL}) then try_cast(${cell} as double) end`,
  writeNumber: text,
  // Only through its text is the double 1.005 a half.
  fixed: (value, places) => text(sql`try_cast(${text(value)} as decimal(38, ${literal(places)}))`),
  isNumber: (value, storage) => (storage === 'decimal' ? undefined : sql`not is_nan(${value})`),

  time(written, isInstant) {
    const time = clock(sql`${written.replace('T', ' ')}`);
    return isInstant ? sql`with_timezone(${time}, 'UTC')` : time;
  },
  timeIn: (cell) =>
    sql`case when regexp_like(${cell}, ${PLAIN_TIME}) then try_cast(replace(${cell}, 'T', ' ') as timestamp(6)) end`,
  writeTime: text,
  clockOf: (instant, zone) => clock(sql`at_timezone(${instant}, ${regionNamed(zone)})`),
  unit: (value, unit) => truncated(clock(value), unit, 'day_of_week'),

  anyValue: (values, test) =>
    sql`any_match(array[${list(values.map(valueIn))}], one_value -> ${test(raw('one_value'))})`,
  page: (limit, offset) => sql`offset ${offset} limit ${limit ?? sql`all`}`,
};

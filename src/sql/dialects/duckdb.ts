// The dialect of DuckDB.
import { list, literal, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect } from './dialect.ts';
import {
  castNumeral,
  matchesFolded,
  PLAIN_DECIMAL,
  PLAIN_TIME,
  POSTGRES_SYNTAX,
  regionNamed,
  standard,
  truncated,
  valueIn,
} from './standard.ts';

const text = (value: Sql): Sql => sql`cast(${value} as varchar)`;
const fold = (cell: Sql): Sql => sql`lower(strip_accents(${cell}))`;
// Trimming every cell would triple the time of a query, so those with plain ends are left as they are.
const startsVisibly = (cell: Sql): Sql => sql`${cell} between '!' and '~'`;
const trim = (cell: Sql): Sql =>
  sql`case when ${startsVisibly(cell)} and ${startsVisibly(sql`(${cell})[-1]`)} then ${cell} else ${standard.trim(cell)} end`;

/** Reading text as a decimal of over 18 digits takes a hundred times as long, so a narrow one is tried first. */
function fixed(value: Sql, places: number): Sql {
  const widths = places < 18 ? [18, 38] : [38];
  const tries = widths.map((width) =>
    text(sql`try_cast(${text(value)} as decimal(${literal(width)}, ${literal(places)}))`),
  );
  return sql`coalesce(${list(tries)})`;
}

export const duckdb: Dialect = {
  ...standard,
  syntax: { ...POSTGRES_SYNTAX, parameter: /[$?]\d+|\?/ },
  repeatedNames: /_\d+$/,
  namesOf: (rows) => sql`select column_name as name from (describe ${rows})`,

  typeOf: (column) => sql`typeof(${column})`,

  text,
  trim,
  isVisible: (cell) => sql`(${startsVisibly(cell)} or ${standard.isVisible(cell)})`,
  matches: matchesFolded(fold, trim),
  jsonText: (value) => text(sql`to_json(${value})`),
  hex: (bytes) => sql`('0x' || lower(hex(${bytes})))`,

  number: (numeral) => castNumeral(numeral, { whole: 'bigint', double: 'double' }),
  numberIn: (cell) => sql`case when regexp_matches(${cell}, ${PLAIN_DECIMAL}) then try_cast(${cell} as double) end`,
  writeNumber: text,
  fixed,
  inFull: (value, places) => sql`case when ${text(value)} like '%e%' or ${text(value)} not like '%.%'
    then ${fixed(value, places)} else ${text(value)} end`,
  isNumber: (value, storage) => (storage === 'decimal' ? undefined : sql`not isnan(${value})`),
  // The careful sum gives NaN for an infinite cell.
  sumDoubles: (value) => sql`coalesce(nullif(fsum(${value}), 'NaN'), sum(${value}))`,
  quantile: (value, share) => sql`quantile_cont(${value}, ${share})`,

  timeIn: (cell) => sql`case when regexp_matches(${cell}, ${PLAIN_TIME}) then try_cast(${cell} as timestamp) end`,
  writeTime: text,
  clockOf: (instant, zone) => sql`timezone(${text(sql`${regionNamed(zone)}`)}, ${instant})`,
  unit: (clock, unit) => truncated(clock, unit, 'isodow'),

  anyValue: (values, test) =>
    values.length === 1
      ? standard.anyValue(values, test)
      : sql`len(list_filter([${list(values.map(valueIn))}], lambda one_value: ${test(raw('one_value'))})) > 0`,
};

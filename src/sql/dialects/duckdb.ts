import { type Sql, sql } from '../fragment.ts';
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
} from './standard.ts';

const text = (value: Sql): Sql => sql`cast(${value} as varchar)`;
const fold = (cell: Sql): Sql => sql`lower(strip_accents(${cell}))`;

export const duckdb: Dialect = {
  ...standard,
  syntax: { ...POSTGRES_SYNTAX, parameter: /[$?]\d+|\?/ },

  typeOf: (column) => sql`typeof(${column})`,

  text,
  // Trimming every cell would triple the time of a grouping.
  isFilled: (cell) => sql`(${cell} >= '!' or ${standard.isFilled(cell)})`,
  matches: (...asked) => matchesFolded(fold, ...asked),
  jsonText: (value) => text(sql`to_json(${value})`),
  hex: (bytes) => sql`('0x' || lower(hex(${bytes})))`,

  number: (numeral) => castNumeral(numeral, { whole: 'bigint', double: 'double' }),
  numberIn: (cell) => sql`case when regexp_matches(${cell}, ${PLAIN_DECIMAL}) then try_cast(${cell} as double) end`,
  writeNumber: text,
  isNumber: (value, storage) => (storage === 'decimal' ? undefined : sql`not isnan(${value})`),
  // The careful sum gives NaN for an infinite cell.
  sumDoubles: (value) => sql`coalesce(nullif(fsum(${value}), 'NaN'), sum(${value}))`,
  quantile: (value, share) => sql`quantile_cont(${value}, ${share})`,

  timeIn: (cell) => sql`case when regexp_matches(${cell}, ${PLAIN_TIME}) then try_cast(${cell} as timestamp) end`,
  writeTime: text,
  clockOf: (instant, zone) => sql`timezone(${text(sql`${regionNamed(zone)}`)}, ${instant})`,
  unit: (clock, unit) => truncated(clock, unit, 'isodow'),
};

// The dialect of PostgreSQL.
import { literal, type Sql, sql } from '../fragment.ts';
import type { Dialect } from './dialect.ts';
import {
  castNumeral,
  matchesFolded,
  PLAIN_DECIMAL,
  PLAIN_TIME,
  POSTGRES_SYNTAX,
  regionNamed,
  standard,
  storageNamed,
  truncated,
} from './standard.ts';

const text = (value: Sql): Sql => sql`cast(${value} as text)`;

const jsonScalarText = (value: Sql): Sql => sql`(to_json(${value}) #>> '{}')`;

/**
 * Drops case and accents without the `unaccent` extension. ASCII cells skip the slow part. The collation is reset,
 * since some cannot be searched.
 */
function fold(given: Sql): Sql {
  const cell = sql`(${given} collate "default")`;
  const bare = sql`regexp_replace(normalize(${cell}, nfkd), E'[\\u0300-\\u036f]', '', 'g')`;
  return sql`lower(case when octet_length(${cell}) = length(${cell}) then ${cell} else ${bare} end)`;
}

/** A cast of the 30th of February would fail the whole query. */
function timeIn(cell: Sql): Sql {
  const lastDay = sql`extract(day from cast(left(${cell}, 8) || '01' as date) + interval '1 month -1 day')`;
  return sql`case when ${cell} collate "C" !~ ${PLAIN_TIME} or left(${cell}, 4) = '0000' then null
    when cast(substr(${cell}, 9, 2) as integer) <= ${lastDay} then cast(${cell} as timestamp) end`;
}

export const postgres: Dialect = {
  ...standard,
  syntax: POSTGRES_SYNTAX,
  repeatedNames: 'kept',
  // Unlike jsonb, json keeps a key that is repeated.
  namesOf: (_, nulls) => sql`select k.name from (select t.* from ${nulls}) t,
    json_object_keys(to_json(t.*)) with ordinality as k (name, place) order by k.place`,

  // Beside a null, a domain is taken as the type that it is made from.
  typeOf: (column) => text(sql`pg_typeof(coalesce(${column}, null))`),
  typingOf: ([type = '']) => ({ storage: type === 'money' ? 'money' : storageNamed(type) }),

  text,
  shownText: jsonScalarText,
  exact: (value) => sql`(${value} collate "C")`,
  matches: matchesFolded(fold, standard.trim),
  jsonText: (value) => text(sql`to_json(${value})`),
  hex: (bytes) => sql`('0x' || encode(${bytes}, 'hex'))`,

  double: (value) => sql`cast(${value} as double precision)`,
  number: (numeral) => castNumeral(numeral, { whole: 'bigint', double: 'numeric' }),
  numberIn: (cell) => sql`case when ${cell} collate "C" ~ ${PLAIN_DECIMAL} then cast(${cell} as numeric) end`,
  writeNumber: text,
  // A double that is cast to a numeric keeps only 15 digits, and its text keeps all.
  fixed: (value, places) => text(sql`round(cast(${text(value)} as numeric), ${literal(places)})`),
  isNumber: (value) => sql`${value} <> 'NaN'`,
  sumDoubles: (value) => sql`sum(cast(${value} as numeric))`,
  round: (value, digits) => standard.round(sql`cast(${value} as numeric)`, digits),
  quantile: (value, share) => sql`percentile_cont(${share}) within group (order by ${value})`,

  timeIn,
  // A cast would follow the session's DateStyle.
  writeTime: jsonScalarText,
  clockOf: (instant, zone) => sql`(${instant} at time zone ${text(sql`${regionNamed(zone)}`)})`,
  unit: (clock, unit) => truncated(sql`cast(${clock} as timestamp)`, unit, 'isodow'),
};

// SQLite has no type for times, so here a time is its milliseconds since 1970.
import type { TimeUnit } from '../../data/query.ts';
import { DAY, HOUR } from '../../data/values/calendar.ts';
import { anyOf, empty, FALSE, literal, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect } from './dialect.ts';
import { matchesByGlob } from './sqlite-text.ts';
import { typingOfCells } from './sqlite-types.ts';
import { offsetIn } from './sqlite-zones.ts';
import { STANDARD_SYNTAX, standard, valueIn } from './standard.ts';

const text = (value: Sql): Sql => sql`cast(${value} as text)`;
const formatted = (format: string, clock: Sql, modifiers = sql``): Sql =>
  sql`strftime('${raw(format)}', ${clock} / 1000.0, 'unixepoch'${modifiers})`;
const moved = (clock: Sql, modifiers: Sql): Sql => sql`(${formatted('%s', clock, sql`, ${modifiers}`)} * 1000)`;
const floored = (clock: Sql, span: number): Sql => sql`(floor(${clock} * 1.0 / ${literal(span)}) * ${literal(span)})`;

const UNITS: Record<TimeUnit, (clock: Sql) => Sql> = {
  year: (clock) => moved(clock, sql`'start of year'`),
  quarter: (clock) => moved(clock, sql`'start of month', '-' || ((${formatted('%m', clock)} - 1) % 3) || ' months'`),
  month: (clock) => moved(clock, sql`'start of month'`),
  week: (clock) => moved(clock, sql`'start of day', '-6 days', 'weekday 1'`),
  day: (clock) => floored(clock, DAY),
  hour: (clock) => floored(clock, HOUR),
  weekday: (clock) => sql`((${formatted('%w', clock)} + 6) % 7)`,
  hourOfDay: (clock) => sql`(${formatted('%H', clock)} + 0)`,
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

  typesByCell: true,
  typeOf: (column) => sql`case when typeof(${column}) = 'blob' then 'blob:'
    when trim(${column}) <> '' then typeof(${column}) || ':' || substr(${column}, 1, 40) end`,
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

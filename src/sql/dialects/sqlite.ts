// SQLite has no type for times, so here a time is its milliseconds since 1970.
import type { TimeUnit } from '../../data/query.ts';
import { DAY, HOUR } from '../../data/values/calendar.ts';
import { FALSE, literal, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect } from './dialect.ts';
import { matchesByGlob } from './sqlite-text.ts';
import { typingOfCells } from './sqlite-types.ts';
import { offsetIn } from './sqlite-zones.ts';
import { STANDARD_SYNTAX, standard } from './standard.ts';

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
  numberIn: (cell) => sql`case when typeof(${cell}) in ('integer', 'real') then ${cell}
    when trim(${cell}) glob '*[0-9]' and ltrim(trim(${cell}), '+-') not glob '*[^0-9.]*'
      and ltrim(trim(${cell}), '+-') not glob '0[0-9]*' and trim(${cell}) not glob '*.*.*'
      and trim(${cell}) not glob '[-+][-+]*' then cast(${cell} as numeric) end`,
  // Its own text has only 15 digits of a double, and drivers give those exactly.
  writeNumber: (value) => sql`case when typeof(${value}) = 'integer' then ${text(value)} else ${value} end`,
  deviation: undefined,

  time: (clock) => sql`${Date.parse(`${clock}Z`)}`,
  timeIn,
  writeTime: (clock) => formatted('%Y-%m-%d %H:%M:%f', clock),
  clockOf: (instant, zone) => sql`(${instant} + ${offsetIn(zone, instant)})`,
  unit: (clock, unit) => UNITS[unit](clock),
};

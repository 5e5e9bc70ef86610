// What most databases agree on.
import type { GroupUnit } from '../../data/query.ts';
import { allOf, anyOf, list, literal, ownText, raw, type Sql, sql } from '../fragment.ts';
import type { Dialect, Guarded, Storage, Syntax, Typing } from './dialect.ts';

/** By a type's name, in any of the dialects. The first that fits holds, and any other type is read as text. */
const STORAGES: [RegExp, Storage][] = [
  [/\]$|^(jsonb?|(array|row|struct|map|union)\(.*)$/s, 'json'],
  [/^(u?(tiny|small|medium|big|huge)?int(eger|\d)?|(big|small)?serial)$/, 'integer'],
  [/^(decimal|numeric|number)\b/, 'decimal'],
  [/^(double( precision)?|float8)$/, 'double'],
  [/^(real|float4?)$/, 'single'],
  [/^bool(ean)?$/, 'boolean'],
  [/^date$/, 'date'],
  [/^timestamp(tz|.* with time zone)$/, 'instant'],
  [/^(timestamp|datetime)/, 'clock'],
  [/^uuid$/, 'uuid'],
  [/^time\b/, 'time'],
  [/^(inet|cidr|ipaddress)$/, 'ordered'],
  [/^interval/, 'interval'],
  [/^(bytea|blob|varbinary)$/, 'binary'],
];

export function storageNamed(type: string): Storage {
  return STORAGES.find(([name]) => name.test(type.toLowerCase()))?.[1] ?? 'text';
}

// These have no question mark, which some drivers would take for a parameter even in a string.
export const PLAIN_DECIMAL: Sql = raw("'^ *[-+]{0,1}([0-9]+([.][0-9]+){0,1}|[.][0-9]+) *$'");
export const PLAIN_TIME: Sql = raw(
  "'^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+){0,1}){0,1}){0,1}$'",
);

export const STANDARD_SYNTAX: Syntax = {
  placeholder: '?',
  parameter: /\?/,
  comment: /--[^\r\n]*|\/\*[\s\S]*?\*\//,
  string: /'(?:[^']|'')*'/,
  quotedName: /"(?:[^"]|"")*"/,
};

/** Comments nest, and a string may have backslashes after an `E` or stand between dollar signs. */
export const POSTGRES_SYNTAX: Syntax = {
  ...STANDARD_SYNTAX,
  placeholder: '$',
  parameter: /\$\d+/,
  comment: /--[^\r\n]*|\/\*(?:(?!\/\*|\*\/)[\s\S]|\/\*(?:(?!\/\*|\*\/)[\s\S])*\*\/)*\*\//,
  string:
    /[eE]'(?:[^'\\]|''|\\[\s\S])*'|'(?:[^']|'')*'|(?<tag>\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$)[\s\S]*?\k<tag>/,
};

/** The sorts of white space that are met in data. */
export const SPACES = ' \t\n\r\u00a0';

export const standard = {
  quote: (name: string): Sql => raw(`"${name.replaceAll('"', '""')}"`),
  typesByCell: false,
  typingOf: ([type = '']: readonly string[]): Typing => ({ storage: storageNamed(type) }),
  trim: (text: Sql): Sql => sql`trim(${text}, ${ownText(SPACES)})`,
  isVisible: (text: Sql): Sql => sql`${standard.trim(text)} <> ''`,
  isLike: (text: Sql, pattern: string): Sql => sql`${text} like ${pattern}`,
  joined: (texts: readonly Sql[]): Sql => sql`(${list(texts, ' || ')})`,
  trimmed: (text: Sql, end: 'leading' | 'trailing', signs: string): Sql =>
    sql`${raw(end === 'leading' ? 'ltrim' : 'rtrim')}(${text}, '${raw(signs)}')`,
  double: (value: Sql): Sql => sql`cast(${value} as double)`,
  time: (clock: string, isInstant: boolean): Sql =>
    isInstant ? sql`cast(${`${clock}Z`} as timestamptz)` : sql`cast(${clock} as timestamp)`,
  deviation: (value: Sql): Sql => sql`stddev_samp(${value})`,
  sumDoubles: (value: Sql): Sql => sql`sum(${value})`,
  round: (value: Sql, digits: Sql): Sql => sql`round(${value}, cast(${digits} as integer))`,
  anyValue: (values: readonly Guarded[], test: (value: Sql) => Sql): Sql =>
    anyOf(values.map(({ plain, present }) => allOf([present, test(plain)]))),
  sortBy: (value: Sql, direction: Sql): Sql => sql`${value} ${direction} nulls last`,
  page: (limit: Sql | undefined, offset: Sql): Sql =>
    sql`limit ${limit ?? literal(Number.MAX_SAFE_INTEGER)} offset ${offset}`,
};

export function valueIn({ plain, present }: Guarded): Sql {
  return present ? sql`case when ${present} then ${plain} end` : plain;
}

/** Functions that look for text itself, so that `%` and `_` mean nothing. Both sides go through `fold`. */
export function matchesFolded(fold: (text: Sql) => Sql, trim: (text: Sql) => Sql): Dialect['matches'] {
  return (text, needles, match) => {
    const sought = needles.map((needle) => fold(sql`cast(${needle} as varchar)`));
    const contains = anyOf(sought.map((needle) => sql`strpos(${fold(text)}, ${needle}) > 0`));
    if (match === 'contains') return contains;
    const trimmed = fold(trim(text));
    const holds =
      match === 'equals' ? sql`${trimmed} in (${list(sought)})` : sql`starts_with(${trimmed}, ${list(sought)})`;
    // Trimming is slow, so one text is first looked for anywhere in the cell.
    return needles.length === 1 ? allOf([contains, holds]) : holds;
  };
}

/** The narrowest type that holds a numeral, so that a column is not converted to be compared, and its index serves. */
export function castNumeral(numeral: string, types: { whole: string; double: string }): Sql {
  const [, whole, fraction = ''] = /^-?(\d+)(?:\.(\d+))?$/.exec(numeral) ?? [];
  const digits = whole === undefined ? Infinity : whole.length + fraction.length;
  if (!fraction && digits <= 18) return sql`cast(${numeral} as ${raw(types.whole)})`;
  const isLong = digits > 17 && digits <= 38 && (!fraction || String(Number(numeral)) !== numeral);
  return sql`cast(${numeral} as ${isLong ? sql`decimal(38, ${literal(fraction.length)})` : raw(types.double)})`;
}

const EXTRACTED: Partial<Record<GroupUnit, string>> = {
  hourOfDay: 'hour',
  dayOfMonth: 'day',
  dayOfYear: 'doy',
  monthOfYear: 'month',
  quarterOfYear: 'quarter',
};

/** `weekday` is the name of the field that counts from 1 for Monday. */
export function truncated(clock: Sql, unit: GroupUnit, weekday: string): Sql {
  const part = (field: string): Sql => sql`extract(${raw(field)} from ${clock})`;
  if (unit === 'weekday') return sql`(${part(weekday)} - 1)`;
  if (unit === 'sundayWeek') return sql`(date_trunc('week', ${clock} + interval '1' day) - interval '1' day)`;
  if (unit === 'weekOfYear') return sql`floor((${part('doy')} + 6 - mod(${part(weekday)}, 7)) / 7)`;
  const field = EXTRACTED[unit];
  return field ? part(field) : sql`date_trunc('${raw(unit)}', ${clock})`;
}

/** Databases read a name such as `CET` as a fixed offset, and not as the zone that has summer time. */
export function regionNamed(timeZone: string): string {
  return timeZone.includes('/') ? timeZone : new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
}

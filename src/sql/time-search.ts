// Looks for text in a column of dates or times, with its year first and as its format draws it.
import type { ColumnInfo } from '../data/column-info.ts';
import { DAY, HOUR } from '../data/values/calendar.ts';
import { foldText } from '../data/values/text.ts';
import { MODELS_LOCALE, timeFormat, YEAR_FIRST } from '../data/values/write.ts';
import type { Dialect, Match } from './dialects/dialect.ts';
import { clockIn, type Field } from './field.ts';
import { anyOf, list, literal, raw, type Sql, sql } from './fragment.ts';
import type { ValueSearch } from './number-search.ts';

/** After the seconds of an instant. */
const ZONE = /(?<=:\d\d(\.\d+)?)((\.000)?z|[-+]\d\d:\d\d)$/i;
/** A Monday, and the first of a month of 31 days. */
const START = Date.UTC(2024, 0, 1);

const timesOf = (length: number, timeAt: (index: number) => number): number[] =>
  Array.from({ length }, (_, index) => timeAt(index));
const HOURS = timesOf(24, (hour) => START + hour * HOUR);
/** The parts of a time that Intl writes for us, each with a time for every value that it can have. */
const SAMPLES: Partial<Record<Intl.DateTimeFormatPartTypes, number[]>> = {
  month: timesOf(12, (month) => Date.UTC(2024, month, 1)),
  day: timesOf(31, (day) => START + day * DAY),
  weekday: timesOf(7, (day) => START + day * DAY),
  hour: HOURS,
  dayPeriod: HOURS,
};
/** Where a time with its year first has the two digits of each part, counted from 1. */
const PLACES = { year: 3, month: 6, day: 9, hour: 12, dayPeriod: 12, minute: 15, second: 18 };

/** One part of a formatted time. `texts` has each that it can be, in order, or nothing if it is the plain digits. */
interface Part {
  type: keyof typeof PLACES | 'weekday' | 'literal' | 'fullYear';
  texts: string[];
}

/** Without a `locale` the model asks, and it reads each time with its year first besides what is drawn. */
export function timeSearch(
  field: Field,
  text: string,
  match: Match,
  dialect: Dialect,
  locale: string | undefined,
): ValueSearch {
  const { info } = field;
  const parts = info.format && partsOf(info, locale ?? MODELS_LOCALE);
  const ways: ((clock: Sql) => Sql)[] = [];

  const plain = (info.zone ? text.replace(ZONE, '') : text).replace(/t/i, ' ');
  // Under a format the person does not see the plain form, and must not get rows for its seconds.
  const isCovered = parts && locale && !YEAR_FIRST.test(text);
  if (!isCovered && /^[-\d:. ]+$/.test(plain) && /\d/.test(plain)) {
    ways.push((clock) => dialect.matches(plainText(info, clock, /[0.]$/.test(plain), dialect), [plain], match));
  }
  if (parts) {
    const wanted = withAsciiDigits(foldText(text), timeFormat(info, locale ?? MODELS_LOCALE));
    // Most searches have a letter that the format never writes, and so cost nothing.
    const signs = `0123456789${parts.flatMap(({ texts }) => texts).join('')}`;
    if ([...wanted].every((sign) => signs.includes(sign))) {
      const drawn = (clock: Sql): Sql => dialect.joined(parts.map((part) => partText(part, info, clock, dialect)));
      ways.push((clock) => sql`(${clock} is not null and ${dialect.matches(drawn(clock), [wanted], match)})`);
    }
  }
  const found = dialect.anyValue([{ plain: clockIn(field, dialect) }], (clock) => anyOf(ways.map((way) => way(clock))));
  return { conditions: ways.length > 0 ? [found] : [], ignoresFormat: info.format !== undefined && !parts };
}

/** Databases pad a fraction of a second in their own ways. Where zeros count, it has three digits, or all, or none. */
function plainText({ type }: ColumnInfo, clock: Sql, zerosCount: boolean, dialect: Dialect): Sql {
  const written = dialect.writeTime(clock);
  if (type === 'date') return sql`substr(${written}, 1, 10)`;
  const spaced = sql`replace(${written}, 'T', ' ')`;
  if (!zerosCount) return spaced;
  const fraction = dialect.trimmed(sql`substr(${written}, 20)`, 'trailing', '.0');
  const padded = sql`substr(${dialect.joined([fraction, sql`'00'`])}, 1, 4)`;
  const drawn = sql`case when length(${fraction}) in (2, 3) then ${padded} else ${fraction} end`;
  return dialect.joined([sql`substr(${spaced}, 1, 19)`, drawn]);
}

/** With ASCII digits. Nothing for a format that has more than a clock tells, such as a zone's name or another calendar. */
function partsOf(info: ColumnInfo, locale: string): Part[] | undefined {
  const own = timeFormat(info, locale);
  const isZoneNamed = own.formatToParts(START).some(({ type }) => type === 'timeZoneName');
  if (isZoneNamed || own.resolvedOptions().calendar !== 'gregory') return undefined;
  const writer = timeFormat({ type: info.type, format: { ...info.format, numberingSystem: 'latn' } }, locale);
  const layoutAt = (time: number): string =>
    JSON.stringify(writer.formatToParts(time).map(({ type, value }) => (type === 'literal' ? value : type)));
  // In some languages, the words between the parts change with the month or the hour.
  if (new Set([...(SAMPLES.month ?? []), ...HOURS].map(layoutAt)).size > 1) return undefined;

  const parts = writer.formatToParts(START).map(({ type, value }, place): Part | undefined => {
    if (type === 'literal') return { type, texts: [foldText(value)] };
    if (type === 'year' && value.length === 4) return { type: 'fullYear', texts: [] };
    if (type !== 'weekday' && !(type in PLACES)) return undefined;
    const texts = (SAMPLES[type] ?? []).map((time) => foldText(writer.formatToParts(time)[place]?.value ?? ''));
    return { type: type as Part['type'], texts };
  });
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

function partText({ type, texts }: Part, info: ColumnInfo, clock: Sql, dialect: Dialect): Sql {
  const written = dialect.writeTime(clock);
  const words = texts.map((text) => dialect.text(sql`${text}`));
  const choose = (key: Sql, keyAt: (index: number) => Sql): Sql =>
    sql`case ${key} ${list(
      words.map((word, index) => sql`when ${keyAt(index)} then ${word}`),
      ' ',
    )} end`;
  if (type === 'literal') return words[0] as Sql;
  if (type === 'fullYear') return sql`substr(${written}, 1, 4)`;
  if (type === 'weekday') return choose(dialect.unit(clock, 'weekday'), literal);
  const isOfDay = PLACES[type] <= PLACES.day;
  const digits = isOfDay || info.type !== 'date' ? sql`substr(${written}, ${literal(PLACES[type])}, 2)` : sql`'00'`;
  if (words.length === 0) return digits;
  return choose(digits, (index) => raw(`'${String(isOfDay ? index + 1 : index).padStart(2, '0')}'`));
}

/** A digit of any other system than the format's becomes a sign that no format writes. */
function withAsciiDigits(text: string, format: Intl.DateTimeFormat): string {
  const options = { numberingSystem: format.resolvedOptions().numberingSystem, useGrouping: false };
  const digits = [...new Intl.NumberFormat('en', options).format(9876543210)].reverse();
  return text.replace(/\p{Nd}/gu, (digit) => (digits.includes(digit) ? String(digits.indexOf(digit)) : '\ufffd'));
}

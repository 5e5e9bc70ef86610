// Looks for text in a column of numbers. The text is put into the plain form of number-text.ts, and what a format
// writes around the digits is matched here, so the database needs to know no locale.
import { comparableNumber } from '../data/values/text.ts';
import { MODELS_LOCALE, separatorsOf, signsOf } from '../data/values/write.ts';
import type { Dialect } from './dialects/dialect.ts';
import type { Field } from './field.ts';
import { allOf, anyOf, type Sql, sql } from './fragment.ts';
import { NumberText, type Places } from './number-text.ts';

const NUMERAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;
const SEPARATOR = separatorsOf(',');
/** These options round or pad in ways that are not written in SQL. */
const UNWRITTEN = /^(m..imumSignificantDigits|minimumIntegerDigits|rounding|trailingZeroDisplay)/;

/** How a locale writes the digits of a number. */
class Notation {
  readonly #plain = new Map<string, string>();
  readonly #separators: RegExp;

  constructor(locale: string, format: Intl.NumberFormatOptions = {}) {
    const signs = signsOf(locale, format);
    const write = new Intl.NumberFormat(locale, { numberingSystem: format.numberingSystem }).format;
    this.#separators = separatorsOf(comparableNumber(signs.group));
    for (let digit = 0; digit < 10; digit++) this.#plain.set(comparableNumber(write(digit)), String(digit));
    this.#plain.set(comparableNumber(signs.group), ',').set(comparableNumber(signs.point), '.');
  }

  withoutSeparators(text: string): string {
    return text.replace(this.#separators, '');
  }

  /** With ASCII digits, a decimal point, and commas between groups. Nothing if it has a sign that is not in `others`. */
  read(text: string, others = ''): string | undefined {
    const signs = [...text].map((sign) => this.#plain.get(sign) ?? (others.includes(sign) ? sign : undefined));
    return signs.includes(undefined) ? undefined : signs.join('');
  }
}

/** What a format writes around the digits of the numbers of one sign. */
interface Surround {
  before: string;
  after: string;
}

interface Layout {
  places: Places;
  isPercent: boolean;
  /** The whole part of a large number, such as `000,000,000`. */
  groups: string;
  negative: Surround;
  zero: Surround;
  positive: Surround;
}

interface Search {
  wanted: string;
  isAtStart: boolean;
  isPerson: boolean;
  dialect: Dialect;
  notation: Notation;
  layout: Layout | undefined;
}

export interface ValueSearch {
  /** Under any of these, a cell has the text. */
  conditions: Sql[];
  /** The column's format could not be followed, so the plain form was searched in its place. */
  ignoresFormat: boolean;
}

/**
 * Searches columns that have one storage and are drawn alike. Without a `locale` the model asks, and it reads every
 * digit besides what is drawn.
 */
export function numberSearch(
  fields: readonly Field[],
  text: string,
  isAtStart: boolean,
  dialect: Dialect,
  locale: string | undefined,
): ValueSearch {
  const wanted = comparableNumber(text);
  if (!/\p{Nd}/u.test(wanted)) return { conditions: [], ignoresFormat: false };
  const { info, storage } = fields[0] as Field;
  const notation = new Notation(locale ?? MODELS_LOCALE, info.format);
  const layout = info.format && layoutOf(info.format, locale ?? MODELS_LOCALE);
  const search = { wanted, isAtStart, dialect, notation, layout, isPerson: locale !== undefined };
  const ignoresFormat = info.format !== undefined && !layout;
  const passes = (field: Field): Sql =>
    anyOf([...(layout ? formattedWays(field, layout, search) : []), ...plainWays(field, search)]);
  // Whole numbers of two types may have no type in common, and their test is short.
  if (storage === 'integer') return { conditions: fields.map(passes), ignoresFormat };
  if (storage !== 'decimal') {
    const found = dialect.anyValue(fields, (plain) => passes({ info, storage, plain }));
    return { conditions: [found], ignoresFormat };
  }

  // A decimal is drawn as a double, unless that would lose digits and no format asks for it.
  const doubles = fields.map((field) => {
    const isShort = info.format ? undefined : sql`not ${new NumberText(field, dialect).isLong}`;
    return { plain: dialect.double(field.plain), present: allOf([field.present, isShort]) };
  });
  const inLong = fields.flatMap((field) => {
    const { isLong, asStored } = new NumberText(field, dialect);
    return info.format && locale ? [] : hasDigits(asStored, field.plain, search).map((has) => allOf([has, isLong]));
  });
  const found = dialect.anyValue(doubles, (plain) => passes({ info, storage: 'double', plain }));
  return { conditions: [found, ...inLong], ignoresFormat };
}

/** The condition, if any can hold, under which this plain text of a number has what is wanted. */
function hasDigits(cell: Sql, value: Sql, { wanted, isAtStart, dialect, notation }: Search): Sql[] {
  const typed = notation.read(wanted, '0123456789-+e');
  const digits = typed?.replace(SEPARATOR, '');
  if (digits === undefined || digits.includes(',')) return [];
  // Digits with their separators are found in a number that has thousands.
  const isLarge = digits === typed ? undefined : sql`abs(${dialect.double(value)}) >= 1000`;
  return [allOf([isLarge, dialect.isLike(cell, `${isAtStart ? '' : '%'}${digits}%`)])];
}

function plainWays(field: Field, search: Search): Sql[] {
  const { wanted, dialect, notation, layout, isPerson } = search;
  const { info, plain, storage } = field;
  const written = new NumberText(field, dialect);
  const ways = layout ? [] : hasDigits(written.drawn, plain, search);
  if (!isPerson && (layout || storage !== 'integer')) ways.push(...hasDigits(written.exact, plain, search));
  // All of a number may be pasted from elsewhere, with a decimal point whatever the locale.
  const pasted = notation.withoutSeparators(wanted);
  const number = NUMERAL.test(pasted) ? Number(pasted) : NaN;
  if (Number.isFinite(number) && (isPerson ? info.format || info.decimals : String(number) === pasted)) {
    ways.push(sql`${plain} = ${dialect.number(/^-?\d{16,}$/.test(pasted) ? pasted : String(number))}`);
  }
  return ways;
}

/** Nothing for a format that is more than digits, rounded to some decimals, between fixed signs and words. */
function layoutOf(format: Intl.NumberFormatOptions, locale: string): Layout | undefined {
  if ((format.notation ?? 'standard') !== 'standard' || Object.keys(format).some((key) => UNWRITTEN.test(key))) {
    return undefined;
  }
  const writer = new Intl.NumberFormat(locale, format);
  const surroundOf = (number: number): Surround => {
    const parts = writer.formatToParts(number);
    const isDigits = ({ type }: Intl.NumberFormatPart): boolean => type === 'integer' || type === 'fraction';
    const textOf = (some: Intl.NumberFormatPart[]): string => comparableNumber(some.map(({ value }) => value).join(''));
    return {
      before: textOf(parts.slice(0, parts.findIndex(isDigits))),
      after: textOf(parts.slice(parts.findLastIndex(isDigits) + 1)),
    };
  };
  // A unit may have a plural.
  if (new Set([1, 2, 5, 1.5].map((number) => JSON.stringify(surroundOf(number)))).size > 1) return undefined;
  const { minimumFractionDigits: least = 0, maximumFractionDigits: most = 0, style } = writer.resolvedOptions();
  if (most > 12) return undefined;

  const parts = writer.formatToParts(1e14).filter(({ type }) => type === 'integer');
  const groups = parts.map(({ value }) => '0'.repeat([...value].length));
  return {
    places: { least, most },
    isPercent: style === 'percent',
    groups: groups.join(','),
    negative: surroundOf(-1),
    zero: surroundOf(0),
    positive: surroundOf(1),
  };
}

function formattedWays(field: Field, layout: Layout, { wanted, isAtStart, dialect, notation }: Search): Sql[] {
  const cell = new NumberText(field, dialect).formatted(layout.places, layout.isPercent);
  const number = dialect.double(field.plain);
  const signs: [Surround, Sql][] = [
    [layout.negative, sql`${number} < 0`],
    [layout.zero, sql`${number} = 0`],
    [layout.positive, sql`${number} > 0`],
  ];
  return splitsOf(wanted).flatMap(([lead, middle, tail]) => {
    const digits = notation.read(middle);
    const fitting = signs.filter(
      ([{ before, after }]) => (isAtStart ? before === lead : before.endsWith(lead)) && after.startsWith(tail),
    );
    if (digits === undefined || fitting.length === 0) return [];
    const [start, end] = [isAtStart || lead ? '' : '%', tail ? '' : '%'];
    const hasSign = fitting.length < signs.length ? anyOf(fitting.map(([, condition]) => condition)) : undefined;
    const bare = digits.replace(SEPARATOR, '');
    if (!bare.includes(',')) {
      const isLarge =
        bare === digits ? undefined : sql`abs(${number}) >= ${layout.isPercent ? sql`9.995` : sql`999.5`}`;
      return allOf([hasSign, isLarge, dialect.isLike(cell, start + bare + end)]);
    }
    const pointed =
      layout.places.least > 0
        ? cell
        : sql`case when ${cell} like '%.%' then ${cell} else ${dialect.joined([cell, sql`'.'`])} end`;
    const patterns = placedPatterns(digits, layout.groups, start, end);
    const isPlaced = anyOf(patterns.map((pattern) => dialect.isLike(pointed, pattern)));
    return allOf([hasSign, dialect.isLike(cell, `%${digits.replaceAll(',', '')}%`), isPlaced]);
  });
}

/** The ways to part text into digits and what stands around them. One sign at either end may belong to the digits. */
function splitsOf(text: string): [lead: string, middle: string, tail: string][] {
  const [, lead = '', middle = '', tail = ''] = /^(\P{Nd}*)(.*\p{Nd})(\P{Nd}*)$/su.exec(text) ?? [];
  const leads = lead.length === 1 ? [lead, ''] : [lead];
  const tails = tail.length === 1 ? [tail, ''] : [tail];
  return leads.flatMap((first) =>
    tails.map((last): [string, string, string] => [first, (first ? '' : lead) + middle + (last ? '' : tail), last]),
  );
}

/**
 * Digits that end or start in the middle of a group, such as `1,2`, say where they stand. This gives a pattern for each
 * such place, counted from the decimal point.
 */
function placedPatterns(digits: string, groups: string, start: string, end: string): string[] {
  const [whole = '', fraction] = digits.split('.');
  const pattern = whole.replace(/\d/g, '0');
  const head = (whole.startsWith(',') ? `${start}_` : start) + whole.replaceAll(',', '');
  return [...groups].flatMap((_, index) => {
    if (!groups.startsWith(pattern, index)) return [];
    const rest = groups.slice(index + pattern.length).replaceAll(',', '').length;
    if (fraction === undefined && end) return `${head}${'_'.repeat(rest)}.%`;
    return rest === 0 ? `${head}.${fraction ?? ''}${end}` : [];
  });
}

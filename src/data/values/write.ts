// Writes numbers and dates as the person sees them. The view draws with this, and a search looks through what it
// writes.
import { NOISE } from '../../base/noise.ts';
import { withSeparators } from '../../base/text.ts';
import { type ColumnInfo, type Digits, isTemporal } from '../column-info.ts';

/** The model's search is answered as if numbers and dates were drawn in this locale. */
export const MODELS_LOCALE = 'en-US';
/** The start of a date as summaries and groups give it. A search for one finds it under any format. */
export const YEAR_FIRST: RegExp = /^\d{4}-\d/;

export type Written = Pick<ColumnInfo, 'type' | 'format' | 'zone' | 'decimals' | 'grouped'>;

/** Makes a function that writes a column's numbers as the person sees them. A column of dates needs a `format`. */
export function valueWriter(column: Written, locale: string): NumberWriter {
  const { format } = column;
  if (!format) return numberWriter(column, locale);
  if (!isTemporal(column)) return new Intl.NumberFormat(locale, format as Intl.NumberFormatOptions).format;
  return timeFormat(column, locale).format;
}

export function timeFormat({ format = {}, type, zone }: Written, locale: string): Intl.DateTimeFormat {
  if (type === 'datetime' && zone) return new Intl.DateTimeFormat(locale, { ...format, timeZone: zone });
  // These times name no zone, so none may be written.
  return new Intl.DateTimeFormat(locale, { ...withoutZoneName(format), timeZone: 'UTC' });
}

function withoutZoneName({ timeZoneName: _, ...rest }: Intl.DateTimeFormatOptions): Intl.DateTimeFormatOptions {
  return rest.timeStyle === 'long' || rest.timeStyle === 'full' ? { ...rest, timeStyle: 'medium' } : rest;
}

/** A number with more digits than this came out of arithmetic, and not from a keyboard or an instrument. */
export const TYPED_DIGITS = 12;
export const LEAST_DECIMALS = 2;
export const ROUNDED_DECIMALS = 4;

export type NumberWriter = (number: number) => string;

/** The number itself, unless arithmetic left it with more digits than anyone reads. */
export function shownNumber(number: number): number {
  const size = Math.abs(number);
  if (Math.round(number * 1e4) / 1e4 === number || !(size < Number.MAX_SAFE_INTEGER)) return number;
  const typed = toDigits(number, TYPED_DIGITS);
  if (size < 1e8 && Math.abs(typed - number) < size * NOISE) return typed;
  let digits = ROUNDED_DECIMALS + (size < 0.01 ? 0 : Math.floor(Math.log10(size)) + 1);
  let rounded = toDigits(number, digits);
  // Rounding must not pass a fraction off as a whole number.
  while (digits < TYPED_DIGITS && Number.isInteger(rounded)) rounded = toDigits(number, ++digits);
  return rounded;
}

function toDigits(number: number, digits: number): number {
  return Number(number.toPrecision(digits));
}

/**
 * Makes a function that writes numbers where no format is declared. Whole numbers stay as they are, unless they are
 * among fractions.
 */
export function numberWriter({ decimals = 0, grouped = false }: Digits, locale: string): NumberWriter {
  const formats: Intl.NumberFormat[] = [];
  return (given) => {
    const number = shownNumber(given);
    const written = String(number);
    if (!Number.isFinite(number) || (!decimals && !grouped && Number.isInteger(number))) return written;
    if (written.includes('e')) return written.replace('.', signsOf(locale).point);
    const [whole = '', fraction = ''] = written.split('.');
    const places = Math.min(20, Math.max(decimals, fraction.length));
    if (isEnglish(locale)) {
      const before = grouped && Math.abs(number) >= 1_000 ? withSeparators(Number(whole)) : whole;
      return places > 0 ? `${before}.${fraction.padEnd(places, '0')}` : before;
    }
    const options = { minimumFractionDigits: places, maximumFractionDigits: places, useGrouping: grouped };
    formats[places] ??= new Intl.NumberFormat(locale, options);
    return formats[places].format(number + 0);
  };
}

/** A locale's decimal sign, and the one between its thousands. It may have others for money, which `format` tells. */
export function signsOf(locale: string, format: Intl.NumberFormatOptions = {}): { point: string; group: string } {
  if (isEnglish(locale)) return { point: '.', group: ',' };
  const { style, currency, unit, numberingSystem } = format;
  const options = { style, currency, unit, numberingSystem, minimumFractionDigits: 1 };
  const parts = new Intl.NumberFormat(locale, options).formatToParts(1_000_000.5);
  const sign = (wanted: string): string => parts.find(({ type }) => type === wanted)?.value ?? '';
  return { point: sign('decimal'), group: sign('group') };
}

/** Finds each `group` sign that stands where it should: before three digits, or before India's groups of two. */
export function separatorsOf(group: string): RegExp {
  return new RegExp(`(?<=\\p{Nd})[${group}](?=(\\p{Nd}{2}[${group}])*\\p{Nd}{3})`, 'gu');
}

/** A frame's first `Intl.NumberFormat` delays its first paint, and these locales need none. */
function isEnglish(locale: string): boolean {
  return locale === 'en' || locale === 'en-US' || locale === 'en-GB';
}

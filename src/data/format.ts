// An author's `Intl` format for a column: how it is checked, when it is applied, and what the model is told of it.
import type { Intake } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { type ColumnDisplay, type ColumnInfo, type Format, isTemporal } from './column-info.ts';
import { isSameUnit } from './values/numbers.ts';

const NUMBER_KEYS = (
  'style currency currencyDisplay currencySign unit unitDisplay notation compactDisplay signDisplay useGrouping ' +
  'minimumIntegerDigits minimumFractionDigits maximumFractionDigits minimumSignificantDigits ' +
  'maximumSignificantDigits roundingIncrement roundingMode roundingPriority trailingZeroDisplay'
).split(' ');
const DATE_KEYS = (
  'dateStyle timeStyle weekday era year month day dayPeriod hour minute second fractionalSecondDigits ' +
  'timeZoneName hour12 hourCycle calendar'
).split(' ');
const KEYS = [...NUMBER_KEYS, ...DATE_KEYS, 'numberingSystem'];
/** For each sign, a currency that `Intl` draws with it. */
const CURRENCIES: Record<string, string> = { $: 'USD', '€': 'EUR', '£': 'GBP', '¥': 'JPY', '₹': 'INR', '₩': 'KRW' };
const GROUPINGS: unknown[] = ['always', 'auto', 'min2'];

/** Says whether a format is for numbers or for dates. Gives nothing if it suits both, as `{}` does. */
export function formatKind(format: Format): 'number' | 'date' | undefined {
  const keys = Object.keys(format);
  if (keys.some((key) => NUMBER_KEYS.includes(key))) return 'number';
  return keys.some((key) => DATE_KEYS.includes(key)) ? 'date' : undefined;
}

/** `Intl` ignores what it does not know, so a misspelt option is refused here. */
export function readFormat(value: unknown, intake: Intake): Format {
  const given = intake.object(value, (fields) => {
    if (fields.timeZone != null)
      intake.fail('a format takes no timeZone: pass it to new Vitrine(), so that filters agree');
    intake.onlyKeys(fields, KEYS);
    return Object.entries(fields).filter(([key, setting]) => setting != null && KEYS.includes(key));
  });
  const format = intake.jsonObject(Object.fromEntries(given));
  const kind = formatKind(format);
  const forDates = kind === 'number' && DATE_KEYS.find((key) => key in format);
  if (forDates) intake.fail(`"${forDates}" is not an option of Intl.NumberFormat`);
  // `Intl` refuses other wrong values by itself, but takes the text "false" for true.
  intake.optional(format, 'hour12', intake.boolean);
  if (!GROUPINGS.includes(format.useGrouping)) intake.optional(format, 'useGrouping', intake.boolean);
  for (const style of ['currency', 'unit']) {
    if (style in format && format.style !== style) intake.fail(`${style} has no effect without style: "${style}"`);
  }
  try {
    if (kind === 'date') new Intl.DateTimeFormat('en', format);
    else new Intl.NumberFormat('en', format);
  } catch (error) {
    intake.fail(messageOf(error).replace(/\.$/, ''));
  }
  return format;
}

/** For the model: what a format tells the person that the numbers do not say. */
export function formatMeaning({
  style,
  currency,
  currencyDisplay,
  unit,
}: Intl.NumberFormatOptions): string | undefined {
  if (style === 'percent') return 'shown as a percentage, 0.5 as 50%';
  // A workbook's `$` does not say whose dollars it means, so the model is told no more than the person sees.
  if (currency && currencyDisplay === 'narrowSymbol') return `shown in ${currencySign(currency, 'symbol')}`;
  return (currency ?? unit) && `shown in ${currency ?? unit}`;
}

/** The sign of a currency, as it is written in English. */
export function currencySign(currency: string, currencyDisplay: Intl.NumberFormatOptions['currencyDisplay']): string {
  const parts = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay }).formatToParts(1);
  return parts.find(({ type }) => type === 'currency')?.value ?? '';
}

/** A column with what its author declared. A format that would misstate what the cells say is dropped. */
export function withDisplay(info: ColumnInfo, { format, ...rest }: ColumnDisplay): ColumnInfo {
  const { type, unit } = info;
  const kind = type === 'number' ? 'number' : isTemporal(info) ? 'date' : undefined;
  if (!format || !kind || (formatKind(format) ?? kind) !== kind) return { ...info, ...rest };
  if (!unit) return { ...info, ...rest, format };
  if (fitsUnit(format, unit)) return { ...info, ...rest, format: unscaled(format) };
  const doubts = [info.doubt, `its format is not for ${unit}, and is not applied`];
  return { ...info, ...rest, doubt: doubts.filter(Boolean).join('; ') };
}

function fitsUnit(format: Intl.NumberFormatOptions, unit: string): boolean {
  const { style = 'decimal', currency = '' } = format;
  if (style !== 'currency')
    return style === 'decimal' || (unit === '%') === (style === 'percent' || format.unit === 'percent');
  const signs = (['symbol', 'narrowSymbol', 'code'] as const).map((display) => currencySign(currency, display));
  return signs.some((sign) => isSameUnit(sign, unit));
}

/** A cell of `12%` is read as 12, which the style `percent` would write as 1,200%. */
function unscaled(format: Intl.NumberFormatOptions): Format {
  return format.style === 'percent' ? { ...format, style: 'unit', unit: 'percent' } : format;
}

export function isPercent({ unit, format }: ColumnInfo): boolean {
  const { style, unit: formatUnit } = (format ?? {}) as Intl.NumberFormatOptions;
  return unit === '%' || style === 'percent' || formatUnit === 'percent';
}

/** The format that draws amounts with this sign or code, if `Intl` has one. */
export function currencyFormat(sign: string, decimals: number): Format | undefined {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: Math.max(decimals, 2) };
  if (/^[A-Z]{3}$/.test(sign)) return { style: 'currency', currency: sign, ...digits };
  const currency = CURRENCIES[sign];
  return currency ? { style: 'currency', currency, currencyDisplay: 'narrowSymbol', ...digits } : undefined;
}

/** The format for plain numbers that come from a column: its own, or one with the unit that its cells were written with. */
export function plainFormat({ format, unit, decimals = 0 }: ColumnInfo): Format | undefined {
  if (format || !unit) return format;
  return unit === '%' ? { style: 'unit', unit: 'percent' } : currencyFormat(unit, decimals);
}

/** What a column's numbers are in, whether its cells or its format say so. A fraction that is drawn as 50% has no unit. */
export function unitOf({ unit, format }: ColumnInfo): string | undefined {
  const { currency, currencyDisplay, unit: named } = (format ?? {}) as Intl.NumberFormatOptions;
  const sign = currency && currencyDisplay === 'narrowSymbol' ? currencySign(currency, 'symbol') : currency;
  return unit ?? sign ?? (named === 'percent' ? '%' : named);
}

/** The units of these columns, if their numbers cannot be added. A plain 0.5 beside 12% may mean 50% or 0.5%. */
export function differingUnits(columns: readonly ColumnInfo[]): string[] | undefined {
  const all = columns.map(unitOf);
  const named = all.filter((unit) => unit !== undefined);
  const units = named.filter((unit, index) => named.findIndex((other) => isSameUnit(other, unit)) === index);
  if (units.includes('%') && named.length < all.length) units.push('plain numbers');
  return units.length > 1 ? units : undefined;
}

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

import type { Intake } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import type { Format } from './column-info.ts';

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

/** What a format is for. Nothing if it suits both, as `{}` does. */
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

/** As it is written in English. */
export function currencySign(currency: string, currencyDisplay: Intl.NumberFormatOptions['currencyDisplay']): string {
  const parts = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay }).formatToParts(1);
  return parts.find(({ type }) => type === 'currency')?.value ?? '';
}

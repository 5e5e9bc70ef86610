import type { Intake } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { unknownKey } from './arguments.ts';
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

/** What a format is for. Nothing if it suits both, as `{}` does. */
export function formatKind(format: Format): 'number' | 'date' | undefined {
  const keys = Object.keys(format);
  if (keys.some((key) => NUMBER_KEYS.includes(key))) return 'number';
  return keys.some((key) => DATE_KEYS.includes(key)) ? 'date' : undefined;
}

/** `Intl` ignores what it does not know, so a misspelt option is refused here. */
export function readFormat(value: unknown, intake: Intake): Format {
  const given = Object.entries(intake.jsonObject(value)).filter(([, setting]) => setting !== null);
  const format = Object.fromEntries(given);
  if ('timeZone' in format) intake.fail('a format takes no timeZone: pass it to new Vitrine(), so that filters agree');
  const kind = formatKind(format);
  const known = { number: NUMBER_KEYS, date: DATE_KEYS, either: [] }[kind ?? 'either'];
  const unknown = unknownKey(format, [...known, 'numberingSystem']);
  if (unknown) {
    const takers = { number: 'NumberFormat', date: 'DateTimeFormat', either: 'NumberFormat or Intl.DateTimeFormat' };
    intake.fail(`"${unknown}" is not an option of Intl.${takers[kind ?? 'either']}`);
  }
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
export function formatMeaning({ style, currency, unit }: Intl.NumberFormatOptions): string | undefined {
  if (style === 'percent') return 'shown as a percentage, 0.5 as 50%';
  return (currency ?? unit) && `shown in ${currency ?? unit}`;
}

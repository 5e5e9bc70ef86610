// A workbook has dates, times and codes as numbers, and only a cell's format tells which a number is. The
// same goes for its currency, and for a ledger's Dr or Cr.

import type { Json } from '../../../../base/json.ts';
import type { Format } from '../../../column-info.ts';
import { currencyFormat } from '../../../format.ts';
import { DAY } from '../../../values/calendar.ts';
import { readNumber, withoutNoise } from '../../../values/numbers.ts';
import { dateText, timeText } from '../time-text.ts';

export type NumberFormat =
  | { means: 'number' | 'percent' | 'date' | 'datetime' | 'time' | 'duration' }
  /** Each 0 of the pattern stands for a digit. */
  | { means: 'code'; pattern: string }
  | Money;

export interface Money {
  means: 'money';
  currency: string | undefined;
  /** It stands for the sign, so that the number itself has none. */
  entry: 'DR' | 'CR' | undefined;
  decimals: number;
}

/** The formats that a workbook names by number alone. Those from 27 to 36 and from 50 on are Asian. */
const BUILT_IN: [first: number, last: number, code: string][] = [
  [5, 6, '$0'],
  [7, 8, '$0.00'],
  [9, 10, '0%'],
  [14, 17, 'y'],
  [18, 21, 'h'],
  [22, 22, 'y h'],
  [27, 31, 'y'],
  [32, 35, 'h'],
  [36, 36, 'y'],
  [42, 42, '$0'],
  [44, 44, '$0.00'],
  [45, 45, 's'],
  [46, 46, '[h]'],
  [47, 47, 's'],
  [50, 58, 'y'],
  [71, 74, 'y'],
  [81, 81, 'y'],
];
/** Text in quotes, a character that is escaped or only takes room, and a colour, condition or currency. */
const LITERAL = /"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]|general|e[+-]/gi;
const DAYS_FROM_1900_TO_1970 = 25_569;
const DAYS_FROM_1900_TO_1904 = 1_462;
const DAYS_FROM_1900_TO_10000 = 2_958_466;
/** Filling a series of times adds up errors of some milliseconds. */
const NOISE_MS = 20;

/** `code` is the workbook's own for this id, if it has one. */
export function numberFormat(id: number, code: string | undefined): NumberFormat {
  const whole = code ?? BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? '';
  // No real code is longer than 255 characters.
  const [signs = ''] = whole.slice(0, 255).replace(LITERAL, '').toLowerCase().split(';');
  if (signs.includes('[')) return { means: 'duration' };
  const hasTime = /[hs]/.test(signs);
  if (/[yd]/.test(signs) || (signs.includes('m') && !hasTime)) return { means: hasTime ? 'datetime' : 'date' };
  if (hasTime) return { means: 'time' };
  if (signs.includes('%')) return { means: 'percent' };
  const pattern = whole.replace(/[\\"]|;@$/g, '');
  if (/^0[0 -]*0$/.test(pattern)) return { means: 'code', pattern };
  const [positive = '', negative = ''] = whole.slice(0, 255).split(';').map(sampleOf);
  const { unit: currency = /[A-Z]{0,2}\p{Sc}/u.exec(positive)?.[0], entry: written } = readNumber(positive) ?? {};
  // Where negative numbers are shown with the other entry, the numbers have their signs already.
  const entry = (readNumber(negative)?.entry ?? written) === written ? written : undefined;
  if (currency === '%' || !(currency || entry)) return { means: 'number' };
  return { means: 'money', currency, entry, decimals: Math.min(/\.(0*)/.exec(signs)?.[1]?.length ?? 0, 20) };
}

/** What one section of a format's code shows around a number, as in `$1.00` or `1.00 Dr`. */
function sampleOf(section: string): string {
  return section
    .replace(/\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]/g, '$1')
    .replace(/[#0?][#0?,.]*|general/i, '1.00')
    .trim();
}

/** The format that shows a column of such numbers as the sheet does, if there is one. */
export function columnFormat(format: NumberFormat): Format | undefined {
  if (format.means === 'percent') return { style: 'percent', maximumFractionDigits: 2 };
  if (format.means !== 'money' || format.entry) return undefined;
  return currencyFormat(format.currency ?? '', format.decimals);
}

/** An amount as text, from which its column learns the currency and the sign as it would in a CSV file. */
export function moneyText(number: number, { currency = '', entry }: Money): string {
  const size = withoutNoise(Math.abs(number));
  const decimals = String(size).split('.')[1]?.length ?? 0;
  // Two or four decimals cannot be taken for thousands, in any locale.
  const digits = decimals < 2 ? size.toFixed(2) : decimals === 3 ? size.toFixed(4) : String(size);
  const amount = currency + (/[\p{L}.]$/u.test(currency) ? ' ' : '') + digits;
  if (!entry) return number < 0 ? `-${amount}` : amount;
  const opposite = entry === 'DR' ? 'CR' : 'DR';
  return `${amount} ${number < 0 ? opposite : entry}`;
}

export function hasClock({ means }: NumberFormat): boolean {
  return means === 'date' || means === 'datetime' || means === 'time' || means === 'duration';
}

/** Whether a time is further from a whole second than noise would put it. A day's last millisecond is meant so. */
export function hasFraction(days: number): boolean {
  const clock = Math.round(Math.abs(days) * DAY);
  return (clock + NOISE_MS) % 1000 > 2 * NOISE_MS || clock % DAY === DAY - 1;
}

/** Times are rounded to `step` milliseconds. They have no zone, so they are the same wherever they are read. */
export function cellOf(number: number, format: NumberFormat, isFrom1904: boolean, step: number): Json {
  if (format.means === 'code')
    return Number.isSafeInteger(number) && number >= 0 ? padded(number, format.pattern) : number;
  if (!hasClock(format) || Math.abs(number) >= DAYS_FROM_1900_TO_10000 - DAYS_FROM_1900_TO_1904 * Number(isFrom1904))
    return number;
  const clock = Math.round((number * DAY) / step) * step;
  const time = (span: number): string => timeText(Math.floor(span / 1000), (span % 1000) * 1e6);
  if (format.means === 'duration') return `${clock < 0 ? '-' : ''}${time(Math.abs(clock))}`;
  if (clock >= 0 && clock < DAY && (format.means === 'time' || !isFrom1904)) return time(clock);
  const days = Math.floor(clock / DAY);
  // Excel takes 1900 for a leap year, so its days before March are one ahead.
  const shift = isFrom1904 ? DAYS_FROM_1900_TO_1904 : Number(days > 0 && days < 60);
  const date = dateText(days + shift - DAYS_FROM_1900_TO_1970);
  return format.means === 'date' && clock % DAY === 0 ? date : `${date}T${time(clock - days * DAY)}`;
}

function padded(number: number, pattern: string): string {
  const digits = [...String(number)];
  const filled = [...pattern].reverse().map((sign) => (sign === '0' ? (digits.pop() ?? '0') : sign));
  return digits.join('') + filled.reverse().join('');
}

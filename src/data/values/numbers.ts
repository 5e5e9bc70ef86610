// Reads one number from text, with its separators, sign and currency, and keeps the noise of binary arithmetic out of
// figures.
import { certain, type Reading } from './reading.ts';

const MAX_LENGTH = 64;
const MAX_AFFIX_LENGTH = 12;
const MAX_KNOWN_AFFIXES = 256;
/** A double gives back any number of this many digits. */
export const SURE_DIGITS = 15;
export const POWERS_OF_TEN: Float64Array = Float64Array.from({ length: SURE_DIGITS + 1 }, (_, power) =>
  Number(`1e${power}`),
);
const [COMMA, POINT, ZERO] = [44, 46, 48];

const CODES = 'USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD';
const SURE_CURRENCY = `[A-Z]{0,2}\\p{Sc}|${CODES}|kr\\.?|zł|Kč|руб\\.?|грн\\.?|лв\\.?|[円元원]`;
/** These are also words or the starts of names, as in `PHP 8` and `RM101`. */
const OTHER_CURRENCY = 'Rs\\.?|Rp\\.?|Fr\\.|RM|TL|Ft|lei';
const CURRENCY = `${SURE_CURRENCY}|${OTHER_CURRENCY}|[A-Z]{3}`;
const ENTRY = '[DC][Rr]\\.?|[dc]r';
/**
 * What may stand around the digits, which are `#` here. A sign or a bracket may be on either side of the currency, a
 * ledger may put its minus last, and a bank writes DR or CR. In `12,-` the dash says that there are no cents.
 */
const AFFIXES = new RegExp(
  `^(?:(${ENTRY}) ?)?([-+(]?) ?(${CURRENCY})? ?([-+(]?) ?#(?:[.,]--?|\\.)?([-)]?) ?(${CURRENCY}|%)?([-)]?) ?(${ENTRY})?$`,
  'u',
);
/** One space of any width may group digits. A line break or a tab parts two numbers. */
const WITH_POINT =
  /^(?:\d*|[1-9]\d{0,2}([,'’\p{Zs}])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?(?:\.?e[-+]?\d+)?$/iu;
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}([.'’\p{Zs}])\d{3}(?:\1\d{3})*)(?:,\d+)?(?:e[-+]?\d+)?$/iu;
const LIKE_MONEY = /[.,]\d\d$|\d[.,'’\s]\d{3}/;
const SIGNS: Record<string, number> = { '': 1, '+': 1, '-': -1, '()': -1 };
const SYMBOLS: Record<string, string> = { USD: '$', US$: '$', EUR: '€', GBP: '£', INR: '₹', 'kr.': 'kr', 'Rs.': 'Rs' };
const IP_ADDRESS = /^((25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}$/;

export const VERSION_DOUBT = 'is a version or an address';

/** What the text around a number's digits says. */
interface Affixes {
  sign: number;
  unit?: string | undefined;
  entry?: Reading['entry'];
  /** The text around the digits could also be part of a name, so the digits must be written as money is. */
  needsMoney?: boolean;
}

const NO_AFFIXES: Affixes = { sign: 1 };
/** A column repeats a few affixes in all its cells, so each is worked out once. */
const knownAffixes = new Map<string, Affixes | undefined>();
let currencyCodes: Set<string> | undefined;

/** A number as people write it: `1,200.50`, `-$70`, `(5.00)`, `12%`, `1.200,50 €` or `45.00 DR`. */
export function readNumber(text: string): Reading | undefined {
  const { length } = text;
  if (length > MAX_LENGTH) return undefined;
  let start = 0;
  while (start < length && start <= MAX_AFFIX_LENGTH && !isDigitAt(text, start)) start++;
  if (!isDigitAt(text, start)) return text === 'Infinity' || text === '-Infinity' ? certain(Number(text)) : undefined;
  let end = length;
  while (!isDigitAt(text, end - 1)) end--;
  if (length - end > MAX_AFFIX_LENGTH) return undefined;
  // The mark in .5 belongs to the digits, and the one in Rs.5 does not.
  if (start > 0 && isMarkAt(text, start - 1) && !/[a-z]/.test(text.charAt(start - 2))) start--;

  const body = text.slice(start, end);
  const [fitsPoint, fitsComma] = [WITH_POINT.test(body), WITH_COMMA.test(body)];
  if (!fitsPoint && !fitsComma) {
    return /^\s*\d+(\.\d+){2,3}\s*$/.test(text) ? { american: NaN, european: NaN, doubt: VERSION_DOUBT } : undefined;
  }
  const affixes = body.length === length ? NO_AFFIXES : affixesOf(`${text.slice(0, start)}#${text.slice(end)}`);
  if (!affixes || (affixes.needsMoney && !LIKE_MONEY.test(body))) return undefined;
  const american = fitsPoint ? numberIn(body, POINT) : NaN;
  const european = fitsComma ? numberIn(body, COMMA) : NaN;
  const { sign, unit, entry } = affixes;
  const doubt = fitsPoint ? doubtAbout(text, body, '.', american) : doubtAbout(text, body, ',', european);
  return { american: sign * american, european: sign * european, unit, entry, doubt };
}

function isDigitAt(text: string, at: number): boolean {
  const code = at < text.length ? text.charCodeAt(at) : 0;
  return code >= ZERO && code <= ZERO + 9;
}

function isMarkAt(text: string, at: number): boolean {
  return text.charCodeAt(at) === POINT || text.charCodeAt(at) === COMMA;
}

function affixesOf(pattern: string): Affixes | undefined {
  const known = knownAffixes.get(pattern);
  if (known || knownAffixes.has(pattern)) return known;
  if (knownAffixes.size >= MAX_KNOWN_AFFIXES) knownAffixes.clear();
  const affixes = readAffixes(
    pattern
      .trim()
      .replace(/\p{Zs}/gu, ' ')
      .replace(/[−–]/g, '-'),
  );
  knownAffixes.set(pattern, affixes);
  return affixes;
}

function readAffixes(pattern: string): Affixes | undefined {
  const [, entryBefore, open, before, inner, close, after, last, entryAfter] = AFFIXES.exec(pattern) ?? [];
  const signs = `${open}${inner}${close}${last}`;
  const [sign, unit, entry] = [SIGNS[signs], before ?? after, entryBefore ?? entryAfter];
  if (sign === undefined || (before && after) || (entryBefore && entryAfter) || (entry && signs)) return undefined;
  if (unit && /^[A-Z]{3}$/.test(unit)) {
    currencyCodes ??= new Set(Intl.supportedValuesOf('currency'));
    if (!currencyCodes.has(unit)) return undefined;
  }
  const isSure = unit !== undefined && new RegExp(`^(?:${SURE_CURRENCY}|%)$`, 'u').test(unit);
  const followsSpace = /# /.test(pattern);
  const needsMoney = !isSure && Boolean(before ?? entryBefore ?? (!followsSpace && (after ?? entryAfter)));
  if (!entry) return { sign, unit, needsMoney };
  return /^d/i.test(entry) ? { sign: -1, unit, entry: 'DR', needsMoney } : { sign: 1, unit, entry: 'CR', needsMoney };
}

/** The value of digits that are known to be well formed, where `mark` is the character code of their decimal mark. */
function numberIn(body: string, mark: number): number {
  let [digits, count, wholeDigits] = [0, 0, -1];
  for (let at = 0; at < body.length; at++) {
    const code = body.charCodeAt(at);
    if (code === mark) wholeDigits = count;
    else if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      if (++count > SURE_DIGITS) return roundedNumberIn(body, mark);
    } else if (body[at] === 'e' || body[at] === 'E') return roundedNumberIn(body, mark);
  }
  // Both numbers are exact, so their quotient is the double that is nearest to the text.
  return wholeDigits < 0 ? digits : digits / (POWERS_OF_TEN[count - wholeDigits] as number);
}

function roundedNumberIn(body: string, mark: number): number {
  if (mark === COMMA) return Number(body.replace(/[.'’\s]/g, '').replace(',', '.'));
  const number = Number(body);
  return Number.isNaN(number) ? Number(body.replace(/[,'’\s]/g, '')) : number;
}

/**
 * Says why digits may be an id, a telephone number or an address and not a quantity. A long fraction raises no doubt,
 * since it may be rounded, but a long whole number may not.
 */
function doubtAbout(text: string, body: string, mark: string, number: number): string | undefined {
  if (body.charCodeAt(0) === ZERO && isDigitAt(body, 1)) return 'has a leading zero';
  if (number >= 10 ** SURE_DIGITS) {
    const [whole = '', fraction = ''] = body.replace(/e.*/i, '').split(mark);
    const digits = whole.replace(/\D/g, '');
    const isLong = digits.length > SURE_DIGITS && losesDigits(digits + fraction, number);
    if (isLong || number === Infinity) return 'has more digits than a number can hold';
  }
  if (number < 1e8 && mark === '.') return undefined;
  if (body.length >= 9 && /^\s*\+\d+\s*$/.test(text)) return 'is a telephone number';
  return mark === ',' && number >= 1e9 && IP_ADDRESS.test(text.trim()) ? VERSION_DOUBT : undefined;
}

/** Whether a number's text has digits that the double which it was read as would not give back. */
export function losesDigits(text: string, number: number): boolean {
  const significant = (each: string): string => each.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');
  return !Number.isFinite(number) || significant(text) !== significant(number.toExponential());
}

/** `EUR` and `€` are one currency. */
export function isSameUnit(one: string, second: string): boolean {
  return (SYMBOLS[one] ?? one) === (SYMBOLS[second] ?? second);
}

/** A figure as a cell: JSON has no infinity, and a figure that does not exist is empty. */
export function numberCell(number: number): number | string | null {
  if (Number.isFinite(number)) return number + 0;
  return Number.isNaN(number) ? null : String(number);
}

/** Keeps the 15 digits that numbers of this size are sure of, so that 0.1 + 0.2 is 0.3. Whole digits always stay. */
export function withoutNoise(number: number, size: number = Math.abs(number)): number {
  const decimals = 14 - Math.floor(Math.log10(size));
  if (Number.isInteger(number) || !(decimals > 0 && decimals <= 22)) return number;
  const scale = Number(`1e${decimals}`);
  return Math.round(number * scale) / scale + 0;
}

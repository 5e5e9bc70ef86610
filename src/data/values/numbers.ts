import { certain, type Reading } from './reading.ts';

const MAX_LENGTH = 64;
const CODES = 'USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD';
const CURRENCY = `[A-Z]{0,2}\\p{Sc}|${CODES}|kr\\.?|zł|Kč`;
/** A sign or a bracket may stand on either side of the currency, and a ledger may put its minus last. */
const WRITTEN = new RegExp(
  `^([-+(]?) ?(${CURRENCY})? ?([-+(]?) ?([.,]?\\d(?:[\\d.,' ]*[\\d.,])?)(?:[eE]([-+]?\\d+))?([-)]?) ?(${CURRENCY}|%)?(\\)?)$`,
  'u',
);
const WITH_POINT = /^(\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/;
const SIGNS: Record<string, number> = { '': 1, '+': 1, '-': -1, '()': -1 };
const SYMBOLS: Record<string, string> = { USD: '$', US$: '$', EUR: '€', GBP: '£', INR: '₹', 'kr.': 'kr' };
const IP_ADDRESS = /^((25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}$/;

export const VERSION_DOUBT = 'is a version or an address';

/** A number as people write it: `1,200.50`, `-$70`, `(5.00)`, `12%` or `1.200,50 €`. */
export function readNumber(given: string): Reading | undefined {
  if (given.length > MAX_LENGTH) return undefined;
  if (/^-?(?:0|[1-9]\d{0,14}|Infinity)$/.test(given)) return certain(Number(given));
  if (!/\d/.test(given)) return undefined;
  const text = given.trim().replace(/\s/g, ' ').replace(/[−–]/g, '-').replaceAll('’', "'");
  const [, open, before, inner, body, exponent = '0', close, after, last] = WRITTEN.exec(text) ?? [];
  const sign = SIGNS[`${open}${inner}${close}${last}`];
  if (body === undefined || sign === undefined || (before && after)) return undefined;

  let doubt: string | undefined;
  const read = (convention: RegExp): number => {
    const [, grouped, , fraction = ''] = convention.exec(body) ?? [];
    if (grouped === undefined) return NaN;
    const whole = grouped.replace(/\D/g, '');
    const amount = Number(`${whole}.${fraction}0e${exponent}`);
    if (/^0\d/.test(whole)) doubt = 'has a leading zero';
    else if (losesDigits(whole + fraction, amount)) doubt = 'has more digits than a number can hold';
    return sign * amount;
  };
  const [usual, other] = [read(WITH_POINT), read(WITH_COMMA)];
  const neither = Number.isNaN(usual) && Number.isNaN(other);
  if (neither ? /^\d+(\.\d+){2,3}$/.test(text) : IP_ADDRESS.test(text)) doubt = VERSION_DOUBT;
  else if (neither) return undefined;
  else if (/^\+\d{9,}$/.test(text)) doubt = 'is a telephone number';
  return { usual, other, unit: before ?? after, doubt };
}

function losesDigits(digits: string, amount: number): boolean {
  const significant = (text: string): string => text.replace(/e.*|\./g, '').replace(/^0+|0+$/g, '');
  if (!Number.isFinite(amount)) return true;
  return digits.length > 15 && significant(digits) !== significant(amount.toExponential());
}

/** `EUR` and `€` are one currency. */
export function isSameUnit(one: string, other: string): boolean {
  return (SYMBOLS[one] ?? one) === (SYMBOLS[other] ?? other);
}

/** A figure as a cell: JSON has no infinity, and a figure that does not exist is empty. */
export function numberCell(amount: number): number | string | null {
  if (Number.isFinite(amount)) return amount + 0;
  return Number.isNaN(amount) ? null : String(amount);
}

/** Keeps the 15 digits that numbers of this size are sure of, so that 0.1 + 0.2 is 0.3. Whole digits always stay. */
export function withoutNoise(amount: number, size: number = Math.abs(amount)): number {
  const decimals = 14 - Math.floor(Math.log10(size));
  if (Number.isInteger(amount) || !(decimals > 0 && decimals <= 22)) return amount;
  const scale = Number(`1e${decimals}`);
  return Math.round(amount * scale) / scale + 0;
}

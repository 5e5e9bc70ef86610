// Reads numbers only where the tool would get the very digits that were typed.

import { messageOf, oneLine } from '../../../../base/text.ts';
import type { Reading } from './field.ts';

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/gi;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const DECIMAL_MARK = (0.5).toLocaleString().includes(',') ? ',' : '.';

/** A number as its box shows it. */
export function numberText(number: number | string): string {
  return String(number).replace('.', DECIMAL_MARK);
}

/** Either decimal mark will do, except one that separates thousands in the person's language and may do so here. */
export function readNumber(typed: string): Reading {
  // Pasted text may have a true minus sign, and East Asian keyboards give wide digits.
  const text = typed
    .trim()
    .replace('−', '-')
    .replace(/[＋-９]/g, (wide) => wide.normalize('NFKC'));
  const plain = text.replace(',', '.');
  if (!NUMBER.test(plain)) return { fault: `Enter a number, such as 1200 or ${numberText(1.5)}.` };
  if (MAYBE_THOUSANDS.test(text) && !text.includes(DECIMAL_MARK))
    return { fault: `This can be read in two ways. Write ${plain.replace('.', '')} or ${numberText(Number(plain))}.` };
  return isExact(plain) ? { value: Number(plain) } : { fault: inexact(text) };
}

export function readJson(text: string): Reading {
  try {
    const value = JSON.parse(text);
    const rounded = text.match(STRING_OR_NUMBER)?.find((token) => !token.startsWith('"') && !isExact(token));
    return rounded ? { fault: inexact(rounded) } : { value };
  } catch (error) {
    return { fault: `This is not JSON: ${messageOf(error)}` };
  }
}

function inexact(text: string): string {
  return `${oneLine(text, 40)} has too many digits to be sent exactly.`;
}

function isExact(text: string): boolean {
  const number = Number(text);
  return Number.isFinite(number) && significantDigits(text) === significantDigits(String(number));
}

/** Rounding never moves the point without changing the digits too, so the exponent need not be compared. */
function significantDigits(text: string): string {
  return text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
}

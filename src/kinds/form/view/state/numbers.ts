// Reads numbers only where the tool would get the very digits that were typed.

import { messageOf, oneLine } from '../../../../base/text.ts';
import type { Reading } from './field.ts';

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/gi;

export function readNumber(text: string): Reading {
  return isExact(text) ? { value: Number(text) } : { fault: inexact(text) };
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

// How cells compare: numbers first, then dates, then text in natural order. Empty cells have no place in the order.
import type { Json } from '../base/json.ts';

const NUMBER = /^[-+]?[$€£]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+|Infinity)(?:[eE][-+]?\d+)?%?$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?$/;
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const WORDED_DATE = new RegExp(
  `^(?:[A-Z][a-z]{2}, )?(?:\\d\\d? ${MONTH}|${MONTH} \\d\\d?,?) \\d{4}(?: [\\d:]{5,8})?( GMT| [-+]\\d{4})?$`,
);
/** No number or date is written longer, and longer text is told apart by its start. */
const KEY_LENGTH = 256;

export function cellText(cell: Json | undefined): string {
  return typeof cell === 'string'
    ? cell
    : cell == null
      ? ''
      : typeof cell === 'object'
        ? JSON.stringify(cell)
        : String(cell);
}

export function isEmpty(cell: Json | undefined): boolean {
  return cell == null || cell === '' || cell === 'NaN';
}

/** The number in a cell, also when written as `1,200`, `$5` or `12%`; else NaN. */
export function numberOf(cell: Json | undefined): number {
  if (typeof cell === 'number') return cell;
  if (typeof cell !== 'string' || cell.length > KEY_LENGTH || !NUMBER.test(cell)) return NaN;
  const plain = Number(cell);
  return Number.isNaN(plain) ? Number(cell.replace(/[$€£,%]/g, '')) : plain;
}

/** The time in a cell that holds an ISO 8601 or English date, taken as UTC if it names no zone; else NaN. */
export function timeOf(cell: Json | undefined): number {
  if (typeof cell !== 'string' || cell.length > 40 || cell.length < 10) return NaN;
  const iso = ISO_DATE.exec(cell);
  if (iso) return Date.parse(cell.length === 10 || iso[1] ? cell : `${cell}Z`);
  const worded = WORDED_DATE.exec(cell);
  return worded ? Date.parse(worded[1] ? cell : `${cell} GMT`) : NaN;
}

/** A string that sorts by code unit as the text should: without case or accents, and `frame2` before `frame10`. */
export function naturalKey(text: string): string {
  let folded = text.slice(0, KEY_LENGTH).toLowerCase();
  if (/[^\0-\x7f]/.test(folded)) folded = folded.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const codes: number[] = [];
  for (let index = 0; index < folded.length; ) {
    if (!isDigit(folded, index)) {
      codes.push(folded.charCodeAt(index++));
      continue;
    }
    while (folded[index] === '0' && isDigit(folded, index + 1)) index++;
    let end = index;
    while (isDigit(folded, end)) end++;
    // A digit's place in the order, then the number's length, then its digits.
    codes.push(48, Math.min(255, end - index));
    while (index < end) codes.push(folded.charCodeAt(index++));
  }
  return String.fromCharCode(...codes) + text.slice(KEY_LENGTH);
}

function isDigit(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return code >= 48 && code <= 57;
}

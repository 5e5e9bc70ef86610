import { foldText } from './text.ts';

const NUMERAL = /^(-?)0*(\d+)(?:\.(\d*?)0*)?$/;
/** Longer text is ordered naturally by its start alone. */
const KEY_LENGTH = 256;

/** For a plain decimal of any length, a string that sorts by code unit as its value does. */
export function numeralKey(text: string): string | undefined {
  const [, minus, whole, fraction = ''] = (text.length < 100 && NUMERAL.exec(text)) || [];
  if (whole === undefined) return undefined;
  if (!minus) return `0${String.fromCharCode(whole.length)}${whole}${fraction && `.${fraction}`}`;
  const flipped = (whole + fraction).replace(/\d/g, (digit) => String(9 - Number(digit)));
  return `-${String.fromCharCode(255 - whole.length)}${flipped}~`;
}

/** A string that sorts by code unit as the text should: without case or accents, and `frame2` before `frame10`. */
export function naturalKey(text: string): string {
  const folded = foldText(text.slice(0, KEY_LENGTH));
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
  return String.fromCharCode(...codes);
}

function isDigit(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return code >= 48 && code <= 57;
}

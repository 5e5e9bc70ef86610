import type { Json } from '../../base/json.ts';

/** Letters that carry their accent in their shape, so that Unicode does not take them apart. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', ø: 'o', ł: 'l', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe', ς: 'σ' };
const PLACEHOLDER = /^(#?n\/?a|<na>|n\.a\.|nan|nat|null|none|nil|undefined|\\n|-+|[–—?.]|0000-00-00[ 0:]*)$/i;

export function cellText(cell: Json | undefined): string {
  if (typeof cell === 'string') return cell;
  if (cell == null) return '';
  return typeof cell === 'object' ? JSON.stringify(cell) : String(cell);
}

/** Empty in a column of any type. `NaN` is how a missing value of Python's or JavaScript's arrives. */
export function isBlank(text: string): boolean {
  const first = text.charCodeAt(0);
  return first > 32 && first < 127 ? text === 'NaN' : !/\S/.test(text);
}

/** Empty in a column of any type but text. */
export function isPlaceholder(text: string): boolean {
  return text.length < 32 && PLACEHOLDER.test(text.trim());
}

/** Without case and accents. */
export function foldText(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036fßøłđıæœς]/g, (letter) => PLAIN_LETTERS[letter] ?? '')
    .normalize('NFC');
}

/** The same for texts that `=` takes for equal. Spaces around a cell are padding, which no one sees. */
export function matchKey(text: string): string {
  return foldText(text).trim();
}

/** A line break or two spaces are drawn as one space, and a keyboard has only straight quotes. */
export function asDrawn(text: string): string {
  return text
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** With the minus and the apostrophe of a keyboard, and without marks of direction. */
export function withPlainSigns(text: string): string {
  return text
    .replaceAll('−', '-')
    .replaceAll('’', "'")
    .replace(/\p{Cf}/gu, '');
}

/** A number as it is drawn or typed, in the form in which a search compares the two. Most are in it already. */
export function comparableNumber(text: string): string {
  return /^[-\d.,]*$/.test(text) ? text : withPlainSigns(foldText(text));
}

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

// The rules for text in cells: what counts as empty, and which differences a comparison or a search ignores.
import type { Json } from '../../base/json.ts';
import { TextMap } from '../../base/text-map.ts';

/** Letters that carry their accent in their shape, so that Unicode does not take them apart. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', ø: 'o', ł: 'l', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe', ς: 'σ' };

/**
 * The texts that stand for no value, in lower case. In a column of any type but text they count as empty, and so does
 * any run of hyphens.
 */
// biome-ignore format: each line is one sort of placeholder
export const PLACEHOLDERS: readonly string[] = [
  'n/a', 'na', '#n/a', '#na', '<na>', 'n.a.',
  'nan', 'nat', 'null', 'none', 'nil', 'undefined', '\\n',
  '–', '—', '?', '.',
  '0000-00-00', '0000-00-00 00:00', '0000-00-00 00:00:00', '0000-00-00 00:00:00.000000',
];
/** The JSON of a list or an object with nothing in it. It is not empty, but may be taken for that. */
export const EMPTY_JSON: readonly string[] = ['[]', '{}'];
/** How a missing value of Python's or JavaScript's arrives. It is empty even in a column of text. */
export const NOT_A_NUMBER = 'NaN';

const MAX_LOOKALIKE_LENGTH = 80;

const placeholders = new Set(PLACEHOLDERS);

export function cellText(cell: Json | undefined): string {
  if (typeof cell === 'string') return cell;
  if (cell == null) return '';
  return typeof cell === 'object' ? JSON.stringify(cell) : String(cell);
}

/** Whether a cell with this text is empty in a column of any type. */
export function isBlank(text: string): boolean {
  const first = text.charCodeAt(0);
  return first > 32 && first < 127 ? text === NOT_A_NUMBER : !/\S/.test(text);
}

/** Whether a cell with this text is empty in a column of any type but text. */
export function isPlaceholder(text: string): boolean {
  const trimmed = text.trim();
  return placeholders.has(trimmed.toLowerCase()) || /^-+$/.test(trimmed);
}

/** The text in lower case and without accents. */
export function foldText(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036fßøłđıæœς]/g, (letter) => PLAIN_LETTERS[letter] ?? '')
    .normalize('NFC');
}

/**
 * A key that is the same for all texts that `=` takes for equal. The spaces around a cell do not count, since no one
 * sees them.
 */
export function matchKey(text: string): string {
  return foldText(text).trim();
}

/** Finds the texts that differ, although `=` takes them for equal. */
export class Spellings {
  /** The first text that has each `matchKey`. */
  readonly firsts: TextMap<string> = new TextMap();
  readonly #sets = new TextMap<string[]>();

  add(text: string): void {
    const key = matchKey(text);
    const first = this.firsts.get(key);
    if (first === undefined) this.firsts.set(key, text);
    else if (first !== text && !this.#sets.get(key)?.push(text)) this.#sets.set(key, [first, text]);
  }

  get lookalikes(): string[][] {
    return [...this.#sets.values()];
  }

  /** The first two that were found. */
  get pair(): string[] | undefined {
    return this.lookalikes[0]?.slice(0, 2);
  }
}

/** The sets of these distinct texts that `=` takes for equal. Long ones are passed over, since a summary cuts them. */
export function lookalikesAmong(texts: readonly string[]): string[][] {
  const spellings = new Spellings();
  for (const text of texts) if (text.length <= MAX_LOOKALIKE_LENGTH) spellings.add(text);
  return spellings.lookalikes;
}

/**
 * The text as a person would type what they see: with one space for any run of white space, and with straight quotes.
 */
export function asDrawn(text: string): string {
  return text
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** The text with the minus and the apostrophe of a keyboard, and without invisible marks of direction. */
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

const NUMERAL = /^(-?)0*(\d+)(?:\.(?=\d)(\d*?)0*)?$/;

/** For a plain decimal of any length, a string that sorts by code unit as its value does. */
export function numeralKey(text: string): string | undefined {
  const [, minus, whole, fraction = ''] = (text.length < 100 && NUMERAL.exec(text)) || [];
  if (whole === undefined) return undefined;
  if (!minus) return `0${String.fromCharCode(whole.length)}${whole}${fraction && `.${fraction}`}`;
  const flipped = (whole + fraction).replace(/\d/g, (digit) => String(9 - Number(digit)));
  return `-${String.fromCharCode(255 - whole.length)}${flipped}~`;
}

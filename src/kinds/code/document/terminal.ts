// Text that was written for a terminal: what is left to see of a line once its control characters have done their work,
// and which overwritten text was only an earlier state of a progress bar.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: They are what this file is about.
import type { Format } from '../types.ts';
import { levelOf } from './level-of.ts';

/** Select Graphic Rendition: the escape that sets colours and weight. */
export const SGR: RegExp = /\x1b\[([\d;:]*)m/g;

/** Any control character but a tab or a line's end. */
const CONTROL = /[\0-\x08\x0b-\x1f\x7f\x9b]/;

/** Control characters that are drawn as a symbol, such as ␀. */
const PICTURED = /[\0-\x08\x0b-\x1f\x7f\x9b]/g;
const PICTURED_BUT_ESCAPE = /[\0-\x08\x0b-\x1a\x1c-\x1f\x7f]/g;
/** Cursor moves, window titles, the addresses of links, and escapes that were cut short. */
const OTHER_ESCAPE = /\x1b(?!\[[\d;:]*m)(?:\[[0-?]*[ -/]*[@-~]?|[\]P^_X][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~]?)/g;
export const TO_LINE_START: RegExp = /\r|\x1b\[[01]?G/;
const BELL_OR_RUBBED_OUT = /[^\x08\x1b]?(?<!\x1b\[[\d;:]{0,40}m)\x08|[\x07\x08]/gu;

const MAX_BAR_LENGTH = 1_000;
/** All but words: numbers with their units, such as `3 MiB/s`, and what bars and spinners are drawn with. */
const MOVING = /[\d?] ?(?:[kmgt]?i?b|[kmgsh]|it)(?:\/\w+)?\b|\P{L}/giu;
/** A percentage, a rate or `3/10`. Other numbers may be all that tells two messages apart. */
const PROGRESS = /%|\/s\b|(?<![\d/])\d+\/\d+(?![\d/])|^\D*$/;

/** A line as all readers get it. Source and diffs hide nothing: a control character in them becomes a symbol. */
export function visibleText(raw: string, format: Format): string {
  if (!CONTROL.test(raw)) return raw;
  if (format === 'source') return raw.replace(PICTURED, pictureOf);
  const uncolored = raw.replace(SGR, '');
  if (!CONTROL.test(uncolored)) return uncolored;
  if (format === 'diff') return uncolored.replace(PICTURED, pictureOf);
  return coloredText(raw).replace(SGR, '');
}

/** What a terminal is left showing of a line, with no escape but SGR. Of a progress bar, that is its last state. */
export function coloredText(raw: string): string {
  const states = raw
    .replaceAll('\x9b', '\x1b[')
    .split(TO_LINE_START)
    .map((state) => state.replace(OTHER_ESCAPE, ''));
  const last = states.length === 1 ? 0 : states.findLastIndex((state) => /\S/.test(state.replace(SGR, '')));
  const text = states.map((state, index) => (index === last ? state : (state.match(SGR)?.join('') ?? ''))).join('');
  const left = /[\x07\x08]/.test(text) ? text.replace(BELL_OR_RUBBED_OUT, '') : text;
  return left.replace(PICTURED_BUT_ESCAPE, pictureOf);
}

function pictureOf(control: string): string {
  const code = control.charCodeAt(0);
  if (code < 32) return String.fromCharCode(0x2400 + code);
  return code === 127 ? '␡' : '\ufffd';
}

/** Whether text that a terminal overwrites is only an earlier state of a bar or spinner, and can go. */
export function isRedrawn(earlier: string, later: string): boolean {
  if (earlier.length > MAX_BAR_LENGTH) return false;
  const words = earlier.replace(MOVING, '');
  if (words === '') return true;
  if (!PROGRESS.test(earlier)) return false;
  const laterWords = later.slice(0, MAX_BAR_LENGTH).replace(MOVING, '');
  return laterWords.startsWith(words) && !levelOf(earlier);
}

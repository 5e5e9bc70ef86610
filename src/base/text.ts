// Cuts, counts and lists for the text that the model and the person read.
import type { Json } from './json.ts';
import { meantJson } from './noise.ts';

/** The largest index, at most `index`, at which `text` can be cut without halving a surrogate pair. */
export function cutPoint(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** At most `length` characters, ending in an ellipsis if any were cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return length < 1 ? '' : `${text.slice(0, cutPoint(text, length - 1))}…`;
}

/** A value on one line of at most `length` characters, with line breaks shown as `\n`, and numbers without noise. */
export function oneLine(value: Json, length: number): string {
  // Without its noise a number may be an eighth as long, so no more of the JSON than this can show.
  const text = typeof value === 'string' ? value : meantJson(JSON.stringify(value).slice(0, 8 * length + 32));
  return clip(text.slice(0, length + 2).replace(/\r\n|[\r\n]/g, '\\n'), length);
}

/** A whole number with thousands separators, the same in every locale. */
export function withSeparators(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 row`, `12,000 rows`. */
export function count(number: number, singular: string, plural: string = `${singular}s`): string {
  return `${withSeparators(number)} ${number === 1 ? singular : plural}`;
}

/** `a, b, "c, d"`: an item that has the separator in it is quoted, so that it reads as one. */
export function commaList(items: readonly string[]): string {
  return items.map((item) => (/, |,$/.test(item) ? JSON.stringify(item) : item)).join(', ');
}

/** A value as a filter or a group is named. Spaces around it would tell two values apart unseen, so it is then quoted. */
export function valueName(text: string, room: number): string {
  return text === '' ? '(empty)' : oneLine(text === text.trim() ? text : JSON.stringify(text), room);
}

/** `Table "Objects"`, or `Table` alone when there is no title. */
export function heading(noun: string, title: string | undefined): string {
  return title ? `${noun} "${oneLine(title, 120)}"` : noun;
}

/** `first`, then a line for as many items as fit in `room` characters, then how many were left out. */
export function listWithin<Item>(
  first: string,
  items: readonly Item[],
  room: number,
  line: (item: Item, index: number) => string,
): string {
  const rest = (shown: number): string =>
    shown < items.length ? `\n… and ${withSeparators(items.length - shown)} more` : '';
  let text = first;
  for (const [index, item] of items.entries()) {
    const longer = `${text}\n${line(item, index)}`;
    if (longer.length + rest(index + 1).length > room) return clip(text + rest(index), room);
    text = longer;
  }
  return clip(text, room);
}

/** Model APIs refuse half a surrogate pair, which Python gives for a file name that is not UTF-8. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, '\ufffd');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Cells between bars, each at most `cellLength` characters. An empty cell is null. */
export function rowLine(cells: readonly Json[], cellLength: number): string {
  return cells.map((cell) => (cell === null ? '' : oneLine(cell, cellLength).replaceAll('|', '\\|'))).join(' | ');
}

/** Whether a link may be opened. One in a result is not to be trusted with other schemes. */
export function isOpenable(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}

/** The source of a regular expression that matches just this text. */
export function literalPattern(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

// Writes the numbers along an axis and the names of columns, and fits names into the room that they have.

/** From this size on, an axis says `60K` for 60,000. */
const LEAST_SHORTENED = 10_000;
/** Ticks that are closer than this share of their size would need more digits than shortening saves. */
const LEAST_SPAN = 0.01;
/** More digits than this are a rounding error of the tick's own. */
const TICK_DIGITS = 12;
/** What a column's format says of its numbers' meaning. Its digits are for cells, and would crowd an axis. */
const MEANING = /^(style|currency|currencyDisplay|unit|unitDisplay|numberingSystem)$/;
const ELLIPSIS = '…';

/** The most names that a chart is made larger for. */
export const MAX_NAMED = 100;
/** A legend with more entries than this goes under the plot, so that the plot comes first. */
export const MAX_ENTRIES_ON_TOP = 12;
/** Names the group of empty cells. */
export const NO_NAME = '(empty)';

/** The format for an axis of several figures. Nothing unless they all have one unit. */
export function sharedFormat(formats: (Intl.NumberFormatOptions | undefined)[]): Intl.NumberFormatOptions | undefined {
  const meanings = formats.map((format) => String([format?.style, format?.currency, format?.unit]));
  return new Set(meanings).size === 1 ? (formats[0] ?? undefined) : undefined;
}

/** Makes a function that writes the round numbers between two ends of an axis, such as `60M` or `$1.5K`. */
export function tickWriter(
  ends: readonly number[],
  locale: string | undefined,
  format: Intl.NumberFormatOptions = {},
): (tick: number) => string {
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const size = Math.max(-least, most);
  const isShortened = size >= LEAST_SHORTENED && most - least >= size * LEAST_SPAN;
  const mayBeYears = least >= 1_700 && most <= 2_300 && !format.style;
  const writer = new Intl.NumberFormat(locale, {
    ...Object.fromEntries(Object.entries(format).filter(([key]) => MEANING.test(key))),
    notation: size > 0 && (size < 1e-6 || size >= 1e18) ? 'scientific' : isShortened ? 'compact' : 'standard',
    useGrouping: format.useGrouping !== false && !mayBeYears,
    maximumSignificantDigits: TICK_DIGITS,
  });
  // A locale would write a tick of minus zero with its sign.
  return (tick) => writer.format(tick + 0);
}

/**
 * The text in at most `most` lines, each no wider than `width` as `measure` has it. Lines end between words where they
 * can. If it is still too long, the last line loses its middle, since names often differ only at their ends.
 */
export function linesWithin(text: string, width: number, most: number, measure: (text: string) => number): string[] {
  const fits = (letters: string[]): boolean => measure(letters.join('').trim()) <= width;
  const lines: string[] = [];
  let rest = [...text.trim()];
  while (lines.length < most - 1 && !fits(rest)) {
    const room = Math.max(
      1,
      mostThatFit(rest.length, (length) => fits(rest.slice(0, length))),
    );
    const isBreak = (letter: string, at: number): boolean => letter === ' ' || /[-–_/]/.test(rest[at - 1] ?? '');
    const lastBreak = rest.slice(0, room + 1).findLastIndex(isBreak);
    const end = lastBreak > 0 ? lastBreak : room;
    lines.push(rest.slice(0, end).join('').trim());
    rest = [...rest.slice(end).join('').trim()];
  }
  if (fits(rest)) return rest.length > 0 || lines.length === 0 ? [...lines, rest.join('')] : lines;
  const shortened = (length: number): string[] => {
    const start = Math.ceil(length / 2);
    return [...rest.slice(0, start), ELLIPSIS, ...rest.slice(rest.length - (length - start))];
  };
  return [...lines, shortened(mostThatFit(rest.length, (length) => fits(shortened(length)))).join('')];
}

/** The greatest length up to `limit` that passes the test, or 0. */
function mostThatFit(limit: number, fits: (length: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Such as `net sales` for `net_sales`. */
export function spaced(name: string): string {
  return name.replace(/(?<=[\p{L}\d])_(?=[\p{L}\d])/gu, ' ');
}

/** A name such as `ms` or `iPhone` would change its meaning or its spelling. */
export function capitalised(name: string): string {
  return name.replace(/^\p{Ll}(?=\p{Ll}{2,}(\s|$))/u, (first) => first.toUpperCase());
}

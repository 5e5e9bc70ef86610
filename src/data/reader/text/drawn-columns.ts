// Knows the rules of tables that are drawn as text, and cuts a line into the columns that its table's rule shows.
import { isUsualName } from '../sheet/header.ts';

const RULE = /^[-=:+|─━┌-═╒-╰ ]+$/;
const STROKES = /[-=:─━═]+/g;
const BOX_BAR = /[│┃║┆]/;
const MARKDOWN_BAR = /(?<!\\)[|│]/;
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\p{Emoji_Presentation}\u{20000}-\u{3fffd}]/u;
const ONE_PLACE_EACH = /^[ -\u02ff]*$/;
const TAB_WIDTH = 8;
/** Names in capitals with two or more spaces between them, as kubectl and docker print a header. */
export const CAPITALS: RegExp = /^[A-Z]{2}(?=[^\n]{0,200}\S {2,200}\S| {2})([-A-Z\d%/._ ]|\(\w+\)|\(%\)){2,2000}\r?$/m;

export function isRule(line = ''): boolean {
  return RULE.test(line) && /[-=─━═]/.test(line);
}

/**
 * The rule that a header in capitals goes without. One of its names must be a usual one, since codes are in capitals too.
 * Each of the first row's cells must start right under its name, which rules out the programs that align some columns to
 * the right, or part them by a single space.
 */
export function impliedRule(header: string, row: string): string | undefined {
  if (!CAPITALS.test(header)) return undefined;
  const padded = header.trimEnd().split(/(?<= {2})(?=\S)/);
  if (!padded.some((name) => isUsualName(name.trim()))) return undefined;
  const rule = padded.map(({ length }) => '-'.repeat(Math.max(1, length - 2))).join('  ');
  const cells = new Columns(header, rule).cut(row) ?? [];
  const filled = cells.filter((cell) => cell.trim());
  return filled.length > 1 && filled.every((cell) => !/^ |\S {2,}\S/.test(cell)) ? rule : undefined;
}

export class Columns {
  /** What stands between two cells. Nothing if only spaces do. */
  readonly bar: RegExp | undefined;
  /** Whether each line starts and ends with a bar. */
  readonly isBoxed: boolean;
  readonly isMarkdown: boolean;
  readonly count: number;
  readonly rule: string;
  /** Where each column's part of the rule starts and ends. */
  readonly #spans: [start: number, end: number][];

  constructor(header: string, rule: string) {
    const isSpaced = /^[-= ]+$/.test(rule) && /[-=] +[-=]/.test(rule);
    this.rule = rule;
    this.#spans = Array.from(rule.matchAll(STROKES), ({ 0: { length }, index }) => [index, index + length]);
    this.isMarkdown = /^[-:| ]+$/.test(rule) && rule.includes('|');
    this.bar = isSpaced ? undefined : this.isMarkdown ? MARKDOWN_BAR : BOX_BAR.test(header) ? BOX_BAR : /\|/;
    this.isBoxed = /^ *[|│┃║]/.test(header) && (this.#spans.length < 2 || !/^ *[-─]/.test(rule));
    // A rule may also run straight through all the columns.
    const named = header.split(this.bar ?? '\n').length - (this.isBoxed ? 2 : 0);
    this.count = this.#spans.length > 1 ? this.#spans.length : Math.max(named, 1);
  }

  /** The cells with their padding. Nothing if the line is not one of this table's. */
  cut(line: string): string[] | undefined {
    if (!this.bar) return this.#cutByRule(line) ?? this.#cutAtSpaces(line);
    if (this.count === 1 && !this.isBoxed) return line[0] === ' ' ? [line] : undefined;
    const cells = line.split(this.bar);
    if (cells.length < 2) return undefined;
    if (this.isBoxed || (this.isMarkdown && cells.length > this.count)) {
      if (!cells[0]?.trim()) cells.shift();
      if (cells.length > 1 && !cells.at(-1)?.trim()) cells.pop();
    }
    return (cells.length > this.count && this.count === this.#spans.length && this.#cutByRule(line)) || cells;
  }

  /** A cell that is too wide for its column pushes the others aside. */
  #cutAtSpaces(line: string): string[] | undefined {
    const cells = line.trim().split(/ {2,}/);
    return cells.length === this.count ? cells : undefined;
  }

  /** Most programs give two places to a character such as 東, and some give one. */
  #cutByRule(line: string): string[] | undefined {
    if (ONE_PLACE_EACH.test(line)) return this.#cutPlaces(line);
    return this.#cutPlaces(placesOf(line)) ?? this.#cutPlaces([...line]);
  }

  #cutPlaces(places: string | string[]): string[] | undefined {
    const between = (start: number, end?: number): string => {
      const part = places.slice(start, end);
      return typeof part === 'string' ? part : part.join('');
    };
    const cells: string[] = [];
    let from = this.isBoxed ? this.rule.search(/\S/) + 1 : 0;
    for (const [column, [start]] of this.#spans.entries()) {
      if (column === 0) continue;
      const gap = between(this.#spans[column - 1]?.[1] as number, start);
      // A word may run past its dashes, but one that starts in the gap belongs to no column.
      if (this.bar ? !this.bar.test(gap) : /^ +\S| {2}\S|\S$/.test(gap)) return undefined;
      const to = this.bar ? start - gap.length + gap.search(this.bar) : start;
      cells.push(between(from, to));
      from = this.bar ? to + 1 : to;
    }
    const last = between(from);
    return [...cells, this.isBoxed ? last.trimEnd().slice(0, -1) : last];
  }
}

/** What a terminal shows in each place of a line. The second half of a wide character is empty. */
export function placesOf(line: string): string[] {
  const places: string[] = [];
  for (const character of line.match(/\P{M}\p{M}*|\p{M}+/gu) ?? []) {
    if (character === '\t') places.push(...' '.repeat(TAB_WIDTH - (places.length % TAB_WIDTH)));
    else if (WIDE.test(character)) places.push(character, '');
    else places.push(character);
  }
  return places;
}

/** Whether the first lines are in columns: under a rule, or with blank places in common, as pandas prints them. */
export function isAligned(start: string): boolean {
  if (/^-{2,}( +-{2,})+ *\r?$/m.test(start.slice(0, 1_000))) return true;
  const lines = start.split('\n', 12).slice(0, -1);
  const rows = lines.filter((line) => /\S {2,}\S/.test(line));
  if (rows.length < Math.max(3, 0.75 * lines.length)) return false;
  const filled = Array.from(rows[0] as string, (_, at) => (rows.some((row) => row[at]?.trim()) ? 'x' : ' '));
  return /x {2,}x/.test(filled.join(''));
}

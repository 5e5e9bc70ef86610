// Rows of cells as a file or a sheet has them, before it is known which are titles, headers, data or notes, and the
// measures by which a sample of them is judged.
import type { Json } from '../../../base/json.ts';
import type { Work } from '../../../base/work.ts';
import { readDate } from '../../values/dates.ts';
import { readNumber } from '../../values/numbers.ts';
import { cellText, isPlaceholder } from '../../values/text.ts';

/** Digits with the signs of a number, a date or a time, in forms that need not be readable. */
const DIGITS = /^[^\p{L}\d]{0,3}\d[\d\s.,:/+TZe-]*[^\p{L}\d]{0,3}$/u;
const MAX_FIGURE_LENGTH = 80;
const RULE = /^([-+=:─═┼_ ]*|\*{6,})$/;
const SPACE = 32;

export interface RowSource {
  /** Some more rows, which the caller may change. Nothing at the end. */
  read(): Json[][] | undefined;
  /** What stood between the cells, if they were cut from a text. */
  readonly delimiter?: string;
  /** The share of the source that has been read, if that is known. */
  readonly shareRead?: number;
  /** Whether the spaces around this cell belong to it, as they do inside quotes. */
  keepsSpaces?(cell: string): boolean;
}

/** A figure is a number, a date or a time. A placeholder such as `N/A` says nothing of its column. */
export type CellKind = 'empty' | 'placeholder' | 'figure' | 'word';

export function kindOf(cell: string): CellKind {
  if (cell === '') return 'empty';
  if (isPlaceholder(cell)) return 'placeholder';
  if (cell.length > MAX_FIGURE_LENGTH || !/\d/.test(cell)) return 'word';
  return DIGITS.test(cell) || readNumber(cell) || readDate(cell) ? 'figure' : 'word';
}

/** One row, with what is needed to judge it. Most rows of a table are never looked at so closely. */
export class Line {
  /** As the source gave it. */
  readonly row: Json[];
  /** As text, without padding. */
  readonly cells: string[];
  /** How many cells are not empty. */
  readonly filled: number;
  /** The number of cells up to the last filled one. */
  readonly extent: number;
  readonly #delimiter: string | undefined;
  #kinds: CellKind[] | undefined;

  constructor(row: Json[], delimiter: string | undefined) {
    this.row = row;
    this.cells = Array.from(row, (cell) => cellText(cell).trim());
    this.filled = this.cells.filter(Boolean).length;
    this.extent = this.cells.findLastIndex(Boolean) + 1;
    this.#delimiter = delimiter;
  }

  get kinds(): CellKind[] {
    this.#kinds ??= this.cells.map(kindOf);
    return this.#kinds;
  }

  get hasFigure(): boolean {
    return this.kinds.includes('figure');
  }

  /** Its first filled cell. */
  get start(): string {
    return this.cells.find(Boolean) ?? '';
  }

  /** A drawn line, as under the header of a Markdown table. */
  get isRule(): boolean {
    const { cells } = this;
    if (!cells.every((cell) => RULE.test(cell))) return false;
    return cells.some((cell) => cell.length > 2 || /:-|-:/.test(cell));
  }

  /** It is neither blank nor a rule. */
  get hasText(): boolean {
    return this.filled > 0 && !this.isRule;
  }

  /** A space follows each of its commas or semicolons, as in a sentence. */
  get isSpaced(): boolean {
    const later = this.row.slice(1, this.extent);
    if (this.#delimiter !== ',' && this.#delimiter !== ';') return false;
    return later.length > 0 && later.every((cell) => /^( |\d{3}\b)/.test(String(cell))) && later.some(isPadded);
  }

  /** The line as words, for a title or a note. */
  get text(): string {
    if (this.isSpaced) return this.row.slice(0, this.extent).join(this.#delimiter).trim();
    return this.cells
      .filter(Boolean)
      .join(', ')
      .replace(/(?<=:),|(?<=\d,) (?=\d{3}\b)/g, '');
  }
}

function isPadded(cell: Json | undefined): cell is string {
  if (typeof cell !== 'string' || cell.length === 0) return false;
  return cell.charCodeAt(0) <= SPACE || cell.charCodeAt(cell.length - 1) <= SPACE;
}

/** Goes through a source's rows once, and can look ahead. Only the rows near its place are in memory. */
export class Lines {
  /** How many rows have been passed. */
  passed = 0;
  readonly #source: RowSource;
  #rows: Json[][] = [];
  #lines: (Line | undefined)[] = [];
  #next = 0;

  constructor(source: RowSource) {
    this.#source = source;
  }

  get delimiter(): string | undefined {
    return this.#source.delimiter;
  }

  /** Whether the next row has still to be read from the source. */
  get isAtEndOfRead(): boolean {
    return this.#next === this.#rows.length;
  }

  /** The row that is this many ahead. */
  row(ahead = 0): Json[] | undefined {
    while (this.#next + ahead >= this.#rows.length) {
      const more = this.#source.read();
      if (!more) return undefined;
      this.#rows = this.#rows.slice(this.#next).concat(more);
      this.#lines = this.#lines.slice(this.#next);
      this.#next = 0;
    }
    return this.#rows[this.#next + ahead];
  }

  peek(ahead = 0): Line | undefined {
    const row = this.row(ahead);
    if (!row) return undefined;
    this.#lines[this.#next + ahead] ??= new Line(row, this.delimiter);
    return this.#lines[this.#next + ahead];
  }

  /** Passes rows that have been looked at. */
  skip(rows = 1): void {
    this.#next += rows;
    this.passed += rows;
  }

  /** Passes all that is left, and gives it as lines of words. */
  *textsToEnd(): Work<string[]> {
    const texts: string[] = [];
    for (let line = this.peek(); line; line = this.peek()) {
      if (line.hasText) texts.push(line.text);
      this.skip();
      if (this.passed % 256 === 0) yield;
    }
    return texts;
  }

  /** About how many rows are still to come, or 0 if that is not known. */
  get rowsLeft(): number {
    const { shareRead } = this.#source;
    return shareRead ? Math.ceil((this.passed + this.#rows.length - this.#next) / shareRead) - this.passed : 0;
  }

  /** The cell without the spaces around it. */
  trimmed(cell: string): string {
    return isPadded(cell) && !this.#source.keepsSpaces?.(cell) ? cell.trim() : cell;
  }
}

export function isFilled(cell: Json | undefined): boolean {
  return typeof cell === 'string' ? cell.length > 0 && (cell.charCodeAt(0) > 32 || /\S/.test(cell)) : cell != null;
}

// A table's first rows, by which its header and its columns are judged.

export const SAMPLE = 200;
/** A wide table's sample has fewer rows, so that judging it takes a few milliseconds. */
const SAMPLE_CELLS = 1_000;
const LEAST_SAMPLE = 12;

/** A line that a program adds to its rows. */
export function isComment({ start, filled, cells }: Line): boolean {
  return (
    (filled === 1 && /^(#(?!\d|N\/A)|\[?(\.\.\.|…)|\(?\d+ rows?\b.{0,30}$)/.test(start)) ||
    (/^# /.test(start) && !cells.some((cell) => /^[-\d.]+$/.test(cell)))
  );
}

/** The head or the foot of a printed page. */
export function isPageLine({ cells }: Line): boolean {
  return cells.some((cell) => /\b(page|seite|página|pagina):? \d+/i.test(cell));
}

/** Words that were split at their commas, as in `Showing 600 of 9,000 rows`. */
export function isSentence(line: Line): boolean {
  const start = line.start.slice(0, 200);
  const isWorded = /^(\.\.\.|…)/.test(start) || (/ .* /.test(start) && /\p{L}.* \d|\d \p{L}|: /u.test(start));
  return isWorded && !line.hasFigure && (line.filled === 1 || line.isSpaced || line.filled === 2);
}

/** The first rows from this place on, up to a gap after which the lines are of another sort. */
export function rowsFrom(lines: Lines, from: number): Line[] {
  const rows: Line[] = [];
  let [isAfterGap, alone] = [false, [] as Line[]];
  for (let at = from; rows.length < SAMPLE && at < from + 3 * SAMPLE; at++) {
    const line = lines.peek(at);
    if (!line || (rows.length >= LEAST_SAMPLE && rows.length * line.extent > SAMPLE_CELLS)) break;
    if (line.isRule || isComment(line)) continue;
    const last = rows.at(-1);
    if (line.extent < 2 && !(line.row.length > 1 && line.hasFigure)) {
      // A title after a blank line may start another table.
      if (isAfterGap && line.filled > 0 && rows.length > 2) break;
      isAfterGap = true;
      if (line.filled > 0 && line.row.length === 1) alone.push(line);
      continue;
    }
    if (last) {
      const [isOtherWidth, isOtherSort] = [line.row.length !== last.row.length, line.hasFigure !== last.hasFigure];
      const isWider = line.extent > 2 && rows.every(({ extent }) => extent <= 2);
      if (isAfterGap && (isOtherWidth || isOtherSort || isWider)) break;
      if (!line.hasFigure && (isWider || (isOtherWidth && isOtherSort)) && last.hasFigure) break;
    }
    rows.push(...alone, line);
    [isAfterGap, alone] = [false, []];
  }
  return rows;
}

export function shareOf(rows: Line[], holds: (row: Line) => unknown): number {
  return rows.filter(holds).length / rows.length;
}

/** How far at least half of the rows reach. */
export function usualExtent(rows: Line[]): number {
  return rows.map(({ extent }) => extent).sort((one, other) => one - other)[rows.length >> 1] ?? 0;
}

export function hasEvenRows(rows: Line[], share: number): boolean {
  const lengths = rows.map(({ row }) => row.length).sort((one, other) => one - other);
  return shareOf(rows, ({ row }) => row.length === lengths[rows.length >> 1]) >= share;
}

export function figureColumns(rows: Line[], width: number): boolean[] {
  return Array.from({ length: width }, (_, column) => {
    const having = (kind: string): number => shareOf(rows, ({ kinds }) => kinds[column] === kind);
    return having('figure') > 0 && having('figure') >= having('word');
  });
}

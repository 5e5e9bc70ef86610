// Rows of cells as a file or a sheet has them, before it is known which are titles, headers, data or notes.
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

// Reads one table's rows, from its header to where it ends, straight into packed columns.
import { type Intake, SLOT_BYTES } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { MIB } from '../../../base/limits.ts';
import { heapLimit } from '../../../base/memory.ts';
import { count, oneLine } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { type Cells, CellsBuilder } from '../../memory/cells.ts';
import { checkTableSize, MAX_ROWS } from '../../memory/rows-reader.ts';
import { cellText } from '../../values/text.ts';
import { type TableShape, withCaution } from '../shape.ts';
import { isSeries, isUsualName } from './header.ts';
import { headedAt, type Layout, MAX_LINES_ABOVE, nameAt } from './layout.ts';
import { kindOf, type Line, type Lines } from './lines.ts';
import { isComment, isPageLine, isSentence } from './sample.ts';
import { type Column, sideBySide } from './side-by-side.ts';

const CELLS_PER_STEP = 8_192;
const MANY_CELLS = 50_000;
/** Room is taken for at most this many times the rows so far, since the rest of a text may be other tables. */
const MAX_GROWTH = 30;
/** A line that needs a closer look costs as much as this many plain cells. */
const CLOSER_LOOK_CELLS = 64;
/** A digit before any letter, as a figure has and a column's name has not. */
const FIGURE_START = /^[^a-z]{0,12}?\d/i;
const NOTE =
  /^([*†©]|\.\.\.|…|\(?\d\)? |[[(].*[)\]]$|(sources?|notes?|quelle|hinweis|legend|key|generated|exported|created|printed|showing|copyright|end of)\b.*[:\d ])|: |\.$/i;

export interface ReadRows {
  /** One, unless several stand side by side. */
  tables: TableShape[];
  /** Comments and other lines of words among the rows. */
  below: string[];
}

/** `lines` must be at the table's first row, and is left after its last. `above` is what stood over its header. */
export function readRows(lines: Lines, layout: Layout, above: string[], intake: Intake): Work<ReadRows> {
  return new TableRows(lines, layout, above, intake).read();
}

class TableRows {
  readonly #lines: Lines;
  readonly #layout: Layout;
  readonly #above: string[];
  readonly #intake: Intake;
  readonly #builders: CellsBuilder[];
  /** The rows of this step, which are packed together. */
  #waiting: Json[][] = [];
  #packed = 0;
  readonly #width: number;
  /** The cells that a row has by right, counting the empty ones at the end of the header. */
  readonly #length: number;
  /** The columns in which a figure tells a row of data from a header or a note. */
  readonly #telling: number[];
  readonly #firstName: Json | undefined;
  readonly #notes: string[] = [];
  /** What rows have beyond the last column. */
  #beyond: CellsBuilder | undefined;
  readonly #room = heapLimit() / 3;
  /** Rows among the others that have one word or name and nothing else. */
  #labelRows = 0;
  #unevenRows = 0;
  #firstUnevenRow = '';

  constructor(lines: Lines, layout: Layout, above: string[], intake: Intake) {
    const { names, header, figures, sample } = layout;
    this.#lines = lines;
    this.#layout = layout;
    this.#above = above;
    this.#intake = intake;
    checkTableSize(0, names.length, intake);
    this.#builders = names.map(() => new CellsBuilder(0));
    this.#width = names.length;
    this.#length = Math.max(names.length, (header.at(-1) ?? (sample[0] as Line)).row.length);
    const tells = (column: number): boolean => sample.some(({ cells }) => startsLikeFigure(cells[column]));
    this.#telling = [...names.keys()].filter((column) => figures[column] && tells(column));
    this.#firstName = header[0]?.row[0] || undefined;
  }

  *read(): Work<ReadRows> {
    const sizeBefore = this.#intake.size;
    for (let goesOn = true; goesOn; yield) {
      goesOn = this.#readSome();
      this.#pack();
    }

    const length = this.#packed;
    const { names, facts } = this.#layout;
    const groups: Column[][] = [[]];
    for (let column = 0; column <= this.#width; column++) {
      const cells = (this.#builders[column] ?? this.#beyond)?.build(length);
      if (cells && (names[column] || !isEmpty(cells))) groups.at(-1)?.push({ header: nameAt(names, column), cells });
      else groups.push([]);
      yield;
    }
    const tables = yield* sideBySide(
      groups.filter((group) => group.length > 0),
      length,
      this.#intake.size - sizeBefore,
    );
    const caution = this.#caution();
    return {
      tables: tables.map((table) => withCaution({ ...table, ...(facts && { facts }) }, caution)),
      below: this.#notes,
    };
  }

  #caution(): string {
    const uneven = `${count(this.#unevenRows, 'row has', 'rows have')} more or fewer cells than the header`;
    const labels = `${count(this.#labelRows, 'row has', 'rows have')} only a label`;
    const doubts = [
      this.#layout.caution,
      this.#unevenRows > 0 && `${uneven}, so some may be in the wrong column (${this.#firstUnevenRow}).`,
      this.#labelRows > 0 && `${labels}, as a heading has, so a count may be too high.`,
    ];
    return doubts.filter(Boolean).join(' ');
  }

  /** One step's rows. Gives false at the end of the table. */
  #readSome(): boolean {
    const lines = this.#lines;
    for (let cells = 0; cells < CELLS_PER_STEP; cells += this.#width) {
      const row = lines.row();
      if (!row) return false;
      if (this.#isPlain(row)) {
        this.#add(row);
        lines.skip();
      } else if (this.#readOddLines()) cells += CLOSER_LOOK_CELLS;
      else return false;
      if (lines.isAtEndOfRead) break;
    }
    return true;
  }

  /** A quick test that passes nearly all rows of data, and no header, note or blank line. */
  #isPlain(row: Json[]): boolean {
    if (row.length < Math.min(2, this.#width) || row[0] === this.#firstName) return false;
    const telling = this.#telling;
    if (telling.length === 0)
      return row.length >= this.#width && hasLetter(row[0]) && (this.#width === 1 || isFilled(row[1]));
    for (const column of telling) {
      if (!startsLikeFigure(row[column])) continue;
      return isFilled(row[column === 0 ? 1 : 0]) || this.#width === 1 || row.filter(isFilled).length > 1;
    }
    return false;
  }

  /** Deals with the lines up to the next that has several cells. Gives false if the table ends among them. */
  #readOddLines(): boolean {
    const lines = this.#lines;
    const gap: Line[] = [];
    let next = lines.peek();
    for (; next && gap.length < MAX_LINES_ABOVE && this.#isGap(next); next = lines.peek(gap.length)) gap.push(next);
    const words = gap.filter((line) => line.filled > 0 && !line.isRule);
    const isApart = gap.some(({ filled }) => filled === 0) || words.some((line) => this.#isNote(line));

    if (next && this.#isHeader(next)) {
      // Joined files and printed pages repeat the header. Under a new title, it starts another table.
      const titles = words.filter((line) => !isPageLine(line) && !this.#above.includes(line.text));
      if (titles.some((line) => isApart || /:$/.test(line.text) || line === words.at(-1)) && !titles.every(isCount)) {
        return this.#end(gap, 1);
      }
      for (const line of words) this.#note(line);
      lines.skip(gap.length);
      for (const { cells } of this.#layout.header) if (lines.peek()?.cells[0] === cells[0]) lines.skip();
      return true;
    }
    if (!next) return this.#end(gap, 0);
    if (this.#startsTable(next, gap)) return this.#end(gap, 1);
    // Rows under a heading of their own that lack the first column are another list, such as a summary.
    const isOtherList = words.length > 0 && !next.cells[0] && this.#alwaysHasFirstCell(next);
    if (isApart && (isOtherList || !this.#goesOnFrom(gap.length))) return this.#end(gap, 0);
    for (const line of words) {
      if (isComment(line) || (line.row.length < this.#width && this.#isNote(line))) this.#note(line);
      else {
        this.#add(line.row);
        if (this.#width > 2 && line.filled === 1 && !line.hasFigure) this.#labelRows++;
      }
    }
    lines.skip(gap.length);
    if (this.#isGap(next)) return true;
    this.#add(next.row);
    lines.skip();
    return true;
  }

  /** It is blank, or a rule, or has words alone. */
  #isGap(line: Line): boolean {
    if (line.filled === 0 || line.isRule || isComment(line)) return true;
    if (this.#width === 1) return false;
    if (line.filled < 4 && !line.hasFigure && isPageLine(line)) return true;
    if (line.filled === 1) return line.cells[0] !== '' || (line.kinds.includes('word') && this.#isNote(line));
    return (line.row.length < this.#width || this.#layout.figures[0] === true) && isSentence(line);
  }

  /** Words that are unlike the cells of their column. Any others are a row that has only its first cell. */
  #isNote(line: Line): boolean {
    if (isComment(line) || line.filled > 1) return true;
    const { start, cells } = line;
    const column = cells.indexOf(start);
    const wordsIn = (cell = ''): number => cell.split(' ').length;
    if (kindOf(start) !== 'word') return false;
    if (this.#layout.figures[column]) return wordsIn(start) > 1 || NOTE.test(start) || start.endsWith(':');
    if (start.endsWith(':')) return true;
    const isMarked = NOTE.test(start) && !(/^[^:]{0,40}\.$/.test(start) && wordsIn(start) < 6);
    if (!isMarked && wordsIn(start) <= 6) return false;
    const others = this.#layout.sample.filter(({ filled }) => filled > 1).map((row) => row.cells[column] ?? '');
    return !others.some((cell) => (isMarked ? NOTE.test(cell) : wordsIn(cell) >= wordsIn(start)));
  }

  #isHeader({ cells }: Line): boolean {
    const [first] = this.#layout.header;
    return (
      first !== undefined &&
      cells.length >= first.extent &&
      cells.every((cell, column) => cell === (first.cells[column] ?? ''))
    );
  }

  #startsTable(line: Line, gap: Line[]): boolean {
    const { figures, names } = this.#layout;
    if (line.extent < 2 || this.#width === 1 || (gap.length === 0 && line.hasFigure)) return false;
    const isOtherLength = line.row.length !== this.#length && this.#lines.delimiter !== undefined;
    const hasTitle = gap.some(({ filled }) => filled > 0) && gap.some(({ filled }) => filled === 0);
    const known = line.cells.filter((cell) => cell && (names.includes(cell) || isUsualName(cell))).length;
    const words = line.cells.filter((_, column) => figures[column] && line.kinds[column] === 'word');
    const isUnderlined = this.#lines.delimiter === '|' && this.#lines.peek(gap.length + 1)?.isRule && !line.hasFigure;
    const hasFigures = line.kinds.some((kind, column) => figures[column] && kind === 'figure');
    let mayStart: boolean | undefined;
    if (gap.length === 0)
      mayStart = words.length > 0 && (known > 1 || (isOtherLength && line.row.length > 1 && known > 0));
    else if (hasFigures) mayStart = (hasTitle || line.cells[0] === names[0]) && isSeries(line, this.#layout.sample[0]);
    else
      mayStart =
        isOtherLength ||
        hasTitle ||
        known > line.filled / 2 ||
        isUnderlined ||
        (words.length > 0 && !this.#looksLikeRow(line));
    return Boolean(mayStart && headedAt(this.#lines, gap.length, false));
  }

  #alwaysHasFirstCell(until: Line): boolean {
    const { sample } = this.#layout;
    return sample.slice(0, sample.includes(until) ? sample.indexOf(until) : undefined).every(({ cells }) => cells[0]);
  }

  /** It has a value that its column has had, or a word in lower case where its other cells have capitals. */
  #looksLikeRow({ cells }: Line): boolean {
    const recurs = this.#layout.sample.some((row) => cells.some((cell, column) => cell && cell === row.cells[column]));
    return recurs || new Set(cells.filter(Boolean).map((cell) => /^\p{Lu}/u.test(cell))).size > 1;
  }

  /** Whether more of the table's rows come after a gap. What comes instead may be a legend, or another table. */
  #goesOnFrom(from: number): boolean {
    const { figures, sample } = this.#layout;
    const figureColumns = figures.filter(Boolean).length;
    const mayLackFigures = sample.some(({ hasFigure }) => !hasFigure);
    const fits = ({ row, kinds, filled, extent }: Line): boolean => {
      const having = (kind: string): number => kinds.filter((each, column) => figures[column] && each === kind).length;
      const isWhole =
        this.#lines.delimiter === undefined
          ? extent <= this.#width
          : row.length === this.#length || row.length === this.#width;
      if (having('figure') > 0) {
        const isMostlyFigures = having('figure') > having('word') || 2 * having('figure') >= figureColumns;
        return isMostlyFigures && (isWhole || having('figure') > 1 || filled > 2);
      }
      return mayLackFigures && isWhole && having('word') === 0 && filled > Math.min(this.#width / 2, this.#width - 1);
    };
    for (let ahead = from; ahead < from + 3; ahead++) {
      const line = this.#lines.peek(ahead);
      if (!line || line.filled === 0) break;
      if (fits(line)) return true;
    }
    return false;
  }

  /** Lines that follow the last row with no break are short rows, unless they read as notes or are kept for a title. */
  #end(gap: Line[], titles: number): false {
    const last = gap.findLastIndex((line) => line.filled > 0 && !line.isRule);
    for (const [index, line] of gap.entries()) {
      if (
        line.filled === 0 ||
        line.isRule ||
        this.#isNote(line) ||
        (titles > 0 && index === last && !gap.slice(index).some(({ filled }) => filled === 0))
      )
        break;
      this.#add(line.row);
      this.#lines.skip();
    }
    return false;
  }

  #note(line: Line): void {
    const { text } = line;
    this.#intake.spend(text.length);
    if (!this.#above.includes(text) && !isPageLine(line)) this.#notes.push(text);
  }

  #add(given: Json[]): void {
    this.#waiting.push(given.length === this.#width ? given : this.#fitted(given));
  }

  /** A column at a time, since its cells take the same way through the builder and find its texts in the cache. */
  #pack(): void {
    const [rows, first, intake] = [this.#waiting, this.#packed, this.#intake];
    this.#waiting = [];
    this.#packed += rows.length;
    checkTableSize(this.#packed, this.#width, intake);
    // A table that is this long most likely takes the rest of its text.
    const expected =
      this.#packed * this.#width > MANY_CELLS
        ? Math.min(this.#packed * MAX_GROWTH, MAX_ROWS, this.#packed + Math.ceil(1.02 * this.#lines.rowsLeft))
        : 0;
    let textBytes = 0;
    for (const [column, builder] of this.#builders.entries()) {
      builder.expect(expected);
      intake.spend(packColumn(rows, column, builder, first, this.#lines) + SLOT_BYTES * rows.length);
      textBytes += builder.textBytes;
    }
    if (textBytes > this.#room)
      intake.fail(`its text takes over ${Math.round(this.#room / MIB)} MiB, a third of the heap`);
  }

  #noteUneven(row: Json[]): void {
    if (this.#unevenRows++ === 0) this.#firstUnevenRow = oneLine(row.join(this.#lines.delimiter).trim(), 40);
  }

  /** The row with a cell for each column. A short one that starts with words in place of a figure may be half a row. */
  #fitted(given: Json[]): Json[] {
    const [width, { delimiter }] = [this.#width, this.#lines];
    let row = given;
    if (
      delimiter &&
      row.length > 1 &&
      row.length < width &&
      this.#layout.figures[0] &&
      kindOf(String(row[0]).trim()) === 'word'
    ) {
      this.#noteUneven(row);
    }
    if (row.length > width && row.findLastIndex(isFilled) >= width) {
      if (delimiter && row.length > this.#length) {
        this.#noteUneven(row);
        row = rejoined(row as string[], row.length - this.#length, delimiter, this.#layout.figures);
      }
      const beyond = row.slice(width).filter(isFilled);
      if (beyond.length > 0) {
        const text = beyond.map((cell) => cellText(cell).trim()).join(', ');
        this.#intake.spend(text.length);
        this.#beyond ??= new CellsBuilder(0);
        this.#beyond.setText(this.#packed + this.#waiting.length, text);
      }
    }
    const fitted = row.slice(0, width);
    while (fitted.length < width) fitted.push(delimiter ? '' : null);
    return fitted;
  }
}

/** Gives the characters of the column's texts. This runs for tens of millions of cells. */
function packColumn(rows: Json[][], column: number, builder: CellsBuilder, first: number, lines: Lines): number {
  let characters = 0;
  for (let index = 0; index < rows.length; index++) {
    const cell = (rows[index] as Json[])[column] ?? null;
    if (typeof cell === 'string') {
      builder.setText(first + index, lines.trimmed(cell));
      characters += cell.length;
    } else builder.set(first + index, cell);
  }
  return characters;
}

/**
 * A row that has too many cells most often has a delimiter inside one of them that was not quoted. That cell is put
 * together again if the figures then stand in their columns. Otherwise the row stays as it is.
 */
function rejoined(row: string[], excess: number, delimiter: string, figures: boolean[]): string[] {
  const misfits = (cells: string[]): number =>
    figures.filter((isFigure, column) => isFigure && kindOf(cells[column]?.trim() ?? '') === 'word').length;
  let [best, bestScore] = [row, -2 * misfits(row)];
  for (let column = 0; column < Math.min(figures.length, 100); column++) {
    const pieces = row.slice(column, column + excess + 1);
    const cell = pieces.join(delimiter);
    const readsWell = figures[column]
      ? /^\D{0,4}\d{1,3}(,\d{3})+(\.\d+)?\D{0,4}$/.test(cell)
      : pieces.slice(1).every((piece) => /^ \D/.test(piece));
    if (figures[column] && !readsWell) continue;
    const joined = row.toSpliced(column, excess + 1, cell);
    const score = -2 * misfits(joined) + (readsWell ? 1 : 0);
    if (score > bestScore) [best, bestScore] = [joined, score];
  }
  return best;
}

function isCount({ text }: Line): boolean {
  return /^\(?\d+ rows?\b/.test(text);
}

function startsLikeFigure(cell: Json | undefined): boolean {
  if (typeof cell !== 'string') return typeof cell === 'number';
  const first = cell.charCodeAt(0);
  return (first >= 48 && first <= 57) || FIGURE_START.test(cell);
}

function hasLetter(cell: Json | undefined): boolean {
  return typeof cell === 'string' && /^\s*[\p{L}\d]/u.test(cell);
}

function isFilled(cell: Json | undefined): boolean {
  return typeof cell === 'string' ? cell.length > 0 && (cell.charCodeAt(0) > 32 || /\S/.test(cell)) : cell != null;
}

function isEmpty({ held, dictionary }: Cells): boolean {
  return held === 0 && (dictionary?.texts.longest ?? 0) === 0;
}

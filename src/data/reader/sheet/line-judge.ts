// Tells the rows of one table from the lines among and after them: gaps, notes, headers and other tables.
import type { Json } from '../../../base/json.ts';
import { isSeries, isUsualName } from './header.ts';
import { fullLength, headedAt, type Layout } from './layout.ts';
import { type CellKind, isComment, isFilled, isPageLine, isSentence, kindOf, type Line, type Lines } from './lines.ts';

/** So many lines with no figures may follow a gap before one that shows the table to go on. */
const MAX_DOUBTFUL_LINES = 12;
/** A digit before any letter, as a figure has and a column's name has not. */
const FIGURE_START = /^[^a-z]{0,12}?\d/i;
const NOTE =
  /^([*†©]|\.\.\.|…|\(?\d\)? |[[(].*[)\]]$|(sources?|notes?|quelle|hinweis|legend|key|generated|exported|created|printed|showing|copyright|end of)\b.*[:\d ])|: |\.$/i;

export class LineJudge {
  readonly #lines: Lines;
  readonly #layout: Layout;
  readonly #width: number;
  readonly #length: number;
  /** The columns in which a figure tells a row of data from a header or a note. */
  readonly #telling: number[];
  readonly #firstName: Json | undefined;

  constructor(lines: Lines, layout: Layout) {
    const { names, header, figures, sample } = layout;
    const tells = (column: number): boolean => sample.some(({ cells }) => startsLikeFigure(cells[column]));
    this.#lines = lines;
    this.#layout = layout;
    this.#width = names.length;
    this.#length = fullLength(layout);
    this.#telling = [...names.keys()].filter((column) => figures[column] && tells(column));
    this.#firstName = header[0]?.row[0] || undefined;
  }

  /** A quick test that passes nearly all rows of data, and no header, note or blank line. */
  isPlain(row: Json[]): boolean {
    if (row.length < Math.min(2, this.#width) || row[0] === this.#firstName) return false;
    const telling = this.#telling;
    if (telling.length === 0)
      return row.length >= this.#width && startsLikeWord(row[0]) && (this.#width === 1 || isFilled(row[1]));
    for (const column of telling) {
      if (!startsLikeFigure(row[column])) continue;
      return isFilled(row[column === 0 ? 1 : 0]) || this.#width === 1 || row.filter(isFilled).length > 1;
    }
    return false;
  }

  /** It is blank, or a rule, or has words alone. */
  isGap(line: Line): boolean {
    if (!line.hasText || isComment(line)) return true;
    if (this.#width === 1) return false;
    if (line.filled < 4 && !line.hasFigure && isPageLine(line)) return true;
    if (line.filled === 1) return line.cells[0] !== '' || (line.kinds.includes('word') && this.isNote(line));
    return (line.row.length < this.#width || this.#layout.figures[0] === true) && isSentence(line);
  }

  /** Words that are unlike the cells of their column. Any others are a row that has only its first cell. */
  isNote(line: Line): boolean {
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

  isHeader({ cells }: Line): boolean {
    const [first] = this.#layout.header;
    return (
      first !== undefined &&
      cells.length >= first.extent &&
      cells.every((cell, column) => cell === (first.cells[column] ?? ''))
    );
  }

  /** Whether the line, which follows this gap, is the header of another table. */
  startsTable(line: Line, gap: Line[]): boolean {
    if (line.extent < 2 || this.#width === 1 || !this.#mayBeHeader(line, gap)) return false;
    return headedAt(this.#lines, gap.length, false) !== undefined;
  }

  /** Whether more of the table's rows come after a gap. What comes instead may be a legend, or a summary. */
  goesOnAfter(gap: Line[]): boolean {
    const { header, sample } = this.#layout;
    const next = this.#lines.peek(gap.length) as Line;
    const hasHeading = gap.some(({ hasText }) => hasText);
    const before = sample.includes(next) ? sample.slice(0, sample.indexOf(next)) : sample;
    // With no header to repeat, only a title shows that another table starts.
    if (hasHeading && header.length === 0 && gap[0]?.filled === 0) return false;
    if (hasHeading && !next.cells[0] && before.every(({ cells }) => cells[0])) return false;
    if (!hasHeading && this.#isWhole(next) && next.filled === this.#width) return true;
    for (let ahead = gap.length; ahead < gap.length + MAX_DOUBTFUL_LINES; ahead++) {
      const line = this.#lines.peek(ahead);
      if (line?.filled === 0 && !hasHeading) continue;
      if (!line || this.isHeader(line)) break;
      if (this.#fits(line)) return true;
      if (!this.#isWhole(line) || line.filled < 2 || line.cells.some(isUsualName)) break;
    }
    return false;
  }

  /** A quick test, since a row with words in place of its figures is far more common than a second table. */
  #mayBeHeader(line: Line, gap: Line[]): boolean {
    if (gap.length === 0 && line.hasFigure) return false;
    const { names, sample } = this.#layout;
    const isOtherLength = line.row.length !== this.#length && this.#lines.delimiter !== undefined;
    const hasTitle = gap.some(({ filled }) => filled > 0) && gap.some(({ filled }) => filled === 0);
    if (this.#overFigures(line, 'figure') > 0)
      return (hasTitle || line.cells[0] === names[0]) && isSeries(line, sample[0]);
    const known = line.cells.filter((cell) => cell && (names.includes(cell) || isUsualName(cell))).length;
    const hasWords = this.#overFigures(line, 'word') > 0;
    if (gap.length === 0) return hasWords && (known > (isOtherLength ? 0 : 1) || line.filled > 2 * this.#length);
    const isUnderlined = this.#lines.delimiter === '|' && this.#lines.peek(gap.length + 1)?.isRule && !line.hasFigure;
    if (isOtherLength || hasTitle || isUnderlined || known > line.filled / 2) return true;
    return hasWords && !this.#looksLikeRow(line);
  }

  /** It has a value that its column has had, or a word in lower case where its other cells have capitals. */
  #looksLikeRow({ cells }: Line): boolean {
    const recurs = this.#layout.sample.some((row) => cells.some((cell, column) => cell && cell === row.cells[column]));
    return recurs || new Set(cells.filter(Boolean).map((cell) => /^\p{Lu}/u.test(cell))).size > 1;
  }

  /** Its figures stand where the table's do. */
  #fits(line: Line): boolean {
    const { figures, sample } = this.#layout;
    const [found, words] = [this.#overFigures(line, 'figure'), this.#overFigures(line, 'word')];
    if (found === 0) {
      const isFull = this.#isWhole(line) && line.filled > Math.min(this.#width / 2, this.#width - 1);
      return isFull && words === 0 && sample.some(({ hasFigure }) => !hasFigure);
    }
    const isMostlyFigures = found > words || 2 * found >= figures.filter(Boolean).length;
    return isMostlyFigures && (this.#isWhole(line) || found > 1 || line.filled > 2);
  }

  #isWhole({ row, extent }: Line): boolean {
    if (this.#lines.delimiter === undefined) return extent <= this.#width;
    return row.length === this.#length || row.length === this.#width;
  }

  /** How many of the line's cells in the columns of figures are of this kind. */
  #overFigures({ kinds }: Line, kind: CellKind): number {
    return kinds.filter((each, column) => this.#layout.figures[column] && each === kind).length;
  }
}

function startsLikeFigure(cell: Json | undefined): boolean {
  if (typeof cell !== 'string') return typeof cell === 'number';
  const first = cell.charCodeAt(0);
  return (first >= 48 && first <= 57) || FIGURE_START.test(cell);
}

function startsLikeWord(cell: Json | undefined): boolean {
  return typeof cell === 'string' && /^\s*[\p{L}\d]/u.test(cell);
}

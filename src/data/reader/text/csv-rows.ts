// Cuts delimited text into rows, a block at a time. Papa Parse splits the cells, once each block's quotes are in order.
import Papa from 'papaparse/papaparse.min.js';
import { keepCompiled } from '../../../base/packed.ts';
import type { Delimiter } from '../../values/locale.ts';
import { kindOf, type RowSource } from '../sheet/lines.ts';

/** A block takes about a millisecond, and its rows are garbage before they grow old. */
export const BLOCK_LENGTH = 32_768;
const MAX_JUDGED_LINES = 200;
const [QUOTE, SPACE, BACKSLASH, LINE_FEED, RETURN] = [34, 32, 92, 10, 13];

type Newline = '\n' | '\r' | '\r\n';

export interface TextRows extends RowSource {
  readonly delimiter: Delimiter;
  /** The text that follows this many of the rows that were read. */
  after(rows: number): string;
}

/** Whole lines of the text, with each quoted cell in the one form that RFC 4180 allows. */
interface Block {
  text: string;
  newline: Newline;
  /** Where it ends in the text as it was given. */
  end: number;
}

export class CsvRows implements TextRows {
  readonly delimiter: Delimiter;
  readonly #text: string;
  readonly #width: number;
  readonly #lineEnd: '\n' | '\r';
  readonly #quotedWithSpaces = new Set<string>();
  readonly #blocks: { start: number; firstRow: number }[] = [];
  #at = 0;
  #rows = 0;

  /** `width` is the usual number of cells in a row, by which a stray quote is told from one that opens a cell. */
  constructor(text: string, delimiter: Delimiter, width = 0) {
    this.delimiter = delimiter;
    this.#text = text;
    this.#width = width;
    const start = text.slice(0, BLOCK_LENGTH).replace(/"[^"]*"/g, '');
    this.#lineEnd = /\r(?![\r\n])/.test(start) && !/\n./.test(start) ? '\r' : '\n';
  }

  read(): string[][] | undefined {
    if (this.#at >= this.#text.length) return undefined;
    const block = this.#blockAt(this.#at);
    const rows = parserFor(this.delimiter, block.newline).parse(block.text, 0, false).data as string[][];
    // The parser makes a row of the nothing after the last line end.
    rows.pop();
    this.#blocks.push({ start: this.#at, firstRow: this.#rows });
    this.#at = block.end;
    this.#rows += rows.length;
    return rows;
  }

  get shareRead(): number {
    return this.#at / this.#text.length;
  }

  keepsSpaces(cell: string): boolean {
    return this.#quotedWithSpaces.has(cell);
  }

  after(rows: number): string {
    const { start = 0, firstRow = 0 } = this.#blocks.findLast((block) => block.firstRow <= rows) ?? {};
    if (rows === firstRow) return this.#text.slice(start);
    const block = this.#blockAt(start);
    const parser = new Papa.Parser({
      delimiter: this.delimiter,
      newline: block.newline,
      fastMode: false,
      preview: rows - firstRow,
    });
    return block.text.slice(parser.parse(block.text, 0, false).meta.cursor) + this.#text.slice(block.end);
  }

  #blockAt(start: number): Block {
    const text = this.#text;
    let end = this.#endOfLine(start + BLOCK_LENGTH);
    let mended = '';
    let copied = start;
    // A search within the block alone does not run to the end of a text that has no quotes.
    let quote = text.slice(start, end).includes('"') ? text.indexOf('"', start) : -1;
    while (quote >= 0 && quote < end) {
      let cellStart = quote;
      // Exports write `="007"` so that a spreadsheet keeps the zeros.
      if (text[quote - 1] === '=') cellStart--;
      while (text.charCodeAt(cellStart - 1) === SPACE) cellStart--;
      let cellEnd = quote + 1;
      // Inside a cell that does not start with one, a quote is a character like any other.
      const close = cellStart === 0 || this.#isBoundary(cellStart - 1) ? this.#closeOf(quote) : undefined;
      if (close !== undefined && (close >= 0 || text[quote - 1] !== '=')) {
        const [cell, after] = close < 0 ? this.#strayCell(quote) : [this.#quotedCell(quote, close), close + 1];
        cellEnd = after;
        if (cell !== undefined || cellStart < quote) {
          mended += text.slice(copied, cellStart) + (cell ?? text.slice(quote, cellEnd));
          copied = cellEnd;
        }
        if (cellEnd >= end) end = this.#endOfLine(cellEnd);
      }
      quote = text.indexOf('"', cellEnd);
    }
    mended += text.slice(copied, end);
    const newline = this.#lineEnd === '\n' && endsAllLinesInReturn(mended) ? '\r\n' : this.#lineEnd;
    return { text: mended.endsWith(newline) ? mended : mended + newline, newline, end };
  }

  #endOfLine(from: number): number {
    return this.#text.indexOf(this.#lineEnd, from) + 1 || this.#text.length;
  }

  #isBoundary(at: number): boolean {
    const code = this.#text.charCodeAt(at);
    return code === this.delimiter.charCodeAt(0) || code === LINE_FEED || code === RETURN || at >= this.#text.length;
  }

  #endsCell(quote: number): boolean {
    let next = quote + 1;
    while (!this.#isBoundary(next) && this.#text.charCodeAt(next) <= SPACE) next++;
    return this.#isBoundary(next);
  }

  /** The quote that closes the cell, or -1 if the cell is not properly quoted. */
  #closeOf(open: number): number {
    const text = this.#text;
    let close = text.indexOf('"', open + 1);
    while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
    if (close < 0 || !this.#endsCell(close)) return -1;
    return close - open > this.#width && this.#swallowsRows(open, close) ? -1 : close;
  }

  /** It needs no mending, but the spaces that it starts or ends with must stay. */
  #quotedCell(open: number, close: number): undefined {
    const text = this.#text;
    if (text.charCodeAt(open + 1) > SPACE && text.charCodeAt(close - 1) > SPACE) return;
    this.#quotedWithSpaces.add(text.slice(open + 1, close).replaceAll('""', '"'));
  }

  /**
   * A cell whose quotes break the rules, written anew, and where it ends. If a quote on the same line closes it, those
   * inside were left bare or have a backslash. Otherwise the opening quote is part of the cell.
   */
  #strayCell(open: number): [cell: string, end: number] {
    const text = this.#text;
    const quoted = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;
    let firstBoundary = -1;
    for (let at = open + 1; ; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE && text.charCodeAt(at - 1) !== BACKSLASH && this.#endsCell(at)) {
        if (firstBoundary >= 0 && this.delimiter === '\t') break;
        return [quoted(text.slice(open + 1, at).replace(/\\"|""/g, '"')), at + 1];
      }
      if (!this.#isBoundary(at)) continue;
      if (firstBoundary < 0) firstBoundary = at;
      if (text[at] !== this.delimiter || text.charCodeAt(at + 1) === QUOTE) break;
    }
    return [quoted(text.slice(open, firstBoundary).trim()), firstBoundary];
  }

  /**
   * Whether two quotes only seem to enclose a cell, as those of `"Lost song` and a later `Single 12"` do. Then each
   * line from the one to the other is a whole row by itself, with its figures in the same columns.
   */
  #swallowsRows(open: number, close: number): boolean {
    const [text, delimiter, lineEnd] = [this.#text, this.delimiter, this.#lineEnd];
    const inner = text.slice(open + 1, close);
    if (this.#width < 2 || !inner.includes(delimiter === '\t' ? delimiter : lineEnd)) return false;
    const whole = text.slice(text.lastIndexOf(lineEnd, open) + 1, this.#endOfLine(close));
    if (whole.split('"', 4).length > 3) return false;
    const lines = whole.split(lineEnd, MAX_JUDGED_LINES);
    const rows = lines.filter((line) => line.trim()).map((line) => line.split(delimiter));
    const even = rows.filter((row) => row.length === this.#width);
    if (even.length < 0.8 * rows.length || even[0] !== rows[0] || even.at(-1) !== rows.at(-1)) return false;
    if (delimiter === '\t') return true;
    const hasFigures = (column: number): boolean =>
      even.slice(0, 20).filter((row) => kindOf(row[column]?.trim() ?? '') === 'figure').length >
      Math.min(even.length, 20) / 2;
    return rows.length > 5 || [...Array(this.#width).keys()].some(hasFigures);
  }
}

keepCompiled(new CsvRows('', ','));

const parsers = new Map<string, Papa.Parser>();

/** A parser keeps nothing of a text, and one that lasts stays compiled. Its fast mode is the slower in V8. */
function parserFor(delimiter: Delimiter, newline: Newline): Papa.Parser {
  const parser = parsers.get(delimiter + newline) ?? new Papa.Parser({ delimiter, newline, fastMode: false });
  parsers.set(delimiter + newline, parser);
  return parser;
}

/** With mixed line ends the text is cut at each line feed, and a carriage return is padding of the last cell. */
function endsAllLinesInReturn(text: string): boolean {
  return text.includes('\r\n') && !/[^\r]\n/.test(text);
}

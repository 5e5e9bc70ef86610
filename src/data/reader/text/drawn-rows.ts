// Cuts tables that are drawn for people to read, as in Markdown or a terminal, into rows. A quote means nothing there.
import { MAX_FACTS_LENGTH } from '../shape.ts';
import { type Layout, MAX_LINES_ABOVE } from '../sheet/layout.ts';
import { kindOf, Lines, SAMPLE } from '../sheet/lines.ts';
import { BLOCK_LENGTH, type TextRows } from './csv-rows.ts';
import { CAPITALS, Columns, impliedRule, isRule, placesOf } from './drawn-columns.ts';

/** What is given for any rule, since the reader of sheets knows only plain ones. */
const RULE = '---';
/** Stands for a row of dots. It is written as a comment, so that it becomes a note. */
const CUT_SHORT = '# The rows are truncated in the middle.';
const MAX_HEADER_LINES = 6;
const MAX_GRID_ROW_LINES = 50;
const MAX_CELL_LINES = 1_000;
const CHECKED_ROWS = 20;
/** As in `(3 rows)`, `3 rows in set` or DuckDB's `│ 900 rows (40 shown) │`. */
const ROW_COUNT = /^[│ ]{0,200}\(?>?[\d?]+ (rows?|columns|shown)\b[^|│]*│?$/;
/** The line that starts a record of psql's `\x` or MySQL's `\G`. */
const RECORD = /^([+┌├]?[-─]\[ RECORD \d+ \]|\*{27} \d+\. row \*)/;
const DUCKDB_TYPE = /^(u?int\d+|varchar|double|float|boolean|date|timestamp.*|decimal\(.*)$/;
/** Lines outside any table may be rows that a blank line or a page's end has cut off from theirs. */
const LOOSE = new Columns('', '-|-');

/** A row's cells, or a line of words that is not in the text as it is given here. */
type Row = string[] | string;

/** Goes through the lines of a text, and can look ahead. */
class Cursor {
  /** Where the next line starts. */
  at = 0;
  readonly #text: string;
  readonly #ends: number[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  peek(ahead = 0): string | undefined {
    const [text, ends] = [this.#text, this.#ends];
    while (ends.length <= ahead) {
      const from = ends.at(-1) ?? this.at;
      if (from >= text.length) return undefined;
      ends.push(text.indexOf('\n', from) + 1 || text.length);
    }
    const start = ends[ahead - 1] ?? this.at;
    let end = ends[ahead] as number;
    if (text[end - 1] === '\n') end--;
    return text.slice(start, end > start && text[end - 1] === '\r' ? end - 1 : end);
  }

  take(): string {
    const line = this.peek() ?? '';
    this.at = this.#ends.shift() ?? this.at;
    return line;
  }

  skip(lines: number): void {
    for (let left = lines; left > 0; left--) this.take();
  }
}

/** Whether the start of a text has a header with a rule under it or in capitals, or records with a field on each line. */
export function isDrawn(start: string): boolean {
  if (!/--|==|-:? ?\||[─━═]|\*{27}|RECORD/.test(start) && !CAPITALS.test(start)) return false;
  for (const lines = new Cursor(start); lines.peek() !== undefined; lines.take()) {
    if (startsRecords(lines) || (headingAt(lines)?.columns.count ?? 0) > 1) return true;
  }
  return false;
}

export class DrawnRows implements TextRows {
  readonly delimiter = '|';
  readonly #text: string;
  readonly #lines: Cursor;
  readonly #rows: Generator<Row>;
  /** Where each row starts in the text. */
  readonly #starts = [0];
  readonly #words = new Map<number, string>();

  constructor(text: string) {
    this.#text = text;
    this.#lines = new Cursor(text);
    this.#rows = rowsOf(this.#lines);
  }

  read(): string[][] | undefined {
    const rows: string[][] = [];
    for (const end = this.#lines.at + BLOCK_LENGTH; this.#lines.at < end; ) {
      const { done, value: row } = this.#rows.next();
      if (done) break;
      if (typeof row === 'string') this.#words.set(this.#starts.length - 1, row);
      rows.push(typeof row === 'string' ? [row] : row);
      this.#starts.push(this.#lines.at);
    }
    return rows.length > 0 ? rows : undefined;
  }

  get shareRead(): number {
    return this.#lines.at / this.#text.length;
  }

  after(rows: number): string {
    let [row, words] = [rows, ''];
    for (; this.#words.has(row); row++) words += `${this.#words.get(row)}\n`;
    return words + this.#text.slice(this.#starts[row]);
  }
}

/** Reads a text that is one drawn table of one column. Only its frame or psql's count tells that from a heading. */
export function drawnColumn(text: string): { source: TextRows; lines: Lines; layout: Layout } | undefined {
  const cursor = new Cursor(text);
  const above: string[] = [];
  while (above.length < MAX_LINES_ABOVE && !headingAt(cursor)) above.push(cursor.take());
  const heading = headingAt(cursor);
  // The indents of a query's plan are its meaning.
  if (heading?.columns.count !== 1 || !heading.names[0] || heading.names[0] === 'QUERY PLAN') return undefined;
  cursor.skip(heading.length);
  const outside = heading.columns.isBoxed ? /\n(?! ?[|+\u2500-\u257f])/g : /\n(?![ \r\n])/g;
  outside.lastIndex = cursor.at - 1;
  const end = outside.exec(text)?.index ?? text.length;
  const below = text.slice(end + 1);
  if (below.length > MAX_FACTS_LENGTH || below.split(/\r?\n/).some(isRule)) return undefined;
  if (!heading.columns.isBoxed && !/^\(\d+ rows?\)/.test(below)) return undefined;

  const source = new DrawnRows(text.slice(0, end));
  const lines = new Lines(source);
  const start = above.length;
  const [header, , ...sample] = Array.from({ length: SAMPLE }, (_, at) => lines.peek(start + at) ?? []).flat();
  if (!header) return undefined;
  const notes = below.split('\n').flatMap((line) => line.trim() || []);
  const layout = { start, rowsStart: start + 2, header: [header], names: heading.names, figures: [false], sample };
  return { source, lines, layout: notes.length > 0 ? { ...layout, facts: { notes } } : layout };
}

function* rowsOf(lines: Cursor): Generator<Row> {
  while (lines.peek() !== undefined) {
    const heading = headingAt(lines);
    if (startsRecords(lines)) yield* recordRows(lines);
    else if (heading) yield* tableRows(lines, heading);
    else {
      const line = lines.take();
      yield isRule(line) ? [RULE] : (LOOSE.cut(line) ?? [line]).map((cell) => plain(cell, LOOSE));
    }
  }
}

interface Heading {
  columns: Columns;
  names: string[];
  /** Its number of lines, with the rules above and below it. */
  length: number;
}

/** The header that starts at the next line. */
function headingAt(lines: Cursor): Heading | undefined {
  return ruledHeadingAt(lines) ?? capitalsAt(lines);
}

function capitalsAt(lines: Cursor): Heading | undefined {
  const [header = '', row = ''] = [lines.peek(), lines.peek(1)];
  const rule = impliedRule(header, row);
  const columns = rule && new Columns(header, rule);
  if (!columns || !hasAlignedRows(lines, 1, columns)) return undefined;
  return { columns, names: header.trim().split(/ {2,}/), length: 1 };
}

/** Only a header that has a rule above it may have several lines. */
function ruledHeadingAt(lines: Cursor): Heading | undefined {
  const first = isRule(lines.peek()) ? 1 : 0;
  let last = first;
  while (first > 0 && last < MAX_HEADER_LINES && !isRule(lines.peek(last + 1))) last++;
  const [header = '', rule = '', next = ''] = [lines.peek(first), lines.peek(last + 1), lines.peek(last + 2)];
  if (!isRule(rule) || !header.trim() || isRule(header)) return undefined;
  const columns = new Columns(header, rule);
  const levels = Array.from({ length: last - first + 1 }, (_, at) => columns.cut(lines.peek(first + at) as string));
  if (!levels.every((cells) => cells !== undefined)) return undefined;
  if (last > first && !(columns.isBoxed && columns.cut(next))) return undefined;
  if (!columns.bar && !hasAlignedRows(lines, last + 2, columns)) return undefined;

  // DuckDB has a line of types under the names, and Polars has dashes above its types.
  const trimmed = levels.map((cells) => cells.map((cell) => plain(cell, columns)));
  if (trimmed.slice(1).some((cells) => cells.some(isFigure))) return undefined;
  if (last > first && rule[0] === '├' && trimmed.at(-1)?.some((cell) => DUCKDB_TYPE.test(cell))) trimmed.pop();
  return { columns, names: joined(trimmed, ' ').map((name) => name.replace(/ --- .*/, '')), length: last + 2 };
}

/** With no bars to go by, the first rows must keep to the rule's columns. */
function hasAlignedRows(lines: Cursor, from: number, columns: Columns): boolean {
  for (let ahead = from; ahead < from + CHECKED_ROWS; ahead++) {
    const line = lines.peek(ahead) ?? '';
    if (!line.trim() || isRule(line) || ROW_COUNT.test(line)) return ahead > from;
    if (!columns.cut(line)) return ahead > from + 1 && !lines.peek(ahead + 1)?.trim();
  }
  return true;
}

function* tableRows(lines: Cursor, { columns, names, length }: Heading): Generator<Row> {
  lines.skip(length);
  yield names;
  yield names.map(() => RULE);
  let [isCutShort, isGrid, startsGroup] = [false, false, true];
  for (;;) {
    if (isDivider(lines, 0, columns)) {
      lines.take();
      [isGrid, startsGroup] = [true, true];
    }
    const row = (startsGroup && gridRow(lines, columns, isGrid)) || nextRow(lines, columns) || strayRow(lines, columns);
    if (!row) break;
    startsGroup = false;
    if (row.every((cell) => cell === '·' || cell === '…')) isCutShort = true;
    else if (row.some(Boolean)) yield row;
    // psql prints a null as nothing, and a row of nothing would be taken for a blank line.
    else if (!columns.isBoxed && !columns.isMarkdown) yield row.fill('NULL');
  }
  if (isRule(lines.peek())) {
    lines.take();
    yield RULE;
  }
  if (isCutShort) yield CUT_SHORT;
  while (columns.isBoxed && ROW_COUNT.test(lines.peek() ?? '')) {
    const words = lines.take().replace(/[│\s]+/g, ' ');
    if (lines.peek()?.[0] === '└') lines.take();
    yield words.trim();
  }
}

/** The cells of a line ahead, with their padding. Nothing if it is no row of the table. */
function cellsAt(lines: Cursor, ahead: number, columns: Columns): string[] | undefined {
  const line = lines.peek(ahead);
  if (line === undefined || (/[-=─━═]{2}/.test(line) && isRule(line))) return undefined;
  if (columns.count > 1 && !line.trim()) return undefined;
  const cells = columns.cut(line);
  if (!ROW_COUNT.test(line)) return cells;
  const hasOtherCells = columns.bar ? (cells?.length ?? 0) > 1 : /\S {2,}\S/.test(line);
  return hasOtherCells ? cells : undefined;
}

/** Whether a line stands between two rows, as a grid's rules do, and SQLite's blank lines where a cell has several. */
function isDivider(lines: Cursor, ahead: number, columns: Columns): boolean {
  const line = lines.peek(ahead);
  if (line === undefined || cellsAt(lines, ahead, columns) || !cellsAt(lines, ahead + 1, columns)) return false;
  if (isRule(line)) return true;
  if (columns.bar || line.trim() || isRule(lines.peek(ahead + 2))) return false;
  const next = lines.peek(ahead + 1) as string;
  if (impliedRule(next, lines.peek(ahead + 2) ?? '')) return false;
  return next.includes('  ') || next.length > columns.rule.trimEnd().lastIndexOf(' ') + 1;
}

/**
 * The lines up to the next divider, if they are one row. Rules also part groups of rows, so some column must have only
 * its first line filled, and none may have two figures.
 */
function gridRow(lines: Cursor, columns: Columns, isGrid: boolean): string[] | undefined {
  const group: string[][] = [];
  for (let cells = cellsAt(lines, 0, columns); cells; cells = cellsAt(lines, group.length, columns)) {
    if (group.push(cells.map((cell) => plain(cell, columns))) > MAX_GRID_ROW_LINES) return undefined;
  }
  const [first, ...others] = group;
  if (!first || others.length === 0 || !(isGrid || isDivider(lines, group.length, columns))) return undefined;
  const isSingle = (cell: string, column: number): boolean => cell !== '' && others.every((cells) => !cells[column]);
  const hasFigures = (_: string, column: number): boolean =>
    group.filter((cells) => isFigure(cells[column])).length > 1;
  if (!first.some(isSingle) || first.some(hasFigures)) return undefined;
  lines.skip(group.length);
  return joined(group, '\n');
}

function nextRow(lines: Cursor, columns: Columns): string[] | undefined {
  let cells = cellsAt(lines, 0, columns);
  if (!cells) return undefined;
  let line = lines.take();
  if (columns.isBoxed && columns.rule[0] === '+' && !line.endsWith('|')) {
    line += restOfRow(lines);
    cells = columns.cut(line) ?? cells;
  }
  if (line.includes('┆')) return polarsRow(cells, lines, columns);

  // psql ends each part of a cell with a mark where its padding would be, and leaves the other cells empty below.
  const done: string[] = [];
  while (columns.bar && !columns.isMarkdown && cells.some(endsInMark)) {
    const isFull = columns.isBoxed || placesOf(line).length >= columns.rule.length;
    const goesOn = cells.map((cell, column) => endsInMark(cell) && (isFull || column < columns.count - 1));
    const next = cellsAt(lines, 0, columns);
    if (!next || !goesOn.includes(true) || next.some((cell, column) => !goesOn[column] && cell.trim())) break;
    for (const [column, cell] of cells.entries()) {
      done[column] = (done[column] ?? '') + (goesOn[column] ? beforeMark(cell.slice(1)) : cell.slice(1).trimEnd());
    }
    [cells, line] = [next, lines.take()];
  }
  if (done.length === 0) return cells.map((cell) => plain(cell, columns));
  return done.map((start, column) => (start + (cells[column] ?? '').slice(1)).trim());
}

/** MySQL prints a cell's line breaks as they are, so its row goes on to the line that closes the frame. */
function restOfRow(lines: Cursor): string {
  let rest = '';
  for (let ahead = 0; ahead < MAX_CELL_LINES; ahead++) {
    const line = lines.peek(ahead);
    if (line === undefined || /^(\| |\+-)/.test(line)) break;
    rest += `\n${line}`;
    if (!line.endsWith(' |')) continue;
    lines.skip(ahead + 1);
    return rest;
  }
  return '';
}

/** A line among aligned rows that does not keep to the columns. As a cell after the last, it gets the table a caution. */
function strayRow(lines: Cursor, columns: Columns): string[] | undefined {
  const line = lines.peek()?.trim();
  if (columns.bar || !line || isRule(line) || ROW_COUNT.test(line)) return undefined;
  if (!line.includes('  ') && !lines.peek(1)?.trim()) return undefined;
  lines.take();
  return [...new Array<string>(columns.count).fill(''), line];
}

/** Polars writes `null` for a missing value, so a line with nothing under a figure or a null has the rest of a cell. */
function polarsRow(first: string[], lines: Cursor, columns: Columns): string[] {
  const group = [first.map((cell) => cell.trim())];
  const goesOn = (cell: string, column: number): boolean =>
    !cell.trim() && !/^(word|empty)$/.test(kindOf(group[0]?.[column] ?? ''));
  for (let next = cellsAt(lines, 0, columns); next?.some(goesOn); next = cellsAt(lines, 0, columns)) {
    group.push(next.map((cell) => cell.trim()));
    lines.take();
  }
  return joined(group, '\n');
}

function isFigure(cell = ''): boolean {
  return kindOf(cell) === 'figure';
}

function endsInMark(cell: string): boolean {
  return cell.length > 1 && '+↵.…'.includes(cell.at(-1) as string);
}

/** A plus or an arrow stands for a line break, and dots for a cut in a line that is too wide. */
function beforeMark(part: string): string {
  return /[+↵]$/.test(part) ? `${part.slice(0, -1).trimEnd()}\n` : part.slice(0, -1);
}

function plain(cell: string, { isMarkdown }: Columns): string {
  const text = cell.trim();
  return isMarkdown ? text.replaceAll('\\|', '|').replace(/^(\*\*|__)([^*_]+)\1$/, '$2') : text;
}

function joined(lines: string[][], between: string): string[] {
  const width = lines.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: width }, (_, column) =>
    lines
      .map((cells) => cells[column] ?? '')
      .join(between)
      .trim(),
  );
}

function startsRecords(lines: Cursor): boolean {
  return RECORD.test(lines.peek() ?? '') && /\S *[|│:]( |$)/.test(lines.peek(1)?.slice(0, 200) ?? '');
}

/** Records that have a field on each line become rows. All of a result's names end in the same place. */
function* recordRows(lines: Cursor): Generator<Row> {
  const isMysql = lines.peek()?.[0] === '*';
  const isBoxed = /^[+┌]/.test(lines.peek() as string);
  const unframed = (line = ''): string => (isBoxed ? line.slice(2, -1) : line);
  const place = unframed(lines.peek(1)).search(isMysql ? /:( |$)/ : /[|│]/);
  const names: string[] = [];
  const numberOfNext = (): number => Number(/\d+/.exec(lines.peek() as string));
  for (let number = 1; number === 1 || (RECORD.test(lines.peek() ?? '') && numberOfNext() > 1); number++) {
    lines.take();
    const cells: string[] = [];
    for (let next = lines.peek(); next !== undefined && !RECORD.test(next); next = lines.peek()) {
      const line = unframed(next);
      const isParted = (isMysql ? /:/ : /[|│]/).test(line[place] ?? '');
      if (isMysql ? /^\d+ rows? in set/.test(line) : !isParted) break;
      const name = isParted ? line.slice(0, place).trim() : '';
      const value = line.slice(place + 2);
      if (name && number === 1) names.push(name);
      if (name && name === names[cells.length]) cells.push(value);
      else if (isMysql) cells.push(`${cells.pop() ?? ''}\n${line}`);
      else cells.push(beforeMark(cells.pop() ?? '') + value);
      lines.take();
    }
    if (number === 1) yield* [[...names], names.map(() => RULE)];
    yield cells.map((cell) => cell.trim());
  }
}

// Puts the cells of one HTML table in their places, and names its columns.
import type { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { count } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { PackedRows } from '../../cells/cell-table.ts';
import { MAX_COLUMNS, RowsReader } from '../../cells/rows-reader.ts';
import { TextList } from '../../cells/text-list.ts';
import { type TableShape, withCaution, withNotes } from '../shape.ts';
import { nameAt } from '../sheet/layout.ts';
import { type MergedCell, PlacedCells, SPANNED_FIGURE } from '../sheet/placed-cells.ts';
import { tablesOfRows } from '../sheet/sheet.ts';

export interface HtmlCell {
  text: string;
  links: string[];
  isHeading: boolean;
  columns: number;
  rows: number;
}

/** The most that HTML allows. */
const [MAX_COLSPAN, MAX_ROWSPAN] = [1_000, 65_534];
const MAX_HEADER_ROWS = 10;
const CELLS_PER_STEP = 4_096;
const LEFT_OUT = 'Dots stand for rows or columns that were left out, so figures cover only those shown.';

/** Each column of the HTML has two places here, the second for the addresses that its cells link to. */
export class HtmlTable {
  caption: string | undefined;
  readonly #intake: Intake;
  readonly #texts = new TextList();
  readonly #cells: PlacedCells;
  /** By column, the texts above it from the top down. */
  readonly #names: string[][] = [];
  readonly #headerRows = new Set<string>();
  /** HTML lets the foot come before the body. */
  readonly #footRows: HtmlCell[][] = [];
  /** The rows of the foot that are one cell across several columns. */
  readonly #notes: string[] = [];
  #section = 'tbody';
  #row: HtmlCell[] = [];
  #rowIndex = 0;
  /** By column, the first row that no cell above reaches into. */
  #freeFrom: number[] = [];
  #spansBefore = 0;
  #hasDots = false;
  /**
   * For a picture of a spreadsheet, with letters over its columns and numbers before its rows: the number of its first row
   * and of its last so far.
   */
  #sheetRows: { first: number; last: number } | undefined;
  #mayBeSheet = false;

  constructor(intake: Intake) {
    this.#intake = intake;
    this.#cells = new PlacedCells(intake);
  }

  get isEmpty(): boolean {
    return this.#cells.isEmpty;
  }

  /** The caller fills the cell in. */
  addCell(isHeading: boolean, colspan = '', rowspan = ''): HtmlCell {
    const columns = Math.min(Math.max(Number.parseInt(colspan, 10) || 1, 1), MAX_COLSPAN);
    const rows = rowspan === '0' ? MAX_ROWSPAN : Math.max(Number.parseInt(rowspan, 10) || 1, 1);
    const cell = { text: '', links: [], isHeading, columns, rows };
    this.#checkWidth(this.#row.push(cell));
    return cell;
  }

  startRow(): void {
    const row = this.#row;
    this.#row = [];
    if (row.length === 0) return;
    const [isFoot, { text, columns, links }] = [this.#section === 'tfoot', row[0] as HtmlCell];
    if (isFoot && row.length === 1 && columns > 1) this.#notes.push([text, ...links].join(' '));
    else if (isFoot && this.isEmpty && this.#footRows.length < MAX_HEADER_ROWS) this.#footRows.push(row);
    else this.#place(row);
  }

  /** No cell reaches from one section into the next. */
  startSection(name: string): void {
    this.startRow();
    for (const span of this.#cells.spans.slice(this.#spansBefore))
      span.bottom = Math.min(span.bottom, this.#rowIndex - 1);
    [this.#section, this.#freeFrom, this.#spansBefore] = [name, [], this.#cells.spans.length];
  }

  end(): void {
    this.startSection('tbody');
    for (const row of this.#footRows.splice(0)) this.#place(row);
  }

  *shapes(): Work<TableShape[]> {
    const rows = this.#cells.rows((index) => this.#texts.at(index), false);
    const firstRow = this.#mayBeSheet ? this.#sheetRows?.first : undefined;
    const isLaterPage = firstRow !== undefined && firstRow > MAX_HEADER_ROWS;
    let tables: TableShape[];
    if (firstRow !== undefined && !isLaterPage) tables = yield* tablesOfRows(withoutFirstCells(rows));
    else if (this.#names.length > 0) tables = [yield* this.#underHeader(rows, isLaterPage ? 'row' : '')];
    else tables = yield* tablesOfRows(rows);
    const cautions = [
      this.#cells.hasSpannedFigure && SPANNED_FIGURE,
      this.#hasDots && LEFT_OUT,
      isLaterPage && `The rows are only a part: they start at row ${firstRow} of their sheet.`,
    ].filter(Boolean);
    return tables.map((table) =>
      withCaution(withNotes(table, this.#notes.splice(0).filter(Boolean)), cautions.join(' ')),
    );
  }

  /** The markup has said what the header is, so there is no layout to find. `corner` is for a first column with no name. */
  *#underHeader(rows: Iterable<Json[]>, corner: string): Work<TableShape> {
    const names = Array.from(this.#names, (texts) => [...new Set(texts)].join(' '));
    names[0] ||= corner;
    const headers = this.#cells.columns.map((place) => nameAt(names, place >> 1) + (place % 2 ? ' link' : ''));
    const sizeBefore = this.#intake.size;
    const reader = new RowsReader(headers, 0, this.#intake);
    for (const row of rows) {
      if (row.length > 0) reader.addRow(headers.map((_, column) => row[column] ?? ''));
      if (reader.length % Math.ceil(CELLS_PER_STEP / headers.length) === 0) yield;
    }
    return { kind: 'table', headers, rows: new PackedRows(reader.build(), this.#intake.size - sizeBefore) };
  }

  #place(row: HtmlCell[]): void {
    const isHeadings = row.some((cell) => cell.isHeading) && row.every(({ isHeading, text }) => isHeading || !text);
    const key = isHeadings || this.#section === 'thead' ? row.map(({ text }) => text).join('\n') : undefined;
    const mayHead = this.isEmpty && this.#headerRows.size < MAX_HEADER_ROWS;
    // Under a header, a lone heading names the rows that follow, and no column.
    const namesColumns =
      this.#section === 'thead' || this.#names.length === 0 || row.filter(({ text }) => text).length > 1;
    const isHeader = key !== undefined && mayHead && namesColumns;
    // A long table may repeat its header.
    if (key !== undefined && this.#headerRows.has(key)) return;
    if (isHeader && row.length === 1 && row[0]?.columns !== 1 && this.#names.length === 0 && !this.caption) {
      this.caption = key;
      return;
    }
    if (isHeader) this.#headerRows.add(key);
    this.#followSheet(row, isHeader);
    const top = this.#rowIndex++;
    let column = 0;
    for (const cell of row) {
      while ((this.#freeFrom[column] ?? 0) > top) column++;
      this.#checkWidth(column + cell.columns);
      if (!isHeader) this.#add(cell, { top, bottom: top + cell.rows - 1, left: 2 * column, right: 2 * column });
      for (const end = column + cell.columns; column < end; column++) {
        this.#freeFrom[column] = top + cell.rows;
        if (isHeader) this.#name(column, cell.text);
      }
    }
    // pandas shortens a long table so.
    this.#hasDots ||= isHeader ? row.some(({ text }) => text === '...') : row.every(({ text }) => text === '...');
  }

  /** pandas may have such letters and numbers too, but puts its header in a `thead`. */
  #followSheet([first, ...others]: HtmlCell[], isHeader: boolean): void {
    if (isHeader) {
      const isBare = this.#headerRows.size === 1 && this.#section !== 'thead' && first?.text === '';
      this.#mayBeSheet = isBare && areColumnLetters(others.map(({ text }) => text));
    } else if (this.#mayBeSheet) {
      const number = first?.isHeading && /^[1-9]\d*$/.test(first.text) ? Number(first.text) : Number.NaN;
      this.#sheetRows ??= { first: number, last: number - 1 };
      this.#mayBeSheet = number === ++this.#sheetRows.last;
    }
  }

  #name(column: number, text: string): void {
    this.#names[column] ??= [];
    this.#cells.keepColumn(2 * column);
    if (text) this.#names[column].push(text.replaceAll('\n', ' '));
  }

  #add({ text, links, isHeading }: HtmlCell, span: MergedCell): void {
    const addresses = links.filter((link) => link !== text && link !== `mailto:${text}`).join(' ');
    for (const [offset, value] of (addresses ? [text, addresses] : [text]).entries()) {
      const left = span.left + offset;
      this.#cells.add(span.top, left, this.#texts.add(value));
      if (span.bottom > span.top) this.#cells.addSpan({ ...span, left, right: left, isLabel: isHeading });
    }
  }

  #checkWidth(columns: number): void {
    if (columns > MAX_COLUMNS) this.#intake.fail(`it has more than the limit of ${count(MAX_COLUMNS, 'column')}`);
  }
}

/** As in `A, B, C` or `Y, Z, AA`. */
function areColumnLetters(names: string[]): boolean {
  const numberOf = (name: string): number => [...name].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0);
  const [first = ''] = names;
  return (
    first !== '' && names.every((name, at) => /^[A-Z]{1,3}$/.test(name) && numberOf(name) === numberOf(first) + at)
  );
}

function* withoutFirstCells(rows: Iterable<Json[]>): Generator<Json[]> {
  for (const row of rows) yield row.slice(1);
}

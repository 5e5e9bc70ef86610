// Answers the view. The viewer runs this itself for a table that arrived whole.
import { csvFormatRow } from 'd3-dsv';
import type { Fields } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
import { readCount, readList } from '../../data/arguments.ts';
import { readQuery } from '../../data/read-query.ts';
import type { Answer, AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { type CsvPage, type PageRow, pageSize, type TablePage } from './types.ts';

const MAX_CELL_LENGTH = 300;
const MAX_WHOLE_ROWS = 1_000;
const MAX_WHOLE_CELLS = 8_000_000;
const MAX_WHOLE_LENGTH = 16_000_000;
const CSV_PAGE_CELLS = 25_000;
const CSV_PAGE_LENGTH = 1_000_000;

/** `ids` asks for whole rows. Otherwise a query and an `offset` give a page of rows, or with `csv` a piece of a file. */
export async function tablePage(source: TableSource, request: Fields, asking?: Asking): Promise<TablePage | CsvPage> {
  const { ids, csv, search, filters, sort, offset } = request;
  if (ids != null) return wholeRows(source, readList('ids', ids, MAX_WHOLE_ROWS, '[0,1]'), asking);
  const width = source.columns.length || 1;
  const limit = csv ? Math.ceil(CSV_PAGE_CELLS / width) : pageSize(width);
  const query = readQuery({ search, filters, sort, offset }, source.columns, limit);
  const answer = await source.query(query, asking);
  if (csv) return csvPage(answer, query.offset);
  const { total, rows, notes } = answer;
  return { total, rows: rows.map(pageRow), ...(notes.length > 0 && { notes }) };
}

export function pageRow(row: AnswerRow): PageRow {
  const cells = row.cells.map((cell) => {
    const text = typeof cell === 'number' ? '' : cellText(cell);
    return text.length > MAX_CELL_LENGTH ? clip(text, MAX_CELL_LENGTH) : cell;
  });
  return { ...wholeRow(row), cells, ...(cells.some((cell, column) => cell !== row.cells[column]) && { cut: true }) };
}

function wholeRow({ id, cells, shown }: AnswerRow): PageRow {
  const differing =
    shown === cells
      ? []
      : [...shown.entries()].filter(([column, cell]) => typeof cell === 'string' && cell !== cells[column]);
  return { id, cells, ...(differing.length > 0 && { shown: Object.fromEntries(differing) }) };
}

async function wholeRows(source: TableSource, given: unknown[], asking: Asking | undefined): Promise<TablePage> {
  const tooLarge = new RangeError('These rows are too large to fetch at once.');
  if (given.length * source.columns.length > MAX_WHOLE_CELLS) throw tooLarge;
  const rows = await source.rows(
    given.map((id) => readCount('An id', id, -1)),
    asking,
  );
  let length = 0;
  for (const { cells } of rows) {
    for (const cell of cells) length += cellText(cell).length + 1;
    if (length > MAX_WHOLE_LENGTH) throw tooLarge;
  }
  return { total: await source.count(asking), rows: rows.map(wholeRow) };
}

function csvPage({ columns, rows, total }: Answer, offset: number): CsvPage {
  let text = offset === 0 ? csvLine(columns.map(({ name }) => name)) : '';
  let next = offset;
  for (const { shown } of rows) {
    text += csvLine(shown);
    next++;
    if (text.length >= CSV_PAGE_LENGTH) break;
  }
  return { text, ...(next < total && { next }) };
}

function csvLine(cells: readonly Json[]): string {
  // A blank line would be read as no row at all.
  return `${csvFormatRow(cells.map(inertText)) || '""'}\r\n`;
}

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. Numbers need none. */
function inertText(cell: Json): string {
  const text = cellText(cell);
  const startsFormula = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(text) && !/^-\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text);
  return startsFormula ? `'${text}` : text;
}

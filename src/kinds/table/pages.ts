// Answers the view. The viewer runs this itself for a table that arrived whole.
import { csvFormatRow } from 'd3-dsv';
import type { Json } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
import { cellText } from '../../data/cells.ts';
import type { Grid } from '../../data/grid.ts';
import { readCount, readList, readQuery } from '../../data/query.ts';
import { type Selected, selectRows } from '../../data/select.ts';
import { type CsvPage, type PageRow, pageSize, type TablePage } from './types.ts';

const MAX_CELL_LENGTH = 300;
const MAX_WHOLE_ROWS = 1_000;
const MAX_WHOLE_LENGTH = 16_000_000;
const CSV_PAGE_LENGTH = 1_000_000;

/** `ids` asks for whole rows. Otherwise a query and an `offset` give a page of rows, or with `csv` a piece of a file. */
export function tablePage(grid: Grid, request: Readonly<Record<string, unknown>>): TablePage | CsvPage {
  if (request.ids != null) return wholeRows(grid, readList('ids', request.ids, MAX_WHOLE_ROWS));
  const selected = selectRows(grid.rows, readQuery(request, grid.headers));
  const offset = readCount('offset', request.offset, 0);
  if (request.csv) return csvPage(grid, selected, offset);
  return {
    total: selected.total,
    rows: selected.slice(offset, pageSize(grid.headers.length)).map((id) => pageRow(grid, id)),
  };
}

export function pageRow({ rows }: Grid, id: number): PageRow {
  const row = rows[id] as Json[];
  const cells = row.map((cell) => {
    const text = typeof cell === 'number' ? '' : cellText(cell);
    return text.length > MAX_CELL_LENGTH ? clip(text, MAX_CELL_LENGTH) : cell;
  });
  return { id, cells, ...(cells.some((cell, column) => cell !== row[column]) && { cut: true }) };
}

function wholeRows({ rows }: Grid, ids: unknown[]): TablePage {
  let length = 0;
  const found = ids.map((given) => {
    const id = readCount('An id', given, -1);
    const cells = rows[id];
    if (!cells) throw new RangeError(`There is no row ${id}.`);
    for (const cell of cells) length += cellText(cell).length + 1;
    if (length > MAX_WHOLE_LENGTH) throw new RangeError('These rows are too large to fetch at once.');
    return { id, cells };
  });
  return { total: rows.length, rows: found };
}

function csvPage({ headers, rows }: Grid, { total, slice }: Selected, offset: number): CsvPage {
  let text = offset === 0 ? csvLine(headers) : '';
  let next = offset;
  for (const id of slice(offset, 50_000)) {
    text += csvLine(rows[id] as Json[]);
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

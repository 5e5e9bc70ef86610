// Answers the view. The viewer runs this itself for a table that arrived whole.
import type { Fields } from '../../base/intake.ts';
import { readColumn, readCount, readList } from '../../data/arguments.ts';
import type { Query } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { readAskedLayout } from '../pivot/read-layout.ts';
import type { Pivot } from '../pivot/types.ts';
import { workOutPivot } from '../pivot/work-out.ts';
import { exportPage } from './csv.ts';
import { distributionOf } from './distribution.ts';
import { pageRow, wholeRow } from './page-rows.ts';
import { figuresFor, notesUnder } from './totals.ts';
import { type CsvPage, type Distribution, pageSize, type TablePage } from './types.ts';

const MAX_WHOLE_ROWS = 1_000;
const MAX_WHOLE_CELLS = 8_000_000;
const MAX_WHOLE_LENGTH = 16_000_000;
const TOO_LARGE = 'These rows are too large to fetch at once.';

/**
 * `ids` asks for whole rows. The rest is a question, which gives a page of its answer; with `whole` up to so many of
 * its rows, uncut; with `csv` a piece of a file without the columns in `omit`; with `count` only its size; with
 * `figures` what a first page left pending; with `distribution` that of a column among its rows; and with `pivot` a
 * pivot of them.
 */
export async function tablePage(
  source: TableSource,
  request: Fields,
  asking?: Asking,
): Promise<TablePage | CsvPage | Distribution | Pivot> {
  const { ids, whole, csv, omit, count, figures, distribution, pivot } = request;
  const { rows, search, locale, filters, groupBy, aggregate, sort, offset } = request;
  if (ids != null) return wholeRows(source, readList('ids', ids, MAX_WHOLE_ROWS, '[0,1]'), asking);
  const query = readQuery({ rows, search, locale, filters, groupBy, aggregate, sort, offset }, source.columns, 0);
  if (pivot != null) return workOutPivot(source, readAskedLayout(pivot), query, asking);
  if (count) return { total: (await source.query(query, asking)).total, rows: [] };
  if (figures) {
    const counted = await source.query(query, asking);
    return { ...(await figuresFor(source, query, counted, { ...asking, waits: true })), rows: [] };
  }
  if (distribution != null) {
    const names = source.columns.map(({ name }) => name);
    return distributionOf(source, query, readColumn(distribution, names), asking);
  }
  const { grouping } = query;
  const width = grouping ? grouping.keys.length + grouping.aggregates.length : source.columns.length;
  if (whole != null) {
    const limit = Math.min(readCount('whole', whole, 0), pageSize(width));
    const { total, rows: found, columns } = await source.query({ ...query, limit }, { ...asking, pageOnly: true });
    return { total, rows: withinLimit(found).map((row) => wholeRow(row, columns)) };
  }
  if (!csv) return pageOf(source, { ...query, limit: pageSize(width) }, asking);
  const omitted = new Set(readList('omit', omit, width, '[0,1]'));
  const columns = [...Array(width).keys()].filter((column) => !omitted.has(column));
  return exportPage(source, { ...query, columns }, asking);
}

async function pageOf(source: TableSource, query: Query, asking: Asking | undefined): Promise<TablePage> {
  const answer = await source.query(query, { ...asking, pageOnly: true });
  const { total, uncounted, columns, nextId } = answer;
  const rows = answer.rows.map((row) => pageRow(row, columns));
  if (query.offset === 0) return { ...(await figuresFor(source, query, answer, asking)), rows, nextId };
  const notes = notesUnder(source, query, answer);
  return { total, rows, nextId, ...(uncounted && { uncounted }), ...(notes.length > 0 && { notes }) };
}

async function wholeRows(source: TableSource, given: unknown[], asking: Asking | undefined): Promise<TablePage> {
  if (given.length * source.columns.length > MAX_WHOLE_CELLS) throw new RangeError(TOO_LARGE);
  const rows = await source.rows(
    given.map((id) => readCount('An id', id, -1)),
    asking,
  );
  return { total: await source.count(asking), rows: withinLimit(rows).map((row) => wholeRow(row, source.columns)) };
}

function withinLimit(rows: AnswerRow[]): AnswerRow[] {
  let length = 0;
  for (const { cells } of rows) {
    for (const cell of cells) length += cellText(cell).length + 1;
    if (length > MAX_WHOLE_LENGTH) throw new RangeError(TOO_LARGE);
  }
  return rows;
}

// Answers the view. The viewer runs this itself for a table that arrived whole.
import type { Fields } from '../../base/intake.ts';
import { readColumn, readCount, readList } from '../../data/arguments.ts';
import type { Query } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { Asking, TableSource } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { csvPage } from './csv.ts';
import { distributionOf } from './distribution.ts';
import { pageRow, wholeRow } from './page-rows.ts';
import { declaredTotals, totalsOf } from './totals.ts';
import { type CsvPage, type Distribution, pageSize, type TablePage } from './types.ts';

const MAX_WHOLE_ROWS = 1_000;
const MAX_WHOLE_CELLS = 8_000_000;
const MAX_WHOLE_LENGTH = 16_000_000;
const CSV_PAGE_CELLS = 25_000;

/**
 * `ids` asks for whole rows. The rest is a question, which gives a page of its answer; with `csv` a piece of a file
 * without the columns in `omit`; with `count` only its size; and with `distribution` that of a column among its rows.
 */
export async function tablePage(
  source: TableSource,
  request: Fields,
  asking?: Asking,
): Promise<TablePage | CsvPage | Distribution> {
  const { ids, csv, omit, count, distribution, rows, search, locale, filters, groupBy, aggregate, sort, offset } =
    request;
  if (ids != null) return wholeRows(source, readList('ids', ids, MAX_WHOLE_ROWS, '[0,1]'), asking);
  const query = readQuery({ rows, search, locale, filters, groupBy, aggregate, sort, offset }, source.columns, 0);
  if (count) return { total: (await source.query(query, asking)).total, rows: [] };
  if (distribution != null) {
    const names = source.columns.map(({ name }) => name);
    return distributionOf(source, query, readColumn(distribution, names), asking);
  }
  const { grouping } = query;
  const width = grouping ? grouping.keys.length + grouping.aggregates.length : source.columns.length;
  if (!csv) return pageOf(source, { ...query, limit: pageSize(width) }, asking);
  const omitted = new Set(readList('omit', omit, width, '[0,1]'));
  const columns = [...Array(width).keys()].filter((column) => !omitted.has(column));
  const limit = Math.ceil(CSV_PAGE_CELLS / (columns.length || 1));
  return csvPage(await source.query({ ...query, columns, limit }, asking), query.offset);
}

async function pageOf(source: TableSource, query: Query, asking: Asking | undefined): Promise<TablePage> {
  const { total, rows, columns, notes } = await source.query(query, asking);
  const page = { total, rows: rows.map((row) => pageRow(row, columns)) };
  if (query.offset > 0) return { ...page, ...(notes.length > 0 && { notes }) };
  const { grouping } = query;
  const { totals, notes: more = [] } = await (grouping
    ? totalsOf(source, query, [...grouping.keys.map(() => undefined), ...grouping.aggregates], asking)
    : declaredTotals(source, query, asking));
  const all = [...new Set([...notes, ...more])];
  return { ...page, ...(totals && { totals }), ...(all.length > 0 && { notes: all }) };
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
  return { total: await source.count(asking), rows: rows.map((row) => wholeRow(row, source.columns)) };
}

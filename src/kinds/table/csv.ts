// Writes a table's export piece by piece, as CSV that no spreadsheet will run as a formula.
import type { Json } from '../../base/json.ts';
import { count } from '../../base/text.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import type { Query } from '../../data/query.ts';
import type { Answer, Asking, TableSource } from '../../data/table-source.ts';
import { readNumber } from '../../data/values/numbers.ts';
import { cellText } from '../../data/values/text.ts';
import type { CsvPage } from './types.ts';

const PAGE_CELLS = 25_000;
const PAGE_LENGTH = 1_000_000;
const STARTS_FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
/** Where a spreadsheet that splits lines at semicolons or tabs would start a cell with a formula. */
const BEFORE_INNER_FORMULA = /[;\t\r\n](?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g;
const NEEDS_QUOTES = /[",;\t\r\n]/;
/** What a formula needs to work something out, or to reach a function, a program or another file. */
const OPERATOR = /[(|!+*/^&=<>]/;

/** A live table is counted first, so that an export that is too long is refused at once. */
export async function exportPage(source: TableSource, query: Query, asking: Asking | undefined): Promise<CsvPage> {
  const { maxRows = Infinity } = source.live ?? {};
  const limit = Math.min(maxRows, Math.ceil(PAGE_CELLS / (query.columns?.length || 1)));
  const answer = await source.query({ ...query, limit }, { ...asking, pageOnly: query.offset > 0 });
  if (answer.total > maxRows)
    throw new RangeError(`An export may have at most ${count(maxRows, 'row')}. Filter the table first.`);
  const page = csvPage(answer, query);
  const next = answer.rows[(page.next ?? 0) - query.offset]?.id ?? answer.nextId;
  return source.live ? { ...page, seams: [answer.rows[0]?.id, next] } : page;
}

/** Cells go as they were written, with no format, so that a spreadsheet gets every digit. */
function csvPage({ columns, rows, total }: Answer, { offset, grouping }: Query): CsvPage {
  let text =
    offset === 0 ? csvLine(columns.map((column) => inertText(headerOf(column, grouping !== undefined), false))) : '';
  let next = offset;
  for (const { shown } of rows) {
    text += csvLine(shown.map((cell, column) => inertText(cell, columns[column]?.type === 'number')));
    next++;
    if (text.length >= PAGE_LENGTH) break;
  }
  return { text, ...(next < total && { next }) };
}

/** A whole file of rows that the page has worked out. */
export function csvOfRows(columns: readonly { label: string; type: string }[], rows: readonly Json[][]): string {
  const lines = rows.map((cells) => cells.map((cell, column) => inertText(cell, columns[column]?.type === 'number')));
  return [columns.map(({ label }) => inertText(label, false)), ...lines].map(csvLine).join('');
}

/** Groups and their figures are bare numbers, so their headers have the unit that the cells were written with. */
function headerOf({ name, sharedName, label, unit }: ColumnInfo, ofGroups: boolean): string {
  return unit && ofGroups ? `${name} (${unit})` : label || (sharedName ?? name);
}

/**
 * A spreadsheet whose separator is not the comma sees a field's quotes only at the start of a line, so quotes alone do
 * not keep it from finding a formula inside one. It also reads a line such as `-5,1+f()` as one cell, which a space
 * before it makes text.
 */
function csvLine(texts: string[]): string {
  const [first = '', ...rest] = texts;
  const opensFormula = STARTS_FORMULA.test(first) && rest.some((text) => OPERATOR.test(text));
  const fields = [opensFormula ? ` ${first}` : first, ...rest].map((text) =>
    NEEDS_QUOTES.test(text) ? `"${text.replace(BEFORE_INNER_FORMULA, "$&'").replaceAll('"', '""')}"` : text,
  );
  // A blank line would be read as no row at all.
  return `${fields.join(',') || '""'}\r\n`;
}

/**
 * A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. A signed number gets none,
 * since a sum would then skip it.
 */
function inertText(cell: Json, amongNumbers: boolean): string {
  const text = cellText(cell);
  if (typeof cell === 'number' || !STARTS_FORMULA.test(text)) return text;
  const reading = readNumber(text);
  const isNumber = reading && Number.isFinite(reading.american || reading.european || 0) && !reading.doubt;
  // With letters in its currency, -R$5 would be a formula that names a cell.
  const hasLetters = /\p{L}/u.test(reading?.unit ?? '');
  // In a column of text, +49 is more likely a country's code than a quantity.
  const staysBare = isNumber && !hasLetters && (amongNumbers || text.startsWith('-'));
  return staysBare ? text.trim() : `'${text}`;
}

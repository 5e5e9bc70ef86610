import { csvFormatRow } from 'd3-dsv';
import type { Json } from '../../base/json.ts';
import { count, literalPattern } from '../../base/text.ts';
import type { Query } from '../../data/query.ts';
import type { Answer, Asking, TableSource } from '../../data/table-source.ts';
import { readNumber } from '../../data/values/numbers.ts';
import { cellText } from '../../data/values/text.ts';
import type { CsvPage } from './types.ts';

const PAGE_CELLS = 25_000;
const PAGE_LENGTH = 1_000_000;
const STARTS_FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;

/** A live table is counted first, so that an export that is too long is refused at once. */
export async function exportPage(source: TableSource, query: Query, asking: Asking | undefined): Promise<CsvPage> {
  const { maxRows = Infinity } = source.live ?? {};
  const limit = Math.min(maxRows, Math.ceil(PAGE_CELLS / (query.columns?.length || 1)));
  const answer = await source.query({ ...query, limit }, { ...asking, pageOnly: query.offset > 0 });
  if (answer.total > maxRows)
    throw new RangeError(`An export may have at most ${count(maxRows, 'row')}. Filter the table first.`);
  const page = csvPage(answer, query.offset);
  const next = answer.rows[(page.next ?? 0) - query.offset]?.id ?? answer.nextId;
  return source.live ? { ...page, seams: [answer.rows[0]?.id, next] } : page;
}

/** Cells go as they were written, with no format, so that a spreadsheet gets every digit. */
function csvPage({ columns, rows, total }: Answer, offset: number): CsvPage {
  let text = offset === 0 ? csvLine(columns.map(({ name, label }) => inertText(label || name, false))) : '';
  let next = offset;
  for (const { shown } of rows) {
    text += csvLine(shown.map((cell, column) => inertText(cell, columns[column]?.type === 'number')));
    next++;
    if (text.length >= PAGE_LENGTH) break;
  }
  return { text, ...(next < total && { next }) };
}

function csvLine(texts: string[]): string {
  // A blank line would be read as no row at all.
  return `${csvFormatRow(texts) || '""'}\r\n`;
}

/**
 * A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. A signed amount gets none,
 * since a sum would then skip it.
 */
function inertText(cell: Json, amongNumbers: boolean): string {
  const text = cellText(cell);
  if (typeof cell === 'number' || !STARTS_FORMULA.test(text)) return text;
  const reading = readNumber(text);
  // Among words, +49 is more likely a country's code than an amount.
  const isAmount = reading && Number.isFinite(reading.usual || reading.other || 0) && !reading.doubt;
  if (!isAmount || (!amongNumbers && !text.startsWith('-'))) return `'${text}`;
  // With its letters, -R$5 would be a formula that names a cell.
  const { unit = '' } = reading;
  return (/\p{L}/u.test(unit) ? text.replace(new RegExp(`\\s*${literalPattern(unit)}\\s*`), '') : text).trim();
}

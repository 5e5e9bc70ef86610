import { runNow } from '../../base/work.ts';
import { type CsvRows, csvRows } from './csv-rows.ts';
import { headsWords, isRemark, type Layout, layoutOf } from './layout.ts';
import { type TableShape, withFacts } from './shape.ts';
import { tablesOfRows } from './sheet.ts';
import { cautionsFor, takeAsides } from './totals.ts';

const DELIMITERS = ['\t', ';', '|', ','];
/** Markdown escapes a bar, and logs put a comma before the milliseconds. The parser would split at both. */
const NO_DELIMITER: Record<string, RegExp> = { '|': /\\\|/, ',': /^\[?[\d-]+ \d\d:\d\d:\d\d,\d{3}[\] ]/m };
const SNIFFED_LENGTH = 200_000;

/** Nothing unless the text is clearly one table with a header. */
export function csvShape(given: string): TableShape | undefined {
  const [line = '', declared] = /^"?sep=([,;|\t])"?[\r\n]/i.exec(given) ?? [];
  const text = given.slice(line.length);
  const start = text.slice(0, SNIFFED_LENGTH);
  const readings = (declared ? [declared] : DELIMITERS).flatMap((delimiter) => {
    const pieces = start.split(delimiter);
    const isSpaced = /[,;]/.test(delimiter) && pieces.filter((piece) => piece[0] === ' ').length >= pieces.length / 2;
    const layout =
      pieces.length > 1 && !NO_DELIMITER[delimiter]?.test(text) && layoutOf(csvRows(start, delimiter).rows, isSpaced);
    return layout ? [{ delimiter, layout }] : [];
  });
  const [best] = readings.sort((one, other) => other.layout.amounts.length - one.layout.amounts.length);
  return best && tableOf(csvRows(text, best.delimiter), best.layout, best.delimiter);
}

function tableOf(
  { rows, afterGaps, isWhole }: CsvRows,
  { header, amounts }: Layout,
  delimiter: string,
): TableShape | undefined {
  const names = rows[header];
  if (!isWhole || !names) return undefined;
  const asides = rows.slice(0, header);
  const body: string[][] = [];
  let cells = 0;
  for (const row of rows.slice(header + 1)) {
    // A cell with no header over it means that a delimiter was not quoted, and then the others may have moved.
    if (row.findLastIndex(Boolean) >= names.length) return undefined;
    cells += row.length;
    if (isRemark(row)) asides.push(row);
    // Files that were joined repeat their header.
    else if (names.some((name, column) => row[column] !== name)) body.push(row);
  }
  if (cells < (body.length * names.length) / 4) return undefined;

  const headers = names.map((name, column) => name || `column ${column + 1}`);
  const { below, facts } = takeAsides(body, { headers, amounts, afterGaps });
  const caution = cautionsFor(body, { headers, amounts, afterGaps }, delimiter);
  const notes = [...asides, ...below].map((row) =>
    row
      .filter(Boolean)
      .join(', ')
      .replace(/(?<=:),|(?<=\d,) (?=\d{3}\b)/g, ''),
  );
  const startsAnother = (row: string[], index: number): boolean =>
    index > 0 &&
    afterGaps.has(row) &&
    (row.findLastIndex(Boolean) === 0 ||
      (amounts.includes(true) ? !/\d/.test(row.join()) : headsWords(row, body.slice(index + 1, index + 20))));
  const hasSeveral = afterGaps.size < body.length / 2 && body.some(startsAnother);
  const used = [...names.keys()].filter((column) => names[column] || body.some((row) => row[column]));
  if (hasSeveral || used.length < 2 || body.length === 0) return undefined;
  const pick = (row: string[]): string[] =>
    row.length === names.length && row.length === used.length ? row : used.map((column) => row[column] ?? '');
  const [table] = runNow(tablesOfRows([pick(headers), ...body.map(pick)])) as [TableShape];
  return withFacts(table, { ...(notes.length > 0 && { notes }), ...facts, ...(caution && { caution }) });
}

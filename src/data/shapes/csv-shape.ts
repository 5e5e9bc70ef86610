import type { JsonObject } from '../../base/json.ts';
import { isRemark, type Layout, layoutOf } from './csv-layout.ts';
import { type CsvRows, csvRows } from './csv-rows.ts';
import { type TableShape, withFacts } from './shape.ts';

const DELIMITERS = ['\t', ';', '|', ','];
const SNIFFED_LENGTH = 200_000;
const MAX_ROWS_BELOW = 5;
const TOTAL = /^((grand )?totals?|sum|summe|gesamt|totaal|totale|итого|合计|合計):?$/i;
const RULE = /^(:?-+:?)?$/;

/** Nothing unless the text is clearly one table with a header. */
export function csvShape(given: string): TableShape | undefined {
  const [line = '', declared] = /^"?sep=([,;|\t])"?[\r\n]/i.exec(given) ?? [];
  const text = given.slice(line.length);
  const start = text.slice(0, SNIFFED_LENGTH);
  const readings = (declared ? [declared] : DELIMITERS).flatMap((delimiter) => {
    const pieces = start.split(delimiter);
    const isSpaced = /[,;]/.test(delimiter) && pieces.filter((piece) => piece[0] === ' ').length >= pieces.length / 2;
    const layout = pieces.length > 1 && layoutOf(csvRows(start, delimiter).rows, isSpaced);
    return layout ? [{ delimiter, layout }] : [];
  });
  const [best] = readings.sort((one, other) => other.layout.amounts.length - one.layout.amounts.length);
  return best && tableOf(csvRows(text, best.delimiter), best.layout, best.delimiter);
}

function tableOf({ rows, afterGaps, isWhole }: CsvRows, layout: Layout, delimiter: string): TableShape | undefined {
  const names = rows[layout.header];
  if (!isWhole || !names) return undefined;
  const notes = rows.slice(0, layout.header).map((row) => row.filter(Boolean).join(`${delimiter} `));
  const body: string[][] = [];
  for (const row of rows.slice(layout.header + 1)) {
    // A cell with no header over it means that a delimiter was not quoted, and then the others may have moved.
    if (row.findLastIndex(Boolean) >= names.length) return undefined;
    if (isRemark(row)) notes.push(...row);
    // Files that were joined repeat their header.
    else if (names.some((name, column) => row[column] !== name)) body.push(row);
  }
  const isWords = (row: string[]): boolean =>
    row.length === 1 || (afterGaps.has(row) && !row.some((cell, at) => at && cell));
  const below = body.splice(body.findLastIndex((row) => !isWords(row)) + 1);
  notes.push(...below.map(([words]) => words as string));

  const headers = names.map((name, column) => name || `column ${column + 1}`);
  const facts = { ...(notes.length > 0 && { notes }), ...takeOddRows(body, headers, layout) };
  const startsAnother = (row: string[], index: number): boolean =>
    index > 0 && afterGaps.has(row) && (isWords(row) || (layout.amounts.includes(true) && !/\d/.test(row.join())));
  const hasSeveral = afterGaps.size < body.length / 2 && body.some(startsAnother);
  const cells = body.reduce((sum, row) => sum + row.length, 0);
  if (cells < (body.length * names.length) / 4) return undefined;
  const used = [...names.keys()].filter((column) => names[column] || body.some((row) => row[column]));
  if (hasSeveral || below.length > MAX_ROWS_BELOW || used.length < 2 || body.length === 0) return undefined;
  const pick = (row: string[]): string[] =>
    row.length === names.length && row.length === used.length ? row : used.map((column) => row[column] ?? '');
  return withFacts({ kind: 'table', headers: pick(headers), rows: body.map(pick) }, facts);
}

/** Takes the rows that would spoil a count or a sum out of the body: a rule or units at its start, a total at its end. */
function takeOddRows(body: string[][], headers: string[], { amounts }: Layout): JsonObject {
  const facts: JsonObject = {};
  const asRecord = (row: string[] = []): JsonObject =>
    Object.fromEntries(row.flatMap((cell, column) => (cell ? [[headers[column], cell]] : [])));
  const startsWith = (fits: (cell: string, column: number) => unknown): unknown =>
    body.length > 1 && body[0]?.every(fits);
  if (startsWith((cell) => RULE.test(cell))) body.shift();
  if (startsWith((cell, column) => RULE.test(cell) || (amounts[column] && !/\d/.test(cell)))) {
    facts.units = asRecord(body.shift());
  }
  const total = body.findIndex((row) => TOTAL.test(row.find(Boolean) ?? ''));
  if (total > 0 && total === body.length - 1 && amounts.includes(true)) facts['total row'] = asRecord(body.pop());
  return facts;
}

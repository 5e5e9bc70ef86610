// The rows under a header that are no data, and would spoil a count or a sum.
import type { JsonObject } from '../../base/json.ts';
import { count } from '../../base/text.ts';
import { readNumber } from '../values/numbers.ts';
import { isSentence } from './layout.ts';

const MAX_ROWS_BELOW = 5;
const TOTAL = /(^|\s)((sub-?)?totals?|sum|(zwischen)?summe|gesamt|totaal|totale|итого|合计|合計):?$/i;
const UNIT = /^([([].*[)\]]|\D{0,5})$/;
const DASHES = /^:?-*:?$/;
/** Each number may have been rounded after it was added. */
const TOLERANCE = 1e-4;

interface Table {
  headers: string[];
  /** By column, whether most of its cells are numbers or dates. */
  amounts: boolean[];
  afterGaps: Set<string[]>;
}

/** Takes units from the start of `body`, and a total and lines of words from its end. Gives them as facts. */
export function takeAsides(body: string[][], table: Table): { below: string[][]; facts: JsonObject } {
  const { headers, amounts, afterGaps } = table;
  const facts: JsonObject = {};
  const asRecord = (row: string[] = []): JsonObject =>
    Object.fromEntries(row.flatMap((cell, column) => (cell ? [[headers[column], cell]] : [])));
  const startsWith = (fits: (cell: string, column: number) => unknown): unknown =>
    body.length > 1 && body[0]?.every(fits);
  if (startsWith((cell) => DASHES.test(cell))) body.shift();
  if (startsWith((cell, column) => DASHES.test(cell) || (amounts[column] && UNIT.test(cell)))) {
    facts.units = asRecord(body.shift());
  }

  const earliest = Math.max(1, body.length - MAX_ROWS_BELOW);
  const isWords = (row: string[]): boolean =>
    row.findLastIndex(Boolean) === 0
      ? afterGaps.has(row) || (row.length === 1 && /[:([…]| .* /.test(row[0] as string))
      : isSentence(row) && (afterGaps.has(row) || row.length < headers.length || amounts[0] === true);
  const total = body.findIndex((_, index) => index >= earliest - 1 && isTotalAt(body, index, amounts));
  const lastData = body.findLastIndex((row, index) => index < earliest || !isWords(row));
  const below = body.splice((total < 0 ? lastData : total) + 1);
  if (total >= 0) facts['total row'] = asRecord(body.pop());
  return { below, facts };
}

/** What may make a figure wrong, and cannot be known from the file. */
export function cautionsFor(body: string[][], { headers, amounts }: Table, delimiter: string): string {
  const totals = amounts.includes(true) ? body.filter(isLabelledTotal).length : 0;
  const readsTwoWays = (column: number): string | undefined => {
    const filled = body.filter((row) => /\d[.,]\d/.test(row[column] ?? ''));
    const isSettled = filled.some((row) => !/^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/.test(row[column] as string));
    return isSettled ? undefined : filled[0]?.[column];
  };
  // Semicolons are what a spreadsheet uses where the comma is the decimal sign.
  const example =
    delimiter === ';' && headers.map((_, column) => amounts[column] && readsTwoWays(column)).find(Boolean);
  return [
    totals > 0 && `A total may be counted twice: ${count(totals, 'row is', 'rows are')} named like one.`,
    example && `${example} is read as ${readNumber(example)?.usual}, though the file may use decimal commas.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function isLabelledTotal(row: string[]): boolean {
  return TOTAL.test(row.find(Boolean) ?? '');
}

/** Its label alone does not tell, since Total is also a name. It must add up, and have no more numbers after it. */
function isTotalAt(body: string[][], index: number, amounts: boolean[]): boolean {
  const row = body[index] as string[];
  const isUnlabelled = !row[0] && row.every((cell, column) => !cell || amounts[column]);
  if (index < 2 || !(isLabelledTotal(row) || row[0] === 'All' || isUnlabelled)) return false;
  const addsUp = (column: number, convention: 'usual' | 'other'): boolean => {
    const amountIn = (each: string[]): number => readNumber(each[column] ?? '')?.[convention] || 0;
    const stated = amountIn(row);
    if (stated === 0 || body.slice(index + 1).some(amountIn)) return false;
    const sum = body.slice(0, index).reduce((sofar, each) => sofar + amountIn(each), 0);
    return Math.abs(sum - stated) <= Math.abs(stated) * TOLERANCE;
  };
  return row.some((_, column) => addsUp(column, 'usual') || addsUp(column, 'other'));
}

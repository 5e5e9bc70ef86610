import type { Json } from '../../../base/json.ts';
import { cellText, isEmpty, numberOf } from '../../../data/cells.ts';
import type { Grid } from '../../../data/grid.ts';
import { type ColumnLook, textWidth } from '../types.ts';

const SAMPLED_CELLS = 20_000;
const SAMPLED_ROWS = 400;
const MAX_DECIMALS = 4;
const MAX_WIDTH = 40;
/** Numbers that name something read badly with separators. */
const NAMES_THINGS = /(^|[^a-z])(id|year|zip|code|port|pid|frame)([^a-z]|$)/i;

export function looksOf({ headers, rows }: Grid): ColumnLook[] {
  const size = Math.min(rows.length, SAMPLED_ROWS, Math.ceil(SAMPLED_CELLS / headers.length));
  const sample = Array.from(
    { length: size },
    (_, index) => rows[Math.round((index * (rows.length - 1)) / (size - 1 || 1))],
  );
  return headers.map((header, column) =>
    lookOf(
      header,
      sample.map((row) => row?.[column] ?? null).filter((cell) => !isEmpty(cell)),
    ),
  );
}

function lookOf(header: string, cells: Json[]): ColumnLook {
  const widest = (widths: number[]): number => Math.min(MAX_WIDTH, Math.max(3, ...widths));
  if (cells.length === 0 || cells.some((cell) => Number.isNaN(numberOf(cell)))) {
    return { width: widest(cells.map((cell) => textWidth(cellText(cell)))) };
  }
  const numbers = cells.filter((cell) => typeof cell === 'number');
  const decimalsOf = (number: number): number =>
    String(Number(number.toFixed(MAX_DECIMALS))).split('.')[1]?.length ?? 0;
  const decimals = Math.max(0, ...numbers.map(decimalsOf));
  const grouped = !NAMES_THINGS.test(header) && numbers.some((number) => Math.abs(number) >= 10_000);
  const widthOf = (cell: Json): number =>
    typeof cell === 'number' ? Math.ceil(cell.toFixed(decimals).length * (grouped ? 1.2 : 1)) : cellText(cell).length;
  return { width: widest(cells.map(widthOf)), decimals, ...(grouped && { grouped }) };
}

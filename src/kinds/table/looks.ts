import type { Json } from '../../base/json.ts';
import { type ColumnInfo, isTemporal } from '../../data/column-info.ts';
import type { TableSource } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { type ColumnLook, textWidth } from './types.ts';

const SAMPLED_CELLS = 20_000;
const SAMPLED_ROWS = 400;
const MAX_DECIMALS = 4;
const MAX_WIDTH = 40;
/** Numbers that name something read badly with separators. */
const NAMES_THINGS = /(^|[^a-z])(id|year|zip|code|port|pid|frame)([^a-z]|$)/i;

export async function looksOf(source: TableSource): Promise<ColumnLook[]> {
  const { columns } = source;
  const total = await source.count();
  const size = Math.min(total, SAMPLED_ROWS, Math.ceil(SAMPLED_CELLS / columns.length));
  const ids = Array.from({ length: size }, (_, index) => Math.round((index * (total - 1)) / (size - 1 || 1)));
  const sample = await source.rows(ids);
  return columns.map((column, index) =>
    lookOf(
      column,
      sample.map(({ shown }) => shown[index] ?? null),
    ),
  );
}

function lookOf(column: ColumnInfo, cells: Json[]): ColumnLook {
  const widest = (widths: number[]): number => Math.min(MAX_WIDTH, Math.max(3, ...widths));
  if (column.type !== 'number') {
    return {
      width: widest(cells.map((cell) => textWidth(cellText(cell)))),
      ...(isTemporal(column) && { temporal: true }),
    };
  }
  const numbers = cells.filter((cell) => typeof cell === 'number');
  const decimalsOf = (number: number): number =>
    String(Number(number.toFixed(MAX_DECIMALS))).split('.')[1]?.length ?? 0;
  const decimals = Math.max(0, ...numbers.map(decimalsOf));
  const grouped = !NAMES_THINGS.test(column.name) && numbers.some((number) => Math.abs(number) >= 10_000);
  const widthOf = (cell: Json): number =>
    typeof cell === 'number' ? Math.ceil(cell.toFixed(decimals).length * (grouped ? 1.2 : 1)) : cellText(cell).length;
  return { width: widest(cells.map(widthOf)), decimals, ...(grouped && { grouped }) };
}

// Puts the rows and columns of an answer into the form in which the view gets them.
import { clip } from '../../base/text.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import type { AnswerRow, TableSource } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { valueWriter } from '../../data/values/write.ts';
import { type ColumnLook, MAX_CELL_LENGTH, type PageRow, textWidth } from './types.ts';

export function wholeRow({ id, cells, shown, numbers = [] }: AnswerRow, columns: readonly ColumnInfo[]): PageRow {
  const differing =
    shown === cells
      ? []
      : [...shown.entries()].filter(([column, cell]) => typeof cell === 'string' && cell !== cells[column]);
  const formatted = [...numbers.entries()].filter(([column, number]) => {
    const { format, type } = columns[column] as ColumnInfo;
    return format && Number.isFinite(number) && !(type === 'number' && number === cells[column]);
  });
  return {
    id,
    cells,
    ...(differing.length > 0 && { shown: Object.fromEntries(differing) }),
    ...(formatted.length > 0 && { numbers: Object.fromEntries(formatted) }),
  };
}

export function pageRow(row: AnswerRow, columns: readonly ColumnInfo[]): PageRow {
  const cells = row.cells.map((cell) => {
    const text = typeof cell === 'number' ? '' : cellText(cell);
    return text.length > MAX_CELL_LENGTH ? clip(text, MAX_CELL_LENGTH) : cell;
  });
  const cut = cells.some((cell, column) => cell !== row.cells[column]);
  return { ...wholeRow(row, columns), cells, ...(cut && { cut }) };
}

const SAMPLED_CELLS = 20_000;
const SAMPLED_ROWS = 400;
const MIN_WIDTH = 3;
const MAX_WIDTH = 40;

export async function looksOf(source: TableSource): Promise<ColumnLook[]> {
  const { columns } = source;
  const total = await source.count();
  const size = Math.min(total, SAMPLED_ROWS, Math.ceil(SAMPLED_CELLS / columns.length));
  const ids = Array.from({ length: size }, (_, index) => Math.round((index * (total - 1)) / (size - 1 || 1)));
  const sample = await source.rows(ids);
  return columns.map((column, index) => lookOf(column, index, sample));
}

export function lookOf(column: ColumnInfo, index: number, sample: AnswerRow[]): ColumnLook {
  const { name: _, ...info } = column;
  const write = valueWriter(column, 'en');
  let width = MIN_WIDTH;
  for (const { shown, numbers } of sample) {
    const cell = shown[index];
    const number = column.format ? numbers?.[index] : column.type === 'number' ? cell : undefined;
    width = Math.max(width, textWidth(Number.isFinite(number) ? write(number as number) : cellText(cell)));
  }
  return { ...info, width: Math.min(MAX_WIDTH, width) };
}

import { clip } from '../../base/text.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import type { AnswerRow } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { MAX_CELL_LENGTH, type PageRow } from './types.ts';

export function wholeRow({ id, cells, shown, amounts = [] }: AnswerRow, columns: readonly ColumnInfo[]): PageRow {
  const differing =
    shown === cells
      ? []
      : [...shown.entries()].filter(([column, cell]) => typeof cell === 'string' && cell !== cells[column]);
  const formatted = [...amounts.entries()].filter(([column, amount]) => {
    const { format, type } = columns[column] as ColumnInfo;
    return format && Number.isFinite(amount) && !(type === 'number' && amount === cells[column]);
  });
  return {
    id,
    cells,
    ...(differing.length > 0 && { shown: Object.fromEntries(differing) }),
    ...(formatted.length > 0 && { amounts: Object.fromEntries(formatted) }),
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

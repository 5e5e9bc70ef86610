import type { ColumnInfo } from '../../data/column-info.ts';
import type { AnswerRow, TableSource } from '../../data/table-source.ts';
import { cellText } from '../../data/values/text.ts';
import { amountWriter } from '../../data/values/write-amount.ts';
import { type ColumnLook, textWidth } from './types.ts';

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
  const write = amountWriter(column, 'en');
  let width = MIN_WIDTH;
  for (const { shown, amounts } of sample) {
    const cell = shown[index];
    const amount = column.format ? amounts?.[index] : column.type === 'number' ? cell : undefined;
    width = Math.max(width, textWidth(Number.isFinite(amount) ? write(amount as number) : cellText(cell)));
  }
  return { ...info, width: Math.min(MAX_WIDTH, width) };
}

import type { Json } from '../../../base/json.ts';
import { cellText } from '../../../data/values/text.ts';
import type { TableViewData } from '../types.ts';
import { textWidth } from '../types.ts';
import { numberFormatter } from './numbers.ts';

const CHARACTER_WIDTH = 8.2;
const CELL_PADDING = 26;
const SORT_MARK_WIDTH = 12;
const MAX_HEADER_WIDTH = 28;
/** Up to this many columns are all drawn. A wider table draws those in view. */
const ALWAYS_DRAWN = 30;

export interface Column {
  index: number;
  header: string;
  numeric: boolean;
  temporal: boolean;
  /** In pixels. */
  left: number;
  width: number;
  format(cell: Json | undefined): string;
}

export function columnsOf({ headers, looks }: TableViewData, locale: string | undefined): Column[] {
  const formatNumber = numberFormatter(locale);
  let next = 0;
  return looks.map(({ width: characters, decimals, grouped = false, temporal = false }, index) => {
    const header = headers[index] ?? '';
    const headerWidth = Math.min(MAX_HEADER_WIDTH, textWidth(header)) * (CHARACTER_WIDTH - 1.4) + SORT_MARK_WIDTH;
    const width = Math.ceil(Math.max(characters * CHARACTER_WIDTH, headerWidth) + CELL_PADDING);
    next += width;
    const format = (cell: Json | undefined): string =>
      typeof cell === 'number' && decimals !== undefined ? formatNumber(cell, decimals, grouped) : cellText(cell);
    return { index, header, numeric: decimals !== undefined, temporal, left: next - width, width, format };
  });
}

export function columnsInView(columns: Column[], left: number, width: number): Column[] {
  if (columns.length <= ALWAYS_DRAWN) return columns;
  return columns.filter((column) => column.left + column.width > left - 200 && column.left < left + width + 200);
}

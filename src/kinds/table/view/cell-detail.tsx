// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.

import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { clip } from '../../../base/text.ts';
import { cellText } from '../../../data/values/text.ts';
import { Problem } from '../../../ui/components.tsx';
import { useAsync } from '../../../ui/use-async.ts';
import { type PageRow, shownCell, type TablePage } from '../types.ts';
import type { Column } from './columns.ts';
import type { Source } from './source.ts';

const MAX_SHOWN_LENGTH = 100_000;

/** All of a cell that its column cuts short or rounds. */
export function CellDetail({ row, column, source }: { row: PageRow; column: Column; source: Source }): VNode {
  const fetchWhole = useMemo(() => () => wholeCell(row, column, source), [row, column, source]);
  const { value = cellText(shownCell(row, column.index)), error, retry } = useAsync(fetchWhole);
  return (
    <>
      <section class="notice table-detail" tabIndex={0} dir="auto" aria-label={`All of ${clip(column.header, 60)}`}>
        {clip(value, MAX_SHOWN_LENGTH)}
      </section>
      {error && <Problem message={`The rest of this cell cannot be shown. ${error}`} retry={retry} />}
    </>
  );
}

export async function wholeCell(row: PageRow, { index }: Column, source: Source): Promise<string> {
  const text = cellText(shownCell(row, index));
  if (!row.cut || !text.endsWith('…')) return text;
  return cellText(shownCell((await source<TablePage>({ ids: [row.id] })).rows[0] ?? row, index));
}

/** Whether the number has digits that are not drawn. */
export function isRounded(row: PageRow, column: Column): boolean {
  const amount = row.amounts?.[column.index] ?? row.cells[column.index];
  if (column.type !== 'number' || typeof amount !== 'number') return false;
  const digits = String(amount)
    .replace(/e.*|\D/g, '')
    .replace(/^0+|0+$/g, '');
  return !column.textIn(row).replace(/\D/g, '').includes(digits);
}

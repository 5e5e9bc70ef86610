// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.

import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { clip } from '../../../base/text.ts';
import { cellText } from '../../../data/values/text.ts';
import { useAsync } from '../../../ui/use-async.ts';
import type { PageRow, TablePage } from '../types.ts';
import { shownCell } from '../types.ts';
import type { Column } from './columns.ts';
import type { Source } from './page-source.ts';

const MAX_SHOWN_LENGTH = 100_000;

/** All of a cell that its column cuts short or rounds. */
export function CellDetail({ row, column, source }: { row: PageRow; column: Column; source: Source }): VNode {
  const fetchWhole = useMemo(() => (row.cut ? () => source<TablePage>({ ids: [row.id] }) : undefined), [row, source]);
  const whole = useAsync(fetchWhole).value?.rows[0] ?? row;
  return (
    <section class="notice table-detail" tabIndex={0} dir="auto" aria-label={`All of ${clip(column.header, 60)}`}>
      {clip(cellText(shownCell(whole, column.index)), MAX_SHOWN_LENGTH)}
    </section>
  );
}

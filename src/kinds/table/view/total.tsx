import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PageRow } from '../types.ts';
import type { Column } from './columns.ts';
import { FIGURE_NAMES, figureColumn } from './figures.ts';

/** The figure under a column. Under groups, the header already says which figure it is. */
export function Total({
  totals,
  column,
  ofGroups,
}: {
  totals: PageRow;
  column: Column;
  ofGroups: boolean;
}): VNode | null {
  const { total, index, name, type } = column;
  const figure = useMemo(() => (total ? figureColumn(column, total, index, name) : column), [column]);
  if (ofGroups && index === 0) return <span class="hint">All</span>;
  if (!ofGroups && !total) return null;
  const text = figure.textIn(totals);
  return (
    <bdi data-whole={type !== 'text' || figure.type === 'number' || undefined}>
      {total && <span class="hint">{FIGURE_NAMES[total]} </span>}
      {text || '–'}
    </bdi>
  );
}

import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Part } from '../../../protocol/part.ts';
import { Empty, Title } from '../../../ui/components.tsx';
import { keysOf } from '../../../ui/counterparts.ts';
import { useNested } from '../../../ui/nested.ts';
import { useBatches } from '../../../ui/show-more.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { DashboardViewData } from '../types.ts';
import { namesIn, usePartKeys } from './use-part-keys.ts';
import './styles.css';

/** Parts are drawn, and so fetched, this many at a time. */
const BATCH = 24;

export function DashboardView({ view }: ViewProps<DashboardViewData>): VNode {
  const { parts, title, columns = 2 } = view;
  const { PartView } = useNested();
  const [shown, more] = useBatches(parts, BATCH);
  const keys = usePartKeys(view);
  const names = useMemo(() => keysOf(namesIn(view, String)), [view]);
  return (
    <section class="dashboard stack">
      <Title text={title} />
      {parts.length === 0 && <Empty>This dashboard has no parts.</Empty>}
      <div class="dashboard-grid" style={{ '--columns': columns }}>
        {shown.map((part, index) => {
          const span = Math.min(columns, part.span ?? defaultSpan(part, parts.length, columns));
          return (
            <div key={keys[index]} class="dashboard-cell" data-wide={span * 2 > columns} style={{ '--span': span }}>
              <PartView part={part} name={names[index]} />
            </div>
          );
        })}
      </div>
      {more}
    </section>
  );
}

/** Kinds that lay out their own columns take the whole row. */
function defaultSpan({ kind }: Part, total: number, columns: number): number {
  return total === 1 || ['table', 'metrics', 'gallery', 'dashboard'].includes(kind) ? columns : 1;
}

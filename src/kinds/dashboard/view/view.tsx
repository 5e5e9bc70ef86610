// A dashboard's view: a grid of parts, each of which stays itself when a refresh moves it.
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Part } from '../../../protocol/part.ts';
import { Empty, Title, useBatches } from '../../../ui/components.tsx';
import { counterparts, keysOf, soleCounterparts, stemOf } from '../../../ui/counterparts.ts';
import { useNested, type ViewProps } from '../../../ui/view-props.ts';
import type { DashboardViewData } from '../types.ts';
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

let lastKey = 0;

/**
 * A key for each part that stays with it through refreshes. One table's selection must never pass to another, so a part
 * whose title has changed is only known again if no other could be taken for it.
 */
function usePartKeys(view: DashboardViewData): number[] {
  const last = useRef({ view: { parts: [] } as DashboardViewData, keys: [] as number[] });
  return useMemo(() => {
    const before = last.current;
    const byTitle = counterparts(namesIn(before.view, String), namesIn(view, String));
    const byStem = soleCounterparts(namesIn(before.view, stemOf), namesIn(view, stemOf));
    const byKind = soleCounterparts(kindsIn(before.view), kindsIn(view));
    const known = new Map([...byTitle, ...byStem, ...byKind].map(([from, to]) => [to, before.keys[from]]));
    last.current = { view, keys: view.parts.map((_, index) => known.get(index) ?? ++lastKey) };
    return last.current.keys;
  }, [view]);
}

function kindsIn({ parts }: DashboardViewData): string[] {
  return parts.map(({ kind }) => kind);
}

function namesIn({ parts, titles }: DashboardViewData, name: (title: string) => string): string[] {
  return parts.map(({ kind }, index) => `${kind} ${name(titles?.[index] ?? '')}`);
}

// A dashboard's view: its parts as cards or as tabs. Each part stays itself when a refresh moves it.
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { Empty, Title } from '../../../ui/components.tsx';
import { counterparts, keysOf, soleCounterparts, stemOf } from '../../../ui/counterparts.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { DashboardViewData } from '../types.ts';
import { Cards } from './cards.tsx';
import { LinkedTablesContext, useLinkedTables } from './linked-part.tsx';
import { Tabs } from './tabs.tsx';
import './styles.css';

export function DashboardView({ view, link }: ViewProps<DashboardViewData>): VNode {
  const keys = usePartKeys(view);
  const names = useMemo(() => keysOf(namesIn(view, String)), [view]);
  const tables = useLinkedTables(view, link);
  const Layout = view.tabs ? Tabs : Cards;
  return (
    <section class="dashboard" data-layout={view.tabs ? 'tabs' : 'grid'}>
      <Title text={view.title} />
      {view.parts.length === 0 ? (
        <Empty>This dashboard has no parts.</Empty>
      ) : (
        <LinkedTablesContext.Provider value={tables.all}>
          <Layout view={view} link={link} keys={keys} names={names} />
        </LinkedTablesContext.Provider>
      )}
    </section>
  );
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

/** A tab's name tells apart parts that have no title, such as two texts with different headings. */
function namesIn({ parts, titles, tabs }: DashboardViewData, name: (title: string) => string): string[] {
  return parts.map(({ kind }, index) => `${kind} ${name(titles?.[index] || stemOf(tabs?.[index] ?? ''))}`);
}

// A dashboard's view: its parts as cards or as tabs. Each part stays itself when a refresh moves it.
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { Empty, Title } from '../../../ui/components.tsx';
import { counterparts, keysOf, soleCounterparts, stemOf } from '../../../ui/counterparts.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { DashboardViewData } from '../types.ts';
import { Cards } from './cards.tsx';
import { Chips } from './chips.tsx';
import { FilterBar } from './filter-bar.tsx';
import { LinkedTablesContext, useLinkedTables } from './linked-part.tsx';
import { Tabs } from './tabs.tsx';
import './filters.css';
import './styles.css';

export function DashboardView({ view, link }: ViewProps<DashboardViewData>): VNode {
  const keys = usePartKeys(view);
  const names = useMemo(() => keysOf(namesIn(view, String)), [view]);
  const tables = useLinkedTables(view, link);
  const Layout = view.tabs ? Tabs : Cards;
  const { filters } = view;
  const filtered = filters && tables.all.find(({ members }) => members.includes(filters.path));
  return (
    <section class="dashboard" data-layout={view.tabs ? 'tabs' : 'grid'}>
      <Title text={view.title} />
      {filtered && filters.names.length > 0 && <FilterBar names={filters.names} table={filtered} link={link} />}
      {tables.own.map((table, index) => (
        <Chips key={index} table={table} index={index} link={link} {...wordsFor(table.members, view)} />
      ))}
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

/** What a line of chips says while it has none, and its name if the dashboard has several. */
function wordsFor(
  members: string[],
  { parts, titles, linked = [] }: DashboardViewData,
): { name: string | undefined; hint: string } {
  const isMember = parts.map(({ path }) => members.includes(path));
  const hasChart = parts.some(({ kind }, index) => kind === 'chart' && isMember[index]);
  const title = titles?.find((each, index) => each && isMember[index]);
  const number = 1 + linked.findIndex((table) => table.members === members);
  return {
    name: linked.length > 1 ? (title ?? `Table ${number}`) : undefined,
    hint: hasChart ? 'Click or drag in a chart to filter.' : 'No filters.',
  };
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

// Links the parts of a dashboard that show the same table, and marks each part whose figures are not those of the filters.

import { type Signal, signal } from '@preact/signals';
import { type Context, createContext, type VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { Problem } from '../../../ui/components.tsx';
import { Linking, Member, type Membership, MembershipContext } from '../../../ui/linking.ts';
import { type PartLink, type PartProps, useNested } from '../../../ui/view-props.ts';
import type { TableViewData } from '../../table/types.ts';
import type { CountedTable, DashboardViewData } from '../types.ts';

/** The kinds that show figures, which could be taken for filtered ones. */
const WITH_FIGURES = ['chart', 'metrics', 'pivot', 'table'];

/** What outlives a refresh of a linked table. */
interface Lasting {
  linking: Linking;
  /** Why the line of chips could not count the rows. It says so once, for all parts that fail in the same way. */
  failure: Signal<string | undefined>;
  /** How each of those parts tries again. */
  retries: Set<() => void>;
}

export interface LinkedTable extends CountedTable, Lasting {
  /** That of the result in which the members have their paths. */
  handle: Json | undefined;
}

/** The linked tables of the nearest dashboard and of those around it. */
export const LinkedTablesContext: Context<LinkedTable[]> = createContext<LinkedTable[]>([]);

/** The tables that a dashboard links itself, and those with the ones from around it. Each keeps its filters through a refresh. */
export function useLinkedTables(view: DashboardViewData, link: PartLink): { own: LinkedTable[]; all: LinkedTable[] } {
  const around = useContext(LinkedTablesContext);
  const lasting = useRef<Lasting[]>([]).current;
  return useMemo(() => {
    const handle = link.address?.handle;
    const own = (view.linked ?? []).map((table, index) => {
      lasting[index] ??= { linking: new Linking(), failure: signal(), retries: new Set() };
      return { ...table, handle, ...lasting[index] };
    });
    return { own, all: [...own, ...around.filter((table) => table.handle === handle)] };
  }, [view, link, around]);
}

/** A new member of the parts that a table links. It stays the same one through a refresh. */
export function useNewMember(table: LinkedTable | undefined): Membership | undefined {
  const linking = table?.linking;
  const member = useMemo(() => linking && new Member(linking), [linking]);
  return useMemo(() => table && member && { ...table, member }, [table, member]);
}

export function LinkedPart({ part, ...props }: PartProps): VNode {
  const { PartView } = useNested();
  const tables = useContext(LinkedTablesContext);
  const table = tables.find(({ members }) => members.includes(part.path));
  const membership = useNewMember(table);
  // The dashboard has all rows of a small table, so the table's own part need not have had room for them.
  const drawn = useMemo(() => {
    if ((part.kind !== 'table' && part.kind !== 'pivot') || !table?.whole || !part.view) return part;
    const { title, pivot } = part.view as TableViewData;
    return { ...part, view: { ...table.whole, title, pivot } };
  }, [part, table]);
  return (
    <>
      <MembershipContext.Provider value={membership}>
        <PartView part={drawn} {...props} />
      </MembershipContext.Provider>
      {WITH_FIGURES.includes(part.kind) && <FilterState member={membership?.member} table={table} tables={tables} />}
    </>
  );
}

interface FilterStateProps {
  member: Member | undefined;
  table: LinkedTable | undefined;
  tables: LinkedTable[];
}

/** The styles fade a part that has `data-waiting` beside it. */
function FilterState({ member, table, tables }: FilterStateProps): VNode | null {
  const waiting = member?.waiting.value;
  const isTold = waiting?.error === table?.failure.value;
  useLayoutEffect(() => {
    const retry = waiting?.error && waiting.retry;
    if (!retry) return;
    table?.retries.add(retry);
    return () => table?.retries.delete(retry);
  }, [waiting, table]);
  if (!member?.follows.value) {
    const isBesideFilters = tables.some(({ linking }) => linking.rested.value.size > 0);
    return isBesideFilters ? <span class="filter-state">Not filtered</span> : null;
  }
  if (!waiting) return null;
  return (
    <>
      <span class="filter-state" data-waiting aria-busy={!waiting.error}>
        {waiting.error ? 'Out of date' : 'Updating…'}
      </span>
      {waiting.error && !isTold && (
        <Problem message={`The filters could not be applied. ${waiting.error}`} retry={waiting.retry} />
      )}
    </>
  );
}

// Links the parts of a dashboard that show the same table, and marks each part whose figures are not those of the filters.
import { type Context, createContext, type VNode } from 'preact';
import { useContext, useMemo, useRef } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import type { LinkedTableView } from '../../../protocol/part.ts';
import { Problem } from '../../../ui/components.tsx';
import { Linking, Member, type Membership, MembershipContext } from '../../../ui/linking.ts';
import { type PartLink, type PartProps, useNested } from '../../../ui/view-props.ts';
import type { TableViewData } from '../../table/types.ts';
import type { DashboardViewData } from '../types.ts';

/** The kinds that show figures, which could be taken for filtered ones. */
const WITH_FIGURES = ['chart', 'metrics', 'pivot', 'table'];

export interface LinkedTable extends LinkedTableView {
  linking: Linking;
  /** That of the result in which the members have their paths. */
  handle: Json | undefined;
}

/** The linked tables of the nearest dashboard and of those around it. */
export const LinkedTablesContext: Context<LinkedTable[]> = createContext<LinkedTable[]>([]);

/** The tables that a dashboard links itself, and those with the ones from around it. Each keeps its filters through a refresh. */
export function useLinkedTables(view: DashboardViewData, link: PartLink): { own: LinkedTable[]; all: LinkedTable[] } {
  const around = useContext(LinkedTablesContext);
  const linkings = useRef<Linking[]>([]).current;
  return useMemo(() => {
    const handle = link.address?.handle;
    const own = (view.linked ?? []).map((table, index) => {
      linkings[index] ??= new Linking();
      return { ...table, handle, linking: linkings[index] };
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
      {WITH_FIGURES.includes(part.kind) && <FilterState member={membership?.member} tables={tables} />}
    </>
  );
}

/** The styles fade a part that has `data-waiting` beside it. */
function FilterState({ member, tables }: { member: Member | undefined; tables: LinkedTable[] }): VNode | null {
  if (!member?.follows.value) {
    const isBesideFilters = tables.some(({ linking }) => linking.rested.value.size > 0);
    return isBesideFilters ? <span class="filter-state">Not filtered</span> : null;
  }
  const waiting = member.waiting.value;
  if (!waiting) return null;
  return (
    <>
      <span class="filter-state" data-waiting aria-busy={!waiting.error}>
        {waiting.error ? 'Out of date' : 'Updating…'}
      </span>
      {waiting.error && (
        <Problem message={`The filters could not be applied. ${waiting.error}`} retry={waiting.retry} />
      )}
    </>
  );
}

// Joins a table, or the pivot that it is shown as, to the other parts of its dashboard.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { oneLine } from '../../../base/text.ts';
import { type Narrowing, narrows } from '../../../data/narrowing.ts';
import { type Chip, type Member, useClause, useWaiting, type Waiting } from '../../../ui/linking.ts';
import { useOutdated } from '../../../ui/use-handover.ts';
import type { Picks } from '../../../ui/use-selection.tsx';
import type { PivotChoosing } from '../../pivot/view/choices.ts';
import type { Choosing } from './choices.ts';
import type { Rows, TableData } from './rows.ts';
import { idsKeptBy } from './selection.ts';

/**
 * Has the dashboard mark the part from the moment that a filter changes until what it draws is of `wanted`, and gives
 * whether it is marked. A change of the table's own order or layout leaves its figures those of the filters.
 */
export function useMarked(
  member: Member | undefined,
  wanted: Narrowing,
  fetching: Waiting & { isStale: boolean },
): boolean {
  const drawn = useRef('{}');
  const asked = JSON.stringify(wanted);
  if (!fetching.isStale) drawn.current = asked;
  const isMarked = member !== undefined && (member.isLagging.value || drawn.current !== asked);
  useWaiting(member, isMarked, fetching);
  return isMarked;
}

/** Filters the other parts by all that the person has searched for, typed, picked or opened here. */
export function useOwnChips(member: Member | undefined, { criteria, change }: Choosing, pivoting: PivotChoosing): void {
  const { picked, filters, set } = pivoting;
  // A clause that is published anew has every other part work out its filters again, so it changes only with its rows.
  const latest = useRef({ change, set });
  latest.current = { change, set };
  const clause = useMemo(() => {
    const chips = criteria.map(
      ({ label, narrowing, without }): Chip => ({
        label: oneLine(label, 200),
        narrowing,
        clear: () => latest.current.change(without),
      }),
    );
    if (picked && filters.length > 0)
      chips.push({
        label: picked.label,
        narrowing: { filters },
        clear: () => latest.current.set({ picked: undefined }),
      });
    return { chips };
  }, [JSON.stringify([criteria, filters])]);
  useClause(member, clause);
}

/**
 * Takes out of the selection the rows that the other parts' filters hide, and any that cannot be shown to pass them. The
 * person who set those filters may not be looking at the table, so a remark beside it would not do. Actions wait until
 * this is known, and one that was pressed meanwhile is withdrawn. Gives how many rows have left in that way.
 */
export function useSelectedAmong(
  { among, isLagging }: { among: Narrowing; isLagging: boolean },
  picks: Picks,
  data: TableData,
  { shown, stale, waiting }: Rows,
): number {
  const passed = useMemo(() => new Set<number>(), [among, data]);
  const [dropped, setDropped] = useState({ among, count: 0 });
  const isFiltered = narrows(among);
  if (isFiltered && picks.shown.size > 0 && !stale && !shown.query.groupBy) {
    for (const { id } of shown.fetched()) passed.add(id);
  }
  const unsure = isFiltered ? [...picks.shown].filter(([id]) => !passed.has(id)) : [];
  const mayHaveRows = picks.shown.size > 0 || picks.waiting;
  useOutdated(data.link, unsure.length > 0 || (mayHaveRows && (isLagging || (isFiltered && stale && waiting))));

  const mustAsk = unsure.length > 0 && !waiting && !picks.waiting;
  useLayoutEffect(() => {
    if (!mustAsk) return;
    let isCurrent = true;
    const settle = (kept: number[]): void => {
      if (!isCurrent) return;
      for (const id of kept) passed.add(id);
      const hidden = unsure.filter(([id]) => !passed.has(id));
      if (hidden.length > 0) picks.toggle(hidden);
      setDropped((before) => ({ among, count: hidden.length + (before.among === among ? before.count : 0) }));
    };
    idsKeptBy(among, unsure, data).then(settle, () => settle([]));
    return () => {
      isCurrent = false;
    };
  }, [mustAsk, passed, picks.shown]);
  return dropped.among === among ? dropped.count : 0;
}

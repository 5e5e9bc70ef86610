import { useMemo, useRef } from 'preact/hooks';
import { counterparts, soleCounterparts, stemOf } from '../../../ui/counterparts.ts';
import type { DashboardViewData } from '../types.ts';

let lastKey = 0;

/**
 * A key for each part that stays with it through refreshes. One table's selection must never pass to another, so a part
 * whose title has changed is only known again if no other could be taken for it.
 */
export function usePartKeys(view: DashboardViewData): number[] {
  const last = useRef({ view: { parts: [] } as DashboardViewData, keys: [] as number[] });
  return useMemo(() => {
    const before = last.current;
    const pairBy = (pair: typeof counterparts, name: (title: string) => string): [number, number][] => [
      ...pair(namesIn(before.view, name), namesIn(view, name)),
    ];
    const pairs = [pairBy(counterparts, String), pairBy(soleCounterparts, stemOf), pairBy(soleCounterparts, () => '')];
    const known = new Map(pairs.flat().map(([from, to]) => [to, before.keys[from]]));
    last.current = { view, keys: view.parts.map((_, index) => known.get(index) ?? ++lastKey) };
    return last.current.keys;
  }, [view]);
}

export function namesIn({ parts, titles }: DashboardViewData, name: (title: string) => string): string[] {
  return parts.map(({ kind }, index) => `${kind} ${name(titles?.[index] ?? '')}`);
}

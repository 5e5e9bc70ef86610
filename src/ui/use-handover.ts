// Takes a view from its data to that of a refresh, in one step with its selection.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { keysOf, soleCounterparts } from './counterparts.ts';
import type { Entry } from './picking.ts';
import { type Picks, type Selectable, useSelection } from './use-selection.tsx';
import type { PartLink, ViewProps } from './view-props.ts';

/**
 * For a view that stays on its data until a refresh's is ready, so that rows and selection change in one step.
 * `takeOver` must end by drawing from `next`. One runs at a time, so refreshes that come quickly cannot starve it.
 */
export function useHandover<View>(
  given: ViewProps<View>,
  drawn: PartLink,
  takeOver: (next: ViewProps<View>) => Promise<void>,
): void {
  const leaving = useRef<PartLink>(undefined);
  const [failure, setFailure] = useState<{ error: unknown }>();
  // The part then says that it cannot be drawn. Otherwise its actions would wait for ever.
  if (failure) throw failure.error;
  useOutdated(given.link, given.link !== drawn);
  useLayoutEffect(() => {
    if (given.link === drawn || leaving.current === drawn) return;
    leaving.current = drawn;
    takeOver(given).catch((error: unknown) => setFailure({ error }));
  });
}

/** Every view that does not draw a refresh's data at once must say so, since actions and the next refresh wait for it. */
export function useOutdated(owner: Pick<PartLink, 'markOutdated'> | undefined, isOutdated: boolean): void {
  useLayoutEffect(() => (isOutdated ? owner?.markOutdated() : undefined), [isOutdated]);
}

export interface Listing<View> {
  subjectOf(view: View): Selectable;
  /** A refresh keeps an item selected by its name, if that is not blank and no other has it. */
  namesIn(view: View): readonly string[];
  entryAt(view: View, index: number): Entry;
}

/** The data to draw and the selection, for a kind whose view has all of its items in one list. */
export function useListed<View>(
  given: ViewProps<View>,
  { subjectOf, namesIn, entryAt }: Listing<View>,
): ViewProps<View> & { picks: Picks; keys: string[] } {
  const [{ view, link }, setDrawn] = useState(given);
  const picks = useSelection(link, subjectOf(view));
  useHandover(given, link, (next) => {
    const names = namesIn(view);
    const moves = new Map([...soleCounterparts(names, namesIn(next.view))].filter(([from]) => names[from]?.trim()));
    return picks.carryOver(
      (picked) =>
        [...picked.keys()].flatMap((index) => moves.get(index) ?? []).map((index) => entryAt(next.view, index)),
      () => setDrawn(next),
    );
  });
  return { view, link, picks, keys: useMemo(() => keysOf(namesIn(view)), [view]) };
}

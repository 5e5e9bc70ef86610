import { useMemo, useState } from 'preact/hooks';
import { counterparts, keysOf, soleCounterparts } from './counterparts.ts';
import type { Entry } from './picking.ts';
import { useHandover } from './use-handover.ts';
import { type Picks, type Selectable, useSelection } from './use-selection.tsx';
import type { ViewProps } from './view-props.ts';

export interface Listing<View> {
  subjectOf(view: View): Selectable;
  /** A refresh keeps an item selected by its name, if no other has that. */
  namesIn(view: View): readonly string[];
  entryAt(view: View, index: number): Entry;
}

/** The data to draw and the selection, for a kind whose view has all of its items in one list. */
export function useListed<View>(
  given: ViewProps<View>,
  { subjectOf, namesIn, entryAt }: Listing<View>,
  onMoved?: (moves: ReadonlyMap<number, number>) => void,
): ViewProps<View> & { picks: Picks; keys: string[] } {
  const [{ view, link }, setDrawn] = useState(given);
  const picks = useSelection(link, subjectOf(view));
  useHandover(given, link, (next) => {
    const [before, after] = [namesIn(view), namesIn(next.view)];
    const moves = soleCounterparts(before, after);
    return picks.carryOver(
      (picked) =>
        [...picked.keys()].flatMap((index) => moves.get(index) ?? []).map((index) => entryAt(next.view, index)),
      () => {
        setDrawn(next);
        onMoved?.(counterparts(before, after));
      },
    );
  });
  return { view, link, picks, keys: useMemo(() => keysOf(namesIn(view)), [view]) };
}

// The view's search: stepping from hit to hit, and telling the model which lines the person has picked out.
import { useMemo, useRef, useState } from 'preact/hooks';
import { count, heading, withSeparators } from '../../../base/text.ts';
import { useAsync } from '../../../ui/async.ts';
import { withReadCall } from '../../../ui/describe-picks.ts';
import type { Description } from '../../../ui/view-props.ts';
import { formatOf, NOUNS } from '../languages.ts';
import type { Found } from '../types.ts';
import type { ScrollPosition } from './list.tsx';
import type { Listing } from './listing.ts';

/** One move to a hit. It starts from where the move before it ends, which may not be known yet. */
interface Move {
  origin: object;
  from: number | Promise<number>;
  backwards: boolean;
}

export interface Search {
  found: Found | undefined;
  /** The move that `found` answers. A refresh asks the same one again, and so does not scroll. */
  move: object | undefined;
  isBusy: boolean;
  error: string | undefined;
  retry(): void;
  step(backwards: boolean): void;
}

export function useSearch(listing: Listing, search: string, position: ScrollPosition): Search {
  const origin = useMemo(() => ({}), [search, listing.levels.join()]);
  const opening = useMemo((): Move => ({ origin, from: position.row, backwards: false }), [origin]);
  const [stepped, setStepped] = useState<Move>();
  const move = stepped?.origin === origin ? stepped : opening;

  const latest = useRef<Promise<Found>>(undefined);
  const work = useMemo(() => {
    if (search === '') return undefined;
    return async () => {
      latest.current = Promise.resolve(move.from).then((from) =>
        listing.find({ search, from, backwards: move.backwards }),
      );
      return { move, found: await latest.current };
    };
  }, [listing, move]);
  const { value, previous, error, retry } = useAsync(work);
  const answer = value ?? (previous?.move.origin === origin ? previous : undefined);

  function step(backwards: boolean): void {
    const from = latest.current?.then(
      ({ hit }) => (hit ? hit.row + (backwards ? 0 : 1) : 0),
      () => position.row,
    );
    if (from) setStepped({ origin, from, backwards });
  }

  return { found: answer?.found, move: answer?.move, isBusy: Boolean(work && !value && !error), error, retry, step };
}

/** Tells the model which lines the person has picked out, as the call that gives the same. */
export function describeNarrowing(listing: Listing, search: string, found: Found | undefined): Description | undefined {
  const { view, link } = listing.loaded;
  const isFiltered = listing.levels.length > 0;
  const done = [found && 'searched', isFiltered && 'filtered'].filter(Boolean).join(' and ');
  if (!done) return undefined;
  const name = heading(NOUNS[formatOf(view.language)].toLowerCase(), view.title);
  const extent = `${withSeparators(found?.lines ?? listing.lineCount)} of ${count(view.lineCount, 'line')}`;
  const first = `The person has ${done} the ${name}, and found ${extent}.`;
  const filters = [
    { column: 'level', op: 'in', value: [...listing.levels] },
    ...(found ? [{ column: 'text', op: 'contains', value: search }] : []),
  ];
  return withReadCall(first, link.address, isFiltered ? { filters } : { search });
}

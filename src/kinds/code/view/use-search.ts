import { useMemo, useRef, useState } from 'preact/hooks';
import { useAsync } from '../../../ui/use-async.ts';
import type { Found } from '../types.ts';
import type { Listing } from './listing.ts';
import type { Place } from './scroller.tsx';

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

export function useSearch(listing: Listing, search: string, place: Place): Search {
  const origin = useMemo(() => ({}), [search, listing.levels.join()]);
  const opening = useMemo((): Move => ({ origin, from: place.row, backwards: false }), [origin]);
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
      () => place.row,
    );
    if (from) setStepped({ origin, from, backwards });
  }

  return { found: answer?.found, move: answer?.move, isBusy: Boolean(work && !value && !error), error, retry, step };
}

import { useRef } from 'preact/hooks';
import { MAX_SELECTED } from '../data/arguments.ts';
import type { Entries } from './picking.ts';
import type { Picks } from './use-selection.tsx';

/** The gestures that select in a list, by the places of its rows. */
export interface RangeGestures {
  /** The person has moved to another row, so the next range starts there. */
  leave(): void;
  /** The next range starts at this row, unless the person leaves it first. */
  toggle(place: number): void;
  /** Selects from where the range began to `to`. With no range under way, one begins at `from`. */
  extend(from: number, to: number): void;
  all(total: number): void;
}

/** `list` changes whenever the places do. A range passes over the places that `skips` is true for. */
export function useRange(
  picks: Picks,
  list: object,
  entriesAt: (places: number[]) => Entries,
  skips?: (place: number) => boolean,
): RangeGestures {
  const anchor = useRef<{ list: object; place: number }>(undefined);
  const between = (from: number, to: number): Entries => {
    const places: number[] = [];
    const step = to < from ? -1 : 1;
    for (let place = from; place !== to + step && places.length < MAX_SELECTED; place += step) {
      if (!skips?.(place)) places.push(place);
    }
    return entriesAt(places);
  };
  return {
    leave() {
      anchor.current = undefined;
    },
    toggle(place) {
      anchor.current = { list, place };
      if (picks.enabled) picks.toggle(entriesAt([place]));
    },
    extend(from, to) {
      if (anchor.current?.list !== list) anchor.current = { list, place: from };
      if (picks.enabled) picks.extend(anchor.current, between(anchor.current.place, to));
    },
    all(total) {
      anchor.current = undefined;
      if (picks.enabled && total > 0) picks.replace(between(0, total - 1));
    },
  };
}

export function isSelectAll({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
  // On a layout with other letters, the key in the place of A does it.
  const isA = /^[a-z]$/i.test(key) ? key.toLowerCase() === 'a' : code === 'KeyA';
  return isA && (ctrlKey || metaKey) && !altKey && !shiftKey;
}

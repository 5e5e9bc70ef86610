import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withSeparators } from '../base/text.ts';

/** The items drawn so far, and a button for the next batch while there is one. */
export function useBatches<Item>(items: readonly Item[], batch: number): [shown: Item[], more: VNode | null] {
  const [shown, setShown] = useState(batch);
  const left = items.length - shown;
  const more = (
    <button type="button" class="button" onClick={() => setShown(shown + batch)}>
      Show more ({withSeparators(left)} left)
    </button>
  );
  return [items.slice(0, shown), left > 0 ? more : null];
}

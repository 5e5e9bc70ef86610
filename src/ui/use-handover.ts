import { useLayoutEffect, useRef, useState } from 'preact/hooks';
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

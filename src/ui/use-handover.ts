import { useLayoutEffect, useRef } from 'preact/hooks';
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
  useLayoutEffect(() => {
    if (given.link === drawn || leaving.current === drawn) return;
    leaving.current = drawn;
    void takeOver(given);
  });
}

import type { VNode } from 'preact';
import { useContext, useErrorBoundary, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { messageOf } from '../base/text.ts';
import { Loading, Problem } from '../ui/components.tsx';
import type { PartProps } from '../ui/nested.ts';
import { untilReleased } from '../ui/pointer.ts';
import { useAsync } from '../ui/use-async.ts';
import { useOutdated } from '../ui/use-handover.ts';
import type { DrawnPart } from '../ui/view-props.ts';
import { ask } from './ask.ts';
import { Drawn } from './drawn.tsx';
import { keptState } from './kept-state.ts';
import { OriginContext, OuterPart, type Shown } from './part-tree.ts';

/**
 * Draws a part, fetching it first if need be. A part that fails shows why, and leaves the others alone. When a refresh
 * gives it a new part, the last stays until that has arrived.
 */
export function PartView({ part, name, fallback, onRefreshed }: PartProps): VNode {
  const origin = useContext(OriginContext);
  const fetchPart = useMemo(
    () =>
      part.view
        ? undefined
        : () => ask<DrawnPart>(origin.handle, { ask: 'part', part: part.path }).finally(untilReleased),
    [origin, part],
  );
  const { value = part.view ? (part as DrawnPart) : undefined, error, retry } = useAsync(fetchPart);
  const last = useRef<Shown>(undefined);
  last.current = useMemo(() => (value ? { part: value, origin } : last.current), [value, origin]);
  const [crash, recover] = useErrorBoundary();
  useLayoutEffect(() => void (crash && recover()), [value]);
  // State from before a reload is handed out once, so a part that it broke is drawn again without it.
  const mayStartAfresh = useRef(keptState()?.wasRestored);
  useLayoutEffect(() => {
    if (!crash || !mayStartAfresh.current) return;
    mayStartAfresh.current = false;
    recover();
  }, [crash]);
  useOutdated(useContext(OuterPart), last.current !== undefined && !value && error === undefined);

  if (crash) return <Problem message={`This ${part.kind} could not be drawn: ${messageOf(crash)}`} />;
  const problem = (lead: string): VNode => (
    <Problem message={`This ${part.kind} ${lead}. ${error}`} retry={origin.handle ? retry : undefined} />
  );
  if (last.current) {
    return (
      <Drawn given={last.current} name={name} onRefreshed={onRefreshed}>
        {error !== undefined && problem('is out of date')}
      </Drawn>
    );
  }
  if (error === undefined) return <Loading />;
  return (
    <div class="stack">
      {problem('cannot be shown')}
      {fallback}
    </div>
  );
}

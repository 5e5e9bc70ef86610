import { useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../base/text.ts';
import type { Refresh } from '../../protocol/part.ts';
import { tellModel } from '../../ui/model-context.ts';
import { untilReleased } from '../../ui/pointer.ts';
import { useOutdated } from '../../ui/use-handover.ts';
import { hasLostResult } from '../ask.ts';
import type { Shown } from '../shown.ts';
import { describeRefresh } from './describe-refresh.ts';
import { type Fresh, fetchFresh } from './fetch-fresh.ts';
import { isLive, OuterRefresher, Refresher, type Source } from './refresher.ts';

export interface Refreshing {
  refresher: Refresher;
  /** The part's own, or the last that it had. */
  refresh: Refresh | undefined;
  /** What stands in place of the part as it was given. */
  fresh: Fresh | undefined;
  failure: string | undefined;
}

type Replacement = Fresh & { over: Shown; source: Source; onRendered(): void };

export function useRefresh(given: Shown): Refreshing {
  const outer = useContext(OuterRefresher);
  const [{ refresher, view }] = useState(() => ({
    refresher: new Refresher(outer),
    view: crypto.getRandomValues(new Uint32Array(4)).join('-'),
  }));
  const [last, setLast] = useState<Replacement>();
  const [failed, setFailed] = useState<{ over: Shown; message: string }>();
  // The pointer that holds new data back may be pressing an action's button.
  const [isHeldBack, setHeldBack] = useState(false);
  useOutdated(refresher, isHeldBack);
  const fresh = last && outlasts(last, given) ? last : undefined;
  const failure = failed?.over === given ? failed.message : undefined;
  const source = useMemo(() => fresh?.source ?? sourceIn(given), [fresh, given]);

  async function run(current: Source): Promise<boolean> {
    try {
      // A result that stays in one process is of no use once requests have been seen to reach another.
      const mayStayLocal = isLive(current.refresh) && !hasLostResult();
      const next = await fetchFresh(current.refresh, { view, mayStayLocal });
      setHeldBack(true);
      await untilReleased();
      setHeldBack(false);
      setFailed(undefined);
      await new Promise<void>((onRendered) =>
        setLast({ ...next, over: given, source: sourceIn(next) ?? current, onRendered }),
      );
      return true;
    } catch (error) {
      setFailed({ over: given, message: messageOf(error) });
      return false;
    }
  }

  useLayoutEffect(() => refresher.start(), [refresher]);
  useLayoutEffect(() => last?.onRendered(), [last]);
  useLayoutEffect(
    () => refresher.take(source && { source, origin: (fresh ?? given).origin, run: () => run(source) }),
    [fresh, given],
  );
  useLayoutEffect(() => {
    if (fresh || failure !== undefined)
      tellModel('refreshes', refresher, describeRefresh(given, fresh, failure), (fresh ?? given).origin.madeAt);
    return () => tellModel('refreshes', refresher, undefined);
  }, [given, fresh, failure]);
  return { refresher, refresh: source?.refresh, fresh, failure };
}

function sourceIn({ part, origin }: Pick<Fresh, 'part' | 'origin'>): Source | undefined {
  return part?.refresh && { refresh: part.refresh, handle: origin.handle, path: part.path };
}

/** When the part around this one refreshes too, the later data is shown. */
function outlasts({ over, origin }: Replacement, given: Shown): boolean {
  if (over === given) return true;
  return over.part.refresh?.tool === given.part.refresh?.tool && (origin.madeAt ?? 0) > (given.origin.madeAt ?? 0);
}

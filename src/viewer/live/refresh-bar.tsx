import type { VNode } from 'preact';
import { Icon, Problem } from '../../ui/components.tsx';
import { useHost } from '../../ui/host.ts';
import { isLive, type Refreshing } from './refresher.ts';

const REFRESH_ICON = 'M13.5 8a5.5 5.5 0 1 1-1.7-4M13.5 2v3h-3';
const PAUSE_ICON = 'M5.5 3.5v9M10.5 3.5v9';
const RESUME_ICON = 'M5 3.5v9l7.5-4.5z';
/** Past this age, a time alone would be taken for today's. */
const DATED_FROM_MS = 6 * 60 * 60 * 1000;

/** The refresh buttons and the time of the data. The time is no live region, or a screen reader would never stop. */
export function RefreshBar({ refreshing, madeAt }: { refreshing: Refreshing; madeAt: number | undefined }): VNode {
  const { refresher, refresh, failure } = refreshing;
  const { locale } = useHost();
  const { isPaused } = refresher;
  const isAwaited = refresher.isAwaited.value;
  const followingError = refresher.followingError.value;
  const live = refresh !== undefined && isLive(refresh);
  const state = isPaused ? 'Paused' : (failure ?? followingError) === undefined ? 'Live' : 'Retrying';
  return (
    <>
      <button
        type="button"
        class="button"
        data-once
        aria-disabled={isAwaited}
        aria-busy={isAwaited}
        onClick={() => isAwaited || refresher.ask()}
      >
        <Icon path={REFRESH_ICON} />
        Refresh
      </button>
      {live && (
        <button type="button" class="button" data-once onClick={() => (refresher.isPaused = !isPaused)}>
          <Icon path={isPaused ? RESUME_ICON : PAUSE_ICON} />
          {isPaused ? 'Resume' : 'Pause'}
        </button>
      )}
      <span class="hint freshness" data-state={live ? state : undefined}>
        {live && `${state} · `}
        {madeAt === undefined ? (
          'The age of this data is not known'
        ) : (
          <>
            Updated <time dateTime={new Date(madeAt).toISOString()}>{timeText(madeAt, locale)}</time>
          </>
        )}
      </span>
    </>
  );
}

export function RefreshProblem({ refreshing: { refresher, failure } }: { refreshing: Refreshing }): VNode | null {
  if (failure !== undefined) return <Problem message={`The refresh failed, so this may be out of date. ${failure}`} />;
  const followingError = refresher.followingError.value;
  return followingError === undefined ? null : (
    <Problem message={`Changes cannot be followed, so this may be out of date. ${followingError}`} />
  );
}

function timeText(time: number, locale: string | undefined): string {
  const isRecent = Date.now() - time < DATED_FROM_MS;
  return new Date(time).toLocaleString(locale, { timeStyle: 'medium', ...(!isRecent && { dateStyle: 'medium' }) });
}

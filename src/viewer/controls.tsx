// What is under a part: the author's actions with their confirmation and their outcome, and the refresh buttons.
import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import type { Action } from '../protocol/part.ts';
import { Icon, Loading, Notice, Problem } from '../ui/components.tsx';
import { keysOf } from '../ui/counterparts.ts';
import { useHost } from '../ui/host.ts';
import { useNested } from '../ui/view-props.ts';
import { type Progress, type Question, runnerOf } from './actions/runner.ts';
import { isLive, type Refreshing } from './live/refresher.ts';
import type { PartNode } from './part-tree.ts';
import './controls.css';
import { withSeparators } from '../base/text.ts';

const REVEAL_MS = 150;
const REFRESH_ICON = 'M13.5 8a5.5 5.5 0 1 1-1.7-4M13.5 2v3h-3';
const PAUSE_ICON = 'M5.5 3.5v9M10.5 3.5v9';
const RESUME_ICON = 'M5 3.5v9l7.5-4.5z';
/** Past this age, a time alone would be taken for today's. */
const DATED_FROM_MS = 6 * 60 * 60 * 1000;

interface ControlsProps {
  actions: Action[];
  node: PartNode;
  refreshing: Refreshing;
  madeAt: number | undefined;
}

/** The author's buttons under a part, and the result of the last action. */
export function Controls({ actions, node, refreshing, madeAt }: ControlsProps): VNode {
  const { offers } = useHost();
  const runner = runnerOf(node);
  const { question, running } = runner.progress.value;
  const version = question?.chosen().version;
  useLayoutEffect(() => runner.review(actions), [question, version, actions]);
  const keys = keysOf(actions.map(({ label }) => label));
  const leftOut = actions.length > 0 ? node.selectedInClosedTabs : 0;
  return (
    <>
      {(actions.length > 0 || refreshing.refresh) && (
        <div class="row">
          {actions.map((action, index) => (
            <button
              key={keys[index]}
              type="button"
              class="button"
              data-once
              data-danger={action.danger}
              title={runner.obstacleTo(action)}
              aria-disabled={running !== undefined || runner.obstacleTo(action) !== undefined}
              onClick={() => runner.press(action)}
            >
              <span dir="auto">{action.label}</span>
            </button>
          ))}
          {refreshing.refresh && <RefreshBar refreshing={refreshing} madeAt={madeAt} />}
          {!offers.tools && <span class="hint">This host does not offer tool calls, so these may not work.</span>}
        </div>
      )}
      {leftOut > 0 && (
        <p class="hint" role="status">
          These buttons act on the open tab, and leave out {withSeparators(leftOut)} selected in other tabs.
        </p>
      )}
      {question && <Confirmation question={question} onAnswer={(agrees) => runner.answer(agrees)} />}
      <Report progress={runner.progress.value} />
      <Report progress={runner.inherited.value} />
      <RefreshProblem refreshing={refreshing} />
    </>
  );
}

function Report({ progress: { running, error, result, notice } }: { progress: Progress }): VNode {
  const { Outcome } = useNested();
  return (
    <>
      {error && <Problem message={error} />}
      {result && <Outcome result={result} isAnswer />}
      {notice && <Notice>{notice}</Notice>}
      {running && <Loading>Working…</Loading>}
    </>
  );
}

/** The frame has no dialogs. The focus starts on the way out, so that a key pressed by mistake runs nothing. */
function Confirmation({ question, onAnswer }: { question: Question; onAnswer(agrees: boolean): void }): VNode {
  const { action, selected } = question;
  const { size, hidden } = selected;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const back = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const [opener, element] = [document.activeElement as HTMLElement | null, box.current];
    back.current?.focus({ preventScroll: true });
    // The frame has to grow first, unless it is one that scrolls.
    const reveal = setTimeout(() => element?.scrollIntoView({ block: 'nearest' }), REVEAL_MS);
    return () => {
      clearTimeout(reveal);
      if (element?.contains(document.activeElement)) opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <div
      ref={box}
      class="notice confirmation"
      role="alertdialog"
      aria-labelledby={id}
      data-danger={action.danger}
      onKeyDown={({ key }) => key === 'Escape' && onAnswer(false)}
    >
      <p id={id}>
        <bdi>{action.confirm?.replaceAll('{count}', withSeparators(size))}</bdi>
        {hidden !== 0 && (
          <span class="hint">
            {hidden
              ? `This includes ${withSeparators(hidden)} hidden by the search or filters.`
              : 'This may include some hidden by the search or filters.'}
          </span>
        )}
      </p>
      <div class="row">
        <button
          type="button"
          class="button primary"
          data-once
          data-danger={action.danger}
          onClick={() => onAnswer(true)}
        >
          Confirm
        </button>
        <button ref={back} type="button" class="button" data-once onClick={() => onAnswer(false)}>
          Go back
        </button>
      </div>
    </div>
  );
}

/** The refresh buttons and the time of the data. The time is no live region, or a screen reader would never stop. */
function RefreshBar({ refreshing, madeAt }: { refreshing: Refreshing; madeAt: number | undefined }): VNode {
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

function RefreshProblem({ refreshing: { refresher, failure, isBehind } }: { refreshing: Refreshing }): VNode | null {
  if (isBehind) {
    const next = failure === undefined ? 'Press Refresh for the latest.' : `The refresh failed. ${failure}`;
    return <Problem message={`This data is from before a refresh, whose result could not be brought back. ${next}`} />;
  }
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

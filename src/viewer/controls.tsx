import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Action } from '../protocol/part.ts';
import { Loading, Notice, Problem } from '../ui/components.tsx';
import { keysOf } from '../ui/counterparts.ts';
import { useHost } from '../ui/host.ts';
import { useNested } from '../ui/nested.ts';
import { Confirmation } from './actions/confirmation.tsx';
import type { ActionRunner, Progress } from './actions/runner.ts';
import { RefreshBar, RefreshProblem } from './live/refresh-bar.tsx';
import type { Refreshing } from './live/use-refresh.ts';
import type { Selections } from './selections.ts';
import { useWatched } from './watched.ts';
import './controls.css';

interface ControlsProps {
  actions: Action[];
  runner: ActionRunner;
  selections: Selections;
  refreshing: Refreshing;
  madeAt: number | undefined;
}

/** The author's buttons under a part, and the result of the last action. */
export function Controls({ actions, runner, selections, refreshing, madeAt }: ControlsProps): VNode {
  const { offers } = useHost();
  useWatched(runner);
  useWatched(selections);
  useLayoutEffect(() => runner.review(actions));
  const { question, running } = runner.progress;
  const keys = keysOf(actions.map(({ label }) => label));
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
      {question && <Confirmation question={question} onAnswer={(agrees) => runner.answer(agrees)} />}
      <Report progress={runner.progress} />
      <Report progress={runner.inherited} />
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

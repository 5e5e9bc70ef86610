import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Action } from '../protocol/part.ts';
import { Loading, Notice, Problem } from '../ui/components.tsx';
import { keysOf } from '../ui/counterparts.ts';
import { useHost } from '../ui/host.ts';
import { useNested } from '../ui/nested.ts';
import { Confirmation } from './actions/confirmation.tsx';
import { type Progress, runnerOf } from './actions/runner.ts';
import { RefreshBar, RefreshProblem } from './live/refresh-bar.tsx';
import type { Refreshing } from './live/refresher.ts';
import type { PartNode } from './part-tree.ts';
import './controls.css';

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
  const version = question && node.wholeSelection().version;
  useLayoutEffect(() => runner.review(actions), [question, version, actions]);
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

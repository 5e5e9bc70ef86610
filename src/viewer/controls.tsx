import type { VNode } from 'preact';
import type { Action } from '../protocol/part.ts';
import { Loading, Notice, Problem } from '../ui/components.tsx';
import { useHost } from '../ui/host.ts';
import { useNested } from '../ui/nested.ts';
import { Confirmation } from './actions/confirmation.tsx';
import { useActions } from './actions/use-actions.ts';
import { RefreshBar, RefreshProblem } from './live/refresh-bar.tsx';
import type { Refreshing } from './live/use-refresh.ts';
import type { Selections } from './selections.ts';
import './controls.css';

interface ControlsProps {
  actions: Action[];
  selections: Selections;
  refreshing: Refreshing;
  madeAt: number | undefined;
}

/** The author's buttons under a part, and the result of the last action. */
export function Controls({ actions, selections, refreshing, madeAt }: ControlsProps): VNode {
  const { offers } = useHost();
  const { Outcome } = useNested();
  const acting = useActions(actions, selections, refreshing.refresher);
  const { isBusy, question, notice, error, result } = acting;
  return (
    <>
      <div class="row">
        {actions.map((action, index) => (
          <button
            key={keyOf(actions, index)}
            type="button"
            class="button"
            data-once
            data-danger={action.danger}
            title={acting.obstacleTo(action)}
            aria-disabled={isBusy || acting.obstacleTo(action) !== undefined}
            onClick={() => acting.press(action)}
          >
            <span dir="auto">{action.label}</span>
          </button>
        ))}
        {refreshing.refresh && <RefreshBar refreshing={refreshing} madeAt={madeAt} />}
        {!offers.tools && <span class="hint">This host does not offer tool calls, so these may not work.</span>}
      </div>
      {question && <Confirmation question={question} onAnswer={acting.answer} />}
      {isBusy && <Loading>Working…</Loading>}
      {error && <Problem message={error} />}
      {result && <Outcome result={result} isAnswer />}
      {notice && <Notice>{notice}</Notice>}
      <RefreshProblem refreshing={refreshing} />
    </>
  );
}

/** A refresh may change the list, and the focus must not then find itself on another action. */
function keyOf(actions: Action[], index: number): string {
  const { label } = actions[index] as Action;
  return `${actions.slice(0, index).filter((other) => other.label === label).length} ${label}`;
}

import type { CallToolResult } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../base/text.ts';
import type { Action, ToolCall } from '../protocol/part.ts';
import { Icon, Loading, Problem } from '../ui/components.tsx';
import { useHost } from '../ui/host.ts';
import { useNested } from '../ui/nested.ts';
import { callTool } from '../ui/requests.ts';
import { textOf } from '../ui/result-text.ts';
import type { Selections } from './selections.ts';

const REFRESH_ICON = 'M13.5 8a5.5 5.5 0 1 1-1.7-4M13.5 2v3h-3';

interface ControlsProps {
  actions: Action[];
  refresh: ToolCall | undefined;
  selections: Selections;
  onRefreshed(result: CallToolResult): void;
}

/** The author's buttons under a part, and the result of the last action. One call runs at a time. */
export function Controls({ actions, refresh, selections, onRefreshed }: ControlsProps): VNode {
  const { offers } = useHost();
  const { Outcome } = useNested();
  const running = useRef(false);
  const [state, setState] = useState<{ busy?: boolean; error?: string; result?: CallToolResult }>({});

  async function run(prepare: () => Promise<ToolCall>, done: (result: CallToolResult) => void): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      const call = await prepare();
      const result = await callTool(call.tool, call.arguments);
      if (result.isError) setState({ error: textOf(result) || `${call.tool} failed.` });
      else done(result);
    } catch (error) {
      setState({ error: messageOf(error) });
    }
    running.current = false;
  }

  async function withSelection(action: Action): Promise<ToolCall> {
    const selection = await selections.items().catch((error: unknown) => {
      throw new Error(`"${action.label}" was not run, because the selection is not all here. ${messageOf(error)}`);
    });
    return { ...action, arguments: { ...action.arguments, selection } };
  }

  const act = (action: Action): Promise<void> =>
    run(
      () => withSelection(action),
      (result) => setState({ result }),
    );

  return (
    <>
      <div class="row">
        {actions.map((action, index) => (
          <button
            key={index}
            type="button"
            class="button"
            data-once
            aria-disabled={state.busy}
            onClick={() => act(action)}
          >
            <span dir="auto">{action.label}</span>
          </button>
        ))}
        {refresh && (
          <button
            type="button"
            class="button"
            data-once
            aria-disabled={state.busy}
            onClick={() => run(async () => refresh, onRefreshed)}
          >
            <Icon path={REFRESH_ICON} />
            Refresh
          </button>
        )}
        {!offers.tools && <span class="hint">This host does not offer tool calls, so these may not work.</span>}
      </div>
      {state.busy && <Loading>Working…</Loading>}
      {state.error && <Problem message={state.error} />}
      {state.result && <Outcome result={state.result} isAnswer />}
    </>
  );
}

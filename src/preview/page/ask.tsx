// "Ask as the model": the box under a held result in which the person calls the model's tools on it.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../base/text.ts';
import { findHandle, READ_TOOL, SHOW_TOOL } from '../../protocol/view-protocol.ts';
import { Problem } from '../../ui/components.tsx';
import { modelText } from '../api.ts';
import { CANCELLED, type Caller, outcomeOf } from './calls.ts';
import { JsonBox, readTyped, reveal, Select } from './controls.tsx';
import type { ViewEvent } from './frame.tsx';
import { Running } from './sides.tsx';
import { type Starter, startersFor } from './starters.ts';

/** The question that is being written. It outlasts a result, so that it can be put to the next. */
export interface Draft {
  isOpen?: boolean;
  tool?: string;
  text?: string;
  /** The handle of the result for which it was written. */
  handle?: string;
}

interface AskProps {
  result: CallToolResult;
  events: ViewEvent[];
  tools: Tool[];
  asker: Caller;
  draft: Draft;
  onDraft(draft: Draft): void;
}

/** Calls the model's tools on a held result. It is absent where the model could not ask either. */
export function Ask({ result, events, tools, asker, draft, onDraft }: AskProps): VNode | null {
  const [fault, setFault] = useState<string>();
  const handle = findHandle(modelText(result));
  const [read, show] = [READ_TOOL, SHOW_TOOL].map((wanted) => tools.find(({ name }) => name === wanted));
  if (!handle || !read) return null;
  const tool = show && draft.tool === SHOW_TOOL ? show : read;
  const text = draft.text?.replaceAll(draft.handle ?? handle, handle) ?? written({ handle });

  function ask(to: Tool, typed: string): void {
    const args = readTyped(typed, 'arguments');
    setFault(typeof args === 'string' ? args : undefined);
    if (typeof args !== 'string') asker.start(to, args);
  }
  const begin = ({ question, draws }: Starter): void => {
    const [to, typed] = [(draws && show) || read, written({ handle, ...question })];
    onDraft({ ...draft, tool: to.name, text: typed, handle });
    ask(to, typed);
  };

  return (
    <details
      class="ask"
      open={draft.isOpen}
      onToggle={(event) => onDraft({ ...draft, isOpen: event.currentTarget.open })}
    >
      <summary>Ask as the model</summary>
      {draft.isOpen && (
        <div class="stack">
          <div class="row starters">
            {startersFor(result, events)
              .filter(({ draws }) => show || !draws)
              .map((starter) => (
                <button key={starter.label} type="button" class="button" onClick={() => begin(starter)}>
                  {starter.label}
                </button>
              ))}
          </div>
          <JsonBox
            label="Question as JSON"
            value={text}
            onInput={(typed) => onDraft({ ...draft, text: typed, handle })}
            onSubmit={() => ask(tool, text)}
          />
          <div class="row">
            <Select
              label="Tool to ask"
              value={tool.name}
              options={(show ? [read, show] : [read]).map(({ name }) => [name, name])}
              onChange={(name) => onDraft({ ...draft, tool: name })}
            />
            <button type="button" class="button primary" onClick={() => ask(tool, text)}>
              Ask
            </button>
          </div>
          {fault && <Problem message={fault} />}
          <div class="stack" aria-live="polite">
            <Answer asker={asker} />
          </div>
          <details class="hint">
            <summary>What the model knows of this tool</summary>
            <pre class="output" tabIndex={0}>
              {`${tool.description ?? ''}\n\n${JSON.stringify(tool.inputSchema, undefined, 2)}`}
            </pre>
          </details>
        </div>
      )}
    </details>
  );
}

function Answer({ asker: { call, cancel } }: { asker: Caller }): VNode | null {
  const { result, cancelled } = outcomeOf(call);
  if (!call || cancelled === CANCELLED) return null;
  if (!call.ending) return <Running onCancel={cancel} />;
  const text = result ? modelText(result) : (cancelled ?? '');
  const isError = !result || result.isError;
  return (
    <>
      <h3 class="side-title">
        {isError ? 'The error' : 'The answer'}
        <span class="hint">{count(text.length, 'character')}</span>
      </h3>
      <pre
        ref={isError || call.tool.name === READ_TOOL ? reveal : undefined}
        class={isError ? 'output answer problem' : 'output answer'}
        tabIndex={0}
      >
        {text}
      </pre>
    </>
  );
}

/** The arguments as JSON, with one to a line. */
function written(args: Record<string, unknown>): string {
  const lines = Object.entries(args).map(([name, value]) => `  ${JSON.stringify(name)}: ${JSON.stringify(value)}`);
  return `{\n${lines.join(',\n')}\n}`;
}

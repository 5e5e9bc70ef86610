// The panel in which the person gives a tool its arguments and runs it.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
import type { Tool } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Json, listOf, objectOf } from '../../base/json.ts';
import { Problem } from '../../ui/components.tsx';
import type { ServerStatus } from '../api.ts';
import type { Choice } from './address.ts';
import type { Draft } from './ask.tsx';
import { CANCELLED, type Call, keptCallOf, outcomeOf, useCall, useKeptOverReload } from './calls.ts';
import { JsonBox, readTyped } from './controls.tsx';
import type { List } from './lists.tsx';
import { type HostSettings, ShownCall } from './shown-call.tsx';

interface ToolPanelProps {
  tool: Tool;
  tools: List<Tool>;
  choice: Choice;
  hostSettings: HostSettings;
  status: ServerStatus | undefined;
  onChange(changes: Partial<Choice>): void;
}

export function ToolPanel({ tool, tools, choice, hostSettings, status, onChange }: ToolPanelProps): VNode {
  const typed = choice.input ?? JSON.stringify(sampleArguments(tool), undefined, 2);
  const { call, start, cancel } = useCall(status?.generation ?? 0, () => {
    const kept = keptCallOf(tool.name);
    return choice.runs ? undefined : kept;
  });
  useKeptOverReload(call);
  const [fault, setFault] = useState<string>();
  const [draft, setDraft] = useState<Draft>({});
  const [wantsRepeat, setWantsRepeat] = useState<boolean>();
  const repeats = wantsRepeat ?? tool.annotations?.readOnlyHint === true;
  const takesArguments = Object.keys(tool.inputSchema.properties ?? {}).length > 0;
  // What a link gave can be seen and mended, even if the schema names no arguments.
  const [wasGivenArguments] = useState(!/^\s*(\{\s*\})?\s*$/.test(typed));

  function run(): void {
    const args = readTyped(typed, 'arguments');
    setFault(typeof args === 'string' ? args : undefined);
    if (typeof args !== 'string') start(tool, args);
  }
  useLayoutEffect(() => {
    if (!choice.runs) return;
    run();
    // From here on, the address must not run it again.
    onChange({ runs: false });
  }, []);
  // Only the new server's list can say that the tool is still read-only.
  useLayoutEffect(() => {
    if (repeats && call && status && tools.generation === status.generation && isDue(call, status))
      start(tool, call.args);
  }, [tools.items]);

  return (
    <div class="stack">
      <div>
        <h2 class="title">{tool.title ?? tool.name}</h2>
        <p class="message">{tool.description}</p>
      </div>
      <div class="arguments">
        {(takesArguments || wasGivenArguments) && (
          <JsonBox label="Arguments as JSON" value={typed} onInput={(input) => onChange({ input })} onSubmit={run} />
        )}
        <button type="button" class="button primary" onClick={run}>
          Run
        </button>
      </div>
      {status && (
        <label class="row hint repeat">
          <input type="checkbox" checked={repeats} onChange={(event) => setWantsRepeat(event.currentTarget.checked)} />
          Call again after each {status.isRemote ? 'reconnection' : 'restart'}
        </label>
      )}
      {takesArguments && (
        <details class="hint">
          <summary>Input schema</summary>
          <pre class="output" tabIndex={0}>
            {JSON.stringify(tool.inputSchema, undefined, 2)}
          </pre>
        </details>
      )}
      {fault && <Problem message={fault} />}
      {call && (
        <ShownCall
          key={call.id}
          call={call}
          tools={tools.items ?? []}
          hostSettings={hostSettings}
          status={status}
          draft={draft}
          onDraft={setDraft}
          onCancel={cancel}
        />
      )}
    </div>
  );
}

/**
 * Whether a call should be made again after a restart. One that gave no result may be what hung or ended the server, so
 * only an edit gives it another try.
 */
function isDue(call: Call, { state, generation, cause, isRemote }: ServerStatus): boolean {
  const { result, cancelled } = outcomeOf(call);
  if (state !== 'running' || call.generation >= generation || cancelled === CANCELLED) return false;
  return cause === 'edit' || (result !== undefined && (cause === 'person' || isRemote));
}

/** Each argument that has a default or is required, with a value of its type. */
function sampleArguments({ inputSchema: { properties = {}, required = [] } }: Tool): object {
  const blanks: Record<string, Json> = { string: '', number: 0, integer: 0, boolean: false, array: [], object: {} };
  const entries = Object.entries(properties).flatMap(([name, given]) => {
    const schema = objectOf(given as Json);
    if (schema.default === undefined && !required.includes(name)) return [];
    return [[name, schema.default ?? listOf(schema.enum)[0] ?? schema.minimum ?? blanks[String(schema.type)] ?? null]];
  });
  return Object.fromEntries(entries);
}

import type { Tool } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Json } from '../../base/json.ts';
import { isObject, listOf, objectOf } from '../../base/json.ts';
import { messageOf } from '../../base/text.ts';
import { Empty, Loading, Problem } from '../../ui/components.tsx';
import { useAsync } from '../../ui/use-async.ts';
import { readPage, viewUriOf } from '../api.ts';
import type { Profile } from '../profiles.ts';
import type { ViewEvent } from './bridge.ts';
import { forward } from './forward.ts';
import { type Ending, Frame, type Theme } from './frame.tsx';
import { Sides, withEvent } from './sides.tsx';

export interface Stage {
  sandboxUrl: string;
  profile: Profile;
  theme: Theme;
  width: number;
}

interface Run {
  number: number;
  args: Record<string, unknown>;
  controller: AbortController;
}

/** With `runWith`, the tool is called at once with those arguments. */
export function ToolPanel({ tool, stage, runWith }: { tool: Tool; stage: Stage; runWith: string | undefined }): VNode {
  const [typed, setTyped] = useState(() => runWith || JSON.stringify(sampleArguments(tool), undefined, 2));
  const [run, setRun] = useState<Run>();
  const [fault, setFault] = useState<string>();
  const takesArguments = Object.keys(tool.inputSchema.properties ?? {}).length > 0;

  function start(): void {
    try {
      const args: unknown = JSON.parse(typed.trim() || '{}');
      if (!isObject(args)) throw new TypeError('they must be an object');
      setFault(undefined);
      setRun({ number: (run?.number ?? 0) + 1, args, controller: new AbortController() });
    } catch (error) {
      setFault(`The arguments are not valid JSON: ${messageOf(error)}`);
    }
  }
  useLayoutEffect(() => void (runWith !== undefined && start()), []);

  return (
    <div class="stack">
      <div>
        <h2 class="title">{tool.title ?? tool.name}</h2>
        <p class="message">{tool.description}</p>
      </div>
      <div class="arguments">
        {takesArguments && (
          <textarea
            class="input"
            aria-label="Arguments as JSON"
            rows={Math.min(10, typed.split('\n').length)}
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && start()}
          />
        )}
        <button type="button" class="button primary" onClick={start}>
          Run
        </button>
      </div>
      {takesArguments && (
        <details class="hint">
          <summary>Input schema</summary>
          <pre class="output">{JSON.stringify(tool.inputSchema, undefined, 2)}</pre>
        </details>
      )}
      {fault && <Problem message={fault} />}
      {run && <Call key={run.number} tool={tool} run={run} stage={stage} />}
    </div>
  );
}

function Call({ tool, run: { args, controller }, stage }: { tool: Tool; run: Run; stage: Stage }): VNode {
  const { profile, width } = stage;
  const [events, setEvents] = useState<ViewEvent[]>([]);
  const { value: result, error } = useAsync(
    useMemo(() => () => forward('tools/call', { name: tool.name, arguments: args }, controller.signal), []),
  );
  const ending = useMemo(
    (): Ending | undefined => (result ? { result } : error === undefined ? undefined : { cancelled: error }),
    [result, error],
  );
  const uri = viewUriOf(tool);
  const fetchPage = useMemo(
    () =>
      uri
        ? () => readPage(forward, profile.asksForOldPage ? uri.replace(/[0-9a-f]{12}/, '0'.repeat(12)) : uri)
        : undefined,
    [uri, profile],
  );
  const page = useAsync(fetchPage);
  useEffect(() => () => controller.abort(), []);

  return (
    <>
      {error && !controller.signal.aborted && <Problem message={error} />}
      <Sides width={width} result={result} events={events}>
        {!uri && <Empty>This tool has no view.</Empty>}
        {page.error && <Problem message={`The view at ${uri} could not be read: ${page.error}`} />}
        {page.value && (
          <Frame
            {...stage}
            page={page.value}
            args={args}
            ending={ending}
            forward={forward}
            onEvent={(event) => setEvents((before) => withEvent(before, event))}
          />
        )}
        {!ending && (
          <div class="row">
            <Loading>Running…</Loading>
            <button type="button" class="button" onClick={() => controller.abort(new Error('the person stopped it'))}>
              Cancel
            </button>
          </div>
        )}
      </Sides>
    </>
  );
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

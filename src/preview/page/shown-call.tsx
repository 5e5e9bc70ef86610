// Shows one call of a tool: its view, the model's text, and any view that the model's questions draw.
import type { Tool } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { useAsync } from '../../ui/async.ts';
import { Empty, Problem } from '../../ui/components.tsx';
import { readPage, type ServerStatus, viewUriOf } from '../api.ts';
import type { Profile } from '../profiles.ts';
import { Ask, type Draft } from './ask.tsx';
import { CANCELLED, type Call, outcomeOf, useCall } from './calls.ts';
import { forward } from './connection.ts';
import { reveal } from './controls.tsx';
import { Frame, type Theme, type ViewEvent } from './frame.tsx';
import { Running, Sides, withEvent } from './sides.tsx';

interface ShownCallProps {
  call: Call;
  tools: Tool[];
  hostSettings: HostSettings;
  status: ServerStatus | undefined;
  draft: Draft;
  onDraft(draft: Draft): void;
  onCancel(): void;
}

/** A call as the person and the model get it, and the model's questions about it. */
export function ShownCall({ call, tools, hostSettings, status, draft, onDraft, onCancel }: ShownCallProps): VNode {
  const [events, setEvents] = useState<ViewEvent[]>([]);
  const onEvent = (event: ViewEvent): void => setEvents((before) => withEvent(before, event));
  const asker = useCall(status?.generation ?? 0);
  const { result, cancelled } = outcomeOf(call);
  const isOld = status && call.generation < status.generation;
  const answer = outcomeOf(asker.call).result;
  const drawing = asker.call && viewUriOf(asker.call.tool) && answer && !answer.isError ? asker.call : undefined;
  const asking = result && (
    <Ask result={result} events={events} tools={tools} asker={asker} draft={draft} onDraft={onDraft} />
  );

  return (
    <>
      {cancelled !== undefined && <NoResult reason={cancelled} status={status} />}
      {result && isOld && (
        <p class="notice warning" role="status">
          This result is old: the server that gave it has {status.isRemote ? 'been disconnected' : 'stopped'} since. Run
          the tool for a new one.
        </p>
      )}
      {call.isKept && !isOld && (
        <p class="hint">This result is from before the reload. The tool was not called again.</p>
      )}
      <Sides width={hostSettings.width} result={result} events={events} asking={asking}>
        <ToolView call={call} hostSettings={hostSettings} onEvent={onEvent} />
        {!call.ending && <Running onCancel={onCancel} />}
        {drawing && (
          <section key={drawing.id} class="stack drawing" ref={reveal}>
            <h3 class="side-title">Then, from {drawing.tool.name}</h3>
            <ToolView call={drawing} hostSettings={hostSettings} onEvent={onEvent} />
          </section>
        )}
      </Sides>
    </>
  );
}

function NoResult({ reason, status }: { reason: string; status: ServerStatus | undefined }): VNode {
  if (reason === CANCELLED)
    return (
      <p class="hint" role="status">
        The call was cancelled.
      </p>
    );
  // The server's failure is on show above, with its stderr.
  if (reason === status?.failure) return <p class="hint">The call gave no result.</p>;
  return <Problem message={reason} />;
}

/** How the preview hosts views. */
export interface HostSettings {
  sandboxUrl: string;
  profile: Profile;
  theme: Theme;
  width: number;
}

interface ToolViewProps {
  call: Call;
  hostSettings: HostSettings;
  onEvent(event: ViewEvent): void;
}

/** What the person sees of one call. */
function ToolView({ call, hostSettings, onEvent }: ToolViewProps): VNode | null {
  const { tool, args, ending, saved, isKept } = call;
  const { profile } = hostSettings;
  // A host that is chosen after the reload has not been through it.
  const [reloadedHost] = useState(isKept ? profile : undefined);
  const sent = profile === reloadedHost && profile.forgetsResult ? undefined : ending;
  const uri = viewUriOf(tool);
  const fetchPage = useMemo(
    () =>
      uri
        ? () => readPage(forward, profile.asksForOldPage ? uri.replace(/[0-9a-f]{12}/, '0'.repeat(12)) : uri)
        : undefined,
    [uri, profile],
  );
  const { value: page, error, retry } = useAsync(fetchPage);
  if (!uri) return <Empty>This tool has no view.</Empty>;
  if (page)
    return (
      <Frame
        {...hostSettings}
        page={page}
        tool={tool}
        args={args}
        ending={sent}
        saved={saved}
        forward={forward}
        onEvent={onEvent}
      />
    );
  // What ended the call has been said already.
  if (error === undefined || (ending && 'cancelled' in ending && ending.cancelled === error)) return null;
  return <Problem message={`The view at ${uri} could not be read: ${error}`} retry={retry} />;
}

import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Empty, Loading, Problem } from '../../ui/components.tsx';
import { useAsync } from '../../ui/use-async.ts';
import { readPage, viewUriOf } from '../api.ts';
import type { Profile } from '../profiles.ts';
import type { ViewEvent } from './bridge.ts';
import { forward } from './connection.ts';
import { Frame, type Theme } from './frame.tsx';
import type { Call } from './use-call.ts';

export interface Stage {
  sandboxUrl: string;
  profile: Profile;
  theme: Theme;
  width: number;
}

interface ToolViewProps {
  call: Call;
  stage: Stage;
  onEvent(event: ViewEvent): void;
}

/** What the person sees of one call. */
export function ToolView({ call: { tool, args, ending }, stage, onEvent }: ToolViewProps): VNode | null {
  const { profile } = stage;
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
  if (page) return <Frame {...stage} page={page} args={args} ending={ending} forward={forward} onEvent={onEvent} />;
  // What ended the call has been said already.
  if (error === undefined || (ending && 'cancelled' in ending && ending.cancelled === error)) return null;
  return <Problem message={`The view at ${uri} could not be read: ${error}`} retry={retry} />;
}

export function Running({ onCancel }: { onCancel(): void }): VNode {
  return (
    <div class="row">
      <Loading>Running…</Loading>
      <button type="button" class="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

// The top of the page: the result once there is one, and until then where the call stands.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useElapsed } from '../ui/async.ts';
import { IconButton, Loading, Notice, Problem } from '../ui/components.tsx';
import { app, useHost } from '../ui/host.ts';
import { TrailView } from './trail/view.tsx';

const PATIENCE_MS = 5_000;
const EXPAND_ICON = 'M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5 9.5 6.5M2.5 13.5l4-4';
const SHRINK_ICON = 'M13.5 6.5h-4v-4M2.5 9.5h4v4M13.5 2.5 9.5 6.5M2.5 13.5l4-4';

/** Where the tool call stands. */
export type Call =
  | { state: 'connecting' | 'waiting' }
  | { state: 'failed'; reason: string }
  | { state: 'cancelled'; reason: string | undefined }
  | { state: 'done'; result: CallToolResult; turn: number };

export function Page({
  call,
  onDisplayMode,
}: {
  call: Call;
  onDisplayMode(mode: 'inline' | 'fullscreen'): void;
}): VNode {
  switch (call.state) {
    case 'failed':
      return <Problem message={`The view could not connect to its host: ${call.reason}`} />;
    case 'cancelled':
      return <Notice>The call was cancelled{call.reason ? `: ${call.reason}` : '.'}</Notice>;
    case 'done':
      return (
        <>
          <FullscreenToggle onChange={onDisplayMode} />
          <TrailView key={call.turn} result={call.result} />
        </>
      );
    default:
      return <Waiting connected={call.state === 'waiting'} />;
  }
}

/** A slow tool and a host that will never send the result look the same from here, so it says both. */
function Waiting({ connected }: { connected: boolean }): VNode {
  if (!useElapsed(PATIENCE_MS)) return <Loading>Waiting for the result…</Loading>;
  return (
    <Notice>
      {connected
        ? 'No result has arrived yet. The tool may still be running. If this chat was reloaded, the host may not send the result again: run the tool again to see it.'
        : 'The host has not answered this view, so it has no result to show.'}
    </Notice>
  );
}

function FullscreenToggle({ onChange }: { onChange(mode: 'inline' | 'fullscreen'): void }): VNode | null {
  const { offers, fullscreen } = useHost();
  if (!offers.fullscreen) return null;
  const toggle = (): void => {
    app.requestDisplayMode({ mode: fullscreen ? 'inline' : 'fullscreen' }).then(
      ({ mode }) => onChange(mode === 'fullscreen' ? mode : 'inline'),
      () => onChange(fullscreen ? 'fullscreen' : 'inline'),
    );
  };
  return (
    <div class="fullscreen-toggle">
      <IconButton
        label={fullscreen ? 'Exit fullscreen' : 'Fullscreen'}
        path={fullscreen ? SHRINK_ICON : EXPAND_ICON}
        onClick={toggle}
      />
    </div>
  );
}

// Shows the server's status: a line in the header, and notices when it has failed, is stuck or is out of date.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Problem } from '../../ui/components.tsx';
import { fileNames, ignoreHint, loopNotice, type ServerStatus } from '../api.ts';
import { PREVIEW_STOPPED, restart } from './connection.ts';

/** How the server is, in a line, and the button that restarts it. */
export function ServerState({ status }: { status: ServerStatus }): VNode {
  return (
    <div class="row server-state">
      <span class="hint state" role="status" data-state={status.state}>
        {stateText(status)}
      </span>
      <button type="button" class="button" disabled={status.state === 'closed'} onClick={restart}>
        {status.isRemote ? 'Reconnect' : 'Restart'}
      </button>
    </div>
  );
}

function stateText({ state, cause, edited, startedAt, isRemote, isWatched }: ServerStatus): string {
  if (state === 'starting') return isRemote ? 'Connecting…' : 'Starting…';
  if (state === 'stuck') return 'Not answering';
  if (state !== 'running') return isRemote ? 'Not connected' : 'Stopped';
  if (cause === 'launch') return isRemote ? 'Connected' : isWatched ? 'Running, and watching for edits' : 'Running';
  const when = `${isRemote ? 'Reconnected' : 'Restarted'} at ${new Date(startedAt).toLocaleTimeString()}`;
  return cause === 'edit' ? `${when}, since ${fileNames(edited)} changed` : when;
}

/** What the person must not miss about the server. It stays in view. */
export function ServerNews({ status }: { status: ServerStatus }): VNode {
  const { state, failure, stale, generation, isRemote, isWatched } = status;
  const [dismissed, setDismissed] = useState(state === 'running' ? generation : undefined);
  if (state === 'closed') return <Problem message={PREVIEW_STOPPED} />;
  const isBack = state === 'running' || state === 'stuck';
  const hint = ignoreHint(status);
  const restartButton = (
    <button type="button" class="button" onClick={restart}>
      {isRemote ? 'Reconnect now' : 'Restart now'}
    </button>
  );
  const outlook = isRemote
    ? 'The preview reconnects when it is back.'
    : `The next ${isWatched ? 'save or ' : ''}request starts it again.`;
  return (
    <div class="stack news">
      {failure && !(isBack && dismissed === generation) && (
        <div class="notice problem" role="alert">
          <pre class="failure" tabIndex={0}>
            {failure}
          </pre>
          <span>{isBack ? 'It is back now.' : outlook}</span>
          {isBack ? (
            <button type="button" class="button" onClick={() => setDismissed(generation)}>
              Dismiss
            </button>
          ) : (
            restartButton
          )}
        </div>
      )}
      {state === 'stuck' && (
        <div class="notice warning" role="alert">
          <span>
            The server is not answering. A tool may be keeping it busy, and other requests wait until that ends.
          </span>
          {restartButton}
        </div>
      )}
      {isBack && stale.length === 0 && hint && (
        <p class="notice" role="status">
          {hint}
        </p>
      )}
      {isBack && stale.length > 0 && (
        <div class="notice warning" role="status">
          <span>
            {isWatched
              ? loopNotice(stale)
              : `${fileNames(stale)} changed after the server started, so it may be running old code. With --watch, a save restarts it.`}
          </span>
          {restartButton}
        </div>
      )}
    </div>
  );
}

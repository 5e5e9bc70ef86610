// Carries the shown result over a reload, as a host does, so that its tool need not run again.
import { useLayoutEffect } from 'preact/hooks';
import { token } from './connection.ts';
import { type Call, outcomeOf } from './use-call.ts';

const KEY = 'call';

let kept = take();

/** Gives it only once, and only to the panel that was open. */
export function keptCallOf(toolName: string): Call | undefined {
  const call = kept;
  kept = undefined;
  return call?.tool.name === toolName ? { ...call, isKept: true } : undefined;
}

export function useKeeping(call: Call | undefined): void {
  useLayoutEffect(() => {
    const keep = (): void => {
      try {
        if (outcomeOf(call).result) sessionStorage.setItem(KEY, JSON.stringify({ token, call }));
      } catch {
        // Without room for it, the person runs the tool again.
      }
    };
    addEventListener('pagehide', keep);
    return () => removeEventListener('pagehide', keep);
  }, [call]);
}

function take(): Call | undefined {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
    sessionStorage.removeItem(KEY);
    // An earlier preview may have had the same port.
    return stored.token === token ? stored.call : undefined;
  } catch {
    return undefined;
  }
}

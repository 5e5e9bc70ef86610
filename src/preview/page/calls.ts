// The page's calls of tools: one at a time for each panel, with the last result kept over a reload.
import type { Tool } from '@modelcontextprotocol/client';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/text.ts';
import { forward, token } from './connection.ts';
import type { Ending, SavedView } from './frame.tsx';

export const CANCELLED = 'the person stopped it';

/** One call of a tool. */
export interface Call {
  id: string;
  /** The tool as it was listed when the call was made. */
  tool: Tool;
  args: Record<string, unknown>;
  /** The server's generation when the call was made. */
  generation: number;
  /** Absent while it runs. */
  ending?: Ending;
  saved: SavedView;
  /** It was made before the page was reloaded. */
  isKept?: boolean;
}

export interface Caller {
  call: Call | undefined;
  start(tool: Tool, args: Call['args']): void;
  cancel(): void;
}

/** Makes one call at a time. A new call cancels the one before, and so does leaving. */
export function useCall(generation: number, first?: () => Call | undefined): Caller {
  const [call, setCall] = useState(() => first?.());
  const running = useRef<AbortController>(undefined);
  const cancel = (): void => running.current?.abort(new Error(CANCELLED));
  useLayoutEffect(() => cancel, []);

  function start(tool: Tool, args: Call['args']): void {
    cancel();
    running.current = new AbortController();
    const started: Call = { id: crypto.randomUUID(), tool, args, generation, saved: { state: null } };
    const end = (ending: Ending): void => setCall((now) => (now === started ? { ...started, ending } : now));
    setCall(started);
    forward('tools/call', { name: tool.name, arguments: args }, running.current.signal).then(
      (result) => end({ result }),
      (error: unknown) => end({ cancelled: messageOf(error) }),
    );
  }
  return { call, start, cancel };
}

export function outcomeOf(
  call: Call | undefined,
): Partial<Extract<Ending, { result: unknown }> & { cancelled: string }> {
  return call?.ending ?? {};
}

const KEY = 'call';

let kept = take();

/** The call that was shown before the reload. It is given only once, and only to its own tool's panel. */
export function keptCallOf(toolName: string): Call | undefined {
  const call = kept;
  kept = undefined;
  return call?.tool.name === toolName ? { ...call, isKept: true } : undefined;
}

/** Carries the shown result and its view's state over a reload, as a host does, so that its tool need not run again. */
export function useKeptOverReload(call: Call | undefined): void {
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

import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../base/text.ts';

/** Neither `value` nor `error` while the work runs. */
export interface Async<Value> {
  value?: Value;
  /** The value of the work before, while this runs. Drawing it spares a live view from flickering. */
  previous?: Value;
  error?: string;
  retry(): void;
}

/** Runs `work` whenever it is a new function, so make it with `useCallback`. Outdated work is told to stop. */
export function useAsync<Value>(work: ((signal: AbortSignal) => Promise<Value>) | undefined): Async<Value> {
  const [settled, setSettled] = useState<{ work: unknown; value?: Value; error?: string }>();
  const current = settled?.work === work ? settled : undefined;
  useLayoutEffect(() => {
    if (current) return;
    const running = new AbortController();
    const { signal } = running;
    work?.(signal).then(
      (value) => signal.aborted || setSettled({ work, value }),
      (error: unknown) => signal.aborted || setSettled({ work, error: messageOf(error) }),
    );
    return () => running.abort();
  }, [work, current]);
  return {
    value: current?.value,
    previous: current ? undefined : settled?.value,
    error: current?.error,
    retry: () => setSettled(undefined),
  };
}

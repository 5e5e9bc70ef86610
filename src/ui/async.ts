// Waiting for work and for time, in plain functions and in components.
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../base/text.ts';

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** All calls share one run of `work`. If that fails, the next call runs it again. */
export function onceUnlessFailed<Value>(work: () => Promise<Value>): () => Promise<Value> {
  let running: Promise<Value> | undefined;
  return () => {
    running ??= work().catch((error: unknown) => {
      running = undefined;
      throw error;
    });
    return running;
  };
}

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

/** False, then true after `ms`. */
export function useElapsed(ms: number): boolean {
  const [elapsed, setElapsed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setElapsed, ms, true);
    return () => clearTimeout(timer);
  }, [ms]);
  return elapsed;
}

/** `value`, once it has stayed the same for `ms`. */
export function useSettled<Value>(value: Value, ms: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, ms, value);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}

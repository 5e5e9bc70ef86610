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

/** Runs `work` whenever it is a new function, so make it with `useCallback`. An outdated answer is dropped. */
export function useAsync<Value>(work: (() => Promise<Value>) | undefined): Async<Value> {
  const [settled, setSettled] = useState<{ work: unknown; value?: Value; error?: string }>();
  const current = settled?.work === work ? settled : undefined;
  useLayoutEffect(() => {
    if (current) return;
    let wanted = true;
    work?.().then(
      (value) => wanted && setSettled({ work, value }),
      (error: unknown) => wanted && setSettled({ work, error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [work, current]);
  return {
    value: current?.value,
    previous: current ? undefined : settled?.value,
    error: current?.error,
    retry: () => setSettled(undefined),
  };
}

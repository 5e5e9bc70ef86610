import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import type { RowSet } from './row-set.ts';

export interface Figuring {
  error: string | undefined;
  retry(): void;
}

/** Fetches the count and the totals that a first page did not wait for. The rows can be read meanwhile, or without. */
export function useFigures(rows: RowSet): Figuring {
  const [outcome, setOutcome] = useState<{ rows?: RowSet; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!rows.pending) return;
    const wanted = new AbortController();
    rows.finish(wanted.signal).then(
      () => setOutcome({}),
      (failure: unknown) => wanted.signal.aborted || setOutcome({ rows, error: messageOf(failure) }),
    );
    return () => wanted.abort();
  }, [rows, rows.pending, attempt]);
  return {
    error: outcome.rows === rows ? outcome.error : undefined,
    retry() {
      setOutcome({});
      setAttempt(attempt + 1);
    },
  };
}

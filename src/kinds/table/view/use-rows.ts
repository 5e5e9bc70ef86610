import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import { type Async, useAsync } from '../../../ui/use-async.ts';
import type { RowSet } from './row-set.ts';
import type { TableData } from './table-data.ts';
import type { ViewQuery } from './view-query.ts';

/** While the person drags the scroll bar, the pages that fly past are not fetched. */
const SCROLL_REST_MS = 50;

export interface Rows {
  /** The last query's rows stay until the new one has an answer. */
  shown: RowSet;
  /** It is not that of the latest query, which is either awaited or has failed. */
  stale: boolean;
  waiting: boolean;
  error: string | undefined;
  retry(): void;
  /** The count and the totals that a first page did not wait for. The rows can be read meanwhile, or without them. */
  figures: Pick<Async<void>, 'error' | 'retry'>;
  /** The places that were last wanted. */
  inView(): readonly number[];
  /** Fetches these rows of `shown`, once scrolling rests. Returns a function that calls it off. */
  want(indexes: readonly number[]): () => void;
}

export function useRows(data: TableData, query: ViewQuery): Rows {
  const wanted = useMemo(() => data.rowsFor(query), [data, query]);
  const [answered, setShown] = useState(data.opening);
  const shown = answered.source === data.source ? answered : data.opening;
  const inView = useRef<readonly number[]>([]);
  const [{ error }, setOutcome] = useState<{ error?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const wanting = new AbortController();
    const { signal } = wanting;
    setOutcome((before) => (before.error === undefined ? before : {}));
    (wanted.total === undefined ? wanted.load([0], signal) : Promise.resolve()).then(
      () => signal.aborted || setShown(wanted),
      (failure: unknown) => signal.aborted || setOutcome({ error: messageOf(failure) }),
    );
    return () => wanting.abort();
  }, [wanted, attempt]);

  const finish = useMemo(
    () => (shown.pending ? (signal: AbortSignal) => shown.finish(signal) : undefined),
    [shown, shown.pending],
  );
  const figures = useAsync(finish);

  return {
    shown,
    figures,
    stale: shown !== wanted,
    waiting: shown !== wanted && error === undefined,
    error,
    retry() {
      setOutcome({});
      setAttempt(attempt + 1);
    },
    inView: () => inView.current,
    want(indexes) {
      inView.current = indexes;
      if (error !== undefined || indexes.every((index) => shown.at(index))) return () => {};
      const load = (): unknown =>
        shown.load(indexes).then(
          () => setOutcome((before) => ({ ...before })),
          (failure: unknown) => setOutcome({ error: messageOf(failure) }),
        );
      const timer = setTimeout(load, SCROLL_REST_MS);
      return () => clearTimeout(timer);
    },
  };
}

import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import type { Outline } from './outline.ts';

interface Loading {
  isBusy: boolean;
  error: string | undefined;
  retry(): void;
}

/** Fetches the rows that are missing, one lot at a time, so that dragging the scroll bar makes few requests. */
export function useLoading(outline: Outline, rows: number[], onArrival: () => void): Loading {
  const [isFetching, setFetching] = useState(false);
  const [failure, setFailure] = useState<{ outline: Outline; error: string }>();
  const error = failure?.outline === outline ? failure.error : undefined;
  const isBusy = error === undefined && rows.some((row) => !outline.slotAt(row).branch);
  useEffect(() => {
    if (!isBusy || isFetching) return;
    setFetching(true);
    outline
      .load(rows)
      .then(onArrival, (cause: unknown) => setFailure({ outline, error: messageOf(cause) }))
      .finally(() => setFetching(false));
  });
  return { isBusy, error, retry: () => setFailure(undefined) };
}

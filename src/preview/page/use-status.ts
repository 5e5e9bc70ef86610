import { useEffect, useState } from 'preact/hooks';
import type { ServerStatus } from '../status.ts';
import { post } from './forward.ts';

/** Follows the server's status. There is none if the preview has no control of the server. */
export function useStatus(first: ServerStatus | undefined): ServerStatus | undefined {
  const [status, setStatus] = useState(first);
  useEffect(() => {
    const leaving = new AbortController();
    async function follow(known: ServerStatus): Promise<void> {
      while (known.state !== 'closed') {
        const closed: ServerStatus = { ...known, state: 'closed' };
        const next = (): Promise<ServerStatus> => post('/api/status', { after: known.version }, leaving.signal);
        // A tab that was asleep has lost its request, but not the preview.
        known = await next()
          .catch(next)
          .catch(() => closed);
        setStatus(known);
      }
    }
    if (first) void follow(first);
    return () => leaving.abort();
  }, []);
  return status;
}

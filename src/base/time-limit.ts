// Ways to stop waiting for work that takes too long or is cancelled.

/** A timer with more than this fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** Rejects with the signal's reason as soon as that is aborted, whether or not the work stops. */
export function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Rejects with `late` after `ms`. The work's signal is aborted then, and with `outer`. */
export async function withTimeLimit<Value>(
  ms: number,
  late: Error,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const follow = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => controller.abort(late), Math.min(ms, LONGEST_TIMEOUT_MS));
  outer?.addEventListener('abort', follow, { once: true });
  try {
    return await untilAborted(work(controller.signal), controller.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', follow);
  }
}

/** For work that cannot be stopped. Rejects if it has not settled after `ms`, and says that `who` did not answer. */
export function inTime<Value>(work: Promise<Value>, ms: number, who = 'The store'): Promise<Value> {
  const late = new Error(`${who} did not answer within ${ms / 1000} seconds.`);
  return withTimeLimit(ms, late, undefined, async () => work);
}

/** Gives nothing for work that fails or is late. Only a cancellation rejects. */
export type Attempt = <Value>(work: (signal: AbortSignal | undefined) => Promise<Value>) => Promise<Value | undefined>;

/** For figures that an answer can do without. All attempts share `ms`, and none starts after that. */
export function patienceOf(ms: number, outer: AbortSignal | undefined): Attempt {
  const end = performance.now() + ms;
  return async (work) => {
    const left = end - performance.now();
    if (left <= 0) return undefined;
    return withTimeLimit(left, new Error('It is no longer waited for.'), outer, work).catch(
      () => void outer?.throwIfAborted(),
    );
  };
}

// Keeps one channel of Redis heard, through outages and failovers.
//
// The libraries subscribe again by themselves, but with a cluster or sentinels they do not say when, so nobody would know
// that messages were missed. Here a connection is used only until its first trouble, and then a new one is made.
import { messageOf } from '../base/text.ts';
import { inTime, untilAborted } from '../base/time-limit.ts';
import { isCluster, type RedisClient, type Subscriber, subscriberOf } from './client.ts';

/** A server that hangs, or is cut off, closes no connection. */
const PING_EVERY_MS = 5_000;
const ANSWER_WITHIN_MS = 5_000;
/** Redis has answered, and waiting will not change its answer. */
const REFUSAL = /^(NOPERM|NOAUTH|WRONGPASS)\b/;

interface Listeners {
  onMessage(message: string): void;
  /** Runs each time the channel is heard, the first time too. Messages before that were missed. */
  onHearing(): void;
  onError(error: unknown): void;
}

/** Listens until `closed` is aborted. Resolves once it first hears, and rejects if Redis refuses or it is closed before that. */
export function listen(client: RedisClient, channel: string, listeners: Listeners, closed: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    closed.addEventListener('abort', () => reject(closed.reason));
    void (async () => {
      let failures = 0;
      const onHearing = (): void => {
        failures = 0;
        resolve();
        listeners.onHearing();
      };
      while (!closed.aborted) {
        const cause = await listenOnce(client, channel, { ...listeners, onHearing }, closed).catch((error) => error);
        if (closed.aborted) return;
        if (REFUSAL.test(messageOf(cause))) reject(cause);
        listeners.onError(cause);
        await restAfter(++failures, closed);
      }
    })();
  });
}

/** Waits longer after each failure in a row, up to two seconds, or until `signal` is aborted. */
export function restAfter(failures: number, signal: AbortSignal): Promise<void> {
  return pause(Math.min(2_000, 50 * 2 ** failures), signal).catch(() => {});
}

async function pause(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const over = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await untilAborted(over, signal).finally(() => clearTimeout(timer));
}

/** Listens on one connection, and rejects with what ended that. */
async function listenOnce(
  client: RedisClient,
  channel: string,
  { onMessage, onHearing, onError }: Listeners,
  closed: AbortSignal,
): Promise<never> {
  const ended = new AbortController();
  const end = (cause: unknown): void => ended.abort(cause);
  const soon = <Value>(work: Promise<Value>): Promise<Value> =>
    inTime(untilAborted(work, ended.signal), ANSWER_WITHIN_MS, 'Redis');
  let subscriber: Subscriber | undefined;
  let isHearing = false;
  closed.addEventListener('abort', end);
  try {
    subscriber = await soon(subscriberOf(client));
    // Until it hears, the library tries again by itself, and asks each sentinel in turn.
    subscriber.onTrouble((cause) => (isHearing ? end(cause) : ended.signal.aborted || onError(cause)));
    const subscribed = subscriber.subscribe(channel, onMessage);
    // One node of a cluster is not worth waiting for, since any other will do.
    await (isCluster(client) ? soon(subscribed) : untilAborted(subscribed, ended.signal));
    isHearing = true;
    onHearing();
    for (;;) {
      await pause(PING_EVERY_MS, ended.signal);
      await soon(subscriber.ping());
    }
  } finally {
    end(undefined);
    closed.removeEventListener('abort', end);
    // A connection that has failed may refuse to be closed.
    subscriber?.close().catch(() => {});
  }
}

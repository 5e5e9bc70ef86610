// When to try a remote server again: a request for a short while, and a stream for as long as we run.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/text.ts';
import type { Position } from './body.ts';
import { factsOf } from './endpoint.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_REQUEST_PAUSE_MS = 2_000;
export const LONGEST_PAUSE_MS = 15_000;
/** A server that asks for more than this is taken to be mistaken. */
const LONGEST_ASKED_PAUSE_MS = 3_600_000;
/** Enough for a restart, or for a laptop to find its network, and less than hosts wait for a greeting. */
const PATIENCE_MS = 20_000;
/**
 * A server may take a connection and never answer. This is the wait for a greeting, for a stream to open, and for the
 * proxy's own requests. It is more than a cold start or the wait for a sign-in takes, and less than hosts wait.
 */
export const ANSWER_MS = 50_000;
/** A failure this long after the last belongs to another outage. */
const OUTAGE_GAP_MS = 60_000;
/** A stream that ends sooner has not really worked. */
const STEADY_MS = 1_000;

export type Report = (error: unknown) => void;

/** Pauses that double. They vary a little, so that a server's clients do not all come back at once. */
export class BackOff {
  readonly #longest: number;
  #next = FIRST_PAUSE_MS;

  constructor(longest: number = LONGEST_PAUSE_MS) {
    this.#longest = longest;
  }

  static forRequest(): BackOff {
    return new BackOff(LONGEST_REQUEST_PAUSE_MS);
  }

  /** `asked` is the least that the server asked for. Rejects when the signal is aborted. */
  async pause(signal: AbortSignal, asked = 0): Promise<void> {
    const own = this.#next * (1 - Math.random() / 4);
    this.#next = Math.min(this.#next * 2, this.#longest);
    await sleep(Math.max(own, Math.min(asked, LONGEST_ASKED_PAUSE_MS)), undefined, { signal });
  }

  reset(): void {
    this.#next = FIRST_PAUSE_MS;
  }
}

/** Lets requests wait through the start of an outage. Once it has lasted, they fail at once. */
export class Patience {
  readonly #report: Report;
  #outage: { start: number; last: number } | undefined;
  #success: AbortController | undefined;

  constructor(report: Report) {
    this.#report = report;
  }

  /** Is aborted when a request next succeeds, which shows that a pause for an outage has no more use. */
  get nextSuccess(): AbortSignal {
    this.#success ??= new AbortController();
    return this.#success.signal;
  }

  /** Tries again after each failure that `mayRepeat` allows. */
  async with<Value>(
    attempt: () => Promise<Value>,
    mayRepeat: (error: unknown) => boolean | undefined,
    signal: AbortSignal,
  ): Promise<Value> {
    for (const backOff = BackOff.forRequest(); ; ) {
      try {
        const value = await attempt();
        this.#success?.abort();
        [this.#outage, this.#success] = [undefined, undefined];
        return value;
      } catch (error) {
        const { retryAfterMs = 0 } = factsOf(error);
        if (signal.aborted || !mayRepeat(error) || this.#timeLeftAfter(error) <= retryAfterMs) throw error;
        await backOff.pause(signal, retryAfterMs);
      }
    }
  }

  #timeLeftAfter(error: unknown): number {
    const now = performance.now();
    if (!this.#outage || now - this.#outage.last > OUTAGE_GAP_MS) {
      this.#outage = { start: now, last: now };
      this.#report(error);
    }
    this.#outage.last = now;
    return Math.max(0, this.#outage.start + PATIENCE_MS - now);
  }
}

interface Stream {
  /**
   * Opens it once, and reads it to its end. Calls `onOpen` when it is open, which says whether an attempt has failed
   * since the last time. Gives true if it is never to be opened again. It must reject when the signal is aborted.
   */
  follow(onOpen: () => boolean, signal: AbortSignal): Promise<boolean>;
  position?: Position;
  patience: Patience;
  signal: AbortSignal;
  report: Report;
}

/** Opens a stream of notifications again whenever it ends. An outage is reported once, however long it lasts. */
export async function keepOpen({ follow, position, patience, signal, report }: Stream): Promise<void> {
  const backOff = new BackOff();
  let [hasFailed, isReported] = [false, false];
  while (!signal.aborted) {
    let openedAt = Number.POSITIVE_INFINITY;
    let asked = 0;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), ANSWER_MS);
    const onOpen = (): boolean => {
      clearTimeout(timer);
      const hadFailed = hasFailed;
      [openedAt, hasFailed] = [performance.now(), false];
      return hadFailed;
    };
    try {
      if (await follow(onOpen, AbortSignal.any([signal, late.signal]))) return;
    } catch (error) {
      if (signal.aborted) return;
      // Gateways cut quiet streams all the time, so only one that cannot be opened is news.
      hasFailed = openedAt === Number.POSITIVE_INFINITY;
      // Some servers send the headers only with the first event. For those this is no fault, and a pause could lose it.
      if (late.signal.aborted) continue;
      if (hasFailed && !isReported) report(`Notifications wait until their stream opens again. ${messageOf(error)}`);
      isReported ||= hasFailed;
      asked = factsOf(error).retryAfterMs ?? 0;
    } finally {
      clearTimeout(timer);
    }
    if (performance.now() - openedAt >= STEADY_MS) {
      backOff.reset();
      isReported = false;
    }
    const until = hasFailed ? AbortSignal.any([signal, patience.nextSuccess]) : signal;
    await backOff.pause(until, Math.max(asked, position?.retryMs ?? 0)).catch(() => {});
  }
}

// Shares a scarce thing, such as a database or the processor, among users, so that none can keep the others waiting.

/** A user may add to the queue only while they have less in it than is left. So one alone has half of this. */
const QUEUE_ROOM = 2_000;

/** The owner of a result, which is `null` without authentication. */
export type User = string | null;

/** The right to do one piece of work. Each method may be called more than once. */
export interface Turn {
  /** For work that was given up on and has not stopped. Others may have its place, but it still counts for its user. */
  setAside(): void;
  end(): void;
}

/** One user's turns, and their work that waits for one, in order. */
interface Share {
  held: number;
  waiting: Set<() => void>;
}

/**
 * Lets only so much work run at once, and shares that among users. A free turn goes to the user who holds the fewest, and
 * no user takes the last ones, so there is room for someone who comes later.
 */
export class Turns {
  readonly #atOnce: number;
  readonly #subject: string;
  /** Those whose last turn ended longest ago come first. */
  readonly #shares = new Map<User, Share>();
  #free: number;
  #waiting = 0;
  /** Until a user with a name has come, there is nobody to keep a turn for. */
  #isShared = false;

  /** `subject` is what a refusal says is busy, such as `The database`. */
  constructor(atOnce: number, subject: string) {
    this.#atOnce = atOnce;
    this.#free = atOnce;
    this.#subject = subject;
  }

  /** Rejects at once with a `BusyError` if too much waits already, and with the signal's reason when that is aborted. */
  async take(user: User, signal: AbortSignal): Promise<Turn> {
    signal.throwIfAborted();
    this.#isShared ||= user !== null;
    const share = this.#shares.get(user) ?? { held: 0, waiting: new Set() };
    if (share.waiting.size >= QUEUE_ROOM - this.#waiting) {
      throw new BusyError(
        `${this.#subject} is busy: too many questions are waiting for their turn. Try again shortly.`,
      );
    }
    this.#shares.set(user, share);
    return new Promise((resolve, reject) => {
      const leaveQueue = (): void => {
        share.waiting.delete(start);
        this.#waiting--;
        signal.removeEventListener('abort', giveUp);
      };
      const start = (): void => {
        leaveQueue();
        resolve(this.#begin(user, share));
      };
      const giveUp = (): void => {
        leaveQueue();
        if (isIdle(share)) this.#shares.delete(user);
        reject(signal.reason);
      };
      signal.addEventListener('abort', giveUp);
      share.waiting.add(start);
      this.#waiting++;
      this.#startWaiting();
    });
  }

  #begin(user: User, share: Share): Turn {
    let state: 'running' | 'aside' | 'ended' = 'running';
    share.held++;
    this.#free--;
    const leave = (next: 'aside' | 'ended'): void => {
      if (state === 'ended') return;
      if (state === 'running') this.#free++;
      if (next === 'ended') share.held--;
      state = next;
      this.#shares.delete(user);
      if (!isIdle(share)) this.#shares.set(user, share);
      this.#startWaiting();
    };
    return { setAside: () => leave('aside'), end: () => leave('ended') };
  }

  #startWaiting(): void {
    while (this.#free > 0) {
      let next: Share | undefined;
      for (const share of this.#shares.values()) {
        if (share.waiting.size > 0 && share.held < (next?.held ?? Infinity)) next = share;
      }
      if (!next || !this.#mayTakeAnother(next)) return;
      const [start] = next.waiting;
      start?.();
    }
  }

  #mayTakeAnother({ held }: Share): boolean {
    if (held >= this.#atOnce) return false;
    if (held === 0 || !this.#isShared) return true;
    return this.#free > 1 && held <= this.#free;
  }
}

export class BusyError extends Error {}

function isIdle({ held, waiting }: Share): boolean {
  return held === 0 && waiting.size === 0;
}

// A request takes a turn only when it comes to heavy work, so a plain page or a kept answer never waits. It then keeps
// the turn until it ends, so that what it has made is not left in memory while it queues again. Its signal is the one
// thing that reaches all of its work, and so stands for it here.

const turnTakers = new WeakMap<AbortSignal, () => Promise<Turn>>();

/** Answers one request, which has at most one turn however much heavy work it does. `answer` must pass on its signal. */
export async function withTurnOnDemand<Value>(
  turns: Turns,
  user: User,
  outer: AbortSignal | undefined,
  answer: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const ended = new AbortController();
  const signal = outer ? AbortSignal.any([outer, ended.signal]) : ended.signal;
  let turn: Promise<Turn> | undefined;
  turnTakers.set(signal, () => (turn ??= turns.take(user, signal)));
  try {
    return await answer(signal);
  } finally {
    // A request that failed may have left work running or waiting.
    ended.abort();
    turn?.then(
      ({ end }) => end(),
      () => {},
    );
  }
}

/**
 * Call it before work whose time or memory grows with a result's size, and before any other request can come to wait for
 * that work. It does not wait for a signal that `withTurnOnDemand` did not give, as in the view.
 */
export async function beforeHeavyWork(signal: AbortSignal | undefined): Promise<void> {
  if (signal) await turnTakers.get(signal)?.();
}

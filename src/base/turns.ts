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

// A request takes a turn only when it comes to heavy work, so a plain page or a kept answer never waits. It then keeps
// the turn until it ends, so that what it has made is not left in memory while it queues again. Its signal is the one
// thing that reaches all of its work, and so stands for it here.
import type { Turn, Turns, User } from './turns.ts';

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

import { MIB } from '../base/limits.ts';
import { Turns, withTurnOnDemand } from '../base/turns.ts';
import type { AskedResult } from './open-result.ts';

/** All work shares one thread, so more at once would only take more memory. */
const AT_ONCE = 4;
/** Questions about a result up to this size are quick, so they have turns of their own, and wait for no large one. */
const SMALL_BYTES = MIB;

/** They are the process's, as its memory is. */
const [smallTurns, largeTurns] = [new Turns(AT_ONCE, 'The server'), new Turns(AT_ONCE, 'The server')];

/** Answers a request about a held result. Any heavy work that gets the signal waits for a turn of the result's owner. */
export function inOwnersTurn<Value>(
  { heading, lastingBytes }: AskedResult,
  signal: AbortSignal | undefined,
  answer: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  return withTurnOnDemand(lastingBytes > SMALL_BYTES ? largeTurns : smallTurns, heading.owner, signal, answer);
}

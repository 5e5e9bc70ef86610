// What our own buses carry besides an event. It is kept apart, so that an author's bus sees plain events.
import type { ServerEvent, ServerEventBus } from '@modelcontextprotocol/server';

/** Names an event in the same way on every node: who announced it, and how many that node had announced by then. */
export type Stamp = [node: string, number: number];

export const stamps: WeakMap<ServerEvent, Stamp> = new WeakMap();

/** For a bus that knows when it may have missed events. It calls each of these once it hears again. */
export const gapListeners: WeakMap<ServerEventBus, Set<() => void>> = new WeakMap();

/** Gives a function that makes stamps under a name of its own. */
export function stamper(): () => Stamp {
  // Some runtimes allow no random values at start-up.
  let node: string | undefined;
  let number = 0;
  return () => {
    // A name of digits alone would not keep its place among an object's keys.
    node ??= `n${crypto.randomUUID().slice(0, 8)}`;
    return [node, ++number];
  };
}

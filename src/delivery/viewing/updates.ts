// Remembers which URIs have changed and on which node, so that a view that follows one misses no update.
import type { ServerEvent, ServerEventBus } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { MIB } from '../../base/limits.ts';
import type { Heard, Position } from '../../protocol/live.ts';

const MAX_NODES = 16;
const HISTORY_BYTES = 4 * MIB;
const ENTRY_BYTES = 250;

/** `unknown` is for a position that this node's memory does not reach back to. */
export type Verdict = 'changed' | 'unchanged' | 'unknown';

/**
 * Remembers the last updates of each URI, so that a poll learns of those that came before it. Updates are compared by
 * their stamps and not by clocks, so any node gives the same verdict.
 */
export class Updates {
  readonly #keyOf: (uri: string) => string;
  readonly #history: LRUCache<string, Position>;
  readonly #watchers = new Map<string, Set<() => void>>();
  /** For events from a bus that carries no stamps. Each node then reports such an update once. */
  readonly #stampHere = stamper();
  #heard: Heard = {};
  #completeSince = Date.now();

  constructor(bus: ServerEventBus, keyOf: (uri: string) => string) {
    this.#keyOf = keyOf;
    this.#history = new LRUCache({
      maxSize: HISTORY_BYTES,
      sizeCalculation: (_, key) => Math.min(HISTORY_BYTES, ENTRY_BYTES + key.length),
      dispose: ({ at }, _, reason) => {
        if (reason === 'evict') this.#completeSince = Math.max(this.#completeSince, at + 1);
      },
    });
    bus.subscribe((event) => {
      if (event.kind === 'resource_updated') this.#record(event.uri, stamps.get(event) ?? this.#stampHere());
    });
    gapListeners.get(bus)?.add(() => {
      // A position of this same millisecond may have been taken while the bus was still deaf.
      this.#completeSince = Date.now() + 1;
      for (const watchers of this.#watchers.values()) for (const wake of watchers) wake();
    });
  }

  /** Taken before a tool runs, so that an update during the run still counts. */
  now(): Position {
    return { at: Date.now(), heard: this.#heard };
  }

  /** `next` is the position of a view that has acted on the verdict. */
  judge(uri: string, since: Position): { verdict: Verdict; next: Position } {
    const last = Object.entries(this.#history.peek(this.#keyOf(uri))?.heard ?? {});
    const hasChanged = last.some(([node, number]) => number > (since.heard[node] ?? 0));
    return {
      verdict: hasChanged ? 'changed' : since.at < this.#completeSince ? 'unknown' : 'unchanged',
      next: { at: Math.max(since.at, Date.now()), heard: last.reduce(withStamp, since.heard) },
    };
  }

  /** Calls `wake` whenever a verdict on the URI may have changed, until the function that it gives is called. */
  watch(uri: string, wake: () => void): () => void {
    const key = this.#keyOf(uri);
    const watchers = this.#watchers.get(key) ?? new Set();
    this.#watchers.set(key, watchers.add(wake));
    return () => {
      if (watchers.delete(wake) && watchers.size === 0) this.#watchers.delete(key);
    };
  }

  #record(uri: string, stamp: Stamp): void {
    const key = this.#keyOf(uri);
    this.#heard = withStamp(this.#heard, stamp);
    this.#history.set(key, { at: Date.now(), heard: withStamp(this.#history.peek(key)?.heard ?? {}, stamp) });
    for (const wake of this.#watchers.get(key) ?? []) wake();
  }
}

/** Nodes come and go, so only those that were heard last are kept. */
function withStamp(heard: Heard, [node, number]: Stamp): Heard {
  const others = Object.entries(heard).filter(([name]) => name !== node);
  return Object.fromEntries([...others.slice(1 - MAX_NODES), [node, Math.max(number, heard[node] ?? 0)]]);
}

// What our own buses carry besides an event. It is kept apart, so that an author's bus sees plain events.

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

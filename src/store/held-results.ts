import type { ServerContext } from '@modelcontextprotocol/server';
import { positiveInteger } from '../base/positive-integer.ts';
import { isHandle, RESULT_GONE } from '../protocol/view-protocol.ts';
import { cachedStore } from './cached-store.ts';
import { MemoryStore } from './memory-store.ts';
import { ownerOf, type Principal, toHex } from './principal.ts';
import type { ResultStore, StoredResult } from './store.ts';

export interface HeldResultOptions {
  /** Where rich results are held. Default: `memoryStore()`. */
  store?: ResultStore;
  /** How long a result is held, in milliseconds. Default: 24 hours. */
  resultTtlMs?: number;
  /** Who a handle belongs to. Default: `authInfo.extra.sub`, else the bearer token. */
  principal?: Principal;
}

/** A result before it is held. */
export type Draft = Omit<StoredResult, 'format' | 'owner' | 'expiresAt'>;

export class ResultGoneError extends Error {
  constructor() {
    super(RESULT_GONE);
  }
}

/** Hands out handles, and gives a result back only to its owner and only until it expires. */
export class HeldResults {
  readonly #store: ResultStore;
  readonly #ttlMs: number;
  readonly #principal: Principal | undefined;
  readonly #report: (error: unknown) => void;

  constructor(options: HeldResultOptions, report: (error: unknown) => void) {
    const { store = new MemoryStore(), resultTtlMs = 24 * 60 * 60 * 1000 } = options;
    this.#store = store instanceof MemoryStore ? store : cachedStore(store);
    this.#ttlMs = positiveInteger('resultTtlMs', resultTtlMs);
    this.#principal = options.principal;
    this.#report = report;
  }

  /** The new handle, or nothing if the store failed. */
  async hold(draft: Draft, ctx: ServerContext): Promise<string | undefined> {
    const owner = await ownerOf(ctx, this.#principal);
    const handle = toHex(crypto.getRandomValues(new Uint8Array(16)));
    try {
      await this.#store.put(handle, { format: 1, owner, expiresAt: Date.now() + this.#ttlMs, ...draft });
      return handle;
    } catch (error) {
      this.#report(error);
      return undefined;
    }
  }

  async open(handle: string, ctx: ServerContext): Promise<StoredResult> {
    const owner = await ownerOf(ctx, this.#principal);
    const result = isHandle(handle) ? await this.#get(handle) : undefined;
    if (!result || result.owner !== owner || result.expiresAt <= Date.now()) throw new ResultGoneError();
    return result;
  }

  async #get(handle: string): Promise<StoredResult | null | undefined> {
    try {
      return await this.#store.get(handle);
    } catch (error) {
      this.#report(error);
      // The cause may name a path or an address, so only the author sees it.
      throw new Error('The server could not read its result store. Try again, or run the tool again.');
    }
  }
}

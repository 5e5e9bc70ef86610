import type { ServerContext } from '@modelcontextprotocol/server';
import { randomHex } from '../base/hashes.ts';
import { lazy } from '../base/kept.ts';
import { runInSlices } from '../base/work.ts';
import type { Registry } from '../content/kind.ts';
import type { Parsed } from '../content/parse.ts';
import type { Zones } from '../data/column-info.ts';
import { lookForForms } from '../kinds/form/server/withhold.ts';
import type { RefreshMark } from '../protocol/live.ts';
import { isHandle, RESULT_GONE } from '../protocol/view-protocol.ts';
import { anyKindOf } from '../rich-content/built-in-kinds.ts';
import { MemoryStore } from './memory-store.ts';
import { type AskedResult, type Databases, type Heading, OpenResult } from './open-result.ts';
import { ownerNamesOf, ownerOf, type Principal, UNKNOWN_OWNER } from './principal.ts';
import { handleForRefresh } from './refreshed-results.ts';
import { ResultKeeper } from './result-keeper.ts';
import type { ResultStore } from './store.ts';
import { zonesFor } from './time-zones.ts';

const liveAccess = lazy(() => import('./live-access.ts'));

const NO_OWNER =
  'The result was not held, since its caller has no token, subject or session by which to tell them from others. ' +
  'Name each user with the option principal.';

export interface HeldResultOptions {
  /** Where rich results are held. Default: `memoryStore()`. */
  store?: ResultStore;
  /** How long a result is held, in milliseconds. Default: 24 hours. */
  resultTtlMs?: number;
  /** Who a handle belongs to. Default: `authInfo.extra.sub` with its issuer, else the bearer token. */
  principal?: Principal;
  /** The zone in which instants are shown, filtered and grouped, such as `Europe/Berlin`. Default: the process's. */
  timeZone?: string;
}

/** What a result says besides its content. */
export type Draft = Omit<Heading, 'owner' | 'expiresAt' | 'refreshedAs'>;

export class ResultGoneError extends Error {
  constructor() {
    super(RESULT_GONE);
  }
}

/** Hands out handles, and gives a result back only to its owner and only until it expires. */
export class HeldResults {
  /** The kinds that a new result may have. */
  readonly kinds: Registry;
  readonly #store: ResultKeeper;
  readonly #zones: () => Zones;
  readonly #ttlMs: number;
  readonly #principal: Principal | undefined;
  readonly #databases: Databases;

  constructor(options: HeldResultOptions, databases: Databases, kinds: Registry) {
    const { store = new MemoryStore(), resultTtlMs = 24 * 60 * 60 * 1000 } = options;
    this.#zones = zonesFor(options.timeZone);
    this.#store = new ResultKeeper(store, this.#zones);
    this.#ttlMs = resultTtlMs;
    this.#principal = options.principal;
    this.#databases = databases;
    this.kinds = kinds;
  }

  /** A result for the user behind `ctx`, which is not held yet. */
  async make(draft: Draft, parsed: Parsed, ctx: ServerContext, mark?: RefreshMark): Promise<OpenResult> {
    const owner = await ownerOf(ctx, this.#principal);
    const refreshed = mark && { refreshedAs: await handleForRefresh(owner, mark.view) };
    const heading = { owner, expiresAt: Date.now() + this.#ttlMs, ...draft, ...refreshed };
    await runInSlices(lookForForms(parsed.content));
    return new OpenResult(heading, parsed.content, parsed, this.#zones(), (part) => anyKindOf(part, this.kinds));
  }

  /** The new handle, or nothing if the store failed. */
  async hold(result: OpenResult, mark?: RefreshMark): Promise<string | undefined> {
    return this.holdOrReject(result, mark).catch(() => undefined);
  }

  /** As `hold`, for a caller that needs the cause. It has been reported either way. */
  async holdOrReject(result: OpenResult, mark?: RefreshMark): Promise<string> {
    const handle = result.heading.refreshedAs ?? randomHex(16);
    try {
      if (result.heading.owner === UNKNOWN_OWNER) throw new Error(NO_OWNER);
      await (mark ? this.#store.replace(handle, result, mark.mayStayLocal) : this.#store.put(handle, result));
      return handle;
    } catch (error) {
      this.#databases.report(error);
      throw error;
    }
  }

  /** Rejects if it is another user's or has expired. It may be a later result of the same view: see `isLaterThan`. */
  async open(handle: string, ctx: ServerContext): Promise<AskedResult> {
    const owners = await ownerNamesOf(ctx, this.#principal);
    const result = isHandle(handle) ? await this.find(handle) : undefined;
    if (!result || !owners.includes(result.heading.owner) || result.heading.expiresAt <= Date.now())
      throw new ResultGoneError();
    return result.heading.statements ? (await liveAccess()).checkedFor(result, this.#databases, ctx) : result;
  }

  /** For the call that made the result: its databases are asked on behalf of `ctx`, with no check of owner or scope. */
  async askedBy(result: OpenResult, ctx: ServerContext): Promise<AskedResult> {
    return result.heading.statements ? (await liveAccess()).askedBy(result, this.#databases, ctx) : result;
  }

  /** Does not check the owner, so a request must go through `open`. */
  async find(handle: string): Promise<OpenResult | undefined> {
    try {
      return await this.#store.get(handle);
    } catch (error) {
      this.#databases.report(error);
      // The cause may name a path or an address, so only the author sees it.
      throw new Error('The server could not read its result store. Try again, or run the tool again.');
    }
  }
}

// Hands out handles, and gives a record back only to its owner, only until it expires, and only as the type that it is.
import type { ServerContext } from '@modelcontextprotocol/server';
import { randomHex } from '../base/hashes.ts';
import { footprintOf } from '../base/memory.ts';
import { runInSlices } from '../base/work.ts';
import type { Registry } from '../content/kind.ts';
import type { Parsed } from '../content/parse.ts';
import type { Zones } from '../data/column-info.ts';
import { lookForForms } from '../kinds/form/server/withhold.ts';
import type { RefreshMark } from '../protocol/live.ts';
import { isHandle, RESULT_GONE } from '../protocol/view-protocol.ts';
import { anyKindOf } from '../rich-content/built-in-kinds.ts';
import { Keeper } from './keeper.ts';
import { checkScopes, type Databases, withDatabases } from './live-access.ts';
import { memoryStore } from './memory-store.ts';
import { OpenRecord, type OpenResult } from './open-record.ts';
import { ownerNamesOf, ownerOf, type Principal, UNKNOWN_OWNER } from './principal.ts';
import {
  type CallFacts,
  type DrawnRecord,
  type Envelope,
  type HeldRecord,
  handleForRefresh,
  isDrawn,
  type ResultRecord,
  type SelectionRecord,
  type TextRecord,
} from './records.ts';
import { type ResultStore, UnreadableError } from './store.ts';
import { zonesFor } from './time-zones.ts';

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

/** The handle is unknown, expired or another user's. The three get one answer, so that nobody can tell them apart. */
export class ResultGoneError extends Error {
  constructor() {
    super(RESULT_GONE);
  }
}

/** The handle is the caller's own, but stands for another type of record than the one that is wanted. */
export class WrongHandleError extends TypeError {
  constructor({ type }: HeldRecord, wanted: HeldRecord['type']) {
    const advice = type === 'selection' ? ' Pass it as rows, beside the handle of its result.' : '';
    super(`That handle is of a ${type}, and a ${wanted} is needed here.${advice}`);
  }
}

export class HeldResults {
  /** The kinds that a new result may have. */
  readonly kinds: Registry;
  /** The time zones that a new result gets. */
  readonly zones: () => Zones;
  readonly #keeper: Keeper;
  readonly #ttlMs: number;
  readonly #principal: Principal | undefined;
  readonly #databases: Databases;

  constructor(options: HeldResultOptions, databases: Databases, kinds: Registry) {
    const { store = memoryStore(), resultTtlMs = 24 * 60 * 60 * 1000 } = options;
    this.zones = zonesFor(options.timeZone);
    this.#keeper = new Keeper(store, this.zones);
    this.#ttlMs = resultTtlMs;
    this.#principal = options.principal;
    this.#databases = databases;
    this.kinds = kinds;
  }

  /** A result or a text for the user behind `ctx`, which is not held yet. */
  async make(
    facts: CallFacts &
      Partial<Zones> &
      (Pick<ResultRecord, 'type' | 'details' | 'files'> | Pick<TextRecord, 'type' | 'text'>),
    parsed: Parsed,
    ctx: ServerContext,
    mark?: RefreshMark,
  ): Promise<OpenRecord<DrawnRecord>> {
    const record = { ...(await this.#envelope(ctx, mark)), ...this.zones(), ...facts, content: parsed.content };
    await runInSlices(lookForForms(parsed.content));
    return new OpenRecord<DrawnRecord>(record, parsed, (part) => anyKindOf(part, this.kinds));
  }

  /** The new handle, or nothing if the store failed. */
  async hold(open: OpenRecord, mark?: RefreshMark): Promise<string | undefined> {
    return this.holdOrReject(open, mark).catch(() => undefined);
  }

  /** As `hold`, for a caller that needs the cause. It has been reported either way. */
  async holdOrReject(open: OpenRecord, mark?: RefreshMark): Promise<string> {
    const { owner, refreshedAs: handle = randomHex(16) } = open.record;
    try {
      if (owner === UNKNOWN_OWNER) throw new Error(NO_OWNER);
      await (mark ? this.#keeper.replace(handle, open, mark.mayStayLocal) : this.#keeper.put(handle, open));
      return handle;
    } catch (error) {
      this.#databases.report(error);
      throw error;
    }
  }

  /** The new handle, or nothing if the store failed. */
  async holdSelection(
    content: SelectionRecord['content'],
    ctx: ServerContext,
    mark?: RefreshMark,
  ): Promise<string | undefined> {
    const record: SelectionRecord = { ...(await this.#envelope(ctx, mark)), type: 'selection', content };
    return this.hold(new OpenRecord(record, footprintOf(content, 0)), mark);
  }

  /** A result or a text. It may be a later one of the same view: see `isLaterThan`. */
  async open(handle: string, ctx: ServerContext): Promise<OpenResult> {
    const open = await this.#openOwn(handle, ctx);
    if (!isDrawn(open.record)) throw new WrongHandleError(open.record, 'result');
    const result = open as OpenRecord<DrawnRecord>;
    await checkScopes(result.record, this.#databases, ctx);
    return this.askedBy(result, ctx);
  }

  async openSelection(handle: string, ctx: ServerContext): Promise<SelectionRecord> {
    const { record } = await this.#openOwn(handle, ctx);
    if (record.type !== 'selection') throw new WrongHandleError(record, 'selection');
    return record;
  }

  /** For the call that made the result: its databases are asked on behalf of `ctx`, with no check of owner or scope. */
  askedBy(result: OpenResult, ctx: ServerContext): OpenResult {
    return withDatabases(result, this.#databases, ctx);
  }

  /** Who is behind `ctx`. */
  ownerOf(ctx: ServerContext): Promise<string | null> {
    return ownerOf(ctx, this.#principal);
  }

  /** It does not check the owner, so a request must go through `open`. */
  async find(handle: string): Promise<OpenRecord | undefined> {
    try {
      return await this.#keeper.get(handle);
    } catch (error) {
      this.#databases.report(error);
      if (error instanceof UnreadableError) throw error;
      // Any other cause may name a path or an address, so only the author sees it.
      throw new Error('The server could not read its result store. Try again, or run the tool again.');
    }
  }

  async #openOwn(handle: string, ctx: ServerContext): Promise<OpenRecord> {
    const owners = await ownerNamesOf(ctx, this.#principal);
    const open = isHandle(handle) ? await this.find(handle) : undefined;
    if (!open || !owners.includes(open.record.owner) || open.record.expiresAt <= Date.now()) {
      throw new ResultGoneError();
    }
    return open;
  }

  async #envelope(ctx: ServerContext, mark: RefreshMark | undefined): Promise<Envelope> {
    const owner = await this.ownerOf(ctx);
    const refreshed = mark && { refreshedAs: await handleForRefresh(owner, mark.view) };
    return { owner, expiresAt: Date.now() + this.#ttlMs, ...refreshed };
  }
}

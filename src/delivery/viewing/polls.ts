// A view cannot subscribe, so it asks, and the answer is held back until there is news.
import type { ServerContext } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../../base/intake.ts';
import { count, messageOf } from '../../base/text.ts';
import { type Followed, MAX_FOLLOWED, MAX_WAIT_MS, type News, type Position } from '../../protocol/live.ts';
import type { HeldResults } from '../../store/held-results.ts';
import type { Updates } from './updates.ts';

const MAX_WAITING = 10_000;
const MAX_WAITING_OF_USER = 2_000;
/** An `unknown` verdict waits this long, or views would refresh nonstop on a runtime that starts anew each request. */
const UNKNOWN_REST_MS = 1_000;

/** Throws unless the caller may read the URI. */
export type Authorize = (uri: string, ctx: ServerContext) => Promise<void>;

type Subject = { uri: string; since: Position; owner: string | null; error?: undefined };

export class Polls {
  readonly #held: HeldResults;
  readonly #updates: Updates;
  readonly #authorize: Authorize;
  readonly #waitingByUser = new Map<string, number>();
  #waiting = 0;

  constructor(held: HeldResults, updates: Updates, authorize: Authorize) {
    this.#held = held;
    this.#updates = updates;
    this.#authorize = authorize;
  }

  /** The query is untrusted. One part's fault leaves the others' news as it is. */
  async answer(query: Fields, ctx: ServerContext): Promise<News[]> {
    const { followed, ms } = checkPoll(query);
    const subjects = await Promise.all(
      followed.map((each) => this.#subjectOf(each, ctx).catch((error: unknown) => ({ error: messageOf(error) }))),
    );
    if (subjects.every((each) => each.error === undefined)) await this.#wait(subjects, ms, ctx.mcpReq.signal);
    return subjects.map((subject) => {
      if (subject.error !== undefined) return subject;
      const { verdict, next } = this.#updates.judge(subject.uri, subject.since);
      return { changed: verdict !== 'unchanged', since: next };
    });
  }

  /** The URI is the author's, from the held result, so a view cannot listen to one of its own choosing. */
  async #subjectOf({ handle, part, since }: Followed, ctx: ServerContext): Promise<Subject> {
    const { root, record } = await this.#held.open(handle, ctx);
    const uri = root.at(part).content.refresh?.on;
    if (uri === undefined) throw new RangeError('This part follows no URI.');
    await this.#authorize(uri, ctx);
    return { uri, since: since ?? { at: record.madeAt ?? 0, heard: record.heard ?? {} }, owner: record.owner };
  }

  async #wait(subjects: Subject[], ms: number, signal: AbortSignal): Promise<void> {
    const leave = this.#takePlace(subjects[0]?.owner ?? null);
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const timers = [setTimeout(end, ms)];
    const stops = subjects.map(({ uri, since }) => {
      const check = (): void => {
        const { verdict } = this.#updates.judge(uri, since);
        if (verdict === 'changed') end();
        if (verdict === 'unknown') timers.push(setTimeout(end, UNKNOWN_REST_MS));
      };
      check();
      return this.#updates.watch(uri, check);
    });
    signal.addEventListener('abort', end);
    if (!signal.aborted) await ended;
    signal.removeEventListener('abort', end);
    for (const timer of timers) clearTimeout(timer);
    for (const stop of [...stops, leave]) stop();
  }

  #takePlace(user: string | null): () => void {
    const refuse = (most: number, whose: string): never => {
      throw new RangeError(`The server has reached its limit of ${count(most, 'waiting view')}${whose}.`);
    };
    const change = (by: number): void => {
      this.#waiting += by;
      if (user === null) return;
      const own = (this.#waitingByUser.get(user) ?? 0) + by;
      if (own > 0) this.#waitingByUser.set(user, own);
      else this.#waitingByUser.delete(user);
    };
    if (this.#waiting >= MAX_WAITING) refuse(MAX_WAITING, '');
    if (user !== null && this.#waitingByUser.get(user) === MAX_WAITING_OF_USER) {
      refuse(MAX_WAITING_OF_USER, ' for one user');
    }
    change(1);
    return () => change(-1);
  }
}

function checkPoll({ followed, ms = MAX_WAIT_MS }: Fields): { followed: Followed[]; ms: number } {
  if (!Array.isArray(followed) || followed.length === 0 || followed.length > MAX_FOLLOWED) {
    throw new TypeError(`Invalid view request: followed is not a list of 1 to ${MAX_FOLLOWED} parts.`);
  }
  if (!followed.every(isFollowed) || typeof ms !== 'number') {
    throw new TypeError('Invalid view request: a followed part, or ms, is malformed.');
  }
  return { followed, ms: Math.max(0, Math.min(MAX_WAIT_MS, ms)) };
}

function isFollowed(given: unknown): given is Followed {
  if (!isRecord(given) || typeof given.handle !== 'string' || typeof given.part !== 'string') return false;
  const { since } = given;
  if (since === undefined) return true;
  return isRecord(since) && isRecord(since.heard) && [since.at, ...Object.values(since.heard)].every(Number.isFinite);
}

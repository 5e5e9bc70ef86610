// Hears when a resource is updated, by long polls. All parts of the page share their polls, since a host may have few
// connections to spare.
import { messageOf } from '../../base/text.ts';
import { type Followed, MAX_FOLLOWED, MAX_WAIT_MS, type News, type Poll } from '../../protocol/live.ts';
import { LEAST_REST_MS } from '../../protocol/part.ts';
import { textOf } from '../../protocol/result-text.ts';
import { decodeSlice, RESULT_GONE, VIEW_TOOL } from '../../protocol/view-protocol.ts';
import { sleep } from '../../ui/async.ts';
import { callInBackground } from '../../ui/requests.ts';

const FIRST_MS = 1_000;
const LONGEST_MS = 60_000;
const TIMEOUT_MS = MAX_WAIT_MS + 20_000;

/** The rest after this many failures in a row. */
export function backoff(failures: number): number {
  return failures === 0 ? 0 : Math.min(LONGEST_MS, FIRST_MS * 2 ** (failures - 1));
}

type Place = Pick<Followed, 'handle' | 'part'>;

/** Follows one part's URI. Its position outlasts pauses and failures, so it then hears of what it missed. */
export class Following implements Follower {
  readonly uri: string;
  followed: Followed;
  /** The latest result that names the URI. Polls keep to the first until one fails, since every node has the first. */
  latest: Place;
  /** Why updates are not heard. It is set from the second failure in a row. */
  error: string | undefined;
  readonly #onNews: (hasChanged: boolean) => void;
  #failures = 0;
  #isWanted = false;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(uri: string, place: Place, onNews: (hasChanged: boolean) => void) {
    this.uri = uri;
    this.followed = place;
    this.latest = place;
    this.#onNews = onNews;
  }

  get isInDoubt(): boolean {
    return this.#failures > 0;
  }

  want(isWanted: boolean): void {
    this.#isWanted = isWanted;
    if (this.isInDoubt && this.followed.handle !== this.latest.handle) this.followed = this.latest;
    setFollowing(this, isWanted && this.#rest === undefined);
  }

  hear(news: News): void {
    if (news.error === undefined) {
      this.followed = { ...this.followed, since: news.since };
      this.#failures = 0;
      this.error = undefined;
      this.#onNews(news.changed);
      return;
    }
    if (++this.#failures > 1) this.error = news.error;
    this.#rest = setTimeout(() => {
      this.#rest = undefined;
      this.want(this.#isWanted);
    }, backoff(this.#failures));
    setFollowing(this, false);
    // A refresh gives a new result to follow in place of one that has gone.
    this.#onNews(news.error === RESULT_GONE);
  }
}

interface Follower {
  followed: Followed;
  /** Its last poll failed, so it wants an answer at once, to learn whether the next will work. */
  isInDoubt: boolean;
  hear(news: News): void;
}

const followers = new Set<Follower>();
let round: AbortController | undefined;

function setFollowing(follower: Follower, follows: boolean): void {
  if (follows === followers.has(follower)) return;
  if (follows) followers.add(follower);
  else followers.delete(follower);
  round?.abort();
  round = new AbortController();
  const { signal } = round;
  setTimeout(() => {
    const left = [...followers];
    while (left.length > 0) void keepPolling(left.splice(0, MAX_FOLLOWED), signal);
  });
}

async function keepPolling(group: Follower[], signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const rest = sleep(LEAST_REST_MS);
    const ms = group.some(({ isInDoubt }) => isInDoubt) ? 0 : MAX_WAIT_MS;
    const news = await poll({ followed: group.map(({ followed }) => followed), ms }, signal).catch((error: unknown) =>
      group.map((): News => ({ error: messageOf(error) })),
    );
    if (signal.aborted) return;
    for (const [index, follower] of group.entries()) follower.hear(news[index] as News);
    await rest;
  }
}

async function poll(query: Poll, signal: AbortSignal): Promise<News[]> {
  const request = { handle: query.followed[0]?.handle, ask: 'wait', query };
  const reply = textOf(await callInBackground({ name: VIEW_TOOL, arguments: request }, TIMEOUT_MS, signal));
  const slice = decodeSlice(reply);
  if (!slice) throw new Error(reply);
  return JSON.parse(slice.text);
}

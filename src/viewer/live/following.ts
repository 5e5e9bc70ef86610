import type { Followed, News } from '../../protocol/live.ts';
import { RESULT_GONE } from '../../protocol/view-protocol.ts';
import { backoff } from './backoff.ts';
import { type Follower, setFollowing } from './long-poll.ts';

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
      [this.followed, this.#failures, this.error] = [{ ...this.followed, since: news.since }, 0, undefined];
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

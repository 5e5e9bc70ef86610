// All parts of the page share their polls, since a host may have few connections to spare.

import { messageOf } from '../../base/text.ts';
import { type Followed, MAX_FOLLOWED, MAX_WAIT_MS, type News, type Poll } from '../../protocol/live.ts';
import { LEAST_REST_MS } from '../../protocol/part.ts';
import { textOf } from '../../protocol/result-text.ts';
import { decodeSlice, VIEW_TOOL } from '../../protocol/view-protocol.ts';
import { callInBackground } from '../../ui/own-calls.ts';
import { sleep } from '../../ui/sleep.ts';

const TIMEOUT_MS = MAX_WAIT_MS + 20_000;

export interface Follower {
  followed: Followed;
  /** Its last poll failed, so it wants an answer at once, to learn whether the next will work. */
  isInDoubt: boolean;
  hear(news: News): void;
}

const followers = new Set<Follower>();
let round: AbortController | undefined;

export function setFollowing(follower: Follower, follows: boolean): void {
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

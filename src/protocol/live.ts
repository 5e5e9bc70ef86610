// What the server and the viewer agree on about views that refresh.

/** A view marks its refreshes with this key of the call's `_meta`. */
export const REFRESH_META_KEY = 'mcp-vitrine/refresh';
/** Where a host drops `_meta`, the mark is this argument, which the server takes out before any tool sees it. */
export const REFRESH_ARGUMENT = '__vitrine_refresh';

export type RefreshMark = {
  /** The same for all refreshes of one part of one page, and known to no other. */
  view: string;
  /** The result need not go to a store that cannot replace it, which a view that refreshes unasked would fill. */
  mayStayLocal: boolean;
};

/** The official bridge ends a call after 60 seconds, and proxies often after 30. */
export const MAX_WAIT_MS = 25_000;
/** The parts in one poll, which keeps it under the limit on a request's length. */
export const MAX_FOLLOWED = 24;

/** The number of the last update from each node that announced any. */
export type Heard = Record<string, number>;

/** How far a view has followed its URI. `at` only shows whether a node's memory reaches back that far. */
export type Position = { at: number; heard: Heard };

/** A part whose URI is followed. Without `since`, it is followed from when its tool began. */
export type Followed = { handle: string; part: string; since?: Position };

/** The `query` of a poll. It is answered as soon as one of the parts has news, and else after `ms`. */
export type Poll = { followed: Followed[]; ms: number };

/** The answer has one of these for each part. */
export type News = { changed: boolean; since: Position; error?: undefined } | { error: string };

// An outline is a list of nodes that open to show their members, of which the page fetches only what it shows. Trees
// and JSON are both drawn as one. This is what the page asks about an outline, and what it is told.

/** How many rows one page has. A page starts at a multiple of this. */
export const PAGE_ROWS = 100;

/** Which nodes start open: none, those on the way to a search's matches, or all. */
export const OPENINGS = ['none', 'matches', 'all'] as const;

/** Which nodes an outline lists, and how. Every request has these two, and positions hold only while they are the same. */
export type OutlineQuery = { search: string; open: (typeof OPENINGS)[number] };

/** A `way` leads down to a node: it has the position of each node on the way among its siblings. */
export type OutlineRequest =
  /** Gives an `OutlineTop`. */
  | { want: 'top' }
  /** Gives the nodes of one page of the rows under a node, after the nodes that lead to them. */
  | { want: 'rows'; way: number[]; offset: number }
  /** Gives the nodes that lead to each of these keys. It passes over a key that the outline does not list. */
  | { want: 'ways'; keys: string[] }
  /** Gives the offset of the first of these rows whose label starts with `text`, or null. */
  | { want: 'starting'; way: number[]; offset: number; length: number; text: string };

/** Where a node is in its outline. Each kind adds what it draws. */
export interface OutlineNode {
  /** The index of its parent in the same answer, which always comes before it. A node at the top has none. */
  parent?: number;
  /** Its position among its siblings, from 0. */
  at: number;
  /** How many members it has, if it has any. */
  size?: number;
  /** Its row among those under its parent, where siblings that start open make that differ from `at`. */
  offset?: number;
  /** If it starts open, how many rows are then under it. So the page can lay out rows that it has not fetched. */
  rows?: number;
}

/** The extent of an outline, and its first nodes. */
export interface OutlineTop<Node> {
  /** How many nodes are at the top. */
  size: number;
  /** How many rows there are before the person opens or closes any. */
  rows: number;
  nodes: Node[];
  /** For a search, how many nodes match it and the row of the first. */
  matches?: { count: number; firstRow: number };
}

/** In a rising list, the index of the last value that is at most `limit`, or 0. Both ends find rows by this. */
export function lastAtMost(length: number, valueAt: (index: number) => number, limit: number): number {
  let [low, high] = [0, length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= limit) low = middle;
    else high = middle;
  }
  return low;
}

import type { Json } from '../../base/json.ts';

export interface TreeNodeInput {
  /** Any JSON. It is not drawn, and comes back in a selection, where it tells apart nodes with one label. */
  id?: unknown;
  label: string;
  detail?: string | undefined;
  children?: readonly TreeNodeInput[] | undefined;
}

export interface TreePayload {
  nodes: TreeNodeInput[];
  title?: string;
}

/** A node in a list that has parents before their children. Its id is its place in the whole tree's list. */
export type TreeRow = [id: number, depth: number, childCount: number, label: string, detail?: string, ownId?: Json];

/** `rows` are the top levels, as many as fit. Pages give every row. */
export interface TreeViewData {
  rows: TreeRow[];
  total: number;
  rootCount: number;
  title?: string;
}

/** A longer label or detail is cut to this in a row. */
export const MAX_TEXT_LENGTH = 300;

/** What an action gets for a node. `path` has the labels from the root down to it. */
export function selectedNode(id: Json | undefined, path: string[], detail: string | undefined): Json {
  return { ...(id !== undefined && { id }), label: path.at(-1) as string, ...(detail && { detail }), path };
}

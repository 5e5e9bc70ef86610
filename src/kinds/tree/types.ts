// The payload of a tree, and what passes between the server and its view.
import type { Json } from '../../base/json.ts';
import type { OutlineNode, OutlineTop } from '../../protocol/outline.ts';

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

/** What the view is told of one node. */
export interface TreeFacts {
  /** Stands for the node's id or path, and so is the same after a refresh. */
  key: string;
  /** Its row in the table that the model reads, from 0. */
  index: number;
  label: string;
  detail?: string;
  /** The author's id. */
  id?: Json;
  /** Its label or detail was too long to send whole. */
  cut?: true;
  /** In a search, whether it is a match or is listed only because it leads to one. What is inside a match has neither. */
  found?: 'match' | 'leads';
}

export type TreeNode = TreeFacts & OutlineNode;

/** A tree that fits comes `whole`, as the JSON of its nodes. That is text, so that a reply never nests deeply. */
export type TreeViewData = { title?: string; total: number } & ({ whole: string } | { top: OutlineTop<TreeNode> });

/** What an action gets for a node. `path` has the labels from the root down to it. */
export function selectedNode(id: Json | undefined, path: string[], detail: string | undefined): Json {
  return { ...(id !== undefined && { id }), label: path.at(-1) as string, ...(detail && { detail }), path };
}

export interface TreeNodeInput {
  label: string;
  detail?: string | undefined;
  children?: readonly TreeNodeInput[] | undefined;
}

export interface TreePayload {
  nodes: TreeNodeInput[];
  title?: string;
}

/** A node in a list that has parents before their children. Its id is its place in the whole tree's list. */
export type TreeRow = [id: number, depth: number, childCount: number, label: string, detail?: string];

/** `rows` are the top levels, as many as fit. Pages give every row. */
export interface TreeViewData {
  rows: TreeRow[];
  total: number;
  rootCount: number;
  title?: string;
}

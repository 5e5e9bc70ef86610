import type { PartLink, ViewProps } from '../../../ui/view-props.ts';
import type { TreeRow, TreeViewData } from '../types.ts';
import { type OutlineNode, outlineOf } from './outline.ts';

/** At first, as many levels are open as show about this many rows. */
const OPENING_ROWS = 30;

/** The tree as one result has it. Each refresh gives another. */
export interface Edition extends ViewProps<TreeViewData> {
  /** The nodes that are known from the start. */
  top: OutlineNode[];
  openingDepth: number;
  /** Where the nodes of the edition before are in this one. */
  moves?: ReadonlyMap<number, OutlineNode>;
}

export function editionOf({ view, link }: ViewProps<TreeViewData>): Edition {
  const top = outlineOf(view.rows);
  return { view, link, top, openingDepth: depthShowing(top, OPENING_ROWS) };
}

/** With all of its nodes. If they cannot be fetched, the view tries again and says why. */
export async function completed(edition: Edition): Promise<Edition> {
  const { view, link, top } = edition;
  return top.length < view.total ? { ...edition, top: await fetchOutline(link, view.total).catch(() => top) } : edition;
}

export async function fetchOutline(link: PartLink, total: number): Promise<OutlineNode[]> {
  let rows: TreeRow[] = [];
  while (rows.length < total) rows = rows.concat(await link.page<TreeRow[]>({ offset: rows.length }));
  return outlineOf(rows);
}

function depthShowing(nodes: OutlineNode[], rows: number): number {
  const deepest = nodes.reduce((most, { depth }) => Math.max(most, depth), 0);
  let depth = 0;
  while (depth < deepest && nodes.filter((node) => node.depth <= depth + 1).length <= rows) depth++;
  // A lone root says nothing while it is closed.
  return depth === 0 && deepest > 0 && nodes.filter((node) => node.depth === 0).length === 1 ? 1 : depth;
}

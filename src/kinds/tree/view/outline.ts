import type { Json } from '../../../base/json.ts';
import { foldText } from '../../../data/values/text.ts';
import type { TreeRow } from '../types.ts';

export interface OutlineNode {
  id: number;
  depth: number;
  childCount: number;
  label: string;
  detail: string | undefined;
  /** The one that the author gave it. */
  ownId: Json | undefined;
  parent: OutlineNode | undefined;
  /** Among its siblings, from 1. */
  position: number;
  /** How many of its children have arrived. */
  loaded: number;
}

export function outlineOf(rows: readonly TreeRow[]): OutlineNode[] {
  const path: OutlineNode[] = [];
  let roots = 0;
  return rows.map(([id, depth, childCount, label, detail, ownId]) => {
    const parent = path[depth - 1];
    const node = {
      id,
      depth,
      childCount,
      label,
      detail,
      ownId,
      parent,
      position: parent ? ++parent.loaded : ++roots,
      loaded: 0,
    };
    path[depth] = node;
    return node;
  });
}

/** The nodes whose ancestors are all open. */
export function visibleNodes(nodes: readonly OutlineNode[], isOpen: (node: OutlineNode) => boolean): OutlineNode[] {
  let closedAt = Infinity;
  return nodes.filter((node) => {
    if (node.depth > closedAt) return false;
    closedAt = isOpen(node) ? Infinity : node.depth;
    return true;
  });
}

export interface Matches {
  found: Set<OutlineNode>;
  ancestors: Set<OutlineNode>;
  /** The matches, what leads to them and what is inside them. */
  nodes: OutlineNode[];
}

export function searchOutline(nodes: readonly OutlineNode[], text: string): Matches {
  const wanted = foldText(text);
  const test = (words = ''): boolean => foldText(words).includes(wanted);
  const found = new Set(nodes.filter(({ label, detail }) => test(label) || test(detail)));
  const ancestors = ancestorsOf(found);
  // A match with matches inside shows only the way to those.
  let insideAt = Infinity;
  const kept = nodes.filter((node) => {
    if (node.depth > insideAt) return true;
    insideAt = found.has(node) && !ancestors.has(node) ? node.depth : Infinity;
    return found.has(node) || ancestors.has(node);
  });
  return { found, ancestors, nodes: kept };
}

export function ancestorsOf(nodes: Iterable<OutlineNode>): Set<OutlineNode> {
  const ancestors = new Set<OutlineNode>();
  for (let { parent } of nodes) {
    for (; parent && !ancestors.has(parent); parent = parent.parent) ancestors.add(parent);
  }
  return ancestors;
}

export function pathOf(node: OutlineNode): string[] {
  return node.parent ? [...pathOf(node.parent), node.label] : [node.label];
}

import { memo } from '../../base/kept.ts';
import type { TreeNodeInput, TreePayload } from './types.ts';

/** A node and where it is in its tree. `id` is its index in the list of all nodes. */
export interface Placed {
  node: TreeNodeInput;
  id: number;
  depth: number;
  parent: Placed | undefined;
}

/** Every node, with parents before their children. */
export const flatten: (payload: TreePayload) => Placed[] = memo(({ nodes }: TreePayload): Placed[] => {
  const placed: Placed[] = [];
  const visit = (node: TreeNodeInput, parent: Placed | undefined): void => {
    const here = { node, id: placed.length, depth: parent ? parent.depth + 1 : 0, parent };
    placed.push(here);
    for (const child of node.children ?? []) visit(child, here);
  };
  for (const node of nodes) visit(node, undefined);
  return placed;
});

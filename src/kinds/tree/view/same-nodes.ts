import { counterparts, indexesByName } from '../../../ui/counterparts.ts';
import type { OutlineNode } from './outline.ts';

/** By its id in `before`, each node as it is in `after`. It is known by the author's id if that is unique, else by its path. */
export function sameNodes(before: OutlineNode[], after: OutlineNode[]): Map<number, OutlineNode> {
  const pairs = [...counterparts(namesOf(before), namesOf(after))];
  return new Map(pairs.map(([from, to]) => [(before[from] as OutlineNode).id, after[to] as OutlineNode]));
}

function namesOf(nodes: OutlineNode[]): string[] {
  const ids = nodes.map(({ ownId }) => JSON.stringify(ownId));
  const siblings = nodes.map(({ parent, label }, index) => `${parent?.id} ${ids[index]} ${label}`);
  const [isSoleId, isSoleSibling] = [soleAmong(ids), soleAmong(siblings)];
  const path: string[] = [];
  return nodes.map(({ depth, label, detail }, index) => {
    const id = ids[index];
    // A detail often changes, so it only counts where nothing else tells siblings apart.
    const step = `\n${JSON.stringify([label, id, isSoleSibling(index) || detail])}`;
    path[depth] = id !== undefined && isSoleId(index) ? id : (path[depth - 1] ?? '') + step;
    return path[depth];
  });
}

function soleAmong(names: string[]): (index: number) => boolean {
  const uses = indexesByName(names);
  return (index) => uses.get(names[index] as string)?.length === 1;
}

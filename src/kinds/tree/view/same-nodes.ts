import { counterparts } from '../../../ui/counterparts.ts';
import type { OutlineNode } from './outline.ts';

/** By its id in `before`, each node as it is in `after`. It is known by the author's id if that is unique, else by its path. */
export function sameNodes(before: OutlineNode[], after: OutlineNode[]): Map<number, OutlineNode> {
  const pairs = [...counterparts(namesOf(before), namesOf(after))];
  return new Map(pairs.map(([from, to]) => [(before[from] as OutlineNode).id, after[to] as OutlineNode]));
}

function namesOf(nodes: OutlineNode[]): string[] {
  const ids = nodes.map(({ ownId }) => JSON.stringify(ownId));
  const uses = new Map<string | undefined, number>();
  for (const id of ids) uses.set(id, (uses.get(id) ?? 0) + 1);
  const path: string[] = [];
  return nodes.map(({ depth, label }, index) => {
    const id = ids[index];
    const step = `\n${JSON.stringify(label)}${id ?? ''}`;
    path[depth] = id !== undefined && uses.get(id) === 1 ? id : (path[depth - 1] ?? '') + step;
    return path[depth];
  });
}

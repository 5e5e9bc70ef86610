// A tree as an outline: the keys of its nodes, its search, and the answers to its view. This runs on the server, or in
// the page if the tree came whole.

import { digestOf } from '../../base/hashes.ts';
import type { Fields } from '../../base/intake.ts';
import { type Json, sortedJson } from '../../base/json.ts';
import { firstThatFit } from '../../base/json-length.ts';
import { memo } from '../../base/kept.ts';
import { clip, count } from '../../base/text.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import { forEachIndex, runInSlices, type Work } from '../../base/work.ts';
import { MAX_SELECTED, readCount, readList } from '../../data/arguments.ts';
import { foldText } from '../../data/values/text.ts';
import { lastAtMost, type OutlineQuery, type OutlineTop } from '../../protocol/outline.ts';
import {
  answerOutline,
  firstTop,
  isHeavy,
  isRealId,
  type Listing,
  type RowOffsets,
  readOutlineQuery,
} from '../outline-pages.ts';
import { selectedNode, type TreeFacts, type TreeNode, type TreeNodeInput, type TreePayload } from './types.ts';

/** A longer label or detail is cut to this in a row. */
const MAX_TEXT_LENGTH = 300;
const MAX_SELECTED_LENGTH = 16_000_000;
const NO_MEMBERS: readonly Placed[] = [];

/** A node, and where it is in its tree. */
export interface Placed {
  node: TreeNodeInput;
  /** Its place in the list of all nodes. */
  index: number;
  depth: number;
  parent: Placed | undefined;
  members: readonly Placed[];
}

/** A tree, and what has been worked out about it. */
interface PlacedTree {
  /** Stands above the nodes at the top. It is not their `parent`, and is not among `nodes`. */
  root: Placed;
  /** Every node, with parents before their children. */
  nodes: Placed[];
  /** The key of each node, by its index. */
  keys?: Float64Array;
  /** Paging asks for the same listing again and again. */
  last?: OutlineQuery & { listing: Listing<Placed, TreeFacts> };
}

export const placedTree: (payload: TreePayload) => PlacedTree = memo((payload: TreePayload): PlacedTree => {
  const nodes: Placed[] = [];
  const place = (node: TreeNodeInput, parent?: Placed): Placed => {
    const placed = { node, index: nodes.length, depth: parent ? parent.depth + 1 : 0, parent, members: NO_MEMBERS };
    nodes.push(placed);
    if (node.children?.length) placed.members = node.children.map((child) => place(child, placed));
    return placed;
  };
  const members = payload.nodes.map((node) => place(node));
  return { root: { node: { label: '' }, index: -1, depth: -1, parent: undefined, members }, nodes };
});

export function* treeTop(payload: TreePayload, room: number): Work<OutlineTop<TreeNode>> {
  return firstTop(yield* listingOf(placedTree(payload), { search: '', open: 'none' }), room);
}

/** Answers a request of the outline, or with `indexes` gives those nodes as an action gets them. */
export async function treePage(payload: TreePayload, request: Fields, signal?: AbortSignal): Promise<unknown> {
  const tree = placedTree(payload);
  if (request.indexes !== undefined)
    return wholeNodes(tree, readList('indexes', request.indexes, MAX_SELECTED, '[0, 4]'));
  if (isHeavy(request)) await beforeHeavyWork(signal);
  const listing = await runInSlices(listingOf(tree, readOutlineQuery(request)), signal);
  return runInSlices(answerOutline(listing, request), signal);
}

function wholeNodes({ nodes }: PlacedTree, indexes: unknown[]): Json[] {
  const whole = firstThatFit(indexes.length, MAX_SELECTED_LENGTH, (at) => {
    const placed = nodes[readCount('index', indexes[at], 0)];
    if (!placed) throw new RangeError('There is no such node.');
    const labels = nodesDownTo(placed).map(({ node }) => node.label);
    return selectedNode(placed.node.id as Json | undefined, labels, placed.node.detail);
  });
  if (whole.length === indexes.length) return whole;
  throw new RangeError(`The selection is over ${count(MAX_SELECTED_LENGTH, 'character')} of JSON. Select less.`);
}

function nodesDownTo(placed: Placed): Placed[] {
  const way: Placed[] = [];
  for (let each: Placed | undefined = placed; each; each = each.parent) way.push(each);
  return way.reverse();
}

/** A search lists its matches and the nodes that lead to them. A match with no other match inside keeps all it has. */
function* listingOf(tree: PlacedTree, { search, open }: OutlineQuery): Work<Listing<Placed, TreeFacts>> {
  const { root, nodes, last } = tree;
  if (last?.search === search && last.open === open) return last.listing;
  tree.keys ??= yield* keysOf(tree);
  const { keys } = tree;
  const found = search === '' ? undefined : yield* searchTree(tree, search);
  const membersOf = (placed: Placed): readonly Placed[] => found?.leading.get(placed) ?? placed.members;
  const offsets = new Map<Placed, RowOffsets>();

  /** Siblings are in the order of their indexes. A node that is not listed has no position. */
  const positionOf = (placed: Placed): number | undefined => {
    const siblings = membersOf(placed.parent ?? root);
    const at = lastAtMost(siblings.length, (each) => (siblings[each] as Placed).index, placed.index);
    return siblings[at] === placed ? at : undefined;
  };

  const listing: Listing<Placed, TreeFacts> = {
    root,
    sizeOf: (placed) => membersOf(placed).length,
    memberAt: (placed, at) => membersOf(placed)[at] as Placed,
    labelOf: ({ node }) => node.label,
    factsOf(placed) {
      const facts = factsOf(placed, keys);
      if (found?.isMatch[placed.index]) facts.found = 'match';
      else if (found?.leading.has(placed)) facts.found = 'leads';
      return facts;
    },
    *waysTo(wanted) {
      const digests = new Set(wanted.map((key) => Number.parseInt(key, 36)));
      const ways: number[][] = [];
      yield* forEachIndex(nodes.length, (index) => {
        if (!digests.has(keys[index] as number)) return;
        const way = nodesDownTo(nodes[index] as Placed).map(positionOf);
        if (way.every((at) => at !== undefined)) ways.push(way);
      });
      return ways;
    },
  };
  // All that is listed before the first match leads to it, so its row is its depth.
  if (found) listing.matches = { count: found.count, firstRow: open === 'none' ? 0 : (found.first?.depth ?? 0) };
  if (open !== 'none') {
    listing.opening = {
      startsOpen: (placed) => open === 'all' || placed === root || found?.leading.has(placed) === true,
      recall: (placed) => offsets.get(placed),
      keep: (placed, counted) => offsets.set(placed, counted),
    };
  }
  // The plain listing costs nothing to make, so it does not displace one that does.
  if (found || listing.opening) tree.last = { search, open, listing };
  return listing;
}

function factsOf({ index, node: { id, label, detail = '' } }: Placed, keys: Float64Array): TreeFacts {
  return {
    key: (keys[index] as number).toString(36),
    index,
    label: clip(label, MAX_TEXT_LENGTH),
    ...(detail && { detail: clip(detail, MAX_TEXT_LENGTH) }),
    ...(id !== undefined && { id: id as Json }),
    ...(Math.max(label.length, detail.length) > MAX_TEXT_LENGTH && { cut: true }),
  };
}

interface Matches {
  count: number;
  first: Placed | undefined;
  /** By index, 1 for a node that matches. */
  isMatch: Uint8Array;
  /** For the root and each node with a match inside, its members that match or lead to a match. */
  leading: Map<Placed, Placed[]>;
}

function* searchTree({ root, nodes }: PlacedTree, search: string): Work<Matches> {
  const wanted = foldText(search);
  const has = (text = ''): boolean => foldText(text).includes(wanted);
  const isMatch = new Uint8Array(nodes.length);
  const matches: Matches = { count: 0, first: undefined, isMatch, leading: new Map([[root, []]]) };
  const list = (placed: Placed): void => {
    const parent = placed.parent ?? root;
    const listed = matches.leading.get(parent);
    if (listed) return void listed.push(placed);
    matches.leading.set(parent, [placed]);
    // A parent that matches has been listed already.
    if (!isMatch[parent.index]) list(parent);
  };
  yield* forEachIndex(nodes.length, (index) => {
    const placed = nodes[index] as Placed;
    if (!has(placed.node.label) && !has(placed.node.detail)) return;
    isMatch[index] = 1;
    matches.count++;
    matches.first ??= placed;
    list(placed);
  });
  return matches;
}

/**
 * Gives each node a digest by which it is known again after a refresh: of its id if no other node has that, and else of
 * its parent's key and its own name.
 */
function* keysOf({ root, nodes }: PlacedTree): Work<Float64Array> {
  const keys = new Float64Array(nodes.length);
  const ids: string[] = [];
  const parents = [root];
  yield* forEachIndex(nodes.length, (index) => {
    const placed = nodes[index] as Placed;
    ids.push(isRealId(placed.node.id) ? sortedJson(placed.node.id as Json) : '');
    if (placed.members.length > 0) parents.push(placed);
  });
  const uses = yield* usesOf(ids);
  for (const parent of parents) {
    const named: Placed[] = [];
    yield* forEachIndex(parent.members.length, (at) => {
      const member = parent.members[at] as Placed;
      const id = ids[member.index] as string;
      if (id !== '' && uses.get(id) === 1) keys[member.index] = digestOf(`id ${id}`);
      else named.push(member);
    });
    const names = yield* siblingNames(named, ids);
    const parentKey = keys[parent.index]?.toString(36) ?? '';
    yield* forEachIndex(names.length, (at) => {
      keys[(named[at] as Placed).index] = digestOf(`${parentKey}/${names[at]}`);
    });
  }
  return keys;
}

/**
 * Names that tell siblings apart. A detail often changes, so it counts only where the label is blank, or the label and
 * id are shared. Siblings that are alike in all three are numbered as in "2 of 3". They are then known again only while
 * there are as many, since it cannot otherwise be told which has come or gone.
 */
function* siblingNames(siblings: readonly Placed[], ids: string[]): Work<string[]> {
  const names: string[] = [];
  const withDetail = (at: number): string => `${names[at]} ${JSON.stringify(siblings[at]?.node.detail ?? '')}`;
  yield* forEachIndex(siblings.length, (at) => {
    const { node, index } = siblings[at] as Placed;
    names.push(`${node.label.length} ${node.label}${ids[index]}`);
    if (node.label.trim() === '') names[at] = withDetail(at);
  });
  if (yield* renameShared(names, withDetail)) {
    yield* renameShared(names, (at, ordinal, uses) => `${names[at]} ${ordinal} of ${uses}`);
  }
  return names;
}

/** Replaces each name that occurs more than once, and says whether there was any. */
function* renameShared(names: string[], rename: (at: number, ordinal: number, uses: number) => string): Work<boolean> {
  const uses = yield* usesOf(names);
  if (uses.size === names.length) return false;
  const seen = new Map<string, number>();
  yield* forEachIndex(names.length, (at) => {
    const name = names[at] as string;
    const total = uses.get(name) as number;
    if (total === 1) return;
    const ordinal = (seen.get(name) ?? 0) + 1;
    seen.set(name, ordinal);
    names[at] = rename(at, ordinal, total);
  });
  return true;
}

function* usesOf(names: string[]): Work<Map<string, number>> {
  const uses = new Map<string, number>();
  yield* forEachIndex(names.length, (at) => uses.set(names[at] as string, (uses.get(names[at] as string) ?? 0) + 1));
  return uses;
}

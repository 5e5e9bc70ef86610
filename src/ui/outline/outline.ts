// The part of an outline that the page has fetched, and how it fetches more. Which nodes are open is no part of it:
// that is the view's state, from which `Layout` works out the rows. So size costs nothing until it is looked at.
import { type Signal, signal } from '@preact/signals';
import type { Json, JsonObject } from '../../base/json.ts';
import { firstThatFit } from '../../base/json-length.ts';
import {
  type OutlineNode,
  type OutlineQuery,
  type OutlineRequest,
  type OutlineTop,
  PAGE_ROWS,
} from '../../protocol/outline.ts';

/** The characters of keys in one request, which is well within what a request may have. */
const LIST_LENGTH = 12_000;

/** How an outline gets its nodes. */
export interface NodeSource<Node> {
  ask<Answer>(request: JsonObject, signal?: AbortSignal): Promise<Answer>;
  /** The name by which the view's state knows a node. A refresh must not change it. */
  keyOf(node: Node, parentKey: string): string;
  /** What the person types to go to a node. */
  labelOf(node: Node): string;
}

/** The place of a row, whose node may not have arrived. Opening and closing do not change it. */
export interface Slot<Node> {
  parent: Branch<Node> | undefined;
  /** Its row among those under the parent, with each node as open as it starts. */
  offset: number;
}

/** What is under a node, or at the top of an outline. */
interface Contents<Node> {
  /** How many members there are. */
  size: number;
  /** How many rows they take, with each as open as it starts. */
  rows: number;
  /** Those that have arrived, by their offsets. */
  members: Map<number, Branch<Node>>;
}

/** A node that has arrived, at its place in the outline. */
export interface Branch<Node> extends Slot<Node>, Contents<Node> {
  node: Node;
  key: string;
  /** It is 0 at the top. */
  depth: number;
}

export function isBranch<Node>(slot: Slot<Node>): slot is Branch<Node> {
  return 'node' in slot;
}

/** The branches from the top down to this one. */
export function branchesDownTo<Node>(branch: Branch<Node> | undefined): Branch<Node>[] {
  return branch ? [...branchesDownTo(branch.parent), branch] : [];
}

/** One result's nodes, as one query lists them. */
export class Outline<Node extends OutlineNode> {
  readonly query: OutlineQuery;
  readonly top: Contents<Node>;
  /** How many nodes match the search, if there is one. */
  readonly matches: number | undefined;
  /** Counts the answers that have arrived, so that what is drawn from them follows. */
  readonly arrivals: Signal<number> = signal(0);
  /** The row that the keys act on. In a search it starts at the first match. */
  readonly active: Signal<Slot<Node>>;
  /** Whether it was the person who made that row the active one. */
  isVisited = false;
  /** The rows that were last drawn. A refresh fetches what takes their place before it is drawn. */
  rowsInSight: number[] = [];
  /** Whether the list was then scrolled down from its top. */
  isScrolled = false;
  /** How many rows the list has yet to scroll, so that the nodes in sight stay where they were before a refresh. */
  shift = 0;
  readonly #source: NodeSource<Node>;
  /** A key that was asked for and is not listed has `undefined`. */
  readonly #byKey = new Map<string, Branch<Node> | undefined>();

  constructor(source: NodeSource<Node>, query: OutlineQuery, { size, rows, nodes, matches }: OutlineTop<Node>) {
    this.#source = source;
    this.query = query;
    this.top = { size, rows, members: new Map() };
    this.matches = matches?.count;
    this.active = signal({ parent: undefined, offset: matches?.firstRow ?? 0 });
    this.#add(nodes);
  }

  get activeBranch(): Branch<Node> | undefined {
    const slot = this.resolve(this.active.value);
    return isBranch(slot) ? slot : undefined;
  }

  /** Makes a row the active one, as the person's own choice. */
  visit(slot: Slot<Node>): void {
    this.active.value = slot;
    this.isVisited = true;
  }

  /** The branch with this key, if it has arrived. */
  find(key: string | undefined): Branch<Node> | undefined {
    return key === undefined ? undefined : this.#byKey.get(key);
  }

  /** The branch in a slot if it has arrived, and else the same slot under the nearest branch around it that has. */
  resolve(slot: Slot<Node>): Slot<Node> {
    const { members } = slot.parent ?? this.top;
    const branch = members.get(slot.offset);
    if (branch || this.query.open === 'none') return branch ?? slot;
    for (const member of members.values()) {
      const offset = slot.offset - member.offset - 1;
      if (offset >= 0 && offset < (member.node.rows ?? 0)) return this.resolve({ parent: member, offset });
    }
    return slot;
  }

  /** Whether any of these keys has yet to be looked for. */
  lacks(keys: readonly string[]): boolean {
    return keys.some((key) => !this.#byKey.has(key));
  }

  /** Fetches the way to each of these keys that the outline lists, after which `find` gives it. */
  async locate(keys: readonly string[]): Promise<void> {
    const unknown = [...new Set(keys)].filter((key) => !this.#byKey.has(key));
    // A key that no request could carry is taken not to be listed.
    const askable = unknown.filter((key) => JSON.stringify(key).length < LIST_LENGTH);
    for (const batch of inRequests(askable)) this.#add(await this.#ask({ want: 'ways', keys: batch }));
    for (const key of unknown) this.#byKey.set(key, this.#byKey.get(key));
  }

  /** Fetches the page that has a slot, unless its node is here. */
  async load(wanted: Slot<Node>): Promise<Branch<Node>> {
    const slot = this.resolve(wanted);
    if (isBranch(slot)) return slot;
    const offset = slot.offset - (slot.offset % PAGE_ROWS);
    this.#add(await this.#ask({ want: 'rows', way: wayTo(slot.parent), offset }));
    const arrived = this.resolve(slot);
    if (isBranch(arrived)) return arrived;
    throw new Error('The server did not send the rows that were asked for.');
  }

  /** Among `length` rows from a slot on, the index of the first whose label starts with a text in small letters. */
  async firstStarting(slot: Slot<Node>, length: number, text: string): Promise<number | undefined> {
    if (isBranch(slot)) return this.#source.labelOf(slot.node).toLowerCase().startsWith(text) ? 0 : undefined;
    const { parent, offset } = slot;
    const found = await this.#ask<number | null>({ want: 'starting', way: wayTo(parent), offset, length, text });
    return found === null ? undefined : found - offset;
  }

  #ask<Answer>(request: OutlineRequest): Promise<Answer> {
    return this.#source.ask({ ...request, ...this.query });
  }

  #add(nodes: Node[]): void {
    const branches: Branch<Node>[] = [];
    for (const node of nodes) {
      const parent = node.parent === undefined ? undefined : branches[node.parent];
      branches.push(this.#branchFor(node, parent));
    }
    this.arrivals.value = this.arrivals.peek() + 1;
  }

  #branchFor(node: Node, parent: Branch<Node> | undefined): Branch<Node> {
    const { members } = parent ?? this.top;
    const { at, size = 0, offset = at, rows = size } = node;
    const known = members.get(offset);
    if (known) return known;
    const key = this.#source.keyOf(node, parent?.key ?? '');
    const branch = { node, key, parent, offset, size, rows, depth: parent ? parent.depth + 1 : 0, members: new Map() };
    members.set(offset, branch);
    // A search may list a node twice: as a match, and inside another match.
    if (!this.find(key) || !parent) this.#byKey.set(key, branch);
    return branch;
  }
}

function wayTo(branch: Branch<OutlineNode> | undefined): number[] {
  return branchesDownTo(branch).map(({ node }) => node.at);
}

/** Divides a list among as few requests as its length allows. */
export function inRequests<Item extends Json>(items: Item[]): Item[][] {
  const batches: Item[][] = [];
  for (let from = 0; from < items.length; ) {
    const fitting = firstThatFit(items.length - from, LIST_LENGTH, (index) => items[from + index] as Item);
    const length = Math.max(1, fitting.length);
    batches.push(items.slice(from, from + length));
    from += length;
  }
  return batches;
}

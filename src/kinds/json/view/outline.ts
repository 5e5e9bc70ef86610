// The rows of a tree of which little has been fetched. Only open nodes are walked, so its size costs nothing.

import { type Json, pathTo } from '../../../base/json.ts';
import { firstThatFit } from '../../../base/json-length.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { type JsonNode, type MatchPage, PAGE_NODES, type Trail } from '../types.ts';

/** Characters of paths or trails in one request, which is well within what a request may have. */
const LIST_LENGTH = 12_000;

/** A node that has been fetched, at its place in the tree. */
export class Branch {
  readonly node: JsonNode;
  readonly parent: Branch | undefined;
  readonly path: string;
  /** The root's is 0. */
  readonly level: number;
  /** How many members it has. */
  readonly size: number;
  /** Those that have arrived, by their places. */
  readonly members: Map<number, Branch> = new Map();
  /** Its open members, in order. */
  opened: Branch[] = [];
  isOpen: boolean;
  /** The rows under it while it is open. */
  inside: number;

  constructor(node: JsonNode, parent?: Branch) {
    this.node = node;
    this.parent = parent;
    this.path = node.path ?? (parent ? pathTo(parent.path, node.step) : '');
    this.level = parent ? parent.level + 1 : 0;
    this.size = node.type === 'string' ? 0 : (node.size ?? 0);
    this.isOpen = !parent;
    this.inside = this.size;
    for (const member of node.members ?? []) this.adopt(member);
  }

  adopt(node: JsonNode): Branch {
    const member = this.members.get(node.at) ?? new Branch(node, this);
    this.members.set(node.at, member);
    return member;
  }

  setOpen(isOpen: boolean): void {
    const { parent } = this;
    if (!parent || this.size === 0 || isOpen === this.isOpen) return;
    this.isOpen = isOpen;
    parent.opened = isOpen
      ? [...parent.opened, this].sort((one, other) => one.node.at - other.node.at)
      : parent.opened.filter((each) => each !== this);
    for (let above: Branch | undefined = parent; above; above = above.isOpen ? above.parent : undefined) {
      above.inside += isOpen ? this.inside : -this.inside;
    }
  }

  /** Which row it is, if all above it are open. The root is before the first. */
  get row(): number {
    const { parent, node } = this;
    if (!parent) return -1;
    const before = parent.opened.filter((each) => each.node.at < node.at);
    return before.reduce((row, { inside }) => row + inside, parent.row + 1 + node.at);
  }
}

/** A row, whose node may not have arrived. */
export interface Slot {
  parent: Branch;
  at: number;
  branch: Branch | undefined;
}

/** The value, or the matches of a search in it. */
export class Outline {
  readonly root: Branch;
  readonly search: string;
  /** The row that the keys act on. */
  active = 0;
  /** The rows that were last drawn. */
  drawn: number[] = [];
  readonly link: PartLink;

  constructor(link: PartLink, root: JsonNode, search = '') {
    this.root = new Branch(root);
    this.search = search;
    this.link = link;
  }

  static async ofMatches(link: PartLink, search: string): Promise<Outline> {
    const { total, nodes } = await link.page<MatchPage>({ want: 'matches', search });
    return new Outline(link, { step: '', at: 0, type: 'array', text: '', size: total, members: nodes }, search);
  }

  get length(): number {
    return this.root.inside;
  }

  slotAt(row: number, parent: Branch = this.root): Slot {
    let at = row;
    for (const open of parent.opened) {
      if (at <= open.node.at) break;
      if (at <= open.node.at + open.inside) return this.slotAt(at - open.node.at - 1, open);
      at -= open.inside;
    }
    return { parent, at, branch: parent.members.get(at) };
  }

  /** Fetches those of the rows that have not arrived. Rows may move meanwhile, and it gives the ones that were meant. */
  async load(rows: number[]): Promise<Branch[]> {
    const slots = rows.filter((row) => row < this.length).map((row) => this.slotAt(row));
    for (const { parent, at } of slots) await this.loadMember(parent, at);
    return slots.flatMap(({ parent, at }) => parent.members.get(at) ?? []);
  }

  /** Fetches the page that has this place, unless that member is here. */
  async loadMember(parent: Branch, at: number): Promise<void> {
    if (parent.members.has(at) || at >= parent.size) return;
    for (const node of await this.#page(parent, at - (at % PAGE_NODES))) parent.adopt(node);
  }

  /** What has arrived, by path. */
  fetched(): Map<string, Branch> {
    const found = new Map<string, Branch>();
    const visit = (branch: Branch): void => {
      found.set(branch.path, branch);
      branch.members.forEach(visit);
    };
    visit(this.root);
    return found;
  }

  /** What has arrived, with the branch at each of these paths that there is. */
  async locate(paths: string[]): Promise<Map<string, Branch>> {
    const found = this.fetched();
    const unknown = [...new Set(paths)].filter((path) => !found.has(path));
    for (const way of await askForEach<JsonNode[]>(this.link, 'ways', 'paths', unknown)) {
      const branch = this.#adopt(way);
      found.set(branch.path, branch);
    }
    return found;
  }

  /** The branch at the end of each trail, if there is one. */
  async follow(trails: Trail[]): Promise<(Branch | undefined)[]> {
    const ways = await askForEach<JsonNode[]>(this.link, 'followed', 'trails', trails as Json[]);
    return ways.map((way) => (way.length > 0 ? this.#adopt(way) : undefined));
  }

  /** Opens the way to a branch, and makes it the active row. */
  goTo(branch: Branch): void {
    for (let { parent } = branch; parent; parent = parent.parent) parent.setOpen(true);
    this.active = Math.max(0, branch.row);
  }

  /** Also those inside a closed one, which open with it again. */
  openBranches(under: Branch = this.root): Branch[] {
    return [...under.members.values()].flatMap((member) => [
      ...(member.isOpen ? [member] : []),
      ...this.openBranches(member),
    ]);
  }

  #adopt(way: JsonNode[]): Branch {
    return way.reduce((parent, node) => parent.adopt(node), this.root);
  }

  async #page(parent: Branch, offset: number): Promise<JsonNode[]> {
    const { search } = this;
    if (search && parent === this.root)
      return (await this.link.page<MatchPage>({ want: 'matches', search, offset })).nodes;
    return this.link.page({ want: 'members', path: parent.path, offset });
  }
}

/** The server's answer to each of the items, in as few requests as their length allows. */
export async function askForEach<Answer>(
  link: PartLink,
  want: string,
  name: 'paths' | 'trails',
  items: Json[],
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (let from = 0; from < items.length; ) {
    const fitting = firstThatFit(items.length - from, LIST_LENGTH, (index) => items[from + index] as Json);
    const batch = items.slice(from, from + Math.max(1, fitting.length));
    answers.push(...(await link.page<Answer[]>({ want, [name]: batch })));
    from += batch.length;
  }
  return answers;
}

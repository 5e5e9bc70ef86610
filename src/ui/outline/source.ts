// What a kind provides in order to be drawn as an outline. It makes one source for each result, so a refresh brings a
// new one, and with it new `Outlines`.
import type { ComponentChildren } from 'preact';
import type { Json, JsonObject } from '../../base/json.ts';
import type { OutlineNode, OutlineQuery, OutlineTop } from '../../protocol/outline.ts';
import type { Entry } from '../picking.ts';
import type { PartLink } from '../view-props.ts';
import { Layout, type OpenNodes } from './layout.ts';
import { type Branch, type NodeSource, Outline } from './outline.ts';

export interface OutlineSource<Node extends OutlineNode> extends NodeSource<Node> {
  title: string | undefined;
  words: {
    /** What the whole is called by itself, as "Tree", and in a sentence, as "tree". */
    name: string;
    noun: string;
    /** What one node is called. */
    item: string;
    searchLabel: string;
  };
  /** The nodes that came with the result. */
  top: OutlineTop<Node>;
  /** Which nodes are open before the person has chosen. */
  firstOpen(outline: Outline<Node>): OpenNodes;
  /** The status line's words for the size of the whole, or for that many matches. */
  extent(matches: number | undefined): string;

  /** Draws what follows a row's arrow. The row is a flex box, so cells of a fixed width at its end line up as columns. */
  drawRow(branch: Branch<Node>, isOpen: boolean, search: string): ComponentChildren;
  rowClass?: string;
  tooltipOf?(node: Node): string;
  /** Draws what is shown under the list. */
  drawActive?(branch: Branch<Node> | undefined): ComponentChildren;
  /** Draws content that has no rows. */
  drawEmpty(): ComponentChildren;

  /**
   * For a kind whose search lists the way to each match, whether a node is listed only for that. Without it, matches
   * are a flat list, which cannot be expanded all at once.
   */
  onlyLeads?(node: Node): boolean;
  /** The arguments with which the model would find the same matches, if there are any. */
  questionFor?(search: string): JsonObject;

  /** A branch as it is selected. Its id need hold only within this result. */
  entryOf(branch: Branch<Node>): Entry;
  /** The items that actions get for these ids, with nothing left out. */
  fetchWhole(ids: number[]): Promise<Json[]>;
  /** The link through which the selection is told, if it is not the part's own. */
  selectionLink?: PartLink;
  /**
   * For a kind in which a key may come to stand for another node, such as the index of an array's item. A selection then
   * cannot stay with its keys: this gives the key that each node has in the next result, if it is still there.
   */
  keysIn?(next: OutlineSource<Node>, keys: string[]): Promise<(string | undefined)[]>;
  /** Is told the selected keys whenever they change, so that it can prepare for `keysIn`. */
  onSelected?(keys: string[]): void;
}

/** Nodes as a refresh has them, by the keys that they had before it. */
export type Moves<Node> = Map<string, Branch<Node>>;

/** The outlines of one result: the whole with all closed, which came with it, and those that have been asked for. */
export class Outlines<Node extends OutlineNode> {
  readonly link: PartLink;
  readonly source: OutlineSource<Node>;
  readonly whole: Outline<Node>;
  #all: Outline<Node>[];
  /** The key of each node that has been selected, by its id. */
  readonly #keys = new Map<number, string>();

  constructor(link: PartLink, source: OutlineSource<Node>) {
    this.link = link;
    this.source = source;
    this.whole = new Outline(source, { search: '', open: 'none' }, source.top);
    this.#all = [this.whole];
  }

  ready({ search, open }: OutlineQuery): Outline<Node> | undefined {
    return this.#all.find(({ query }) => query.search === search && query.open === open);
  }

  /** The outlines of earlier searches are let go. */
  async fetch(query: OutlineQuery, signal?: AbortSignal): Promise<Outline<Node>> {
    const { source } = this;
    const outline =
      this.ready(query) ?? new Outline(source, query, await source.ask({ want: 'top', ...query }, signal));
    signal?.throwIfAborted();
    const kept = this.#all.filter((each) => each !== outline && ['', query.search].includes(each.query.search));
    this.#all = [...kept, outline];
    return outline;
  }

  /**
   * Gives the outline of the next result that takes the place of the one that is drawn, and the nodes in sight as that
   * has them. Its rows are fetched so that none flickers. It never rejects: the view asks again for what did not come,
   * and then says why.
   */
  async prepare(
    next: Outlines<Node>,
    drawn: () => Layout<Node>,
    openNodesIn: (search: string) => OpenNodes,
  ): Promise<{ coming: Outline<Node>; inSight: Moves<Node> }> {
    const before = drawn().outline;
    const coming = await next.fetch(before.query).catch(() => next.whole);
    const layOut = (): Layout<Node> => new Layout(coming, openNodesIn(coming.query.search));
    let inSight: Moves<Node> = new Map();
    const loadRows = async (): Promise<void> => {
      // A list that is at its top stays there, so that the person sees what is added there.
      if (before.isScrolled) {
        const keys = drawn().branchesInSight.map(({ key }) => key);
        inSight = await this.followTo(next, keys, coming).catch(() => inSight);
      }
      if (before.isVisited && before.activeBranch) await coming.locate([before.activeBranch.key]);
      // What arrives may move the rows, and the person may scroll or open more meanwhile.
      for (;;) {
        const layout = layOut();
        const shift = shiftOf(inSight, drawn(), layout);
        const rows = before.rowsInSight.map((row) => Math.max(0, row + shift));
        if (!layout.lacks(rows)) return;
        await layout.load(rows);
      }
    };
    await loadRows().catch(() => {});
    return { coming, inSight };
  }

  entryOf(branch: Branch<Node>): Entry {
    const entry = this.source.entryOf(branch);
    this.#keys.set(entry[0], branch.key);
    return entry;
  }

  /** The keys of selected nodes, by which they are known in any outline of this result. */
  keysOf(ids: Iterable<number>): string[] {
    return [...ids].flatMap((id) => this.#keys.get(id) ?? []);
  }

  /** Of the nodes with these keys, each that an outline of the next result still has. */
  async followTo(next: Outlines<Node>, keys: string[], outline: Outline<Node> = next.whole): Promise<Moves<Node>> {
    const followed = (await this.source.keysIn?.(next.source, keys)) ?? keys;
    await outline.locate(followed.filter((key) => key !== undefined));
    const moves = new Map<string, Branch<Node>>();
    for (const [index, key] of keys.entries()) {
      const branch = outline.find(followed[index]);
      if (branch) moves.set(key, branch);
    }
    return moves;
  }
}

/**
 * How many rows down a refresh has moved the nodes in sight. Where they differ it goes by the most of them, so that the
 * list does not follow one node that moves away, and in a tie by the active node or else the first.
 */
export function shiftOf<Node extends OutlineNode>(
  inSight: Moves<Node>,
  before: Layout<Node>,
  after: Layout<Node>,
): number {
  const votes = new Map<number, number>();
  for (const old of before.branchesInSight) {
    const moved = inSight.get(old.key);
    if (!moved) continue;
    const shift = after.rowOf(moved) - before.rowOf(old);
    votes.set(shift, (votes.get(shift) ?? 0) + (old === before.outline.activeBranch ? 1.5 : 1));
  }
  const [winner] = [...votes].sort(([, one], [, other]) => other - one);
  return winner?.[0] ?? 0;
}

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
   * The outline that takes the place of one from the result before, with the same rows fetched so that none flickers.
   * It never rejects: the view asks again for what did not come, and then says why.
   */
  async like(before: Outline<Node>, openNodesIn: (search: string) => OpenNodes): Promise<Outline<Node>> {
    const outline = await this.fetch(before.query).catch(() => this.whole);
    const layOut = (): Layout<Node> => new Layout(outline, openNodesIn(outline.query.search));
    const loadRows = async (): Promise<void> => {
      if (before.isVisited && before.activeBranch) await outline.locate([before.activeBranch.key]);
      // What arrives may move the rows, and the person may scroll or open more meanwhile.
      for (let layout = layOut(); layout.lacks(before.rowsInSight); layout = layOut()) {
        await layout.load(before.rowsInSight);
      }
    };
    await loadRows().catch(() => {});
    return outline;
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

  /** Of the nodes with these keys, each that the next result still has, by its key here. */
  async followTo(next: Outlines<Node>, keys: string[]): Promise<Map<string, Branch<Node>>> {
    const followed = (await this.source.keysIn?.(next.source, keys)) ?? keys;
    await next.whole.locate(followed.filter((key) => key !== undefined));
    const moves = new Map<string, Branch<Node>>();
    for (const [index, key] of keys.entries()) {
      const branch = next.whole.find(followed[index]);
      if (branch) moves.set(key, branch);
    }
    return moves;
  }
}

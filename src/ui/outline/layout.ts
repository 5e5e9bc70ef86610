// Which nodes of an outline are open, as plain JSON that outlives a refresh, and the rows that follow from that.

import { useRef } from 'preact/hooks';
import { isObject, type Json, type JsonObject } from '../../base/json.ts';
import { memo } from '../../base/kept.ts';
import { lastAtMost, type OutlineNode, type OutlineQuery } from '../../protocol/outline.ts';
import type { PartLink } from '../view-props.ts';
import { type Branch, isBranch, type Outline, type Slot } from './outline.ts';

/** So many of the latest keys are kept, of open nodes and of closed ones. Each refresh has to find them all again. */
const MAX_KEYS = 5_000;

/** `levels` says which nodes are open, but for those whose keys are in the two lists. */
export type OpenNodes = {
  /** That many from the top, or all, or those that lead to a search's matches. */
  levels: number | 'all' | 'matches';
  open: string[];
  closed: string[];
};

export function openTo(levels: OpenNodes['levels']): OpenNodes {
  return { levels, open: [], closed: [] };
}

const MATCHES_OPEN = openTo('matches');
const NONE_OPEN = openTo(0);

export interface OpenState {
  /** Gives the same object until the state changes. */
  read(search: string): OpenNodes;
  write(search: string, openNodes: OpenNodes): void;
}

/**
 * What is open in the whole, and apart from that what is open among the matches of the last search. `firstOpen` is
 * asked until it gives an answer, which then stands, so that a refresh closes nothing.
 */
export function useOpenState(link: PartLink, firstOpen: () => OpenNodes | undefined): OpenState {
  const inWhole = link.state<Json>('open nodes', null);
  const inMatches = link.state<Json>('open matches', null);
  const first = useRef<OpenNodes>(undefined);
  first.current ??= firstOpen();
  return {
    read(search) {
      if (search === '') return (isObject(inWhole.value) && checked(inWhole.value)) || first.current || NONE_OPEN;
      const state = inMatches.value;
      return (isObject(state) && state.search === search && checked(state)) || MATCHES_OPEN;
    },
    write(search, openNodes) {
      if (search === '') inWhole.value = openNodes;
      else inMatches.value = { search, ...openNodes };
    },
  };
}

/** State that a host has kept may be anything. This gives nothing unless it has the right form. */
const checked = memo(({ levels, open, closed }: JsonObject): OpenNodes | undefined => {
  if (typeof levels !== 'number' && levels !== 'all' && levels !== 'matches') return undefined;
  if (!Array.isArray(open) || !Array.isArray(closed)) return undefined;
  const keysIn = (list: Json[]): string[] => list.filter((key) => typeof key === 'string').slice(-MAX_KEYS);
  return { levels, open: keysIn(open), closed: keysIn(closed) };
});

export function withOpen(before: OpenNodes, keys: string[], isOpen: boolean): OpenNodes {
  const changed = new Set(keys);
  const open = before.open.filter((key) => !changed.has(key));
  const closed = before.closed.filter((key) => !changed.has(key));
  (isOpen ? open : closed).push(...changed);
  return { levels: before.levels, open: open.slice(-MAX_KEYS), closed: closed.slice(-MAX_KEYS) };
}

/** The page opens a few levels by itself. To open all or the way to all matches, it needs the server's count of rows. */
export function queryFor(search: string, { levels }: OpenNodes): OutlineQuery {
  return { search, open: typeof levels === 'number' ? 'none' : levels };
}

/** Rows that follow one another: a single branch, or any number of rows that have not arrived. */
interface Run<Node> {
  row: number;
  length: number;
  /** That of its first row. */
  slot: Slot<Node>;
}

/** The rows of an outline at one moment. It is made anew when nodes arrive, open or close. */
export class Layout<Node extends OutlineNode> {
  readonly outline: Outline<Node>;
  /** The nodes that the person has opened or closed. The rows are right only once these have been looked for. */
  readonly keys: string[];
  length = 0;
  readonly #levels: number;
  readonly #chosen = new Map<string, boolean>();
  readonly #runs: Run<Node>[] = [];
  readonly #rows = new Map<Slot<Node>, number>();

  constructor(outline: Outline<Node>, { levels, open, closed }: OpenNodes) {
    this.outline = outline;
    this.keys = [...open, ...closed];
    // An outline in which all starts open needs no levels. Until that is here, what has arrived is opened.
    this.#levels = typeof levels === 'number' ? levels : { all: Infinity, matches: 0 }[levels];
    for (const key of open) this.#chosen.set(key, true);
    for (const key of closed) this.#chosen.set(key, false);
    this.#addRowsUnder(undefined);
  }

  /** If the active node is hidden, the closed node above it stands in. */
  get activeRow(): number {
    return this.rowOf(this.outline.active.value);
  }

  /** Those of the rows that were last drawn whose nodes have arrived. */
  get branchesInSight(): Branch<Node>[] {
    const rows = this.outline.rowsInSight.filter((row) => row < this.length);
    return rows.map((row) => this.slotAt(row)).filter(isBranch);
  }

  isOpen({ key, size, depth, node }: Branch<Node>): boolean {
    if (size === 0) return false;
    return this.#chosen.get(key) ?? (node.rows !== undefined || depth < this.#levels);
  }

  /** Whether a branch has a row, which it does while all above it are open. */
  shows(branch: Branch<Node>): boolean {
    return this.#rows.has(branch);
  }

  /** The row must be from 0 up to `length`. */
  slotAt(row: number): Slot<Node> {
    const { slot, row: first } = this.#runs[this.#runAt(row)] as Run<Node>;
    return row === first ? slot : { parent: slot.parent, offset: slot.offset + row - first };
  }

  /** The row of a slot, or that of the closed node which hides it. */
  rowOf(wanted: Slot<Node>): number {
    const slot = this.outline.resolve(wanted);
    const { parent, offset } = slot;
    if (isBranch(slot)) return this.#rows.get(slot) ?? (parent ? this.rowOf(parent) : 0);
    for (const { row, length, slot: first } of this.#runs) {
      const isInRun = first.parent === parent && offset >= first.offset && offset < first.offset + length;
      if (isInRun) return row + offset - first.offset;
    }
    return parent ? this.rowOf(parent) : 0;
  }

  /** Whether `load` has anything to fetch for these rows. */
  lacks(rows: number[]): boolean {
    return this.outline.lacks(this.keys) || rows.some((row) => row < this.length && !isBranch(this.slotAt(row)));
  }

  /** Fetches the nodes that the person has opened or closed, or else these rows. Rows may then be in other places. */
  async load(rows: number[]): Promise<void> {
    if (this.outline.lacks(this.keys)) return this.outline.locate(this.keys);
    for (const row of rows) if (row < this.length) await this.outline.load(this.slotAt(row));
  }

  /** The first `most` branches that pass a test, from one row up or down to another. It fetches those that it must. */
  async between(from: number, to: number, most: number, test: (node: Node) => boolean): Promise<Branch<Node>[]> {
    const branches: Branch<Node>[] = [];
    const step = to < from ? -1 : 1;
    for (let row = from; row !== to + step && branches.length < most; row += step) {
      const branch = await this.outline.load(this.slotAt(row));
      if (test(branch.node)) branches.push(branch);
    }
    return branches;
  }

  /** The first row from this one on whose label starts with a text in small letters. After the last comes the first. */
  async nextStarting(from: number, text: string): Promise<Slot<Node> | undefined> {
    const ranges = [
      { start: from, end: this.length },
      { start: 0, end: from },
    ];
    for (const { start, end } of ranges) {
      for (let row = start; row < end; ) {
        const run = this.#runs[this.#runAt(row)] as Run<Node>;
        const length = Math.min(end, run.row + run.length) - row;
        const index = await this.outline.firstStarting(this.slotAt(row), length, text);
        if (index !== undefined) return this.slotAt(row + index);
        row += length;
      }
    }
    return undefined;
  }

  #runAt(row: number): number {
    return lastAtMost(this.#runs.length, (index) => (this.#runs[index] as Run<Node>).row, row);
  }

  #addRowsUnder(parent: Branch<Node> | undefined): void {
    const { members, rows } = parent ?? this.outline.top;
    let offset = 0;
    for (const member of [...members.values()].sort((one, other) => one.offset - other.offset)) {
      this.#addRun({ parent, offset }, member.offset - offset);
      this.#rows.set(member, this.length);
      this.#addRun(member, 1);
      if (this.isOpen(member)) this.#addRowsUnder(member);
      offset = member.offset + 1 + (member.node.rows ?? 0);
    }
    this.#addRun({ parent, offset }, rows - offset);
  }

  #addRun(slot: Slot<Node>, length: number): void {
    if (length === 0) return;
    this.#runs.push({ row: this.length, length, slot });
    this.length += length;
  }
}

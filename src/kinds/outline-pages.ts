// Answers the requests of protocol/outline.ts for any kind that can describe its content as a `Listing`. It runs on the
// server, or in the page if the content came whole.
import type { Fields } from '../base/intake.ts';
import { jsonLength } from '../base/json-length.ts';
import type { Work } from '../base/work.ts';
import { readChoice, readCount, readList, readText } from '../data/arguments.ts';
import {
  lastAtMost,
  OPENINGS,
  type OutlineNode,
  type OutlineQuery,
  type OutlineTop,
  PAGE_ROWS,
} from '../protocol/outline.ts';

/** The first nodes take at most this many characters. More would only slow the first paint. */
const FIRST_NODES_LENGTH = 40_000;
const MAX_LIST_LENGTH = 10_000;
/** The rows under a node are counted anew each time, unless there are this many. */
const MANY_ROWS = 1_000;
const ROWS_PER_STEP = 1_024;

/** A kind's content as one query lists it. An `Item` is the kind's own way to refer to a node. */
export interface Listing<Item, Facts> {
  /** It has no row. Its members are the nodes at the top. */
  root: Item;
  matches?: OutlineTop<never>['matches'];
  sizeOf(item: Item): number;
  memberAt(item: Item, at: number): Item;
  /** What the kind's view draws of a node. */
  factsOf(item: Item): Facts;
  /** What the person types to go to a node. */
  labelOf(item: Item): string;
  /** The way to each of these keys that is listed. */
  waysTo(keys: string[]): Work<number[][]>;
  /** Absent if every node starts closed. */
  opening?: {
    /** It is true for the root, and false for all that is inside a node that starts closed. */
    startsOpen(item: Item): boolean;
    /** Keeps the `RowOffsets` of large nodes for later requests. */
    recall(item: Item): RowOffsets | undefined;
    keep(item: Item, offsets: RowOffsets): void;
  };
}

/** For a node that starts open, the row of each member under it, and last the number of all those rows. */
export type RowOffsets = ArrayLike<number>;

/** An item, with its position and the rows that it has before the person opens or closes any. */
interface Member<Item> {
  item: Item;
  at: number;
  offset: number;
  rows: number;
}

/** An id that is empty or blank stands for a missing one, so it cannot tell that two nodes are the same. */
export function isRealId(id: unknown): boolean {
  if (typeof id === 'string') return id.trim() !== '';
  return id != null && (typeof id !== 'object' || Object.keys(id).length > 0);
}

export function readOutlineQuery({ search, open }: Fields): OutlineQuery {
  return { search: readText('search', search ?? ''), open: readChoice('open', open ?? 'none', OPENINGS) };
}

/** Whether the answer may take a pass over all of the content. */
export function isHeavy(request: Fields): boolean {
  const { search, open } = readOutlineQuery(request);
  return search !== '' || open !== 'none' || request.want === 'starting';
}

export function readWay({ way }: Fields): number[] {
  return readList('way', way, MAX_LIST_LENGTH, '[0, 4]').map((at) => readCount('Each step of way', at, 0));
}

/** The top of a listing in which all starts closed. It has the first members of each node, level by level, that fit. */
export function firstTop<Item, Facts>(listing: Listing<Item, Facts>, room: number): OutlineTop<Facts & OutlineNode> {
  const size = listing.sizeOf(listing.root);
  const top: OutlineTop<Facts & OutlineNode> = { size, rows: size, nodes: [] };
  let left = Math.min(room, FIRST_NODES_LENGTH) - jsonLength(top, Infinity);
  const parents: [item: Item, index: number | undefined][] = [[listing.root, undefined]];
  for (const [parent, index] of parents) {
    const end = Math.min(listing.sizeOf(parent), PAGE_ROWS);
    for (let at = 0; at < end; at++) {
      const member = memberOf(listing, parent, at, undefined);
      const node = nodeOf(listing, member, index);
      left -= jsonLength(node, left) + 1;
      if (left < 0) return top;
      parents.push([member.item, top.nodes.length]);
      top.nodes.push(node);
    }
  }
  return top;
}

/** Answers an untrusted `OutlineRequest`. As in other kinds, one with only an `offset` gets a page of rows. */
export function* answerOutline<Item, Facts>(listing: Listing<Item, Facts>, request: Fields): Work<unknown> {
  const way = readWay(request);
  const offset = readCount('offset', request.offset, 0);
  switch (readChoice('want', request.want ?? 'rows', ['top', 'rows', 'ways', 'starting'])) {
    case 'top': {
      const { root, matches } = listing;
      const size = listing.sizeOf(root);
      const rows = (yield* offsetsIn(listing, root))?.[size] ?? size;
      return { size, rows, matches, nodes: yield* pageOf(listing, [], 0) } satisfies OutlineTop<OutlineNode>;
    }
    case 'rows':
      return yield* pageOf(listing, way, offset);
    case 'ways': {
      const keys = readList('keys', request.keys, MAX_LIST_LENGTH, '["a"]').map(String);
      return yield* nodesOnWays(listing, yield* listing.waysTo(keys));
    }
    case 'starting': {
      const text = readText('text', request.text);
      const end = offset + readCount('length', request.length, 0);
      const parent = (yield* membersOnWay(listing, way)).at(-1)?.item ?? listing.root;
      const starts = ({ item }: Member<Item>, row: number): boolean =>
        row >= offset && listing.labelOf(item).toLowerCase().startsWith(text);
      return (yield* findRow(listing, parent, [offset, end], starts)) ?? null;
    }
  }
}

function* pageOf<Item, Facts>(listing: Listing<Item, Facts>, way: number[], offset: number): Work<OutlineNode[]> {
  const leading = yield* membersOnWay(listing, way);
  const nodes = leading.map((member, depth) => nodeOf(listing, member, depth > 0 ? depth - 1 : undefined));
  const indexes = new Map(leading.map(({ item }, index) => [item, index]));
  const add = (member: Member<Item>, _: number, parent: Item): false => {
    indexes.set(member.item, nodes.length);
    nodes.push(nodeOf(listing, member, indexes.get(parent)));
    return false;
  };
  yield* findRow(listing, leading.at(-1)?.item ?? listing.root, [offset, offset + PAGE_ROWS], add);
  return nodes;
}

/** A node that is on several ways is given once. */
function* nodesOnWays<Item, Facts>(listing: Listing<Item, Facts>, ways: number[][]): Work<OutlineNode[]> {
  const nodes: OutlineNode[] = [];
  const indexes = new Map<string, number>();
  for (const way of ways) {
    let parent: number | undefined;
    for (const member of yield* membersOnWay(listing, way)) {
      const place = `${parent} ${member.at}`;
      if (!indexes.has(place)) {
        indexes.set(place, nodes.length);
        nodes.push(nodeOf(listing, member, parent));
      }
      parent = indexes.get(place);
    }
    yield;
  }
  return nodes;
}

function* membersOnWay<Item>(listing: Listing<Item, unknown>, way: number[]): Work<Member<Item>[]> {
  const members: Member<Item>[] = [];
  for (const at of way) {
    const parent = members.at(-1)?.item ?? listing.root;
    if (at >= listing.sizeOf(parent)) throw new RangeError('There is no such node.');
    members.push(memberOf(listing, parent, at, yield* offsetsIn(listing, parent)));
  }
  return members;
}

/**
 * Goes through a range of the rows under a node, and gives the first that passes the test. If the range begins inside a
 * node, that node is tested too. `firstRow` is the number of the first row under `parent`.
 */
function* findRow<Item>(
  listing: Listing<Item, unknown>,
  parent: Item,
  [from, to]: [number, number],
  test: (member: Member<Item>, row: number, parent: Item) => boolean,
  firstRow = 0,
): Work<number | undefined> {
  const offsets = yield* offsetsIn(listing, parent);
  const size = listing.sizeOf(parent);
  const skipped = Math.max(0, from - firstRow);
  const first = offsets ? lastAtMost(offsets.length, (at) => offsets[at] as number, skipped) : skipped;
  for (let at = first; at < size && firstRow + (offsets?.[at] ?? at) < to; at++) {
    const member = memberOf(listing, parent, at, offsets);
    const row = firstRow + member.offset;
    if (test(member, row, parent)) return row;
    const inside = member.rows > 0 ? yield* findRow(listing, member.item, [from, to], test, row + 1) : undefined;
    if (inside !== undefined) return inside;
    if (at % ROWS_PER_STEP === 0) yield;
  }
  return undefined;
}

/** Gives nothing for a node that starts closed, since each of its members then has one row. */
function* offsetsIn<Item>(listing: Listing<Item, unknown>, parent: Item): Work<RowOffsets | undefined> {
  const { opening } = listing;
  if (!opening?.startsOpen(parent)) return undefined;
  const kept = opening.recall(parent);
  if (kept) return kept;
  const size = listing.sizeOf(parent);
  const offsets = [0];
  let rows = 0;
  for (let at = 0; at < size; at++) {
    const member = listing.memberAt(parent, at);
    const members = listing.sizeOf(member);
    const inside = members > 0 ? yield* offsetsIn(listing, member) : undefined;
    const before = rows;
    rows += 1 + (inside?.[members] ?? 0);
    offsets.push(rows);
    if (Math.floor(rows / ROWS_PER_STEP) > Math.floor(before / ROWS_PER_STEP)) yield;
  }
  if (rows >= MANY_ROWS) opening.keep(parent, Uint32Array.from(offsets));
  return offsets;
}

function memberOf<Item>(
  listing: Listing<Item, unknown>,
  parent: Item,
  at: number,
  offsets: RowOffsets | undefined,
): Member<Item> {
  const offset = offsets?.[at] ?? at;
  const nextOffset = offsets?.[at + 1] ?? at + 1;
  return { item: listing.memberAt(parent, at), at, offset, rows: nextOffset - offset - 1 };
}

function nodeOf<Item, Facts>(
  listing: Listing<Item, Facts>,
  { item, at, offset, rows }: Member<Item>,
  parent: number | undefined,
): Facts & OutlineNode {
  const size = listing.sizeOf(item);
  return {
    ...listing.factsOf(item),
    ...(parent !== undefined && { parent }),
    at,
    ...(size > 0 && { size }),
    ...(offset !== at && { offset }),
    ...(rows > 0 && { rows }),
  };
}

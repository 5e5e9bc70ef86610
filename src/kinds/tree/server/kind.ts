// The server's half of a tree: the check of its nodes, its summary, its rows for the model, and its first view.
import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { type Claim, listOffers, shareOut } from '../../../base/samples.ts';
import { count, heading, listWithin, oneLine, withSeparators } from '../../../base/text.ts';
import { runInSlices } from '../../../base/work.ts';
import type { Kind } from '../../../content/kind.ts';
import { type Grid, LISTED_TEXTS } from '../../../data/table-source.ts';
import { type Placed, placedTree, treePage, treeTop } from '../pages.ts';
import type { TreeNodeInput, TreePayload, TreeViewData } from '../types.ts';

const NODE_KEYS = ['label', 'detail', 'id', 'children'];
const MAX_NODES = 1_000_000;
const MAX_ID_LENGTH = 4_096;
/** For each node's place and key, and its share of the last search. */
const PLACED_BYTES = 120;

export const tree: Kind<TreePayload, TreeViewData> = {
  keys: ['nodes', 'title'],
  parse(fields, intake) {
    let total = 0;
    const nodes = (value: unknown): TreeNodeInput[] => intake.list(value, node);
    // An id is never cut, so it must fit in a page.
    const id = (value: unknown): Json => {
      const copy = intake.json(value);
      const fits = jsonLength(copy, MAX_ID_LENGTH) <= MAX_ID_LENGTH;
      return fits ? copy : intake.fail(`it is longer than the limit of ${count(MAX_ID_LENGTH, 'character')}`);
    };
    const node = (item: unknown): TreeNodeInput => {
      if (++total > MAX_NODES) intake.fail(`it has more than the limit of ${count(MAX_NODES, 'node')}`);
      return intake.item(item, NODE_KEYS, (given) => ({
        ...intake.optional(given, 'id', id),
        label: intake.required(given, 'label', intake.label),
        ...intake.optional(given, 'detail', intake.label),
        ...intake.optional(given, 'children', nodes),
      }));
    };
    return { nodes: intake.required(fields, 'nodes', nodes), ...intake.optional(fields, 'title', intake.string) };
  },

  summarize,

  grid,

  extraBytes: (payload) => PLACED_BYTES * placedTree(payload).nodes.length,

  async view(payload, room) {
    const frame = { title: payload.title, total: placedTree(payload).nodes.length };
    const left = room - jsonLength({ ...frame, whole: 0 }, Infinity);
    const whole = jsonLength(payload.nodes, left) <= left && JSON.stringify(payload.nodes);
    if (whole && jsonLength(whole, left) <= left) return { ...frame, whole };
    return { ...frame, top: await runInSlices(treeTop(payload, left)) };
  },

  page: (payload, request, _, signal) => treePage(payload, request, signal),
};

/** Lists as many whole levels as fit. A node of the last says how many children it has, and names those that fit. */
function summarize(payload: TreePayload, room: number): string {
  const { nodes } = placedTree(payload);
  const levels = nodes.reduce((most, { depth }) => Math.max(most, depth + 1), 0);
  const first = `${heading('Tree', payload.title)}: ${count(nodes.length, 'node')} in ${count(levels, 'level')}.`;
  const deepest = deepestThatFits(nodes, room - first.length);
  const listed = nodes.filter(({ depth }) => depth <= deepest);
  const line = (placed: Placed): string => lineOf(placed, placed.depth === deepest);
  const spare = listed.slice(0, room).reduce((left, placed) => left - line(placed).length - 1, room - first.length);
  if (spare <= 0) return listWithin(first, listed, room, line);
  const claims = listed.map((placed) => claimOf(placed, placed.depth === deepest, spare));
  return [first, ...shareOut(claims, spare)].join('\n');
}

/** Such as `- orders [3 inside: id, placed, total]`, or `- orders [40 inside, such as id, placed]`. */
function claimOf(placed: Placed, isClosed: boolean, room: number): Claim {
  const { members } = placed;
  const least = lineOf(placed, isClosed);
  const texts = isClosed ? members.slice(0, LISTED_TEXTS).map(({ node }) => node.label) : [];
  const offers = listOffers('label', texts, texts.length === members.length, room).map(({ text, price, isWhole }) => ({
    text: `${least.slice(0, -1)}${isWhole ? ': ' : ', such as '}${text}]`,
    price,
  }));
  return { least, offers };
}

function lineOf({ node: { label, detail }, depth, members }: Placed, isClosed: boolean): string {
  const shownDetail = detail ? ` (${oneLine(detail, 60)})` : '';
  const inside = isClosed && members.length > 0 ? ` [${withSeparators(members.length)} inside]` : '';
  return `${'  '.repeat(depth)}- ${oneLine(label, 60)}${shownDetail}${inside}`;
}

/** The depth down to which all lines fit in `room`. It is 0 even if the roots do not fit. */
function deepestThatFits(nodes: Placed[], room: number): number {
  const lengths: number[] = [];
  for (const placed of nodes) {
    const soFar = lengths[placed.depth] ?? 0;
    // The extra characters are for the line break, and for the counts that some lines end with.
    if (soFar <= room) lengths[placed.depth] = soFar + lineOf(placed, false).length + 4;
  }
  let left = room;
  for (const [depth, length] of lengths.entries()) {
    left -= length;
    if (left < 0) return Math.max(0, depth - 1);
  }
  return Math.max(0, lengths.length - 1);
}

function grid(payload: TreePayload): Grid {
  const { nodes } = placedTree(payload);
  const hasIds = nodes.some(({ node }) => node.id !== undefined);
  function* rows(): Generator<Json[]> {
    for (const { node, parent, depth, members } of nodes) {
      const ids = hasIds ? ([node.id ?? null, parent?.node.id ?? null] as Json[]) : [];
      yield [node.label, node.detail ?? null, parent?.node.label ?? null, depth, members.length, ...ids];
    }
  }
  const headers = ['label', 'detail', 'parent', 'depth', 'children', ...(hasIds ? ['id', 'parent id'] : [])];
  return { headers, rows: rows() };
}

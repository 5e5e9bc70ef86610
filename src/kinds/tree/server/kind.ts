import { firstThatFit } from '../../../base/first-that-fit.ts';
import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { memo } from '../../../base/memo.ts';
import { clip, count, heading, listWithin, oneLine, withSeparators } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { readCount } from '../../../data/arguments.ts';
import type { TreeNodeInput, TreePayload, TreeRow, TreeViewData } from '../types.ts';

const MAX_NODES = 1_000_000;
const MAX_TEXT_LENGTH = 300;
const MAX_ID_LENGTH = 4_096;
const PAGE_LENGTH = 360_000;
const PLACED_BYTES = 66;

interface Placed {
  node: TreeNodeInput;
  id: number;
  depth: number;
  parent: Placed | undefined;
}

const flatten = memo(({ nodes }: TreePayload): Placed[] => {
  const placed: Placed[] = [];
  const visit = (node: TreeNodeInput, parent: Placed | undefined): void => {
    const here = { node, id: placed.length, depth: parent ? parent.depth + 1 : 0, parent };
    placed.push(here);
    for (const child of node.children ?? []) visit(child, here);
  };
  for (const node of nodes) visit(node, undefined);
  return placed;
});

export const tree: Kind<TreePayload, TreeViewData> = {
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
      return intake.object(item, (given) => ({
        ...intake.optional(given, 'id', id),
        label: intake.required(given, 'label', intake.label),
        ...intake.optional(given, 'detail', intake.label),
        ...intake.optional(given, 'children', nodes),
      }));
    };
    return { nodes: intake.required(fields, 'nodes', nodes), ...intake.optional(fields, 'title', intake.string) };
  },

  summarize(payload, room) {
    const placed = flatten(payload);
    const levels = placed.reduce((most, { depth }) => Math.max(most, depth + 1), 0);
    const first = `${heading('Tree', payload.title)}: ${count(placed.length, 'node')} in ${count(levels, 'level')}.`;
    const line = ({ node, depth }: Placed, closed: boolean): string => {
      const hidden = closed && node.children?.length ? ` [${withSeparators(node.children.length)} inside]` : '';
      return `${'  '.repeat(depth)}- ${oneLine(node.label, 60)}${node.detail ? ` (${oneLine(node.detail, 60)})` : ''}${hidden}`;
    };
    const { rows, deepest } = topLevels(placed, room - first.length, (each) => line(each, false).length + 4);
    return listWithin(first, rows, room, (each) => line(each, each.depth === deepest));
  },

  grid(payload) {
    const hasIds = flatten(payload).some(({ node }) => node.id !== undefined);
    const headers = ['label', 'detail', 'parent', 'depth', 'children', ...(hasIds ? ['id', 'parent id'] : [])];
    return { headers, rows: gridRows(payload, hasIds) };
  },

  extraBytes: (payload) => PLACED_BYTES * flatten(payload).length,

  view(payload, room) {
    const placed = flatten(payload);
    const frame = { title: payload.title, total: placed.length, rootCount: payload.nodes.length };
    const left = room - jsonLength({ ...frame, rows: [] }, room);
    const { rows } = topLevels(placed, left, (each) => jsonLength(toRow(each), Infinity) + 1);
    return { ...frame, rows: firstThatFit(rows.length, left, (index) => toRow(rows[index] as Placed)) };
  },

  page(payload, query) {
    const placed = flatten(payload);
    const offset = readCount('offset', query.offset, 0);
    return firstThatFit(placed.length - offset, PAGE_LENGTH, (index) => toRow(placed[offset + index] as Placed));
  },
};

function* gridRows(payload: TreePayload, hasIds: boolean): Generator<Json[]> {
  for (const { node, parent, depth } of flatten(payload)) {
    const ids = hasIds ? ([node.id ?? null, parent?.node.id ?? null] as Json[]) : [];
    yield [node.label, node.detail ?? null, parent?.node.label ?? null, depth, node.children?.length ?? 0, ...ids];
  }
}

/** The nodes of as many whole levels as fit in `room`, and always the roots. */
function topLevels(
  placed: Placed[],
  room: number,
  size: (each: Placed) => number,
): { rows: Placed[]; deepest: number } {
  const sizes: number[] = [];
  for (const each of placed) {
    const sofar = sizes[each.depth] ?? 0;
    if (sofar <= room) sizes[each.depth] = sofar + size(each);
  }
  let deepest = 0;
  for (let left = room - (sizes[0] ?? 0); (sizes[deepest + 1] ?? Infinity) <= left; )
    left -= sizes[++deepest] as number;
  return { rows: placed.filter(({ depth }) => depth <= deepest), deepest };
}

function toRow({ id, depth, node: { id: ownId, label, detail = '', children } }: Placed): TreeRow {
  const row: TreeRow = [id, depth, children?.length ?? 0, clip(label, MAX_TEXT_LENGTH)];
  if (detail || ownId !== undefined) row.push(clip(detail, MAX_TEXT_LENGTH));
  if (ownId !== undefined) row.push(ownId as Json);
  return row;
}

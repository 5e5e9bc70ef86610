import { firstThatFit } from '../../../base/first-that-fit.ts';
import type { Fields } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { clip, count, heading, listWithin, oneLine, withSeparators } from '../../../base/text.ts';
import { readCount } from '../../../data/arguments.ts';
import type { Grid } from '../../../data/grid.ts';
import type { TreePayload, TreeRow, TreeViewData } from '../types.ts';
import { flatten, type Placed } from './placed.ts';

const MAX_TEXT_LENGTH = 300;
const PAGE_LENGTH = 360_000;

export function summarizeTree(payload: TreePayload, room: number): string {
  const placed = flatten(payload);
  const levels = placed.reduce((most, { depth }) => Math.max(most, depth + 1), 0);
  const first = `${heading('Tree', payload.title)}: ${count(placed.length, 'node')} in ${count(levels, 'level')}.`;
  const line = ({ node, depth }: Placed, closed: boolean): string => {
    const hidden = closed && node.children?.length ? ` [${withSeparators(node.children.length)} inside]` : '';
    return `${'  '.repeat(depth)}- ${oneLine(node.label, 60)}${node.detail ? ` (${oneLine(node.detail, 60)})` : ''}${hidden}`;
  };
  const { rows, deepest } = topLevels(placed, room - first.length, (each) => line(each, false).length + 4);
  return listWithin(first, rows, room, (each) => line(each, each.depth === deepest));
}

export function treeGrid(payload: TreePayload): Grid {
  const hasIds = flatten(payload).some(({ node }) => node.id !== undefined);
  const headers = ['label', 'detail', 'parent', 'depth', 'children', ...(hasIds ? ['id', 'parent id'] : [])];
  return { headers, rows: gridRows(payload, hasIds) };
}

export function treeView(payload: TreePayload, room: number): TreeViewData {
  const placed = flatten(payload);
  const frame = { title: payload.title, total: placed.length, rootCount: payload.nodes.length };
  const left = room - jsonLength({ ...frame, rows: [] }, room);
  const { rows } = topLevels(placed, left, (each) => jsonLength(toRow(each), Infinity) + 1);
  return { ...frame, rows: firstThatFit(rows.length, left, (index) => toRow(rows[index] as Placed)) };
}

export function treePage(payload: TreePayload, query: Fields): TreeRow[] {
  const placed = flatten(payload);
  const offset = readCount('offset', query.offset, 0);
  return firstThatFit(placed.length - offset, PAGE_LENGTH, (index) => toRow(placed[offset + index] as Placed));
}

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
    const soFar = sizes[each.depth] ?? 0;
    if (soFar <= room) sizes[each.depth] = soFar + size(each);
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

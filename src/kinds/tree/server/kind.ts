import type { Fields } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { firstThatFit, jsonLength } from '../../../base/json-length.ts';
import { clip, count, heading, listWithin, oneLine, withSeparators } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { MAX_SELECTED, readCount, readList } from '../../../data/arguments.ts';
import type { Grid } from '../../../data/table-source.ts';
import { flatten, type Placed } from '../pages.ts';
import {
  MAX_TEXT_LENGTH,
  selectedNode,
  type TreeNodeInput,
  type TreePayload,
  type TreeRow,
  type TreeViewData,
} from '../types.ts';

const NODE_KEYS = ['label', 'detail', 'id', 'children'];
const MAX_NODES = 1_000_000;
const MAX_ID_LENGTH = 4_096;
const PLACED_BYTES = 66;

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

  summarize: summarizeTree,
  grid: treeGrid,
  extraBytes: (payload) => PLACED_BYTES * flatten(payload).length,
  view: treeView,
  page: treePage,
};

const PAGE_LENGTH = 360_000;
const MAX_SELECTED_LENGTH = 16_000_000;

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

/** The rows from `offset` on, or with `ids` those nodes as an action gets them. */
export function treePage(payload: TreePayload, query: Fields): TreeRow[] | Json[] {
  const placed = flatten(payload);
  if (query.ids !== undefined) return wholeNodes(placed, readList('ids', query.ids, MAX_SELECTED, '[0, 4]'));
  const offset = readCount('offset', query.offset, 0);
  return firstThatFit(placed.length - offset, PAGE_LENGTH, (index) => toRow(placed[offset + index] as Placed));
}

function wholeNodes(placed: Placed[], ids: unknown[]): Json[] {
  const labelsTo = (each: Placed | undefined): string[] => (each ? [...labelsTo(each.parent), each.node.label] : []);
  const nodes = firstThatFit(ids.length, MAX_SELECTED_LENGTH, (index) => {
    const each = placed[readCount('id', ids[index], 0)];
    if (!each) throw new RangeError('There is no such node.');
    return selectedNode(each.node.id as Json | undefined, labelsTo(each), each.node.detail);
  });
  if (nodes.length === ids.length) return nodes;
  throw new RangeError(`The selection is over ${count(MAX_SELECTED_LENGTH, 'character')} of JSON. Select less.`);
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

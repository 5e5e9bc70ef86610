// The table that a question about JSON is asked of: the one at the question's path, or else the one that it implies.
import { isObject, pathTo } from '../../../base/json.ts';
import { memo } from '../../../base/kept.ts';
import { runInSlices } from '../../../base/work.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { MemorySource } from '../../../data/memory/memory-source.ts';
import type { Grid, TableSource } from '../../../data/table-source.ts';
import { HeldJson, lastKept } from '../held-json.ts';
import type { AskedJson, JsonPayload } from '../types.ts';
import { gridOf, rowsAt } from './grid.ts';
import { recordListsIn, shapeOf, type ValueShape } from './shape.ts';

const LISTED_PATHS = 20;

interface LastTable {
  path: string;
  source: Promise<TableSource>;
  /** With its last answer. */
  bytes: number;
}

/** Any number of paths may be asked about, so a part keeps only the table of the last one. */
const slotOf = memo((_: PartAccess): { last?: LastTable } => ({}));

export async function tableAt(payload: JsonPayload, asked: string, part: PartAccess): Promise<TableSource> {
  const path = asked || (await impliedPath(HeldJson.of(payload, part), part));
  const slot = slotOf(part);
  if (slot.last?.path === path) return slot.last.source;
  const grow = (bytes: number): void => {
    if (slot.last !== table) return;
    table.bytes += bytes;
    part.grow(bytes);
  };
  const make = async (): Promise<TableSource> => {
    const grid = await gridAt(payload, path, part, grow);
    const source = await runInSlices(MemorySource.of(grid, { zones: part.zones, kept: lastKept(grow) }));
    grow(source.bytes + 2 * path.length);
    return source;
  };
  const table: LastTable = { path, source: make(), bytes: 0 };
  part.grow(-(slot.last?.bytes ?? 0));
  slot.last = table;
  return table.source;
}

/** `grow` is told what the cells take in memory. */
export async function gridAt(
  payload: AskedJson,
  path: string,
  part: PartAccess,
  grow = (bytes: number): void => part.grow(bytes),
): Promise<Grid> {
  const held = HeldJson.of(payload, part);
  const grid = await runInSlices(gridOf(await runInSlices(rowsAt(held, path))));
  grow(grid.rows.bytes);
  return { ...grid, locale: payload.locale, notes: [...(payload.notes ?? []), ...(grid.notes ?? [])] };
}

/** What a question with no path is about: the value if it is an array, or else its one list. */
async function impliedPath(held: HeldJson, part: PartAccess): Promise<string> {
  if (!isObject(held.root.value)) return '$';
  const paths = await part.once('lists', async () => listPaths(await runInSlices(shapeOf(held, [[held.root.value]]))));
  if (paths.length === 1) return paths[0] as string;
  throw new RangeError(
    paths.length > 1
      ? `This JSON has several lists, so pass one as path: ${paths.join(', ')}.`
      : 'This JSON has no array of records. Pass the path of any array or object to have its members as rows, or $ for the whole.',
  );
}

/** The outer lists of records. Failing those, the arrays at the top, which may be empty, or a flat object itself. */
function listPaths(shape: ValueShape): string[] {
  const records = recordListsIn(shape).flatMap(({ path, isInner }) => (isInner ? [] : [path]));
  if (records.length > 0) return records.slice(0, LISTED_PATHS);
  const inner = [...(shape.fields ?? [])].filter(([, { types }]) => types.has('array') || types.has('object'));
  if (inner.length === 0) return ['$'];
  return inner.flatMap(([key, { items }]) => (items ? [pathTo('', key)] : [])).slice(0, LISTED_PATHS);
}

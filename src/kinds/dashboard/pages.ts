// Answers the filter bar: how many rows are left, and what a column's control offers. The page runs this itself for a
// table that it has whole.
import type { Fields } from '../../base/intake.ts';
import { readColumn, readText } from '../../data/arguments.ts';
import { type ColumnInfo, isTemporal, type Zones } from '../../data/column-info.ts';
import type { Aggregate, Query } from '../../data/query.ts';
import { type Among, askCube, readAmong, readStepKeys } from '../../data/read-linked.ts';
import type { Asking, TableSource } from '../../data/table-source.ts';
import { dayStart, dayText, zoneNamed } from '../../data/values/calendar.ts';
import { readDate } from '../../data/values/dates.ts';
import { cellText } from '../../data/values/text.ts';
import { presetsFor } from './presets.ts';
import { type CountCube, MAX_PICKED_LENGTH, type Range, type RowCount, type ValueList } from './types.ts';

const LISTED_VALUES = 100;
/** A column of numbers with no more distinct values than this gets a list, and not a range. */
const FEW_VALUES = 12;
/** Distinct values are slow to count in a database, so there only whole numbers this close together are counted. */
const NARROW_RANGE = 1_000;

/**
 * `range` names a column, and gives its ends in all the rows, or null if a list suits it better. The rest is a
 * `Narrowing`. It gives the number of rows that are left; with `by` a cube of that; and with `values` the commonest
 * values of that column which contain `find`.
 */
export async function barPage(
  source: TableSource,
  request: Fields,
  zones: Zones,
  asking?: Asking,
): Promise<Range | ValueList | RowCount | CountCube | null> {
  const { range, values, find, by } = request;
  const { columns } = source;
  const names = columns.map(({ name }) => name);
  if (range != null) return rangeOf(source, readColumn(range, names), zones, asking);
  const among = readAmong(request, columns);
  if (values != null) return valuesOf(source, among, readColumn(values, names), readText('find', find ?? ''), asking);
  if (by != null) {
    const found = await askCube(source, among, { by: readStepKeys(by, columns), figures: [] }, asking);
    return found ? { cube: found.cube, notes: found.notes } : null;
  }
  const { total, notes } = await source.query({ ...among, offset: 0, limit: 0 }, asking);
  return { rows: total, notes };
}

async function valuesOf(
  source: TableSource,
  among: Among,
  column: number,
  find: string,
  asking: Asking | undefined,
): Promise<ValueList> {
  const byValue = { column: 0, descending: false };
  const query: Query = {
    ...among,
    filters: [...(among.filters ?? []), ...(find ? [{ column, op: 'contains' as const, values: [find] }] : [])],
    grouping: { keys: [{ column, name: 'value' }], aggregates: [{ op: 'count', name: 'rows' }], having: [] },
    sort: source.columns[column]?.type === 'text' ? [{ column: 1, descending: true }, byValue] : [byValue],
    offset: 0,
    limit: Math.min(LISTED_VALUES, source.live?.maxRows ?? Infinity),
  };
  const { rows, total, notes } = await source.query(query, asking);
  const listed = rows.map(({ cells: [cell, count] }): ValueList['values'][number] => {
    const isExact = typeof cell === 'number' && Math.abs(cell) <= Number.MAX_SAFE_INTEGER;
    return [isExact ? cell : cellText(cell).slice(0, MAX_PICKED_LENGTH + 1), count as number];
  });
  // Empty cells can be picked even where they are rare, since no search finds them.
  if (!find && total > rows.length && !listed.some(([value]) => value === '')) {
    const filters = [...(among.filters ?? []), { column, op: 'empty' as const, values: [] }];
    const empty = await source.query({ ...among, filters, offset: 0, limit: 0 }, asking);
    if (empty.total > 0) listed.push(['', empty.total]);
  }
  return { values: listed, unlisted: total - listed.length, notes };
}

async function rangeOf(
  source: TableSource,
  column: number,
  { timeZone }: Zones,
  asking: Asking | undefined,
): Promise<Range | null> {
  const info = source.columns[column] as ColumnInfo;
  if (info.type !== 'number' && !isTemporal(info)) return null;
  const ask = async (...ops: Aggregate['op'][]): Promise<unknown[]> => {
    const grouping = { keys: [], aggregates: ops.map((op) => ({ op, column, name: op })), having: [] };
    return (await source.query({ grouping, offset: 0, limit: 1 }, asking)).rows[0]?.shown ?? [];
  };
  const [least, most, cells] = await ask('min', 'max', 'count');
  if (least == null || most == null) return null;
  if (info.type === 'number') {
    const ends = [Number(least), Number(most)] as [number, number];
    const mayBeFew = !source.live || (ends.every(Number.isInteger) && ends[1] - ends[0] <= NARROW_RANGE);
    const distinct = mayBeFew ? Number((await ask('distinct'))[0]) : Infinity;
    // The prices of a short table are few too, but they do not repeat.
    return distinct <= Math.min(FEW_VALUES, Number(cells) / 2) ? null : { ends, presets: [] };
  }
  const [first = NaN, last = NaN] = [least, most].map((cell) => dayStart(readDate(String(cell))?.american ?? NaN));
  if (Number.isNaN(first + last)) return { ends: ['', ''], presets: [] };
  const today = dayStart(zoneNamed(info.zone ?? timeZone).clockAt(Date.now()));
  return { ends: [dayText(first), dayText(last)], presets: presetsFor(first, last, today) };
}

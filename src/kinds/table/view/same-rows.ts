// Finds the selected rows again after a refresh.
import { type Json, type JsonObject, objectOf } from '../../../base/json.ts';
import { rowNumbers } from '../../../data/arguments.ts';
import { cellText } from '../../../data/values/text.ts';
import { counterparts } from '../../../ui/counterparts.ts';
import type { PickMap } from '../../../ui/picking.ts';
import { MAX_CELL_LENGTH, type PageRow, type TablePage, type TableViewData } from '../types.ts';
import { answersTo, byKey } from './by-key.ts';
import { operandOf } from './choices.ts';
import { recordMaker } from './columns.ts';
import type { TableData } from './table-data.ts';

/** By their key. Without one, a row is only known again if every cell is as it was. */
export async function sameRows(
  picks: PickMap,
  { view: before, source }: TableData,
  next: TableData,
): Promise<PageRow[]> {
  const { view, opening } = next;
  const key = view.key === before.key ? view.key : undefined;
  const recordOf = recordMaker(view.headers);
  const identity = (record: Json): Json => (key === undefined ? record : (objectOf(record)[key] ?? null));
  // What was cut off may differ.
  const sought = [...picks].filter(
    ([, { item, partial }]) => !partial || (key !== undefined && cellText(identity(item)).length < MAX_CELL_LENGTH),
  );
  const nameOf = (record: Json): string => JSON.stringify(identity(record));
  const nameOfRow = (row: PageRow): string => nameOf(recordOf(row));
  const ids = sought.map(([id]) => id);

  if (key === undefined && isWhole(before) && isWhole(view)) {
    const recordBefore = recordMaker(before.headers);
    const namesBefore = before.rows.map((row) => nameOf(recordBefore(row)));
    const moves = counterparts(namesBefore, view.rows.map(nameOfRow));
    return before.rows.flatMap(({ id }, place) => (ids.includes(id) && view.rows[moves.get(place) ?? -1]) || []);
  }

  async function candidates(): Promise<PageRow[]> {
    if (isWhole(view)) return view.rows;
    if (key !== undefined) return withKeys(view.headers.indexOf(key));
    if (!view.live) return answersTo(byPlace(ids.filter((id) => id < view.total)), next.source);
    // Under other headers no row is as it was, and the old questions would name other columns.
    if (JSON.stringify(view.headers) !== JSON.stringify(before.headers)) return [];
    const found = opening.fetched();
    const here = new Set(found.map(({ id }) => id));
    const pages = source.pagesWith?.(ids.filter((id) => !here.has(id))) ?? [];
    for (const page of pages) found.push(...(await next.source<TablePage>(page)).rows);
    return found;
  }

  /** Those in sight have been fetched already. But in a database, other cells may mean that a key repeats. */
  async function withKeys(column: number): Promise<PageRow[]> {
    const proofOf = view.live ? JSON.stringify : nameOf;
    const here = new Map(opening.fetched().map((row) => [proofOf(recordOf(row)), row]));
    const missing = sought.flatMap(([, { item }]) => (here.has(proofOf(item)) ? [] : operandOf(identity(item))));
    const known = sought.flatMap(([, { item }]) => here.get(proofOf(item)) ?? []);
    return [...known, ...(await answersTo(byKey(column, missing), next.source))];
  }

  const alike = new Map<string, PageRow[]>();
  for (const row of new Map((await candidates()).map((each) => [each.id, each])).values()) {
    const name = nameOfRow(row);
    alike.get(name)?.push(row) ?? alike.set(name, [row]);
  }
  // In a database, a row with no key has an id that says which of several equal rows it is.
  const isKnownById = key === undefined && view.live;
  return sought.flatMap(([id, { item }]) => {
    const rows = alike.get(nameOf(item)) ?? [];
    return rows.length === 1 && !isKnownById ? rows : rows.filter((row) => row.id === id);
  });
}

function isWhole({ rows, total }: TableViewData): boolean {
  return rows.length === total;
}

function byPlace(ids: number[]): JsonObject[] {
  return ids.length > 0 ? [{ rows: rowNumbers(ids) }] : [];
}

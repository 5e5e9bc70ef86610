// Finds the selected rows again after a refresh.
import { type Json, type JsonObject, objectOf } from '../../../base/json.ts';
import { rowNumbers } from '../../../data/row-numbers.ts';
import { cellText } from '../../../data/values/text.ts';
import type { PickMap } from '../../../ui/picking.ts';
import { MAX_CELL_LENGTH, type PageRow, type TableViewData } from '../types.ts';
import { answersTo, byKey } from './by-key.ts';
import { operandOf } from './choices.ts';
import { recordMaker } from './columns.ts';
import type { Edition } from './edition.ts';

/** By their key. Without one, a row is only known again if every cell is as it was. */
export async function sameRows(picks: PickMap, before: TableViewData, next: Edition): Promise<PageRow[]> {
  const { view } = next;
  const key = view.key === before.key ? view.key : undefined;
  const recordOf = recordMaker(view.headers);
  const identity = (record: Json): Json => (key === undefined ? record : (objectOf(record)[key] ?? null));
  // What was cut off may differ.
  const sought = [...picks].filter(
    ([, { item, partial }]) => !partial || (key !== undefined && cellText(identity(item)).length < MAX_CELL_LENGTH),
  );
  const nameOf = (record: Json): string => JSON.stringify(identity(record));

  async function candidates(): Promise<PageRow[]> {
    if (view.rows.length === view.total) return view.rows;
    if (key === undefined && view.live) return next.opening.fetched();
    if (key === undefined)
      return answersTo(byPlace(sought.map(([id]) => id).filter((id) => id < view.total)), next.source);
    // Those in sight have been fetched already.
    const here = new Map(next.opening.fetched().map((row) => [nameOf(recordOf(row)), row]));
    const missing = sought.flatMap(([, { item }]) => (here.has(nameOf(item)) ? [] : operandOf(identity(item))));
    return [...here.values(), ...(await answersTo(byKey(view.headers.indexOf(key), missing), next.source))];
  }

  const alike = new Map<string, PageRow[]>();
  for (const row of new Map((await candidates()).map((each) => [each.id, each])).values()) {
    const name = nameOf(recordOf(row));
    alike.get(name)?.push(row) ?? alike.set(name, [row]);
  }
  return sought.flatMap(([id, { item }]) => {
    const rows = alike.get(nameOf(item)) ?? [];
    return rows.length === 1 ? rows : rows.filter((row) => row.id === id);
  });
}

function byPlace(ids: number[]): JsonObject[] {
  return ids.length > 0 ? [{ rows: rowNumbers(ids) }] : [];
}

// A table's selected rows: what actions and the model get of them, and how they are found again after a refresh.

import { useEffect, useMemo } from 'preact/hooks';
import { type Json, type JsonObject, objectOf, sortedJson } from '../../../base/json.ts';
import { clip, heading, rowLine } from '../../../base/text.ts';
import { rowNumbers } from '../../../data/arguments.ts';
import { askedNames, keyIndex } from '../../../data/column-info.ts';
import type { Narrowing } from '../../../data/narrowing.ts';
import { cellText } from '../../../data/values/text.ts';
import { counterparts } from '../../../ui/counterparts.ts';
import type { Entry, Picked, PickMap } from '../../../ui/picking.ts';
import { type Picks, type RangeGestures, useRange, useSelection } from '../../../ui/use-selection.tsx';
import { MAX_CELL_LENGTH, type PageRow, shownCell, type TablePage, type TableViewData } from '../types.ts';
import { operandOf } from './choices.ts';
import { distinctNames, recordMaker } from './columns.ts';
import { predicateOf } from './query.ts';
import type { RowSet } from './row-set.ts';
import type { TableData } from './rows.ts';
import { answersTo, byKey } from './source.ts';

const DESCRIBED_COLUMNS = 40;
const CELL_LENGTH = 60;
const LINE_LENGTH = 400;

export interface RowPicks {
  picks: Picks;
  gestures: RangeGestures;
  /** Finds the selected rows in the data of a refresh, and then calls `swap`. */
  carryTo(next: TableData, swap: () => void): Promise<void>;
}

/** Actions get each selected row whole, as an object by header. */
export function useRowPicks(data: TableData, shown: RowSet): RowPicks {
  const { view, link, source } = data;
  const { legend, recordOf, entryOf } = useMemo(() => rowReader(view.headers), [view]);
  const countHidden = useMemo(() => {
    const narrows = shown.query.search || shown.query.filters;
    return narrows ? async (ids: number[]) => ids.length - (await shown.countAmong(ids)) : undefined;
  }, [shown]);
  const picks = useSelection(link, {
    noun: 'row',
    heading: heading('table', view.title),
    legend: ` (${legend})`,
    fetchWhole: async (ids) => (await source<TablePage>({ ids })).rows.map(recordOf),
    countHidden,
    ...(view.live && { filterFor: (picked) => keyFilter(picked, view) }),
  });
  // A row of a live table may be drawn anew while it is selected.
  useEffect(() => {
    if (view.live && picks.shown.size > 0)
      picks.update(shown.fetched().flatMap((row) => (picks.shown.has(row.id) ? [entryOf(row)] : [])));
  }, [shown, shown.arrivals]);

  const gestures = useRange(picks, shown, async (places) => (await shown.fetch(places)).map(entryOf));
  // A database may have other rows by the time it is asked, and a note may say that the page's own answer is partial.
  const isRepeatable = !view.live && shown.notes.length === 0;
  return {
    picks,
    gestures: {
      ...gestures,
      all: (total) => gestures.all(total, isRepeatable ? predicateOf(shown.query, view) : undefined),
    },
    carryTo: (next, swap) =>
      picks.carryOver(
        async (picked) => (await sameRows(picked, data, next)).map(rowReader(next.view.headers).entryOf),
        swap,
      ),
  };
}

/** The ids of those of these rows that `among` keeps. In a database, a row with no key cannot be asked for. */
export async function idsKeptBy(among: Narrowing, picks: Entry[], { view, source }: TableData): Promise<number[]> {
  const key = keyInRecords(view);
  const keys = key === undefined ? [] : picks.map(([, { item }]) => operandOf(objectOf(item)[key]));
  const questions = view.live
    ? byKey(keyIndex(view.headers, view.key), keys).map(({ filters }) => ({
        ...among,
        filters: [...(among.filters ?? []), ...filters],
      }))
    : byPlace(picks.map(([id]) => id)).map((rows) => ({ ...among, ...rows }));
  return (await answersTo(questions, source)).map(({ id }) => id);
}

function keyInRecords({ headers, key }: TableViewData): string | undefined {
  return distinctNames(headers)[keyIndex(headers, key)];
}

/** Nothing if there is no key, or if one was cut short. */
function keyFilter(picked: Picked[], view: TableViewData): JsonObject | undefined {
  const key = keyInRecords(view);
  if (key === undefined) return undefined;
  const value = picked.map(({ item }) => operandOf(objectOf(item)[key]));
  return value.some((each) => String(each).length >= MAX_CELL_LENGTH)
    ? undefined
    : { column: askedNames(view.headers)[keyIndex(view.headers, view.key)] as string, op: 'exactly', value };
}

function rowReader(headers: string[]): { legend: string; recordOf(row: PageRow): Json; entryOf(row: PageRow): Entry } {
  const [legend, recordOf] = [lineOf(headers), recordMaker(headers)];
  function entryOf(row: PageRow): Entry {
    const { line, abridged } = lineOf(row.cells.slice(0, DESCRIBED_COLUMNS).map((_, column) => shownCell(row, column)));
    return [row.id, { item: recordOf(row), line, abridged: abridged || legend.abridged, partial: row.cut }];
  }
  return { legend: legend.line, recordOf, entryOf };
}

function lineOf(cells: Json[]): { line: string; abridged: boolean } {
  const described = cells.slice(0, DESCRIBED_COLUMNS);
  const line = clip(rowLine(described, CELL_LENGTH), LINE_LENGTH);
  return { line, abridged: cells.length > described.length || line !== rowLine(described, LINE_LENGTH) };
}

/** By their key. Without one, a row is only known again if every cell is as it was, in any order of columns. */
async function sameRows(picks: PickMap, { view: before, source }: TableData, next: TableData): Promise<PageRow[]> {
  const { view, opening } = next;
  const key = keyInRecords(view) === keyInRecords(before) ? keyInRecords(view) : undefined;
  const recordOf = recordMaker(view.headers);
  const identity = (record: Json): Json => (key === undefined ? record : (objectOf(record)[key] ?? null));
  // What was cut off may differ.
  const sought = [...picks].filter(
    ([, { item, partial }]) => !partial || (key !== undefined && cellText(identity(item)).length < MAX_CELL_LENGTH),
  );
  const nameOf = (record: Json): string => sortedJson(identity(record));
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
    if (key !== undefined) return withKeys(keyIndex(view.headers, view.key));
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
    const known = alike.get(name);
    if (known) known.push(row);
    else alike.set(name, [row]);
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

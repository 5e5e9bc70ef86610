import { useEffect, useMemo } from 'preact/hooks';
import { type Json, type JsonObject, objectOf } from '../../../base/json.ts';
import { clip, heading, rowLine } from '../../../base/text.ts';
import type { Entry, Picked } from '../../../ui/picking.ts';
import { type RangeGestures, useRange } from '../../../ui/use-range.ts';
import { type Picks, useSelection } from '../../../ui/use-selection.tsx';
import { MAX_CELL_LENGTH, type PageRow, shownCell, type TablePage } from '../types.ts';
import { operandOf } from './choices.ts';
import { recordMaker } from './columns.ts';
import type { RowSet } from './row-set.ts';
import { sameRows } from './same-rows.ts';
import type { TableData } from './table-data.ts';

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
    ...(view.live && { filterFor: (picked) => keyFilter(picked, view.key) }),
  });
  // A row of a live table may be drawn anew while it is selected.
  useEffect(() => {
    if (view.live && picks.shown.size > 0)
      picks.update(shown.fetched().flatMap((row) => (picks.shown.has(row.id) ? [entryOf(row)] : [])));
  }, [shown, shown.arrivals]);

  return {
    picks,
    gestures: useRange(picks, shown, async (places) => (await shown.fetch(places)).map(entryOf)),
    carryTo: (next, swap) =>
      picks.carryOver(
        async (picked) => (await sameRows(picked, data, next)).map(rowReader(next.view.headers).entryOf),
        swap,
      ),
  };
}

/** Nothing if there is no key, or if one was cut short. */
function keyFilter(picked: Picked[], key: string | undefined): JsonObject | undefined {
  if (key === undefined) return undefined;
  const value = picked.map(({ item }) => operandOf(objectOf(item)[key]));
  return value.some((each) => String(each).length >= MAX_CELL_LENGTH)
    ? undefined
    : { column: key, op: 'exactly', value };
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

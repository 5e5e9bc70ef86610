import { useMemo } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import { clip, heading, rowLine } from '../../../base/text.ts';
import type { Picked } from '../../../ui/picking.ts';
import { type RangeGestures, useRange } from '../../../ui/use-range.ts';
import { type Picks, useSelection } from '../../../ui/use-selection.tsx';
import type { PartLink } from '../../../ui/view-props.ts';
import { type PageRow, shownCell, type TablePage, type TableViewData } from '../types.ts';
import { distinctNames } from './columns.ts';
import type { Source } from './page-source.ts';
import type { RowSet } from './row-set.ts';

const DESCRIBED_COLUMNS = 40;
const CELL_LENGTH = 60;
const LINE_LENGTH = 400;

/** Actions get each selected row whole, as an object by header. */
export function useRowPicks(
  { headers, title }: TableViewData,
  link: PartLink,
  source: Source,
  shown: RowSet,
): { picks: Picks; gestures: RangeGestures } {
  const names = useMemo(() => distinctNames(headers), [headers]);
  const legend = useMemo(() => lineOf(headers), [headers]);
  const recordOf = ({ cells }: PageRow): Json =>
    Object.fromEntries(names.map((name, column) => [name, cells[column] ?? null]));
  const countHidden = useMemo(() => {
    const narrows = shown.query.search || shown.query.filters;
    return narrows ? async (ids: number[]) => ids.length - (await shown.countAmong(ids)) : undefined;
  }, [shown]);
  const picks = useSelection(link, {
    noun: 'row',
    heading: heading('table', title),
    legend: ` (${legend.line})`,
    fetchWhole: async (ids) => (await source<TablePage>({ ids })).rows.map(recordOf),
    countHidden,
  });

  function entryOf(row: PageRow): [number, Picked] {
    const { line, abridged } = lineOf(row.cells.slice(0, DESCRIBED_COLUMNS).map((_, column) => shownCell(row, column)));
    return [row.id, { item: recordOf(row), line, abridged: abridged || legend.abridged, partial: row.cut }];
  }

  return { picks, gestures: useRange(picks, shown, async (places) => (await shown.fetch(places)).map(entryOf)) };
}

function lineOf(cells: Json[]): { line: string; abridged: boolean } {
  const described = cells.slice(0, DESCRIBED_COLUMNS);
  const line = clip(rowLine(described, CELL_LENGTH), LINE_LENGTH);
  return { line, abridged: cells.length > described.length || line !== rowLine(described, LINE_LENGTH) };
}

// The data layer as an engine of the page, so that a small table can be read, sorted and searched with no server.
import { runNow } from '../../../../base/work.ts';
import type { Zones } from '../../../../data/column-info.ts';
import { MemorySource } from '../../../../data/memory/memory-source.ts';
import type { TableShape } from '../../../../data/reader/shape.ts';
import type { Grid, TableSource } from '../../../../data/table-source.ts';
import { looksOf, wholeRow } from '../../page-rows.ts';
import { gridOf, type TableViewData } from '../../types.ts';

export { placesAmong } from '../../../../data/read-linked.ts';
export { drawnIn, smallResult } from '../../../../data/reader/small-result.ts';
export { barPage } from '../../../dashboard/pages.ts';
export { figuresAmong } from '../../../metrics/pages.ts';
export { csvOfRows } from '../../csv.ts';
export { tablePage } from '../../pages.ts';

export function sourceOfView(view: TableViewData): TableSource {
  const { headers, columns, locale, delimiter, facts, zones = { timeZone: 'UTC' } } = view;
  const rows = view.rows.map(({ cells }) => cells);
  return runNow(MemorySource.of(gridOf({ headers, rows, columns, locale, delimiter, facts }), { zones }));
}

/** A view that has every row whole, and so asks no server. */
export async function viewOfGrid(grid: Grid, zones: Zones = { timeZone: 'UTC' }): Promise<TableViewData> {
  const { headers, types, locale, delimiter } = grid;
  const source = runNow(MemorySource.of(grid, { zones }));
  const { rows, total, columns: infos } = await source.query({ offset: 0, limit: Infinity });
  const columns = headers.map((name, index) => ({ name, type: types?.[index] ?? undefined }));
  return {
    headers,
    columns,
    locale,
    delimiter,
    zones,
    looks: await looksOf(source),
    total,
    rows: rows.map((row) => wholeRow(row, infos)),
  };
}

/** A whole view of a table that the page has found in a result, read as a server would read it. */
export async function viewOfTable(shape: TableShape, zones: Zones, locale: string | undefined): Promise<TableViewData> {
  const grid = gridOf({ ...shape, rows: shape.rows.cells, locale });
  return { ...(await viewOfGrid(grid, zones)), title: shape.title, facts: shape.facts };
}

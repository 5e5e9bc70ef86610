import { runNow } from '../../../../base/work.ts';
import type { Grid } from '../../../../data/grid.ts';
import { MemorySource } from '../../../../data/memory/memory-source.ts';
import type { TableSource } from '../../../../data/table-source.ts';
import { gridOf } from '../../grid.ts';
import { looksOf } from '../../looks.ts';
import type { TableViewData } from '../../types.ts';

export { tablePage } from '../../pages.ts';

export function sourceOfView({ headers, rows, columns, zones = { timeZone: 'UTC' } }: TableViewData): TableSource {
  return runNow(MemorySource.of(gridOf({ headers, rows: rows.map(({ cells }) => cells), columns }), { zones }));
}

/** A view that has every row whole, and so asks no server. */
export async function viewOfGrid(grid: Grid): Promise<TableViewData> {
  const { headers, types } = grid;
  const source = runNow(MemorySource.of(grid, { zones: { timeZone: 'UTC' } }));
  const { rows, total } = await source.query({ offset: 0, limit: Infinity });
  const columns = headers.map((name, index) => ({ name, type: types?.[index] ?? undefined }));
  return { headers, columns, looks: await looksOf(source), total, rows: rows.map(({ id, cells }) => ({ id, cells })) };
}

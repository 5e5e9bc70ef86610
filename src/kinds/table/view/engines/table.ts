import { runNow } from '../../../../base/work.ts';
import type { Grid } from '../../../../data/grid.ts';
import { MemorySource } from '../../../../data/memory/memory-source.ts';
import type { TableSource } from '../../../../data/table-source.ts';
import { looksOf } from '../../looks.ts';
import type { TableViewData } from '../../types.ts';

export { tablePage } from '../../pages.ts';

export function sourceOfView({ headers, rows, declared, zones = { timeZone: 'UTC' } }: TableViewData): TableSource {
  return runNow(MemorySource.of({ headers, rows: rows.map(({ cells }) => cells), types: declared }, { zones }));
}

/** A view that has every row whole, and so asks no server. */
export async function viewOfGrid(grid: Grid): Promise<TableViewData> {
  const source = runNow(MemorySource.of(grid, { zones: { timeZone: 'UTC' } }));
  const { rows, total } = await source.query({ offset: 0, limit: Infinity });
  const whole = rows.map(({ id, cells }) => ({ id, cells }));
  return { headers: grid.headers, declared: grid.types, looks: await looksOf(source), total, rows: whole };
}

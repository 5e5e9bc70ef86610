import { runNow } from '../../../../base/work.ts';
import { MemorySource } from '../../../../data/memory/memory-source.ts';
import type { TableSource } from '../../../../data/table-source.ts';
import type { TableViewData } from '../../types.ts';

export { tablePage } from '../../pages.ts';

export function sourceOfView({ headers, rows, declared, zones = { timeZone: 'UTC' } }: TableViewData): TableSource {
  return runNow(MemorySource.of({ headers, rows: rows.map(({ cells }) => cells), types: declared }, { zones }));
}

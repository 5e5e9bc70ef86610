import type { Work } from '../../../base/work.ts';
import { CellTable, PackedRows } from '../../cells/cell-table.ts';
import { type Cells, cellAt } from '../../cells/cells.ts';
import { cellText } from '../../values/text.ts';
import type { TableShape } from '../shape.ts';
import { kindOf } from './lines.ts';

export interface Column {
  header: string;
  cells: Cells;
}

/** Further up than this, the end of a group of columns is not looked for. */
const MAX_EMPTY_CELLS = 200_000;

/**
 * Groups of columns with empty ones between them are tables of their own if each has its own labels, and they end at
 * different rows. Otherwise the empty columns only space one table out.
 */
export function* sideBySide(groups: Column[][], length: number, size: number): Work<TableShape[]> {
  const tableOf = (columns: Column[], cells: CellTable, share: number): TableShape => ({
    kind: 'table',
    headers: columns.map(({ header }) => header),
    rows: new PackedRows(cells, Math.ceil(size * share)),
  });
  const cellsOf = (columns: Column[]): CellTable =>
    new CellTable(
      columns.map(({ cells }) => cells),
      length,
    );
  const hasLabels = (group: Column[], index: number): boolean =>
    group.length > 1 &&
    (index === 0 || group.some(({ cells }) => cells.shape || kindOf(cellText(cellAt(cells, 0))) === 'word'));
  const ends = groups.length > 1 && groups.every(hasLabels) ? groups.map((group) => endOf(group, length)) : [];
  if (new Set(ends).size < 2) return [tableOf(groups.flat(), cellsOf(groups.flat()), 1)];
  const tables: TableShape[] = [];
  for (const [index, group] of groups.entries()) {
    tables.push(tableOf(group, yield* cellsOf(group).only((row) => row < (ends[index] as number)), 1 / groups.length));
  }
  return tables;
}

function endOf(group: Column[], length: number): number {
  let end = length;
  const least = Math.max(0, length - MAX_EMPTY_CELLS / group.length);
  while (end > least && group.every(({ cells }) => cellText(cellAt(cells, end - 1)) === '')) end--;
  return end;
}

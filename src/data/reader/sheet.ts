// Finds the tables among rows of cells, as a spreadsheet, a page or a text has them.
import { Intake } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import type { Work } from '../../base/work.ts';
import { PackedRows } from '../memory/cell-table.ts';
import { RowsReader } from '../memory/rows-reader.ts';
import { cellText } from '../values/text.ts';
import type { TableShape } from './shape.ts';

/** The rows may differ in length, and are read once. */
export function* tablesOfRows(rows: Iterable<Json[]>): Work<TableShape[]> {
  const intake = new Intake('table');
  let reader: RowsReader | undefined;
  for (const row of rows) {
    if (reader) reader.addRow(reader.headers.map((_, column) => row[column] ?? null));
    else reader = new RowsReader(row.map(cellText), 0, intake);
    if (reader.length % 256 === 0) yield;
  }
  return reader ? [{ kind: 'table', headers: reader.headers, rows: new PackedRows(reader.build(), intake.size) }] : [];
}

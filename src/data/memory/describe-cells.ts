import type { Json } from '../../base/json.ts';
import { runNow } from '../../base/work.ts';
import type { Zones } from '../column-info.ts';
import { profileFacts } from '../profile-text.ts';
import { CellsBuilder } from './cells.ts';
import { profileOf } from './profile.ts';
import { typeColumn } from './type-column.ts';

/** What a table's summary would say of these cells as a column. */
export function describeCells(cells: readonly Json[], zones: Zones): string {
  const builder = new CellsBuilder(cells.length);
  for (const [row, cell] of cells.entries()) builder.set(row, cell);
  const column = runNow(typeColumn('', builder.build(cells.length), undefined, zones));
  return profileFacts(column.info, runNow(profileOf(column, cells.length))).join('; ');
}

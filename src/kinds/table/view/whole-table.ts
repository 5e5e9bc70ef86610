// Opens a table that came whole in the page, so that its figures need no server.
import type { TableSource } from '../../../data/table-source.ts';
import { loadEngine } from '../../../ui/engines.ts';
import type { TableViewData } from '../types.ts';
import type * as Engine from './engines/table.ts';

const sources = new WeakMap<TableViewData, TableSource>();

/** The table engine, and the rows as a source. Each table is typed once, however many parts ask. */
export async function openWhole(whole: TableViewData): Promise<{ engine: typeof Engine; source: TableSource }> {
  const engine = await loadEngine<typeof Engine>('table');
  const source = sources.get(whole) ?? engine.sourceOfView(whole);
  sources.set(whole, source);
  return { engine, source };
}

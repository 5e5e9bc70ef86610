// The server's half of the table kind. A table's rows are either held in memory or stay in a database.
import type { Fields } from '../../../base/intake.ts';
import type { Kind, PartAccess } from '../../../content/kind.ts';
import { tablePage } from '../pages.ts';
import { gridOf, type TableViewData } from '../types.ts';
import { firstView, liveView, summarizeLive } from './first-view.ts';
import { type PackedTable, parseTable } from './parse.ts';
import { summarizeHeld } from './summary.ts';

export const table: Kind<PackedTable, TableViewData> = {
  keys: ['headers', 'rows', 'title', 'columns', 'key', 'locale', 'delimiter', 'facts', 'staysIn'],
  parse: parseTable,
  grid: gridOf,

  async summarize(payload, room, part) {
    return payload.staysIn ? summarizeLive(payload, room, part) : summarizeHeld(payload, room, part);
  },

  view(payload, room, part) {
    return payload.staysIn ? liveView(payload, room, part) : firstView(payload, room, part);
  },

  page: (_, request, part, signal) => answerPage(request, part, signal),
  withoutRows,
};

export function withoutRows(view: TableViewData): TableViewData {
  return { ...view, rows: [] };
}

/** With `ready`, the view only wants to know that its requests arrive. */
export async function answerPage(request: Fields, part: PartAccess, signal: AbortSignal | undefined): Promise<unknown> {
  return request.ready ? {} : tablePage(await part.table(), request, { signal });
}

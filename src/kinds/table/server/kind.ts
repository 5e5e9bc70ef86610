import type { Kind } from '../../../content/kind.ts';
import { gridOf, type TableViewData } from '../types.ts';
import { type PackedTable, parseTable } from './parse.ts';

// The code that answers is loaded at the first result, so that a server starts sooner.
export const table: Kind<PackedTable, TableViewData> = {
  keys: ['headers', 'rows', 'title', 'columns', 'key', 'locale', 'delimiter', 'facts', 'staysIn'],
  parse: parseTable,

  summarize: async (payload, room, part) =>
    payload.staysIn
      ? (await import('./first-view.ts')).summarizeLive(payload, room, part)
      : (await import('./summary.ts')).summarizeHeld(payload, await part.table(), room),

  grid: gridOf,

  view: async (payload, room, part) =>
    payload.staysIn
      ? (await import('./first-view.ts')).liveView(payload, room, part)
      : (await import('./first-view.ts')).firstView(payload, room, part),

  // With `ready`, the view only wants to know that its requests arrive.
  page: async (_, request, part, signal) =>
    request.ready ? {} : (await import('../pages.ts')).tablePage(await part.table(), request, { signal }),
};

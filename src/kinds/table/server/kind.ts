import { firstThatFit } from '../../../base/first-that-fit.ts';
import type { Json } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import type { Kind } from '../../../content/kind.ts';
import { CellTable } from '../../../data/memory/cell-table.ts';
import type { AnswerRow } from '../../../data/table-source.ts';
import { looksOf } from '../looks.ts';
import { pageSize, type TableViewData } from '../types.ts';
import { declaredTypes } from './column-options.ts';
import { type PackedTable, parseTable } from './parse.ts';
import { summarizeTable } from './summary.ts';

/** A table of up to this many rows goes whole if it fits, and then needs no server. A longer one sends one page. */
const MAX_WHOLE_ROWS = 1_000;

export const table: Kind<PackedTable, TableViewData> = {
  parse: parseTable,

  *repack({ headers, rows }) {
    return { rows: rows instanceof CellTable ? rows : yield* CellTable.from(rows as Json[][], headers.length) };
  },

  summarize: async ({ title }, room, part) => summarizeTable(title, await part.table(), room),

  grid: (payload) => ({ headers: payload.headers, rows: payload.rows, types: declaredTypes(payload) }),

  async view(payload, room, part) {
    const { headers, title } = payload;
    const source = await part.table();
    const total = await source.count();
    const local = total <= MAX_WHOLE_ROWS && { zones: part.zones, declared: declaredTypes(payload) };
    const frame = { headers, looks: await looksOf(source), title, total, ...local };
    const left = room - jsonLength({ ...frame, rows: [] }, room);
    // Each cell takes two characters at the least.
    const limit = Math.min(
      local ? total : pageSize(headers.length),
      Math.max(0, Math.ceil(left / (2 * headers.length + 1))),
    );
    const { rows } = await source.query({ offset: 0, limit });
    const { pageRow } = await import('../pages.ts');
    return { ...frame, rows: firstThatFit(rows.length, left, (index) => pageRow(rows[index] as AnswerRow)) };
  },

  async page(_, request, part, signal) {
    const { tablePage } = await import('../pages.ts');
    return tablePage(await part.table(), request, { signal });
  },
};

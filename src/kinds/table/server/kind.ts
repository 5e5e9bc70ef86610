import { firstThatFit } from '../../../base/first-that-fit.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { memo } from '../../../base/memo.ts';
import type { Kind } from '../../../content/kind.ts';
import { pageRow, tablePage } from '../pages.ts';
import type { TablePayload, TableViewData } from '../types.ts';
import { pageSize } from '../types.ts';
import { looksOf } from './looks.ts';
import { parseTable } from './parse.ts';
import { summarizeTable } from './summary.ts';

/** A table of up to this many rows goes whole if it fits, and then needs no server. A longer one sends one page. */
const MAX_WHOLE_ROWS = 1_000;

const rememberedLooks = memo(looksOf);

export const table: Kind<TablePayload, TableViewData> = {
  parse: parseTable,
  summarize: summarizeTable,
  grid: (payload) => payload,

  view(payload, room) {
    const { headers, rows, title } = payload;
    const frame = { headers, looks: rememberedLooks(payload), title, total: rows.length };
    const wanted = rows.length <= MAX_WHOLE_ROWS ? rows.length : pageSize(headers.length);
    const left = room - jsonLength({ ...frame, rows: [] }, room);
    return { ...frame, rows: firstThatFit(wanted, left, (id) => pageRow(payload, id)) };
  },

  page: tablePage,
};

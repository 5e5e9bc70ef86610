import { firstThatFit } from '../../../base/first-that-fit.ts';
import { jsonLength } from '../../../base/json-length.ts';
import type { PartAccess } from '../../../content/kind.ts';
import type { AnswerRow } from '../../../data/table-source.ts';
import { looksOf } from '../looks.ts';
import { pageRow, wholeRow } from '../page-rows.ts';
import { declaredTotals } from '../totals.ts';
import { pageSize, type TableViewData } from '../types.ts';
import type { PackedTable } from './parse.ts';

/** A table of up to this many rows goes whole if it fits, and then needs no server. A longer one sends one page. */
const MAX_WHOLE_ROWS = 1_000;

export async function firstView(payload: PackedTable, room: number, part: PartAccess): Promise<TableViewData> {
  const { headers, title, key, columns, facts, locale, delimiter } = payload;
  const source = await part.table();
  const total = await source.count();
  const local = total <= MAX_WHOLE_ROWS && { zones: part.zones, columns, locale, delimiter };
  const looks = await looksOf(source);
  const frame = { headers, looks, title, key, facts, total, ...local, ...(await declaredTotals(source, {})) };
  const left = room - jsonLength({ ...frame, rows: [] }, room);
  // Each cell takes two characters at the least.
  const limit = Math.min(
    local ? total : pageSize(headers.length),
    Math.max(0, Math.ceil(left / (2 * headers.length + 1))),
  );
  const { rows, columns: infos } = await source.query({ offset: 0, limit });
  const rowsThatFit = (write: typeof pageRow): TableViewData['rows'] =>
    firstThatFit(rows.length, left, (index) => write(rows[index] as AnswerRow, infos));
  const whole = local ? rowsThatFit(wholeRow) : [];
  return { ...frame, rows: whole.length === total ? whole : rowsThatFit(pageRow) };
}

// Makes the view that goes out with a table's result. For a table that stays in a database it makes the summary too,
// since the two share one query for the first page.

import { firstThatFit, jsonLength } from '../../../base/json-length.ts';
import { heading, messageOf } from '../../../base/text.ts';
import { patienceOf } from '../../../base/time-limit.ts';
import { runNow } from '../../../base/work.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { headersOf } from '../../../data/column-info.ts';
import type { AnswerRow, TableSource } from '../../../data/table-source.ts';
import { digitsOf } from '../../../data/typing/read-numbers.ts';
import { lookOf, looksOf, pageRow, wholeRow } from '../page-rows.ts';
import { declaredTotals, type Figures, figuresFor, PATIENCE_MS } from '../totals.ts';
import { pageSize, type TableViewData } from '../types.ts';
import type { PackedTable } from './parse.ts';
import { summarizeTable } from './summary.ts';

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

/** Each range costs the database a pass over all the rows, which nobody has asked for. */
const MAX_PROFILED_ROWS = 1_000_000;

interface Opening {
  source: TableSource;
  rows: AnswerRow[];
  nextId: number | undefined;
  figures: Figures;
}

function openingOf(part: PartAccess): Promise<Opening> {
  return part.once('opening', async () => {
    const source = await part.table();
    const query = { offset: 0, limit: pageSize(source.columns.length) };
    const page = await source.query(query, { pageOnly: true });
    return { source, rows: page.rows, nextId: page.nextId, figures: await figuresFor(source, query, page) };
  });
}

/** One table that cannot be read must not take the rest of a dashboard with it. */
export async function summarizeLive(payload: PackedTable, room: number, part: PartAccess): Promise<string> {
  const opening = await openingOf(part).catch(messageOf);
  if (typeof opening === 'string') return `${heading('Table', payload.title)}: its rows could not be read. ${opening}`;
  const { source, rows, figures } = opening;
  const attempt = patienceOf(figures.uncounted || figures.total > MAX_PROFILED_ROWS ? 0 : PATIENCE_MS, undefined);
  const glance = {
    ...figures,
    columns: source.columns,
    path: part.path,
    isLive: true,
    firstRows: async (limit: number) => rows.slice(0, limit),
    profile: (column: number) => attempt((signal) => source.profile(column, { signal })),
  };
  return summarizeTable(payload, glance, room);
}

export async function liveView(payload: PackedTable, room: number, part: PartAccess): Promise<TableViewData> {
  const { title, key, facts } = payload;
  const { source, rows, nextId, figures } = await openingOf(part);
  const { columns } = source;
  const looks = columns.map(({ decimals: _, ...column }, index) => {
    const numbers = Float64Array.from(rows, ({ cells }) => (column.type === 'number' ? Number(cells[index]) : NaN));
    const { decimals } = runNow(digitsOf(numbers));
    // Later pages may have larger numbers than this one.
    return lookOf({ ...column, ...(decimals && { decimals, grouped: true }) }, index, rows);
  });
  const frame = { headers: headersOf(columns), looks, title, key, facts, live: true as const, ...figures };
  const left = room - jsonLength({ ...frame, rows: [], nextId }, room);
  const sent = firstThatFit(rows.length, left, (index) => pageRow(rows[index] as AnswerRow, columns));
  return { ...frame, rows: sent, ...(sent.length === rows.length && { nextId }) };
}

// Draws the answer to the model's question for the person, as a table or a chart of its own.

import { readObject, readText, unknownKey } from '../../data/arguments.ts';
import { headersOf, keyIndex } from '../../data/column-info.ts';
import { tellsOfLoss } from '../../data/messages.ts';
import { readQuery } from '../../data/read-query.ts';
import type { SqlAnswer } from '../../data/sql-engine.ts';
import type { TablePayload } from '../../kinds/table/types.ts';
import { liveTable } from '../../rich-content/live-table.ts';
import { RichContent } from '../../rich-content/rich-content.ts';
import { asCaution, copiedTable, declarationOf, doubtsOf, fetchAnswer } from './answer-table.ts';
import { type Asked, besideRows, PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';
import { CHART_EXAMPLE, CHART_KEYS } from './charts/asked-chart.ts';
import { chartOfAnswer } from './charts/chart-of-answer.ts';

/** A longer answer from a database stays there too. */
const MAX_COPIED_ROWS = 1_000;

/**
 * A skill result, whose message starts with the remarks. The person sees that, so advice on a chart is in the prompt.
 * `sql` is given if the result is the answer to SQL.
 */
export async function showResult(
  { result: { record, root }, request, remarks }: Asked,
  sql: SqlAnswer | undefined,
  signal: AbortSignal,
): Promise<object> {
  if (record.type === 'text') throw new TypeError('This result is only text, so it has no rows to draw.');
  const part = partWithRows(root.at(partPath(request)), request);
  const source = await rowsOf(part, request, signal);
  const query = readQuery(request, source.columns, Infinity, [...PLACE_KEYS, 'chart', 'title']);
  const title = request.title == null ? undefined : readText('title', request.title);
  const key = source.columns[keyIndex(headersOf(source.columns), (part.content as Partial<TablePayload>).key)]?.name;
  // The summary of what is drawn gives its doubts, so the message has only the other notes.
  const shown = (content: RichContent, changes: string[], notes: string[], doubts: string[]): object => ({
    success: true,
    message: [...remarks, ...besideRows(part), ...notes.filter((note) => !doubts.includes(note))].join(' '),
    prompt: changes.join(' ') || null,
    __rich__: content,
  });
  if (request.chart != null) {
    const chart = readObject('chart', request.chart, CHART_KEYS, CHART_EXAMPLE);
    const drawn = await chartOfAnswer(chart, title, { source, query, key, sql, zones: root.zones, signal });
    return shown(drawn.content, drawn.changes, drawn.notes, drawn.doubts);
  }

  const { live } = source;
  const mayStay = live && !query.grouping && query.limit > MAX_COPIED_ROWS;
  const firstRows = mayStay ? Math.min(MAX_COPIED_ROWS, live.maxRows) : undefined;
  const { answer, columns, eachRow } = await fetchAnswer(source, query, signal, firstRows);
  const drawn = query.columns ? columns.map((column) => ({ ...column, hidden: undefined })) : columns;
  const held = record.statements?.[part.path];
  const doubts = asCaution(doubtsOf(source, query, answer.notes, columns));
  if (mayStay && answer.uncounted && held) {
    const declared = [...new Map(drawn.map((column) => [column.name, declarationOf(column)])).values()];
    const options = { title, columns: declared, key: declared.find(({ name }) => name === key)?.name };
    const cautions = [...(source.cautions ?? [])];
    const content = liveTable({ ...held, statement: live.narrowed(query) }, options, cautions);
    return shown(content, [], answer.notes, [...cautions, ...doubts.filter((doubt) => !tellsOfLoss(doubt))]);
  }
  // The whole answer to SQL is a table of its own already.
  const isWhole = sql && !unknownKey(request, ['title']);
  const { headers, rows, columns: declared } = isWhole ? sql : await copiedTable(drawn, eachRow);
  const facts = doubts.length > 0 ? { caution: doubts.join(' ') } : undefined;
  const content = RichContent.fromDict({ kind: 'table', headers, rows, columns: declared, title, facts });
  return shown(content, [], answer.notes, doubts);
}

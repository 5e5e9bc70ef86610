// Draws the answer to the model's question for the person, as a table, a chart, a pivot or a dashboard of its own.

import { type Fields, isRecord } from '../../base/intake.ts';
import { readObject, readText } from '../../data/arguments.ts';
import { headersOf, keyIndex } from '../../data/column-info.ts';
import { readQuery } from '../../data/read-query.ts';
import type { SqlAnswer } from '../../data/sql-engine.ts';
import type { TablePayload } from '../../kinds/table/types.ts';
import { type Asked, besideRows, PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';
import { CHART_EXAMPLE, CHART_KEYS } from './charts/asked-chart.ts';
import { chartOfAnswer } from './charts/chart-of-answer.ts';
import { compose, namesNothing } from './dashboards/compose.ts';
import { type Shown, type ShownQuestion, tableOfAnswer } from './shown-table.ts';

const DRAWING_KEYS = ['chart', 'dashboard', 'pivot', 'title'];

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
  const query = readQuery(request, source.columns, Infinity, [...PLACE_KEYS, ...DRAWING_KEYS]);
  const table = part.data ?? part;
  const key = source.columns[keyIndex(headersOf(source.columns), (table.content as Partial<TablePayload>).key)]?.name;
  const held = record.statements?.[table.path];
  const question = { part, source, query, key, sql, held, zones: root.zones, signal };
  const { content, notes, doubts, changes = [], hasFacts } = await draw(request, question);
  return {
    success: true,
    // The summary of what is drawn gives its doubts, so the message has only the other notes.
    message: [
      ...remarks,
      ...notes.filter((note) => !doubts.includes(note)),
      ...(hasFacts ? [] : besideRows(part)),
    ].join(' '),
    prompt: changes.join(' ') || null,
    __rich__: content,
  };
}

function draw({ chart, dashboard, pivot: given, title: heading }: Fields, question: ShownQuestion): Promise<Shown> {
  const title = heading == null ? undefined : readText('title', heading);
  // Beside another drawing, an empty pivot is only what a model has filled in.
  const pivot = (chart ?? dashboard) != null && isRecord(given) && Object.keys(given).length === 0 ? undefined : given;
  if (chart == null) {
    return (dashboard ?? pivot) == null
      ? tableOfAnswer(question, title)
      : compose({ dashboard, pivot }, title, question);
  }
  if (pivot != null || !namesNothing(dashboard)) {
    throw new TypeError('chart draws one chart alone. Beside a dashboard or a pivot, put it in dashboard.charts.');
  }
  return chartOfAnswer(readObject('chart', chart, CHART_KEYS, CHART_EXAMPLE), title, question);
}

// A scattered selection has too many row numbers for the model's context, so they are held, and it gets their handle.
// Rows in a database have no lasting numbers, so for them a filter on their keys is held.
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../../base/intake.ts';
import { isObject } from '../../base/json.ts';
import { readRowNumbers, rowNumbers } from '../../data/arguments.ts';
import { isHandle, type ViewRequest } from '../../protocol/view-protocol.ts';
import type { HeldResults } from '../../store/held-results.ts';
import type { OpenResult } from '../../store/open-record.ts';
import { isLaterThan, placeOf } from '../../store/records.ts';

/** Gives the selection's handle. In a view that refreshes, each selection replaces the last, as each result does. */
export async function holdSelection(
  held: HeldResults,
  { record: { refreshedAs } }: OpenResult,
  { part, query }: ViewRequest,
  ctx: ServerContext,
): Promise<string> {
  const mark = refreshedAs === undefined ? undefined : { view: `${placeOf(refreshedAs)} ${part}`, mayStayLocal: true };
  const selection = isObject(query?.keys) ? { filter: query.keys } : { rows: rowNumbers(readRowNumbers(query?.rows)) };
  const handle = await held.holdSelection(selection, ctx, mark);
  if (!handle) throw new Error('The server could not store the selection.');
  return handle;
}

/** The question, with the numbers or the keys themselves if its `rows` is the handle of a selection. */
export async function withSelection(held: HeldResults, question: Fields, ctx: ServerContext): Promise<Fields> {
  if (!isHandle(question.rows)) return question;
  const selection = await held.openSelection(question.rows, ctx);
  if (isLaterThan(selection, question.rows)) throw new RangeError('That selection has changed since. Use the latest.');
  const { content } = selection;
  if ('rows' in content) return { ...question, rows: content.rows };
  return { ...question, rows: undefined, filters: [question.filters ?? [], content.filter].flat() };
}

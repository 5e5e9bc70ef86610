// A scattered selection has too many row numbers for the model's context, so they are held, and it gets their handle.
// Rows in a database have no lasting numbers, so for them a filter on their keys is held.
import type { ServerContext } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../../base/intake.ts';
import { parseContent } from '../../content/parse.ts';
import { readRowNumbers, rowNumbers } from '../../data/arguments.ts';
import { isHandle, type ViewRequest } from '../../protocol/view-protocol.ts';
import { builtInKinds } from '../../rich-content/built-in-kinds.ts';
import type { HeldResults } from '../../store/held-results.ts';
import { type AskedResult, isLaterThan } from '../../store/open-result.ts';
import { placeOf } from '../../store/refreshed-results.ts';

/** Gives the selection's handle. In a view that refreshes, each selection replaces the last, as each result does. */
export async function holdRowNumbers(
  held: HeldResults,
  { heading: { refreshedAs } }: AskedResult,
  { part, query }: ViewRequest,
  ctx: ServerContext,
): Promise<string> {
  const mark = refreshedAs === undefined ? undefined : { view: `${placeOf(refreshedAs)} ${part}`, mayStayLocal: true };
  const details = isRecord(query?.keys) ? JSON.stringify(query.keys) : rowNumbers(readRowNumbers(query?.rows));
  const draft = { details, textOnly: true } as const;
  const content = parseContent(builtInKinds, { kind: 'markdown', text: '' });
  const handle = await held.hold(await held.make(draft, content, ctx, mark), mark);
  if (!handle) throw new Error('The server could not store the selection.');
  return handle;
}

/** The question, with the numbers or the keys themselves if its `rows` is a handle. */
export async function withRowNumbers(held: HeldResults, question: Fields, ctx: ServerContext): Promise<Fields> {
  if (!isHandle(question.rows)) return question;
  const result = await held.open(question.rows, ctx);
  if (isLaterThan(result, question.rows)) throw new RangeError('That selection has changed since. Use the latest.');
  const { details } = result.heading;
  if (!details?.startsWith('{"column"')) return { ...question, rows: details ?? false };
  return { ...question, rows: undefined, filters: [question.filters ?? [], JSON.parse(details)].flat() };
}

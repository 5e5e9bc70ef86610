// A scattered selection has too many row numbers for the model's context, so they are held, and it gets their handle.
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { parseContent } from '../content/parse.ts';
import { readRowNumbers, rowNumbers } from '../data/row-numbers.ts';
import { isHandle, type ViewRequest } from '../protocol/view-protocol.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { HeldResults } from '../store/held-results.ts';
import { isLaterThan, type OpenResult } from '../store/open-result.ts';
import { placeOf } from '../store/refreshed-results.ts';

/** The rows of a refreshed result get new numbers each time, so those too take the place of the last. */
export async function holdRowNumbers(
  held: HeldResults,
  { heading: { refreshedAs } }: OpenResult,
  { part, query }: ViewRequest,
  ctx: ServerContext,
): Promise<string> {
  const mark = refreshedAs === undefined ? undefined : { view: `${placeOf(refreshedAs)} ${part}`, mayStayLocal: true };
  const draft = { details: rowNumbers(readRowNumbers(query?.rows)), textOnly: true } as const;
  const content = parseContent(builtInKinds, { kind: 'markdown', text: '' });
  const handle = await held.hold(await held.make(draft, content, ctx, mark), mark);
  if (!handle) throw new Error('The server could not store the selection.');
  return handle;
}

/** The question, with the numbers themselves if its `rows` is a handle. */
export async function withRowNumbers(held: HeldResults, question: Fields, ctx: ServerContext): Promise<Fields> {
  if (!isHandle(question.rows)) return question;
  const result = await held.open(question.rows, ctx);
  if (isLaterThan(result, question.rows)) throw new RangeError('That selection has changed since. Use the latest.');
  return { ...question, rows: result.heading.details ?? false };
}

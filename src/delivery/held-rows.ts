// A scattered selection has too many row numbers for the model's context, so they are held, and it gets their handle.
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { parseContent } from '../content/parse.ts';
import { readRowNumbers, rowNumbers } from '../data/row-numbers.ts';
import { isHandle } from '../protocol/view-protocol.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { HeldResults } from '../store/held-results.ts';

export async function holdRowNumbers(held: HeldResults, rows: unknown, ctx: ServerContext): Promise<string> {
  const draft = { details: rowNumbers(readRowNumbers(rows)), textOnly: true } as const;
  const content = parseContent(builtInKinds, { kind: 'markdown', text: '' });
  const handle = await held.hold(await held.make(draft, content, ctx));
  if (!handle) throw new Error('The server could not store the selection.');
  return handle;
}

/** The question, with the numbers themselves if its `rows` is a handle. */
export async function withRowNumbers(held: HeldResults, question: Fields, ctx: ServerContext): Promise<Fields> {
  if (!isHandle(question.rows)) return question;
  const { heading } = await held.open(question.rows, ctx);
  return { ...question, rows: heading.details ?? false };
}

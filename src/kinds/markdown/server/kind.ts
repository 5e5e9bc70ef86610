// The server's half of Markdown.
import { count } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import type { MarkdownPayload, MarkdownViewData } from '../types.ts';

/** Long lines are read in pieces, so that no part of the text is out of the model's reach. */
const LINE_PIECES = /[^\r\n]{1,300}/gu;

export const markdown: Kind<MarkdownPayload, MarkdownViewData> = {
  keys: ['text'],
  parse: (fields, intake) => ({ text: intake.required(fields, 'text', intake.string) }),
  summarize: ({ text }, room) =>
    `Markdown${text.length + 10 > room ? `, the start of ${count(text.length, 'character')}` : ''}:\n${text.slice(0, room)}`,
  grid: ({ text }) => ({ headers: ['text'], rows: linesOf(text), types: ['text'] }),
  view: ({ text }) => ({ text }),
};

function* linesOf(text: string): Generator<string[]> {
  for (const [line] of text.matchAll(LINE_PIECES)) yield [line];
}

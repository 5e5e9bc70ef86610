// The server's half of Markdown.
import { count } from '../../../base/text.ts';
import { type Kind, usesOnly } from '../../../content/kind.ts';
import { LONG_READ_BUDGET } from '../../../protocol/budgets.ts';
import { readLongText, TEXT_KEYS } from '../../read-text.ts';
import type { MarkdownPayload, MarkdownViewData } from '../types.ts';

const LEAST_ROOM_FOR_HINT = 500;
/** As rows, long lines come in pieces, so that a filter finds a passage and not a whole paragraph. */
const LINE_PIECES = /[^\r\n]{1,300}/gu;

export const markdown: Kind<MarkdownPayload, MarkdownViewData> = {
  keys: ['text'],
  parse: (fields, intake) => ({ text: intake.required(fields, 'text', intake.string) }),
  summarize({ text }, room) {
    const hint = room < LEAST_ROOM_FOR_HINT ? '' : ` (to read it, pass limit ${LONG_READ_BUDGET})`;
    const extent = text.length + 10 > room ? `, the start of ${count(text.length, 'character')}${hint}` : '';
    return `Markdown${extent}:\n${text.slice(0, room)}`;
  },
  read: async ({ text }, request, _, signal) =>
    usesOnly(request, [...TEXT_KEYS, 'locale']) ? readLongText(text, request, signal) : undefined,
  grid: ({ text }) => ({ headers: ['text'], rows: linesOf(text), types: ['text'] }),
  view: ({ text }) => ({ text }),
};

function* linesOf(text: string): Generator<string[]> {
  for (const [line] of text.matchAll(LINE_PIECES)) yield [line];
}

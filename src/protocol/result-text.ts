import type { CallToolResult } from '@modelcontextprotocol/client';
import { clip } from '../base/text.ts';
import { CONTEXT_LEAD, findHandle, HELD_LEAD, PROMPT_LEAD, resultUri } from './view-protocol.ts';

export function textOf({ content }: CallToolResult): string {
  return (content ?? []).flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}

/** A skill's text as its message and error, and then its prompt and context, which are for the model. */
export function splitByAudience(text: string): [forPerson: string, forModel: string] {
  const starts = [PROMPT_LEAD, CONTEXT_LEAD].map((lead) => `\n${text}`.lastIndexOf(`\n${lead}`));
  const cut = Math.min(text.length, ...starts.filter((start) => start >= 0));
  return [text.slice(0, cut).trimEnd(), text.slice(cut)];
}

/** Without the line that says where the result is held, and with no other mention of its handle. */
export function withoutHandle(text: string): string {
  const handle = findHandle(text);
  if (!handle) return text;
  const footer = text.lastIndexOf(`\n${HELD_LEAD}${resultUri(handle)}`);
  return (footer < 0 ? text : text.slice(0, footer)).replaceAll(resultUri(handle), 'its handle');
}

/** Gives a function that fits a result's text in some room for the model. The handle is never cut. */
export function briefOf(text: string): (room: number) => string {
  const handle = findHandle(text);
  const held = handle ? `\n${HELD_LEAD}${resultUri(handle)}` : '';
  const words = withoutHandle(text).trim() || 'It gave no text.';
  return (room) => clip(words, Math.max(0, room - held.length)) + held;
}

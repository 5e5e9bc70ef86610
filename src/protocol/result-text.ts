// Writes and reads the text of a tool's result. Some hosts give the page only that text, so the handle travels in it.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { clip, literalPattern, wellFormed } from '../base/text.ts';
import {
  CONTEXT_LEAD,
  CUT_LEAD,
  findHandle,
  HELD_LEAD,
  NOT_HELD_LEAD,
  PROMPT_LEAD,
  resultUri,
} from './view-protocol.ts';

const linesThatStart = (...leads: string[]): RegExp =>
  new RegExp(`^(?:${leads.map(literalPattern).join('|')}).*`, 'gm');

/** How the view starts what it tells the model of the person's doings. */
const PERSON_LEAD = 'The person ';

const HOLDING_LINES = linesThatStart(HELD_LEAD, CUT_LEAD, NOT_HELD_LEAD);
const OWN_LINES = linesThatStart(HELD_LEAD, CUT_LEAD, NOT_HELD_LEAD, PROMPT_LEAD, CONTEXT_LEAD, PERSON_LEAD);
const NOT_HELD = `${NOT_HELD_LEAD}the handle above is part of the tool's own text.`;

export function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text: wellFormed(text) }] };
}

export function textOf({ content }: CallToolResult): string {
  return (content ?? []).flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}

/**
 * The handle under which the result with this text is held. Data may mention other handles, and may even imitate our
 * lines, so only the last line that speaks of holding counts. That one is ours: see `withoutClaimToHandle`.
 */
export function heldHandle(text: string): string | undefined {
  // Most texts have no handle, and this is far quicker than reading each line of a long one.
  if (!text.includes(resultUri(''))) return undefined;
  return findHandle(lastHoldingLine(text));
}

/** How the last block starts where a result goes to the model whole, and is held as well. */
export function heldTooLead(handle: string): string {
  return `${HELD_LEAD}${resultUri(handle)} too`;
}

/** Where structured content has that line too, for a host that shows its model nothing else. */
export const HELD_TOO_KEY = 'mcp-vitrine/held';

export function isHeldToo(text: string): boolean {
  const handle = heldHandle(text);
  return handle !== undefined && lastHoldingLine(text).startsWith(heldTooLead(handle));
}

function lastHoldingLine(text: string): string {
  return text.match(HOLDING_LINES)?.at(-1) ?? '';
}

/** For a result that is not held. If its text reads as if it were, the page would draw another result in its place. */
export function withoutClaimToHandle(result: CallToolResult): CallToolResult {
  if (!heldHandle(textOf(result))) return result;
  return { ...result, content: [...result.content, { type: 'text', text: NOT_HELD }] };
}

/** Marks as a quotation each line of data that the model would take for one of ours. */
export function quoteOwnLines(data: string): string {
  return data.replace(OWN_LINES, '> $&');
}

/** A skill's text as its message and error, and then its prompt and context, which are for the model. */
export function splitByAudience(text: string): [forPerson: string, forModel: string] {
  const starts = [PROMPT_LEAD, CONTEXT_LEAD].map((lead) => `\n${text}`.lastIndexOf(`\n${lead}`));
  const cut = Math.min(text.length, ...starts.filter((start) => start >= 0));
  return [text.slice(0, cut).trimEnd(), text.slice(cut)];
}

/** Without the line that says where the result is held, and with no other mention of its handle. */
export function withoutHandle(text: string): string {
  const handle = heldHandle(text);
  if (!handle) return text;
  const footer = text.lastIndexOf(`\n${HELD_LEAD}${resultUri(handle)}`);
  return (footer < 0 ? text : text.slice(0, footer)).replaceAll(resultUri(handle), 'its handle');
}

/** Gives a function that fits a result's text in some room for the model. The handle is never cut. */
export function briefOf(text: string): (room: number) => string {
  const handle = heldHandle(text);
  const held = handle ? `\n${HELD_LEAD}${resultUri(handle)}` : '';
  const words = withoutHandle(text).trim() || 'It gave no text.';
  return (room) => clip(words, Math.max(0, room - held.length)) + held;
}

import { jsonLength } from '../base/json-length.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { clip, cutPoint } from '../base/text.ts';
import { ContentPart } from '../content/parts.ts';
import { REPLY_BUDGET, VIEW_BUDGET } from '../protocol/budgets.ts';
import { encodeSlice, type Scene, type ViewRequest } from '../protocol/view-protocol.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { StoredResult } from '../store/store.ts';

const HEADLINE_LENGTH = 1_000;

/** The scene for a result, in about `room` characters of JSON. */
export function sceneOf(
  { message, error, content }: Pick<StoredResult, 'message' | 'error' | 'content'>,
  origin: Pick<Scene, 'handle' | 'notice'>,
  room: number,
): Scene {
  const head = {
    ...origin,
    ...(message && { message: clip(message, HEADLINE_LENGTH) }),
    ...(error && { error: clip(error, HEADLINE_LENGTH) }),
  };
  return {
    ...head,
    root: new ContentPart(builtInKinds, content).viewWithin(room - jsonLength({ ...head, root: {} }, Infinity)),
  };
}

/** Every slice of the answer to a view's request, each ready to send. */
export function answerView(result: StoredResult, request: ViewRequest): string[] {
  const texts = slice(JSON.stringify(answer(result, request)));
  return texts.map((text) => encodeSlice({ total: texts.length, text }));
}

function answer(result: StoredResult, { handle, ask, part = '', query = {} }: ViewRequest): unknown {
  if (ask === 'scene') return sceneOf(result, { handle }, VIEW_BUDGET);
  if (ask === 'all') {
    if (result.bytes <= MAX_WHOLE_PART_BYTES) return { ...result, owner: null };
    throw new RangeError(`The result is over ${MAX_WHOLE_PART_BYTES / MIB} MiB, so it can only be read in pages.`);
  }
  const asked = new ContentPart(builtInKinds, result.content).at(part);
  return ask === 'part' ? asked.view(VIEW_BUDGET) : asked.page(query);
}

/** Cuts JSON so that each piece, escaped again inside a reply, stays within the budget. */
function slice(json: string): string[] {
  const texts: string[] = [];
  for (let start = 0; start < json.length; ) {
    // Escaping adds one character for each quote or backslash, so giving up that many always makes room.
    const widest = json.slice(start, start + REPLY_BUDGET);
    const excess = Math.max(0, JSON.stringify(widest).length - REPLY_BUDGET);
    const end = cutPoint(json, start + Math.max(widest.length - excess, Math.min(widest.length, REPLY_BUDGET / 2)));
    texts.push(json.slice(start, end));
    start = end;
  }
  return texts;
}

// Answers the view's requests for a scene, a part or a page. Answers are cut into slices of text, which every host
// passes on.
import { sha256Hex } from '../../base/hashes.ts';
import { jsonLength } from '../../base/json-length.ts';
import { textBytes } from '../../base/own-copy.ts';
import { clip, count, cutPoint, wellFormed } from '../../base/text.ts';
import { runInSlices, type Work } from '../../base/work.ts';
import { HEADLINE_LENGTH, REPLY_BUDGET, VIEW_BUDGET } from '../../protocol/budgets.ts';
import { pageHash } from '../../protocol/page-hash.generated.ts';
import { encodeSlice, type Scene, stampOf, type ViewRequest } from '../../protocol/view-protocol.ts';
import { type OpenResult, toSaved } from '../../store/open-record.ts';

/** The scene for a result, in about `room` characters of JSON. */
export async function sceneOf(
  { record: { type, message, error, madeAt, refreshedAs }, root }: OpenResult,
  origin: Pick<Scene, 'handle' | 'notice' | 'unread'>,
  room: number,
): Promise<Scene> {
  const head = {
    version: pageHash,
    ...origin,
    ...(madeAt && { madeAt }),
    ...(refreshedAs && { isRefresh: true as const }),
    ...(type === 'text' && { textOnly: true as const }),
    ...(message && { message: wellFormed(clip(message, HEADLINE_LENGTH)) }),
    ...(error && { error: wellFormed(clip(error, HEADLINE_LENGTH)) }),
  };
  return { ...head, root: await root.viewWithin(room - jsonLength({ ...head, root: {} }, Infinity)) };
}

/** One slice of the answer to a view's request, ready to send. A long answer is made once, not once a slice. */
export async function answerView(result: OpenResult, request: ViewRequest, signal?: AbortSignal): Promise<string> {
  const { ask, part, query, slice = 0, stamp } = request;
  const key = JSON.stringify([ask, part, query]);
  const isLive = result.record.statements !== undefined;
  const isStamped = ([first = '']: string[]): boolean => stamp === undefined || stampOf(first) === stamp;
  let texts = isLive && slice === 0 ? undefined : result.kept.get<string[]>(key);
  if (!texts || !isStamped(texts)) {
    const json = JSON.stringify(await answer(result, request, signal));
    const needsStamp = isLive && json.length > REPLY_BUDGET / 2 && json.startsWith('{');
    texts = await runInSlices(
      slicesOf(needsStamp ? `{"stamp":"${await sha256Hex(json)}",${json.slice(1)}` : json),
      signal,
    );
    if (texts.length > 1) result.kept.set(key, texts, textBytes(json));
    if (!isStamped(texts)) throw new Error('The rows changed while they were being fetched.');
  }
  return sliceAt(texts, slice);
}

/** One of an answer's slices, ready to send. */
export function sliceAt(texts: string[], slice = 0): string {
  const text = texts[slice];
  if (text === undefined) throw new RangeError(`There is no slice ${slice} among ${count(texts.length, 'slice')}.`);
  return encodeSlice({ total: texts.length, text });
}

function answer(result: OpenResult, request: ViewRequest, signal: AbortSignal | undefined): unknown {
  const { handle, ask, part = '', query = {} } = request;
  if (ask === 'scene') return sceneOf(result, { handle }, VIEW_BUDGET);
  if (ask === 'all') return toSaved(result);
  if (ask !== 'part' && ask !== 'page') throw new RangeError('This is a saved page, so it cannot reach the server.');
  const asked = result.root.at(part);
  return ask === 'part' ? asked.view(VIEW_BUDGET) : asked.page(query, signal);
}

/** Cuts JSON so that each piece, escaped again inside a reply, stays within the budget. */
export function* slicesOf(json: string): Work<string[]> {
  const texts: string[] = [];
  for (let start = 0; start < json.length; ) {
    // Escaping adds one character for each quote or backslash, so giving up that many always makes room.
    const widest = json.slice(start, start + REPLY_BUDGET);
    const excess = Math.max(0, JSON.stringify(widest).length - REPLY_BUDGET);
    const end = cutPoint(json, start + Math.max(widest.length - excess, Math.min(widest.length, REPLY_BUDGET / 2)));
    texts.push(json.slice(start, end));
    start = end;
    yield;
  }
  return texts;
}

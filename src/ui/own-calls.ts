// The specification has a host send `tool-result` after the view's own calls too, with nothing to say which call it
// answers. So the view remembers what its calls gave, and knows their echoes by that.
import type { CallToolRequest, CallToolResult } from '@modelcontextprotocol/client';
import { messageOf } from '../base/text.ts';
import { textOf } from '../protocol/result-text.ts';
import { decodeSlice } from '../protocol/view-protocol.ts';
import { app } from './app.ts';

/** Most hosts send no echo, so only the latest are remembered. */
const MAX_AWAITED = 50;

const running = new Set<Promise<unknown>>();
const background = new Set<Promise<unknown>>();
const awaited: ((result: CallToolResult) => boolean)[] = [];

/** Every tool call of the view goes through here, or through `callInBackground`. */
export function callServerTool(
  params: CallToolRequest['params'],
  timeout: number,
  signal?: AbortSignal,
): Promise<CallToolResult> {
  const call = app.callServerTool(params, { timeout, signal });
  // A call that was cancelled has no answer to echo.
  const noted = call
    .then(noteAnswer, (error) => signal?.aborted || noteFailure(error))
    .finally(() => {
      running.delete(noted);
      if (awaited.length > MAX_AWAITED) awaited.shift();
    });
  running.add(noted);
  return call;
}

/** For a call that is slow on purpose, and whose answer is known by its form. A new result does not wait for it. */
export async function callInBackground(
  params: CallToolRequest['params'],
  timeout: number,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const call = app.callServerTool(params, { timeout, signal });
  background.add(call);
  const answer = await call.finally(() => background.delete(call));
  noteAnswer(answer);
  return answer;
}

/** An echo may come before its call's answer, so this waits for the calls that are under way. */
export async function isEcho(result: CallToolResult): Promise<boolean> {
  if (decodeSlice(textOf(result))) return true;
  // Only the failure of a call in the background is not known by its form.
  await Promise.allSettled([...running, ...(result.isError ? background : [])]);
  const index = awaited.findLastIndex((fits) => fits(result));
  if (index >= 0) awaited.splice(index, 1);
  return index >= 0;
}

/** Only the text is compared, since a host may strip the rest from one copy and not from the other. */
function noteAnswer(answer: CallToolResult): void {
  const text = textOf(answer);
  if (!decodeSlice(text)) awaited.push((result) => textOf(result) === text);
}

/** A call that the view gave up on may still end, with any result. A refused one can only be echoed as an error. */
function noteFailure(error: unknown): void {
  awaited.unshift((result) => isTimeout(error) || result.isError === true);
}

export function isTimeout(error: unknown): boolean {
  return /timed out/i.test(messageOf(error));
}

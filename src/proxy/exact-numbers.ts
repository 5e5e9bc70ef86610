// A server in another language may have numbers that JavaScript would write otherwise, such as 64-bit ids and `1.0`.
// While a message is parsed, each of those is a marked string.
import { randomBytes } from 'node:crypto';
import { changeTokens } from '../base/json-tokens.ts';

const MARK = randomBytes(9).toString('base64url');
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

export function markNumbers(json: string): string {
  return changeTokens(json, NUMBER, (token) => (String(Number(token)) === token ? token : `"${MARK}${token}"`));
}

export function restoreNumbers(json: string): string {
  return json.replace(MARKED, '$1');
}

/** For the SDK's transport, which parses and writes messages by itself. */
export const exactFetch: typeof fetch = async (url, init) => {
  const response = await fetch(
    url,
    typeof init?.body === 'string' ? { ...init, body: restoreNumbers(init.body) } : init,
  );
  if (!response.ok || !response.body) return response;
  const isEvents = response.headers.get('content-type')?.includes('event-stream');
  // No string or number spans two lines, and only an event's data is JSON.
  const mark = (lines: string): string =>
    isEvents ? lines.replace(/(?<=^|[\r\n])data:[^\r\n]*/g, markNumbers) : markNumbers(lines);
  let unfinished = '';
  const marking = new TransformStream<string, string>({
    transform(chunk, output) {
      const end = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r')) + 1;
      if (end > 0) output.enqueue(mark(unfinished + chunk.slice(0, end)));
      unfinished = (end > 0 ? '' : unfinished) + chunk.slice(end);
    },
    flush: (output) => output.enqueue(mark(unfinished)),
  });
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(marking)
    .pipeThrough(new TextEncoderStream());
  return new Response(body, response);
};

// A host on the SDK closes a stdio connection at a message of 10 MiB. These are the errors that go in place of one.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { MIB, STDIO_BYTES } from '../base/limits.ts';
import { clip, wellFormed } from '../base/text.ts';
import { quoteOwnLines } from '../protocol/result-text.ts';
import { envelopeOf, fieldsOf, type Packet, type Request } from './message.ts';

const START_LENGTH = 2_000;

export function isTooLarge({ line }: Packet): boolean {
  return Buffer.byteLength(line) > STDIO_BYTES;
}

/** `subject` starts the sentence, as in `The answer`. */
export function tooLargeText(subject: string, { line }: Packet): string {
  const size = (Buffer.byteLength(line) / MIB).toFixed(1);
  return `${subject} takes ${size} MiB, and a host closes the connection at a message of 10 MiB.`;
}

/** An error result, which a model is shown. A protocol error often reaches only the host's log. */
export function failedCall(call: Request, sentences: string[]): Fields {
  const text = wellFormed(sentences.join(' '));
  return { content: [{ type: 'text', text }], isError: true, ...(envelopeOf(call) && { resultType: 'complete' }) };
}

/** For a tool's result that is not held. `cause` says why not. */
export function neitherHeldNorPassed(call: Request, result: Fields | undefined, answer: Packet, cause: string): Fields {
  const { content } = fieldsOf(result);
  const { text } = fieldsOf(Array.isArray(content) && content.find((block) => block?.type === 'text'));
  const start = typeof text === 'string' ? [`Its text starts:\n${quoteOwnLines(clip(text, START_LENGTH))}`] : [];
  const advice = 'Ask for less, if the tool is safe to run again.';
  return failedCall(call, [tooLargeText('The tool ran, but its result', answer), cause, advice, ...start]);
}

/** A held result whose other blocks cannot pass. Its summary is last, and the handle in that still works. */
export function withoutKeptBlocks(call: Request, held: Fields, packet: Packet): Fields {
  const { content } = held as CallToolResult;
  const summary = content.findLast((block) => block.type === 'text');
  const lead = 'The data of this result is held, but its other blocks, such as images or files, are left out.';
  const failed = failedCall(call, [lead, tooLargeText('With them it', packet)]);
  return { ...failed, content: [...(failed.content as unknown[]), summary] };
}

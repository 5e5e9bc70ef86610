import { describe } from '../../../base/intake.ts';
import { unpack } from '../../../base/packed.ts';
import { clip, heading, messageOf, oneLine } from '../../../base/text.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { waysToRead } from '../../json/server/summary.ts';
import type { OwnContent, Summarize } from '../types.ts';
import { zoneNote } from '../zone-note.ts';

/** The ways to read the data may take this share of the room from the author's words. */
const WAYS_SHARE = 1 / 4;

/** The author's words, and then how to read the data itself. */
export async function summarizeOwn(
  summarize: Summarize,
  report: (error: unknown) => void,
  { kind, data, title }: OwnContent,
  room: number,
  part: PartAccess,
): Promise<string> {
  // The tool's work is done by now, so a summary that fails must not fail the call.
  const words = await wordsOf(summarize, data).catch((cause: unknown) => {
    report(new Error(`The summary of a ${kind} failed. ${messageOf(cause)}`, { cause }));
    return `It has no summary, because that failed: ${oneLine(messageOf(cause), 200)}`;
  });
  const note = zoneNote(data, part.zones.timeZone);
  const first = `${heading(kind, title)}${note && ` (${note})`}: ${words}`;
  const ways = await waysToRead({ value: data }, Math.max(room * WAYS_SHARE, room - first.length - 1), part);
  return ways ? `${clip(first, room - ways.length - 1)}\n${ways}` : first;
}

async function wordsOf(summarize: Summarize, data: OwnContent['data']): Promise<string> {
  // A copy, so that a summary that sorts in place does not change what the person sees.
  const words = await summarize(unpack(data) as never);
  if (typeof words !== 'string') throw new TypeError(`summarize gave ${describe(words)}, not a string.`);
  return words;
}

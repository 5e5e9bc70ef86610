import type { RichDict } from '../kinds/model.ts';
import { summarize } from '../kinds/parts.ts';
import { SUMMARY_BUDGET } from './budgets.ts';
import type { Skill } from './read-skill.ts';
import { resultUri } from './view-protocol.ts';

export const READ_TOOL = 'vitrine_read_result';

/** What the author said to the model: the message, the error, the hint and the other context keys. */
export function detailsText({ message, error, prompt, context }: Skill): string {
  const facts = Object.keys(context).length > 0 && `Context: ${JSON.stringify(context)}`;
  return [message, error && `Error: ${error}`, prompt && `Next: ${prompt}`, facts].filter(Boolean).join('\n');
}

/** The summary and how to get the rest. A short message shares its budget, so that most results fit in it whole. */
export function summaryText(content: RichDict, handle: string | undefined, detailsLength: number): string {
  const footer = handle
    ? `Held at ${resultUri(handle)}. To page, sort, search or filter it, call ${READ_TOOL} with that handle.`
    : 'The server could not store this result, so no more of it can be read.';
  const room = SUMMARY_BUDGET - footer.length - Math.min(detailsLength, SUMMARY_BUDGET / 5) - '\n\n\n\n'.length;
  return `${summarize(content, room)}\n\n${footer}`;
}

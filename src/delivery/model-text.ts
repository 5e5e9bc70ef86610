import { count } from '../base/text.ts';
import type { ContentPart } from '../content/parts.ts';
import { SUMMARY_BUDGET } from '../protocol/budgets.ts';
import { resultUri } from '../protocol/view-protocol.ts';

export const READ_TOOL = 'vitrine_read_result';

/** Text that was cut short, and how to get the rest. `held` is absent for the person, who has no tool to read it. */
export function cutText(shown: string, whole: string, held?: { handle: string | undefined }): string {
  const cut = `Cut from ${count(whole.length, 'character')}`;
  if (!held) return `${shown}\n(${cut}.)`;
  if (!held.handle) return `${shown}\n(${cut}. The server could not store the rest.)`;
  return `${shown}\n(${cut}: to page or search it all, call ${READ_TOOL} with part "context" and ${resultUri(held.handle)}.)`;
}

/** The summary and how to get the rest. A short message shares its budget, so that most results fit in it whole. */
export function summaryText(root: ContentPart, handle: string | undefined, detailsLength: number): string {
  const footer = handle
    ? `Held at ${resultUri(handle)}. To page, sort, search or filter it, call ${READ_TOOL} with that handle.`
    : 'The server could not store this result, so no more of it can be read.';
  const room = SUMMARY_BUDGET - footer.length - Math.min(detailsLength, SUMMARY_BUDGET / 5) - '\n\n\n\n'.length;
  return `${root.summarize(room)}\n\n${footer}`;
}

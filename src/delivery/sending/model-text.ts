import { count } from '../../base/text.ts';
import { SUMMARY_BUDGET } from '../../protocol/budgets.ts';
import { CUT_LEAD, HELD_LEAD, NOT_HELD_LEAD, READ_TOOL, resultUri, SHOW_TOOL } from '../../protocol/view-protocol.ts';
import type { HeldFile } from '../../store/records.ts';

/** Text that was cut short, and how to get the rest. `held` is absent for the person, who has no tool to read it. */
export function cutText(shown: string, whole: string, held?: { handle: string | undefined }): string {
  const cut = CUT_LEAD + count(whole.length, 'character');
  if (!held) return `${shown}\n${cut}.)`;
  if (!held.handle) return `${shown}\n${cut}. The server could not store the rest.)`;
  return `${shown}\n${cut}: to page or search it all, call ${READ_TOOL} with part "context" and ${resultUri(held.handle)}.)`;
}

/** The lines after a summary that say how to get what the proxy took out of a result. */
export function originalText(original: string | undefined, files: HeldFile[]): string {
  const lines = [
    original &&
      `This stands for a result of ${count(original.length, 'character')}. To read that verbatim, pass part "original".`,
    files.length > 0 && filesText(files.length),
  ];
  return lines.map((line) => (line ? `\n${line}` : '')).join('');
}

function filesText(files: number): string {
  return files === 1
    ? 'The file itself is the resource at the address below with ?part=file.0 added.'
    : `The files themselves are the resources at the address below with ?part=file.0 to file.${files - 1} added.`;
}

/** What follows the summary: the handle, and what can be done with it. */
export function footerText(handle: string | undefined): string {
  if (!handle) return `${NOT_HELD_LEAD}the server could not store this result, so no more of it can be read.`;
  return `${HELD_LEAD}${resultUri(handle)}. Call ${READ_TOOL} with that handle to filter, sort, search or page it, or for counts, totals and other figures (groupBy, aggregate). ${SHOW_TOOL} draws an answer.`;
}

/** The summary shares its budget with the footer and a short message, so that most results fit in it whole. */
export function summaryRoom(detailsLength: number): number {
  const footer = footerText('0'.repeat(32));
  return SUMMARY_BUDGET - footer.length - Math.min(detailsLength, SUMMARY_BUDGET / 5) - '\n\n\n\n'.length;
}

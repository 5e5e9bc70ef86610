// The text around a summary: what the author says to the model, and the lines that say where the rest is held.
import { jsonLength } from '../../base/json-length.ts';
import { clip, count, cutPoint } from '../../base/text.ts';
import { DETAILS_BUDGET, LONG_READ_BUDGET, SUMMARY_BUDGET } from '../../protocol/budgets.ts';
import { heldTooLead } from '../../protocol/result-text.ts';
import {
  CONTEXT_LEAD,
  CUT_LEAD,
  ERROR_LEAD,
  HELD_LEAD,
  NOT_HELD_LEAD,
  PROMPT_LEAD,
  READ_TOOL,
  resultUri,
  SHOW_TOOL,
} from '../../protocol/view-protocol.ts';
import type { Skill } from '../../skills/read-skill.ts';
import type { HeldFile } from '../../store/records.ts';

const SHORT_LENGTH = 1_000;
const MAX_NOTES = 4;
const NOTE_LENGTH = 600;
/** For the lines that say what was cut, and how to read it. */
const POINTER_ROOM = 300;

type Fact = [key: string, json: string];

export interface Details {
  /** Within the budget. */
  shown: string;
  /** All of it, if `shown` is cut short. */
  whole?: string;
}

/** The message, the error, the hint, the other facts, and what had to be left out. */
export function detailsOf({ message, error, prompt, facts, omissions }: Skill): Details {
  const notes = omissions.slice(0, MAX_NOTES).map(({ note }) => clip(note, NOTE_LENGTH));
  if (omissions.length > MAX_NOTES) notes.push(`${count(omissions.length - MAX_NOTES, 'more value')} left out.`);
  const linesWith = (told: Fact[]): string[] =>
    [
      message,
      error && ERROR_LEAD + error,
      prompt && PROMPT_LEAD + prompt,
      told.length > 0 && `${CONTEXT_LEAD}${told.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join()}}`,
      notes.join('\n'),
    ].filter((line): line is string => Boolean(line));
  const written = Object.entries(facts).map(([key, value]): Fact => [key, JSON.stringify(value)]);
  const whole = linesWith(written).join('\n');
  if (jsonLength(whole, DETAILS_BUDGET) <= DETAILS_BUDGET) return { shown: whole };
  return { shown: clipEach(linesWith(longLast(written)), DETAILS_BUDGET - POINTER_ROOM).join('\n'), whole };
}

/** So that what is cut is the end of a log, and not the status that came after it. */
function longLast(facts: Fact[]): Fact[] {
  const isShort = ([, json]: Fact): boolean => json.length <= SHORT_LENGTH;
  return [...facts.filter(isShort), ...facts.filter((fact) => !isShort(fact))];
}

/** Short lines stay whole and long ones share the rest, so that a long log cannot push out the error. */
function clipEach(lines: string[], room: number): string[] {
  const clipped = [...lines];
  const shortestFirst = [...lines.entries()].sort(([, one], [, other]) => one.length - other.length);
  let left = room;
  for (const [turn, [index, line]] of shortestFirst.entries()) {
    clipped[index] = clipAsJson(line, Math.floor(left / (lines.length - turn)));
    left -= jsonLength(clipped[index], Infinity);
  }
  return clipped;
}

/** In JSON, one control character takes six. */
function clipAsJson(line: string, room: number): string {
  let length = room - '""'.length;
  const cut = line.startsWith(ERROR_LEAD) ? clipMiddle : clip;
  while (jsonLength(cut(line, length), room) > room) length = Math.floor(length * 0.95);
  return cut(line, length);
}

/** A traceback says at its end what went wrong. */
function clipMiddle(line: string, length: number): string {
  if (line.length <= length) return line;
  const end = line.slice(cutPoint(line, line.length - Math.floor(length / 4)));
  return clip(line, length - end.length) + end;
}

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
      `This stands for a result of ${count(original.length, 'character')}. To read that verbatim, pass part "original" and limit ${LONG_READ_BUDGET}.`,
    files.length > 0 && filesText(files.length),
  ];
  return lines.map((line) => (line ? `\n${line}` : '')).join('');
}

function filesText(files: number): string {
  return files === 1
    ? 'The file itself is the resource at the address below with ?part=file.0 added.'
    : `The files themselves are the resources at the address below with ?part=file.0 to file.${files - 1} added.`;
}

/** The line that gives a result's handle, or says that it has none. */
export function heldText(handle: string | undefined): string {
  if (handle) return HELD_LEAD + resultUri(handle);
  return `${NOT_HELD_LEAD}the server could not store this result, so no more of it can be read.`;
}

/** What follows the summary: the handle, and what can be done with it. */
export function footerText(handle: string | undefined, hasSql: boolean): string {
  const uses = hasSql
    ? 'and sql, in which it is the table t, for any figure, join or rows. It also filters, searches and pages'
    : 'to filter, sort, search or page it, or for counts, totals and other figures (groupBy, aggregate)';
  return (
    heldText(handle) + (handle ? `. Call ${READ_TOOL} with that handle ${uses}. ${SHOW_TOOL} draws an answer.` : '')
  );
}

/** The last block of a result that goes to the model whole, and whose tables, with so many rows each, are held as well. */
export function heldTooText(handle: string, tables: number[], parts: number): string {
  const [rows = 0] = tables;
  const what = tables.length === 1 ? `a table of ${count(rows, 'row')}` : count(tables.length, 'table');
  const paths =
    tables.length === 1 ? 'part "0"' : `parts "0" ${tables.length === 2 ? 'and' : 'to'} "${tables.length - 1}"`;
  const where = parts > 1 ? ` (${paths})` : '';
  return `${heldTooLead(handle)}, as ${what}${where}, for ${READ_TOOL} to total or join and ${SHOW_TOOL} to chart.`;
}

/** The summary shares its budget with the footer and a short message, so that most results fit in it whole. */
export function summaryRoom(detailsLength: number, hasSql: boolean): number {
  const footer = footerText('0'.repeat(32), hasSql);
  return SUMMARY_BUDGET - footer.length - Math.min(detailsLength, SUMMARY_BUDGET / 5) - '\n\n\n\n'.length;
}

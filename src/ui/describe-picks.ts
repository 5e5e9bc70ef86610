// Tells the model what the person has selected, and how to read what does not fit in a short note.
import type { JsonObject } from '../base/json.ts';
import { clip, count, listWithin, withSeparators } from '../base/text.ts';
import { MAX_SELECTED, rowNumbers } from '../data/arguments.ts';
import { READ_TOOL } from '../protocol/view-protocol.ts';
import type { Entry, Picked, PickMap } from './picking.ts';
import type { PartLink } from './view-props.ts';

const HANDLE_LENGTH = 32;

export interface Subject {
  /** Names one item, as "row". */
  noun: string;
  /** Such as `table "Orders"`. */
  heading: string;
  /** Says what the lines hold. */
  legend?: string;
  /** For things whose ids are not their places: the filter that keeps just these, if there is one. */
  filterFor?(picked: Picked[]): JsonObject | undefined;
}

/** In the order of their rows. Things whose ids are not row numbers stay in the order in which they were selected. */
export function inOrder(picks: PickMap, { filterFor }: Subject): Entry[] {
  return filterFor ? [...picks] : [...picks].sort(([one], [other]) => one - other);
}

/** Lists the selection. If that leaves anything out, it also gives the call that reads all of it. */
export async function describePicks(
  picks: PickMap,
  hidden: number | undefined,
  subject: Subject,
  link: PartLink,
  room: number,
): Promise<string> {
  if (picks.size === 0) return '';
  const { noun, heading, legend = '', filterFor } = subject;
  const all = inOrder(picks, subject).map(([, picked]) => picked);
  const first = `The person selected ${count(all.length, noun)} in the ${heading}${legend}:`;
  const line = (picked: Picked): string => `- ${picked.line}`;
  const remarks = [
    hidden !== 0 &&
      `The person's search or filters ${hidden ? `hide ${withSeparators(hidden)}` : 'may hide some'} of them.`,
    all.length === MAX_SELECTED && 'No more can be selected.',
  ].filter(Boolean);
  const whole = [first, ...all.map(line), ...remarks].join('\n');
  if (whole.length <= room && !all.some(({ abridged }) => abridged)) return whole;
  const naming = filterFor ? filterFor(all) : rowNumbers([...picks.keys()]);
  const call = link.address && naming && readCall(link.address, await questionFor(naming, link, room / 3));
  const last = [...remarks, ...(call ? [`To read them whole, ${call}`] : [])].join('\n');
  return `${listWithin(first, all, Math.max(40, room - last.length - 1), line)}\n${last}`.trimEnd();
}

/** If the server cannot hold a long list, it goes whole: the budget matters less than the rows. */
async function questionFor(naming: string | JsonObject, link: PartLink, room: number): Promise<JsonObject> {
  const isNumbers = typeof naming === 'string';
  const whole: JsonObject = isNumbers ? { rows: naming } : { filters: [naming] };
  if ((isNumbers ? naming : JSON.stringify(naming)).length <= Math.max(HANDLE_LENGTH, room)) return whole;
  return link.holdRows(isNumbers ? whole : { keys: naming }).then(
    (rows) => ({ rows }),
    () => whole,
  );
}

export function readCall(address: JsonObject, question: JsonObject): string {
  return `call ${READ_TOOL} with ${JSON.stringify({ ...address, ...question })}`;
}

/** `first`, and then the call that gives the same. Half a call is of no use, so only `first` is cut to fit. */
export function withReadCall(
  first: string,
  address: JsonObject | undefined,
  question: JsonObject,
): (room: number) => string {
  const how = address ? `For the same, ${readCall(address, question)}` : `They asked for ${JSON.stringify(question)}`;
  return (room) => `${clip(first, Math.max(60, room - how.length - 1))} ${how}`;
}

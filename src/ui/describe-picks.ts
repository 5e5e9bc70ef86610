// Tells the model what the person has selected, and how to read what does not fit in a short note.
import type { JsonObject } from '../base/json.ts';
import { clip, count, listWithin, withSeparators } from '../base/text.ts';
import { MAX_SELECTED, rowNumbers } from '../data/arguments.ts';
import { READ_TOOL } from '../protocol/view-protocol.ts';
import type { Entry, Picked, PickMap } from './picking.ts';
import { toolNames } from './requests.ts';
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
  /** A question that keeps exactly what is selected. It says more than a list of rows, and needs nothing held. */
  predicate?: JsonObject | undefined;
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
  const { noun, heading, legend = '' } = subject;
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
  const question = link.address && (await questionFor(picks, subject, link, room / 3));
  const call = link.address && question && readCall(link.address, question);
  const last = [...remarks, ...(call ? [`To read them whole, ${call}`] : [])].join('\n');
  return `${listWithin(first, all, Math.max(40, room - last.length - 1), line)}\n${last}`.trimEnd();
}

/**
 * The question that keeps just these, if there is one. A list of rows or keys that is longer than `room` is held by the
 * server. If the server cannot hold it, it goes whole: the budget matters less than the rows.
 */
async function questionFor(
  picks: PickMap,
  { predicate, filterFor }: Subject,
  link: PartLink,
  room: number,
): Promise<JsonObject | undefined> {
  const fits = (text: string): boolean => text.length <= Math.max(HANDLE_LENGTH, room);
  const held = (list: JsonObject, whole: JsonObject): Promise<JsonObject> =>
    link.holdRows(list).then(
      (rows) => ({ rows }),
      () => whole,
    );
  if (predicate && fits(JSON.stringify(predicate))) return predicate;
  if (!filterFor) {
    const rows = rowNumbers([...picks.keys()]);
    return fits(rows) ? { rows } : held({ rows }, { rows });
  }
  const keys = filterFor([...picks.values()]);
  if (!keys) return undefined;
  return fits(JSON.stringify(keys)) ? { filters: [keys] } : held({ keys }, { filters: [keys] });
}

export function readCall(address: JsonObject, question: JsonObject): string {
  return `call ${toolNames.forModel(READ_TOOL)} with ${JSON.stringify({ ...address, ...question })}`;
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

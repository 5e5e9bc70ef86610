// What the model is first told of JSON: the values near the top, its shape, what its lists hold, where its records are
// and how to read them.
import { isObject } from '../../../base/json.ts';
import { meantJson } from '../../../base/noise.ts';
import { clip, heading, withSeparators } from '../../../base/text.ts';
import { runInSlices } from '../../../base/work.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { HeldJson, isContainer, type Place } from '../held-json.ts';
import { abridged, describeValue, pathForModel, wholeJson } from '../sketch.ts';
import type { JsonPayload } from '../types.ts';
import { fieldValues } from './field-values.ts';
import { rowsAt } from './grid.ts';
import { recordListsIn, shapeOf, shapeText, type ValueShape } from './shape.ts';

/** More than a summary has room for. */
const MAX_LISTS = 60;
const VALUE_DEPTH = 4;
/** A list of up to this many records that have longer lists of rows is only a wrapper. */
const MAX_WRAPPERS = 4;
const MAX_VALUES = 300;
/** Room for a cursor or a link to the next page. */
const VALUE_LENGTH = 240;
const SHORT_ENTRY = 60;
const LEAST_ROOM_FOR_HINT = 500;
const LEAST_SHAPE_ROOM = 20;
const SHAPE_SHARE = 0.75;

export async function summarizeJson(payload: JsonPayload, room: number, part: PartAccess): Promise<string> {
  const held = HeldJson.of(payload, part);
  const { value } = payload;
  const name = heading('JSON', payload.title);
  const whole = wholeJson(held, value, room - name.length - 2);
  if (whole) return `${name}: ${meantJson(whole)}`;
  const first = `${name}: ${describeValue(held, value)}.`;
  if (!isContainer(value)) return `${first}\n${abridged(held, value, room - first.length - 40)}`;

  const shape = await runInSlices(shapeOf(held, [[value]]));
  const lists = await recordLists(held, shape);
  const hint = room < LEAST_ROOM_FOR_HINT ? '' : hintFor(held, lists[0]?.[0]);
  let left = room - first.length - hint.length - 1;
  const records = recordsLine(lists, Math.max(left / 5, Math.min(left, 80)));
  left -= records.length + 1;
  const shapeNeeds = Math.min(shapeText(shape, left).length + 10, left * 0.6);
  const values = lineWithin('Values: ', topValues(held, shape), left - shapeNeeds);
  left -= values.length + '\n\nShape: '.length;
  // The names of fields come before their values, but a vast shape leaves some room for those too.
  const forFields = left - Math.min(shapeText(shape, left).length, left * SHAPE_SHARE) - 1;
  const fields = await runInSlices(fieldValues(shape, Math.floor(forFields)));
  left -= fields ? fields.length + 1 : 0;
  const shaped = left < LEAST_SHAPE_ROOM ? '' : `Shape: ${shapeText(shape, Math.floor(left))}`;
  return [first, values, shaped, records, fields, hint].filter(Boolean).join('\n');
}

/** Where the records are and how to read them, to follow a summary that an author's own kind has written. */
export async function waysToRead(payload: JsonPayload, room: number, part: PartAccess): Promise<string> {
  const held = HeldJson.of(payload, part);
  if (!isContainer(payload.value)) return '';
  const lists = await recordLists(held, await runInSlices(shapeOf(held, [[payload.value]])));
  const whole = `Its data is JSON. ${hintFor(held, lists[0]?.[0])}`;
  const hint = whole.length + SHORT_ENTRY <= room ? whole : '';
  return [recordsLine(lists, room - hint.length - 1), hint].filter(Boolean).join('\n');
}

function recordsLine(lists: [path: string, rows: number][], room: number): string {
  const counted = lists.map(([path, rows]) => `${path} (${withSeparators(rows)})`);
  return lineWithin('Records at: ', counted, room);
}

async function recordLists(held: HeldJson, shape: ValueShape): Promise<[path: string, rows: number][]> {
  const lists: [string, number][] = [];
  for (const { path, rows } of recordListsIn(shape).slice(0, MAX_LISTS)) {
    lists.push([path, rows ?? (await runInSlices(rowsAt(held, path))).places.length]);
  }
  return lists;
}

function hintFor(held: HeldJson, list: string | undefined): string {
  if (list === undefined)
    return `To read a part, pass its path, such as ${clip(pathForModel(worthReading(held)), 100)}.`;
  return `Pass path to read any part, as in a.b[0]. With filters, groupBy, sort or columns, the records at path (${list}) are a table, with nested keys as columns like a.b.`;
}

/** The first text at the top that the summary has to cut, or else the first member. */
function worthReading(held: HeldJson): Place {
  const [first = held.root] = held.members(held.root);
  let seen = 0;
  for (const member of held.members(held.root)) {
    if (typeof member.value === 'string' && member.value.length > VALUE_LENGTH) return member;
    if (++seen === MAX_VALUES) break;
  }
  return first;
}

/**
 * The scalars that are in no map and in no array, but for a few records that only wrap lists of others. Those that say
 * whether rows are missing come first, then the short ones, and among those the nearest to the top.
 */
function topValues(held: HeldJson, shape: ValueShape): string[] {
  const entries: string[] = [];
  const waiting: [Place, ValueShape, number][] = [[held.root, shape, 1]];
  for (const [place, { fields, items }, depth] of waiting) {
    if (Array.isArray(place.value)) {
      const wraps = place.value.length <= MAX_WRAPPERS && [...(items?.shape.fields?.values() ?? [])].some(hasRows);
      for (const member of wraps ? held.members(place) : []) waiting.push([member, items?.shape as ValueShape, depth]);
      continue;
    }
    for (const member of fields && isObject(place.value) ? held.members(place) : []) {
      const field = fields?.get(member.step as string) as ValueShape;
      if ((field.fields || field.items) && depth < VALUE_DEPTH) waiting.push([member, field, depth + 1]);
      if (isContainer(member.value)) continue;
      entries.push(`${pathForModel(member)} = ${abridged(held, member.value, VALUE_LENGTH)}`);
    }
    if (entries.length > MAX_VALUES) break;
  }
  const rankOf = (entry: string): number => {
    if (/^\S*(truncated|has_?(more|next))/i.test(entry)) return 0;
    return entry.length <= SHORT_ENTRY || /^\S*(next|cursor|token|error)/i.test(entry) ? 1 : 2;
  };
  return entries.sort((one, other) => rankOf(one) - rankOf(other));
}

function hasRows({ items }: ValueShape): boolean {
  return items !== undefined && items.most > MAX_WRAPPERS && Boolean(items.shape.fields ?? items.shape.items);
}

/** The entries that fit, none of them cut. */
function lineWithin(lead: string, entries: string[], room: number): string {
  const ending = ', and others';
  const shown: string[] = [];
  let left = room - lead.length - ending.length;
  for (const entry of entries) {
    if (entry.length + 2 > left) continue;
    shown.push(entry);
    left -= entry.length + 2;
  }
  return shown.length === 0 ? '' : lead + shown.join(', ') + (shown.length < entries.length ? ending : '');
}

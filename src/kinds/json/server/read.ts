// Answers the model about a path: with the JSON there, with a page of it, or with the matches of a search.

import type { Fields } from '../../../base/intake.ts';
import { isObject } from '../../../base/json.ts';
import { meantJson } from '../../../base/noise.ts';
import { count, withSeparators } from '../../../base/text.ts';
import { beforeHeavyWork } from '../../../base/turns.ts';
import { runInSlices } from '../../../base/work.ts';
import { type PartAccess, usesOnly } from '../../../content/kind.ts';
import { moreLine, readRoom } from '../../../content/reading.ts';
import { readCount, readText } from '../../../data/arguments.ts';
import { pageLength, textPage } from '../../read-text.ts';
import { HeldJson, type Place } from '../held-json.ts';
import { find, isPlural, parsePath, readPathText } from '../paths.ts';
import { excerptStart, type Match, search } from '../search.ts';
import { abridged, describeValue, pathForModel, quoted, wholeJson } from '../sketch.ts';
import type { JsonPayload } from '../types.ts';
import { shapeOf, shapeText } from './shape.ts';

const OWN_KEYS = ['path', 'search', 'offset', 'limit', 'locale'];
/** Where the request has no limit: the items of an array and the matches of a search, and any other values. */
const [DEFAULT_ITEMS, DEFAULT_VALUES] = [20, 100];
const LEAST_LINE_ROOM = 200;
const SHAPE_ROOM = 1_500;
/** What a long read shows of a value that no read could give whole. */
const SKETCH_ROOM = 2_000;

interface Listing {
  lead: string;
  total: number;
  offset: number;
  limit: number;
  /** The request says how much it wants, so values are whole. */
  isLong: boolean;
  /** From the one at `offset` on. */
  places: Iterable<Match>;
}

/** Nothing if the request is a question about rows. */
export async function readJson(
  payload: JsonPayload,
  request: Fields,
  part: PartAccess,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  if (!usesOnly(request, OWN_KEYS)) return undefined;
  const held = HeldJson.of(payload, part);
  const path = readPathText(request.path);
  const sought = readText('search', request.search ?? '');
  const offset = readCount('offset', request.offset, 0);
  const isLong = request.limit != null;
  const limitOr = (fallback: number): number => readCount('limit', request.limit, fallback);
  const selectors = parsePath(path);
  if (isPlural(selectors)) await beforeHeavyWork(signal);
  const found = await runInSlices(find(held, selectors), signal);
  const only = isPlural(selectors) ? undefined : found[0];

  if (sought && typeof only?.value === 'string') {
    const start = await runInSlices(excerptStart(only.value, sought, offset), signal);
    if (start !== undefined) return stringPage(held, only, start, request, readRoom(false));
    return `${leadOf(held, only)} It has no ${quoted(sought, 100)}${offset > 0 ? ' after that offset' : ''}.`;
  }
  if (sought) {
    const { total, places } = await search(held, path, sought, offset, signal);
    const lead = `${count(total, 'match', 'matches')} for ${quoted(sought, 100)} in keys and values.`;
    return listing(held, { lead, total, offset, limit: limitOr(DEFAULT_ITEMS), isLong, places });
  }
  if (!only) {
    const lead = `The path leads to ${count(found.length, 'value')}.`;
    const places = found.slice(offset, offset + readRoom(true));
    return listing(held, { lead, total: found.length, offset, limit: limitOr(DEFAULT_VALUES), isLong, places });
  }

  const { value } = only;
  if (typeof value === 'string') {
    const whole = offset === 0 && wholeJson(held, value, pageLength(limitOr(0), readRoom(true)));
    return whole || stringPage(held, only, offset, request, readRoom(true));
  }
  const total = held.sizeOf(value);
  // An object that is asked for by its path is one value, as a string is. An array is a list, and the root is everything.
  const isOneValue = isObject(value) && selectors.length > 0;
  const whole = offset === 0 && limitOr(total) >= total && wholeJson(held, value, readRoom(isLong || isOneValue));
  if (whole) return meantJson(whole);
  const wantsShape = offset === 0 && !isLong;
  if (wantsShape) await beforeHeavyWork(signal);
  const shape = wantsShape && (await runInSlices(shapeOf(held, [[value]]), signal));
  // The members of a record show its shape themselves.
  const shaped = shape && !shape.fields ? ` Its shape is ${shapeText(shape, SHAPE_ROOM)}.` : '';
  const limit = limitOr(Array.isArray(value) ? DEFAULT_ITEMS : DEFAULT_VALUES);
  const lead = leadOf(held, only) + shaped;
  return listing(held, { lead, total, offset, limit, isLong, places: held.members(only, offset) });
}

function leadOf(held: HeldJson, place: Place): string {
  return `${pathForModel(place)} is ${describeValue(held, place.value)}.`;
}

/** A line for each place, with its path. A short read shares its room among them, and a long one gives fewer, whole. */
function listing(held: HeldJson, { lead, total, offset, limit, isLong, places }: Listing): string {
  const wanted = Math.min(limit, total - offset);
  const lines: string[] = [];
  const room = readRoom(isLong) - lead.length;
  let [left, isCut] = [room, false];
  for (const place of places) {
    if (lines.length >= wanted) break;
    const path = pathForModel(place);
    const share = Math.max(LEAST_LINE_ROOM, Math.floor(left / (wanted - lines.length)) - path.length - 40);
    const whole = wholeJson(held, place.value, isLong ? room - path.length : share);
    const cutRoom = isLong ? SKETCH_ROOM : share;
    const text = whole ? meantJson(whole) : (excerpt(place, cutRoom) ?? abridged(held, place.value, cutRoom));
    const line = `${path}: ${text}`;
    left -= line.length + 1;
    if (left < 0 && lines.length > 0) break;
    lines.push(line);
    isCut ||= !whole;
  }
  const end = offset + lines.length;
  if (lines.length === 0) return total > 0 && wanted < limit ? `${lead} Nothing is at offset ${offset}.` : lead;
  const range = lines.length < total ? ` Here are ${withSeparators(offset + 1)} to ${withSeparators(end)}.` : '';
  const whole = isLong ? 'To read one, pass its path.' : `To get them whole, pass limit ${total - offset}.`;
  const last = [
    isCut && `Long values are cut. ${whole}`,
    end < total && moreLine(end, isLong || isCut ? undefined : total - end),
  ];
  return [lead + range, ...lines, ...last.filter(Boolean)].join('\n');
}

/** The part of a long string that has what was sought, unless that is at its start. */
function excerpt({ value, start }: Match, room: number): string | undefined {
  if (!start || typeof value !== 'string' || value.length <= room) return undefined;
  const where = `at offset ${start} of ${count(value.length, 'character')}`;
  return `${quoted(`…${value.slice(start, start + room)}`, room - 20)} (${where})`;
}

/** It has `length` characters unless the request asks for a number. */
function stringPage(held: HeldJson, place: Place, offset: number, request: Fields, length: number): string {
  const text = place.value as string;
  const lead = leadOf(held, place);
  if (offset >= text.length) return `${lead} Nothing is at offset ${offset}.`;
  const page = textPage(text, offset, request, length, readRoom(true) - lead.length);
  return `${lead} From offset ${offset}, as plain text:\n${page}`;
}

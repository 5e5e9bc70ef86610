// Answers the model about a path: with the JSON there, with a page of it, or with the matches of a search.

import type { Fields } from '../../../base/intake.ts';
import { meantJson } from '../../../base/noise.ts';
import { count, cutPoint, withSeparators } from '../../../base/text.ts';
import { beforeHeavyWork } from '../../../base/turns.ts';
import { runInSlices } from '../../../base/work.ts';
import { type PartAccess, usesOnly } from '../../../content/kind.ts';
import { readCount, readText } from '../../../data/arguments.ts';
import { READ_BUDGET } from '../../../protocol/budgets.ts';
import { HeldJson, type Place } from '../held-json.ts';
import { find, isPlural, parsePath, readPathText } from '../paths.ts';
import { excerptStart, type Match, search } from '../search.ts';
import { abridged, describeValue, pathForModel, quoted, wholeJson } from '../sketch.ts';
import type { JsonPayload } from '../types.ts';
import { shapeOf, shapeText } from './shape.ts';

const OWN_KEYS = ['path', 'search', 'offset', 'limit', 'locale'];
const MAX_LINES = 100;
const DEFAULT_LINES = 20;
const LEAST_LINE_ROOM = 200;
const SHAPE_ROOM = 1_500;
/** For the range in the first line, the last line, and a note that a value was cut. */
const FRAME_ROOM = 200;

interface Listing {
  lead: string;
  total: number;
  offset: number;
  limit: number;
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
  const limitOr = (fallback: number): number => Math.min(MAX_LINES, readCount('limit', request.limit, fallback));
  const selectors = parsePath(path);
  if (isPlural(selectors)) await beforeHeavyWork(signal);
  const found = await runInSlices(find(held, selectors), signal);
  const only = isPlural(selectors) ? undefined : found[0];

  if (sought && typeof only?.value === 'string') {
    const start = await runInSlices(excerptStart(only.value, sought, offset), signal);
    if (start !== undefined) return textPage(held, only, start);
    return `${leadOf(held, only)} It has no ${quoted(sought, 100)}${offset > 0 ? ' after that offset' : ''}.`;
  }
  if (sought) {
    const { total, places } = await search(held, path, sought, offset, signal);
    const lead = `${count(total, 'match', 'matches')} for ${quoted(sought, 100)} in keys and values.`;
    return listing(held, { lead, total, offset, limit: limitOr(DEFAULT_LINES), places });
  }
  if (!only) {
    const [total, places] = [found.length, found.slice(offset, offset + MAX_LINES)];
    return listing(held, {
      lead: `The path leads to ${count(total, 'value')}.`,
      total,
      offset,
      limit: limitOr(MAX_LINES),
      places,
    });
  }

  const { value } = only;
  const total = held.sizeOf(value);
  const wantsAll = offset === 0 && readCount('limit', request.limit, total) >= total;
  const whole = wantsAll && wholeJson(held, value, READ_BUDGET);
  if (whole) return meantJson(whole);
  if (typeof value === 'string') return textPage(held, only, offset);
  const wantsShape = offset === 0 && request.limit == null;
  if (wantsShape) await beforeHeavyWork(signal);
  const shape = wantsShape && (await runInSlices(shapeOf(held, [[value]]), signal));
  // The members of a record show its shape themselves.
  const shaped = shape && !shape.fields ? ` Its shape is ${shapeText(shape, SHAPE_ROOM)}.` : '';
  const limit = limitOr(Array.isArray(value) ? DEFAULT_LINES : MAX_LINES);
  return listing(held, { lead: leadOf(held, only) + shaped, total, offset, limit, places: held.members(only, offset) });
}

function leadOf(held: HeldJson, place: Place): string {
  return `${pathForModel(place)} is ${describeValue(held, place.value)}.`;
}

/** A line for each place, with its path. Fewer lines leave more room for each. */
function listing(held: HeldJson, { lead, total, offset, limit, places }: Listing): string {
  const wanted = Math.min(limit, total - offset);
  const lines: string[] = [];
  let left = READ_BUDGET - FRAME_ROOM - lead.length;
  for (const place of places) {
    if (lines.length >= wanted) break;
    const path = pathForModel(place);
    const room = Math.max(LEAST_LINE_ROOM, Math.floor(left / (wanted - lines.length)) - path.length - 40);
    const line = `${path}: ${excerpt(place, room) ?? abridged(held, place.value, room)}`;
    left -= line.length + 1;
    if (left < 0 && lines.length > 0) break;
    lines.push(line);
  }
  const end = offset + lines.length;
  if (lines.length === 0) return total > 0 && wanted < limit ? `${lead} Nothing is at offset ${offset}.` : lead;
  const range = lines.length < total ? ` Here are ${withSeparators(offset + 1)} to ${withSeparators(end)}.` : '';
  return [lead + range, ...lines, ...(end < total ? [`For more, pass offset ${end}.`] : [])].join('\n');
}

/** The part of a long string that has what was sought, unless that is at its start. */
function excerpt({ value, start }: Match, room: number): string | undefined {
  if (!start || typeof value !== 'string' || value.length <= room) return undefined;
  const where = `at offset ${start} of ${count(value.length, 'character')}`;
  return `${quoted(`…${value.slice(start, start + room)}`, room - 20)} (${where})`;
}

function textPage(held: HeldJson, place: Place, offset: number): string {
  const text = place.value as string;
  const lead = leadOf(held, place);
  if (offset >= text.length) return `${lead} Nothing is at offset ${offset}.`;
  const end = cutPoint(text, offset + READ_BUDGET - FRAME_ROOM - lead.length);
  const more = end < text.length ? `\nFor more, pass offset ${end}.` : '';
  return `${lead} From offset ${offset}, as plain text:\n${text.slice(offset, end)}${more}`;
}

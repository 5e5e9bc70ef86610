// Values and paths as text of a bounded length. A huge value costs no more than a small one.
import { type Json, pathTo, shownPath } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';
import { meantJson } from '../../base/noise.ts';
import { clip, count, withSeparators } from '../../base/text.ts';
import { type HeldJson, isContainer, type Place, stepsTo, typeOf } from './held-json.ts';
import type { JsonType } from './types.ts';

/** A longer key is cut for the model, and is found again by its start. */
const KEY_LENGTH = 500;
const PATH_LENGTH = 3_000;
const MEMBER_ROOM = 32;
/** For `… 1,000,000 more` and the brackets. */
const ENDING_ROOM = 20;

/** A value's JSON, if that fits in `room` characters. */
export function wholeJson(held: HeldJson, value: Json, room: number): string | undefined {
  // Values are counted first, since measuring a wide object lists all of its members.
  let values = 0;
  for (const _ of held.inside({ ...held.root, value })) if (2 * ++values > room) return undefined;
  return jsonLength(value, room) <= room ? JSON.stringify(value) : undefined;
}

/** A value's JSON, or its start in about `room` characters with `…` wherever something is left out. */
export function sketch(held: HeldJson, value: Json, room: number): string {
  if (typeof value === 'string') return quoted(value, room);
  if (!isContainer(value)) return JSON.stringify(value);
  const whole = wholeJson(held, value, Math.max(2, room));
  if (whole) return whole;
  const shown: string[] = [];
  const size = held.sizeOf(value);
  let left = room - ENDING_ROOM;
  for (const { step, value: member } of held.members({ ...held.root, value })) {
    const key = typeof step === 'string' ? `${quoted(step, 60)}:` : '';
    const share = Math.min(left - key.length, Math.max(MEMBER_ROOM, Math.floor(left / (size - shown.length))));
    const text = share > 0 && key + sketch(held, member, share);
    if (!text || text.length > left) break;
    shown.push(text);
    left -= text.length + 1;
  }
  if (shown.length < size) shown.push(shown.length > 0 ? `… ${withSeparators(size - shown.length)} more` : '…');
  return Array.isArray(value) ? `[${shown.join(',')}]` : `{${shown.join(',')}}`;
}

/** As `sketch`, for the model. It says so if it is not whole, and its numbers have no noise. */
export function abridged(held: HeldJson, value: Json, room: number): string {
  if (!isContainer(value) && typeof value !== 'string') return meantJson(JSON.stringify(value));
  const whole = wholeJson(held, value, room);
  return whole ? meantJson(whole) : `${meantJson(sketch(held, value, room))} (cut from ${extentOf(held, value)})`;
}

/** `an array of 3 items`, `a number`. */
export function describeValue(held: HeldJson, value: Json): string {
  const type = typeOf(value);
  if (isContainer(value)) return `an ${type} of ${extentOf(held, value)}`;
  return type === 'null' ? type : `a ${type}${type === 'string' ? ` of ${extentOf(held, value)}` : ''}`;
}

export function pathForModel(place: Place): string {
  const steps = stepsTo(place).map((step) => (typeof step === 'string' ? clip(step, KEY_LENGTH) : step));
  return clip(shownPath(steps.reduce<string>(pathTo, '')), PATH_LENGTH);
}

export function quoted(text: string, room: number): string {
  let length = Math.max(1, room - 2);
  // Escapes make it longer, by up to six times.
  while (length > 1 && JSON.stringify(clip(text, length)).length > room) length = Math.floor(length * 0.8);
  return JSON.stringify(clip(text, length));
}

function extentOf(held: HeldJson, value: Json): string {
  return sizeText(typeOf(value), typeof value === 'string' ? value.length : held.sizeOf(value));
}

/** `3 items`, `1 key` or `900 characters`. */
export function sizeText(type: JsonType, size: number): string {
  return count(size, type === 'array' ? 'item' : type === 'object' ? 'key' : 'character');
}

// JSON made from XML writes a list of one as its item alone, so one key has arrays here and lone values there.
import { isObject, type Json } from '../../../base/json.ts';
import type { Work } from '../../../base/work.ts';
import { eachOf } from './each-of.ts';
import type { HeldJson, Place } from './held-json.ts';

export type IsLone = (value: Json) => boolean;

/** A test for the values that stand for a list of one. Nothing unless the places have both lists and other values. */
export function* loneAmong(held: HeldJson, places: readonly Place[]): Work<IsLone | undefined> {
  const lists = places.filter(({ value }) => Array.isArray(value) && value.length > 0);
  if (lists.length === 0 || !places.some(({ value }) => isNoList(value))) return undefined;
  const keys = new Set<string>();
  let hasText = false;
  yield* eachOf(itemsOfAll(held, lists, undefined), ({ value }) => {
    if (isObject(value)) for (const key of held.keysOf(value)) keys.add(key);
    hasText ||= typeof value === 'string';
  });
  const isLikeItem = (value: Json): boolean => isObject(value) && held.keysOf(value).some((key) => keys.has(key));
  return (value) => {
    // An empty element becomes an empty string.
    if (!isObject(value)) return isNoList(value) && (value !== '' || hasText);
    // An object that only holds such items is a list itself, as PHP writes one with gaps.
    return isLikeItem(value) || !held.keysOf(value).every((key) => isLikeItem(value[key] as Json));
  };
}

export function isNoList(value: Json): boolean {
  return value !== null && !Array.isArray(value);
}

/** The members of all the places, where a lone value is its own. */
export function* itemsOfAll(held: HeldJson, places: readonly Place[], isLone: IsLone | undefined): Generator<Place> {
  for (const place of places) {
    if (isLone?.(place.value)) yield asOnlyItem(place);
    else yield* held.members(place);
  }
}

export function asOnlyItem(place: Place): Place {
  return { value: place.value, step: 0, parent: place, onlyIn: 'path' };
}

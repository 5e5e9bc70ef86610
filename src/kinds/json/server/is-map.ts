import { isObject, type Json } from '../../../base/json.ts';
import { type HeldJson, typeOf } from './held-json.ts';

/** A number, a date, a hash, a path or an address. */
const ID = /^\d|\d{3}|\d[a-z]+\d|.[/@]|^\//i;
const MOST = 0.8;
const ID_SHARE = 1 / 3;
/** The fewest keys that make a map. It takes fewer where the keys look like ids, or the values are alike. */
const LEAST_KEYS = { ids: 3, likeRecords: 5, scattered: 12, alone: 100 };

/**
 * Guesses whether the keys of some objects are data, such as ids, and not the names of fields. `byKey` has their values.
 * A wrong guess changes how a shape is told and which columns a table has, but hides nothing from a path.
 */
export function isMap(held: HeldJson, byKey: ReadonlyMap<string, Json[]>, objects: number): boolean {
  const lists = [...byKey.values()];
  if (objects > 1 && lists.some(({ length }) => length > MOST * objects)) return false;
  const samples = lists.flatMap((values) => values.slice(0, 1)).filter((value) => value !== null);
  if (new Set(samples.map(typeOf)).size > 1) return false;
  const ids = [...byKey.keys()].filter((key) => ID.test(key)).length;
  if (ids >= LEAST_KEYS.ids && ids >= ID_SHARE * byKey.size) return true;
  if (byKey.size >= LEAST_KEYS.likeRecords && shareKey(held, samples)) return true;
  return byKey.size >= (objects > 1 ? LEAST_KEYS.scattered : LEAST_KEYS.alone);
}

function shareKey(held: HeldJson, values: Json[]): boolean {
  const records = values.filter(isObject);
  const isCommon = (key: string): boolean =>
    records.filter((record) => Object.hasOwn(record, key)).length > MOST * records.length;
  return records.slice(0, 2).some((record) => held.keysOf(record).slice(0, 20).some(isCommon));
}

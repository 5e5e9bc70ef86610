import { isObject, type Json, type JsonObject } from '../../../base/json.ts';

/** Objects with more keys than this between them are never records. */
export const MAX_FIELDS = 1_000;

/** A number, a date, a hash, a path or an address. */
const ID = /^\d|\d{3}|\d[a-z]+\d|.[/@]|^\//i;
const MOST = 0.8;
const ID_SHARE = 1 / 3;
/** The fewest keys that make a map. It takes fewer where the keys look like ids, or the values are alike. */
const LEAST_KEYS = { ids: 3, likeRecords: 5, scattered: 12, alone: 100 };

/** A key that some objects have, with how many of them do, and its value in the first. */
interface KeyUse {
  key: string;
  count: number;
  first: Json;
}

type KeysOf = (object: JsonObject) => string[];

/**
 * Guesses whether the keys of some objects are data, such as ids, and not the names of fields. A wrong guess changes how
 * a shape is told and which columns a table has, but hides nothing from a path.
 */
export function isMap(uses: readonly KeyUse[], objects: number, keysOf: KeysOf = Object.keys): boolean {
  if (objects > 1 && uses.some(({ count }) => count > MOST * objects)) return false;
  const samples = uses.map(({ first }) => first).filter((value) => value !== null);
  if (new Set(samples.map((value) => Array.isArray(value) || typeof value)).size > 1) return false;
  const ids = uses.filter(({ key }) => ID.test(key)).length;
  if (ids >= LEAST_KEYS.ids && ids >= ID_SHARE * uses.length) return true;
  if (uses.length >= LEAST_KEYS.likeRecords && shareKey(samples, keysOf)) return true;
  return uses.length >= (objects > 1 ? LEAST_KEYS.scattered : LEAST_KEYS.alone);
}

function shareKey(values: Json[], keysOf: KeysOf): boolean {
  const records = values.filter(isObject);
  const isCommon = (key: string): boolean =>
    records.filter((record) => Object.hasOwn(record, key)).length > MOST * records.length;
  return records.slice(0, 2).some((record) => keysOf(record).slice(0, 20).some(isCommon));
}

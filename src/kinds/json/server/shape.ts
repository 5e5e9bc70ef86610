// What many values have in common: their types, their keys and their lengths, over all of them and not a sample.
import { isObject, type Json, type JsonObject } from '../../../base/json.ts';
import type { Work } from '../../../base/work.ts';
import { isMap, MAX_FIELDS } from '../../../data/reader/json/is-map.ts';
import type { JsonType } from '../types.ts';
import { type HeldJson, typeOf } from './held-json.ts';

const SAMPLE_KEYS = 2;
const VALUES_PER_STEP = 2_048;

export interface Shape {
  /** How many values it stands for. */
  count: number;
  /** How many of them are of each type. */
  types: Map<JsonType, number>;
  /** What is in the arrays. */
  items?: Members;
  /** What is in the objects, if they are records. */
  fields?: Map<string, Shape>;
  /** What is in the objects, if their keys are data, such as ids. */
  entries?: Members & { firstKeys: string[] };
}

export interface Members {
  least: number;
  most: number;
  shape: Shape;
}

/** The values come in lists, so that the items of arrays need no copying. */
export function* shapeOf(held: HeldJson, lists: readonly Json[][]): Work<Shape> {
  const shape: Shape = { count: 0, types: new Map() };
  const [arrays, objects]: [Json[][], JsonObject[]] = [[], []];
  for (const list of lists) {
    for (const value of list) {
      const type = typeOf(value);
      shape.types.set(type, (shape.types.get(type) ?? 0) + 1);
      if (Array.isArray(value)) arrays.push(value);
      else if (isObject(value)) objects.push(value);
      if (++shape.count % VALUES_PER_STEP === 0) yield;
    }
  }
  if (arrays.length > 0) shape.items = yield* membersOf(held, arrays);
  if (objects.length === 0) return shape;

  const byKey = yield* valuesByKey(held, objects);
  const uses = [...(byKey ?? [])].map(([key, values]) => ({ key, count: values.length, first: values[0] as Json }));
  if (byKey && !isMap(uses, objects.length, (object) => held.keysOf(object))) {
    shape.fields = new Map();
    for (const [key, values] of byKey) shape.fields.set(key, yield* shapeOf(held, [values]));
  } else {
    const firstKeys = held.keysOf(objects.find((object) => held.sizeOf(object) > 0) ?? {}).slice(0, SAMPLE_KEYS);
    shape.entries = { ...(yield* membersOf(held, yield* valuesOf(held, objects))), firstKeys };
  }
  yield;
  return shape;
}

function* membersOf(held: HeldJson, lists: Json[][]): Work<Members> {
  let [least, most] = [Infinity, 0];
  for (const { length } of lists) [least, most] = [Math.min(least, length), Math.max(most, length)];
  return { least, most, shape: yield* shapeOf(held, lists) };
}

/** Nothing if there are too many keys for a record. */
function* valuesByKey(held: HeldJson, objects: JsonObject[]): Work<Map<string, Json[]> | undefined> {
  const byKey = new Map<string, Json[]>();
  let seen = 0;
  for (const object of objects) {
    for (const key of held.keysOf(object)) {
      const values = byKey.get(key);
      if (values) values.push(object[key] as Json);
      else if (byKey.set(key, [object[key] as Json]).size > MAX_FIELDS) return undefined;
      if (++seen % VALUES_PER_STEP === 0) yield;
    }
  }
  return byKey;
}

function* valuesOf(held: HeldJson, objects: JsonObject[]): Work<Json[][]> {
  const lists: Json[][] = [];
  let seen = 0;
  for (const object of objects) {
    const values: Json[] = [];
    for (const key of held.keysOf(object)) {
      values.push(object[key] as Json);
      if (++seen % VALUES_PER_STEP === 0) yield;
    }
    lists.push(values);
  }
  return lists;
}

// Finds a selected value again after a refresh. Its path will not do, since another item may have taken its index. So
// the old result describes the way to it as a trail, and the new result follows that.
import { digestOf } from '../../base/hashes.ts';
import { isObject, type Json, own, sortedJson } from '../../base/json.ts';
import type { Work } from '../../base/work.ts';
import { isRealId } from '../outline-pages.ts';
import { eachOf, type HeldJson, isContainer, memberOf, type Place, typeOf, wayTo } from './held-json.ts';
import type { Trail, TrailStep } from './types.ts';

/** A name, or a key such as `userId`, may be shared by a record and the one that replaces it, so neither is among these. */
const ID_KEYS = ['id', 'Id', 'ID', '_id', 'uuid', 'guid', 'uid'];
const ITEMS_PER_STEP = 256;
const LIST_BYTES = 200;

type Basis = 'id' | 'value';

/** The digest of each item of an array. An item without an id has NaN for that, which equals nothing. */
const digests = { id: new WeakMap<Json[], Float64Array>(), value: new WeakMap<Json[], Float64Array>() };

export function* trailTo(held: HeldJson, place: Place): Work<Trail> {
  const trail: Trail = [];
  for (const each of wayTo(place)) trail.push(yield* stepTo(held, each));
  return trail;
}

/** Gives nothing if the value has gone, or if another could be taken for it. */
export function* follow(held: HeldJson, trail: Trail): Work<Place | undefined> {
  let place: Place | undefined = held.root;
  for (const step of trail) place = place && (yield* memberAt(held, place, step));
  return place;
}

function* stepTo(held: HeldJson, { step, value, parent }: Place): Work<TrailStep> {
  if (typeof step === 'string') return ['key', idDigest(value) ?? 0, step];
  const array = parent as Place;
  for (const basis of ['id', 'value'] as const) {
    const all = yield* itemDigests(held, array, basis);
    const digest = all[step] as number;
    if (soleIndexOf(digest, all) === step) return [basis, digest];
  }
  return ['index', yield* arrayDigest(held, array), step];
}

function* memberAt(held: HeldJson, parent: Place, [basis, digest, step]: TrailStep): Work<Place | undefined> {
  const { value } = parent;
  if (basis === 'key') {
    const member = isObject(value) ? own(value, step) : undefined;
    return member !== undefined && (idDigest(member) ?? 0) === digest ? memberOf(parent, step) : undefined;
  }
  if (!Array.isArray(value)) return undefined;
  if (basis === 'index') {
    const isUnchanged = (yield* arrayDigest(held, parent)) === digest;
    return isUnchanged && step in value ? memberOf(parent, step) : undefined;
  }
  const index = soleIndexOf(digest, yield* itemDigests(held, parent, basis));
  return index === undefined ? undefined : memberOf(parent, index);
}

function soleIndexOf(digest: number, all: Float64Array): number | undefined {
  const index = all.indexOf(digest);
  return index >= 0 && all.indexOf(digest, index + 1) < 0 ? index : undefined;
}

function* itemDigests(held: HeldJson, array: Place, basis: Basis): Work<Float64Array> {
  // The caller goes on to search the whole list, which is a step's worth of work.
  yield;
  const items = array.value as Json[];
  const known = digests[basis].get(items);
  if (known) return known;
  const all = new Float64Array(items.length);
  for (const [index, item] of items.entries()) {
    all[index] = basis === 'id' ? (idDigest(item) ?? NaN) : yield* contentDigest(held, memberOf(array, index));
    if (index % ITEMS_PER_STEP === 0) yield;
  }
  if (!digests[basis].has(items)) held.grow(LIST_BYTES + all.byteLength);
  digests[basis].set(items, all);
  return all;
}

function idDigest(value: Json): number | undefined {
  if (!isObject(value)) return undefined;
  const key = ID_KEYS.find((each) => isRealId(own(value, each)));
  return key === undefined ? undefined : digestOf(sortedJson([key, value[key] as Json]));
}

/** It adds up a digest of each value with its path, so the order of an object's keys makes no difference. */
function* contentDigest(held: HeldJson, place: Place): Work<number> {
  const textOf = (value: Json): string =>
    isContainer(value) ? `${typeOf(value)} ${held.sizeOf(value)}` : JSON.stringify(value);
  let digest = digestOf(textOf(place.value));
  if (isContainer(place.value)) {
    // The containers around the value in hand, each with a digest that stands for its path.
    const around: { container: Place; path: number }[] = [{ container: place, path: 0 }];
    yield* eachOf(held.inside(place), (each) => {
      while (around.length > 1 && around.at(-1)?.container !== each.parent) around.pop();
      const member = digestOf(`${around.at(-1)?.path} ${JSON.stringify(each.step)} ${textOf(each.value)}`);
      if (isContainer(each.value)) around.push({ container: each, path: member });
      // Texts that differ only at their ends have digests a fixed step apart, which would cancel out in a sum.
      digest = (digest + digestOf(String(member))) % 2 ** 52;
    });
  }
  return digest;
}

const arrayDigests = new WeakMap<Json[], number>();

/** Of a whole array. It is kept, since each of a thousand selected items may ask for it. */
function* arrayDigest(held: HeldJson, array: Place): Work<number> {
  const items = array.value as Json[];
  const digest = arrayDigests.get(items) ?? (yield* contentDigest(held, array));
  arrayDigests.set(items, digest);
  return digest;
}

export function readTrail(given: unknown): Trail {
  const isStep = (step: unknown): boolean => {
    if (!Array.isArray(step) || typeof step[1] !== 'number') return false;
    if (step[0] === 'key') return typeof step[2] === 'string';
    return step[0] === 'index' ? Number.isInteger(step[2]) : step[0] === 'id' || step[0] === 'value';
  };
  if (Array.isArray(given) && given.every(isStep)) return given;
  throw new TypeError('Each of trails must be a trail as the server gave it.');
}

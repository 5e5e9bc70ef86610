import type { Work } from '../../../base/work.ts';
import { eachOf } from './each-of.ts';
import { find, isPlural } from './find.ts';
import { type HeldJson, isContainer, type Place } from './held-json.ts';
import { isNoList, itemsOfAll, loneAmong } from './lone.ts';
import { parsePath } from './parse-path.ts';
import { describeValue, pathForModel } from './sketch.ts';

export interface Rows {
  places: Place[];
  /** Each is a member of an object, under a key that is data. */
  areKeyed: boolean;
  /** The depths of the values around a row that the path picked with `[*]`. */
  outer: number[];
}

/**
 * A path to one array or object gives its members. A path to many arrays gives all their items, and one to many other
 * values gives those values.
 */
export function* rowsAt(held: HeldJson, path: string): Work<Rows> {
  const selectors = parsePath(path);
  const found = yield* find(held, selectors);
  const [first] = found;
  const isSingle = !isPlural(selectors);
  if (isSingle && first && !isContainer(first.value)) {
    if (!first.parent) return { places: found, areKeyed: false, outer: [] };
    const what = `${pathForModel(first)} is ${describeValue(held, first.value)}`;
    throw new TypeError(`${what}, so it has no rows. Pass the path of an array or an object.`);
  }
  const endsInEvery = !isSingle && selectors.at(-1)?.name === undefined;
  // If one value of a key is an array, the others are lists of one. The members that `[*]` picks may be unrelated.
  const areLists =
    found.some(({ value }) => Array.isArray(value)) && !(endsInEvery && found.some(({ value }) => isNoList(value)));
  // The items of `prices[*]` are rows even if each is an array, as those of `prices` are.
  const areItems = endsInEvery && typeof first?.step === 'number';
  const spreads = isSingle || (areLists && !areItems);
  const places: Place[] = spreads ? [] : found;
  if (spreads) {
    const isLone = isSingle ? undefined : ((yield* loneAmong(held, found)) ?? isNoList);
    yield* eachOf(itemsOfAll(held, found, isLone), (place) => places.push(place));
  }

  const everyAt = selectors.flatMap(({ name }, depth) => (name === undefined ? [depth] : []));
  const outer = everyAt.filter((depth) => spreads || depth < selectors.length - 1);
  return {
    places,
    areKeyed: (spreads || endsInEvery) && places.some(({ step }) => typeof step === 'string'),
    outer: selectors.some(({ isDeep }) => isDeep) ? [] : outer,
  };
}

// Reads a path, and finds the values that it leads to. It takes the forms that models write: `a.b[0]`, `$.a.b`, `.a[].b`,
// `a.b.0`, `["odd key"]`, `$..c` and `/a/b/0`.
import { isObject, type Json } from '../../base/json.ts';
import { commaList, oneLine, withSeparators } from '../../base/text.ts';
import type { Work } from '../../base/work.ts';
import { eachOf, type HeldJson, memberOf, type Place } from './held-json.ts';
import { describeValue, pathForModel, quoted } from './sketch.ts';

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
const SELECTOR = new RegExp(`(\\.{0,2})(?:\\[\\s*(${QUOTED}|[^\\]"']*)\\s*\\]|(${QUOTED}|[^.[\\]]+))`, 'y');

const INDEX = /^-?\d+$/;
const LISTED_KEYS = 40;
const SEARCHED_KEYS = 20_000;

export interface Selector {
  /** A key or an index, as text. Nothing stands for every member. */
  name: string | undefined;
  /** It looks at any depth. */
  isDeep?: boolean;
}

export function readPathText(path: unknown): string {
  if (path == null || typeof path === 'string' || typeof path === 'number') return String(path ?? '');
  throw new TypeError('path must be text, such as "items[0].name".');
}

export function parsePath(given: string): Selector[] {
  if (/^#?\//.test(given)) return parsePointer(given);
  const path = given.trim().replace(/^\$(?=$|[.[])/, '');
  const selectors: Selector[] = [];
  for (let at = 0; at < path.length && path !== '.'; at = SELECTOR.lastIndex) {
    SELECTOR.lastIndex = at;
    const [, dots, bracketed, bare] = SELECTOR.exec(path) ?? [];
    const text = bracketed?.trim() ?? bare;
    if (text === undefined || /^(\?|-?\d*:[-\d:]*$)/.test(bracketed ?? '')) throw unreadable(given);
    selectors.push({ name: text === '*' || text === '' ? undefined : unquoted(text, given), isDeep: dots === '..' });
  }
  return selectors;
}

function parsePointer(pointer: string): Selector[] {
  const names = pointer.split('/').slice(1);
  return names.map((name) => ({ name: name.replaceAll('~1', '/').replaceAll('~0', '~') }));
}

function unquoted(text: string, path: string): string {
  if (/^'.*'$/s.test(text)) return text.slice(1, -1).replace(/\\(.)/g, '$1');
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    throw unreadable(path);
  }
}

function unreadable(path: string): TypeError {
  return new TypeError(
    `The path ${oneLine(path, 200)} cannot be read. Write it as items[0].name, items[*].name or ["odd key"]. ` +
      'For a range pass offset and limit, and for a condition filters.',
  );
}

/** Whether the path may lead to many places. */
export function isPlural(selectors: readonly Selector[]): boolean {
  return selectors.some(({ name, isDeep }) => name === undefined || isDeep);
}

/** The places that a path leads to. It passes over those that lack a key, and throws if all of them do. */
export function* find(held: HeldJson, selectors: readonly Selector[]): Work<Place[]> {
  let places = [held.root];
  for (const { name, isDeep } of selectors) {
    const found: Place[] = [];
    if (isDeep) {
      const fits = ({ step }: Place): boolean => name === undefined || String(step) === name;
      yield* eachOf(insideAll(held, places), (place) => fits(place) && found.push(place));
    } else {
      const isLone = yield* loneAmong(held, places);
      const members = name === undefined ? itemsOfAll(held, places, isLone) : namedInAll(held, places, name, isLone);
      yield* eachOf(members, (member) => member && found.push(member));
    }
    if (name !== undefined && found.length === 0 && places.length > 0) throw missing(held, places, name, isDeep);
    places = found;
  }
  return places;
}

/** Where lists and lone values are mixed, an index also reaches a lone value, and a key the items of a list. */
function* namedInAll(
  held: HeldJson,
  places: readonly Place[],
  name: string,
  isLone: IsLone | undefined,
): Generator<Place | undefined> {
  const entersLists = isLone && !INDEX.test(name);
  for (const place of places) {
    if (entersLists && Array.isArray(place.value)) {
      for (const item of held.members(place)) yield memberNamed(held, { ...item, onlyIn: 'value' }, name);
    } else {
      const isOnlyItem = (name === '0' || name === '-1') && isLone?.(place.value);
      yield memberNamed(held, place, name) ?? (isOnlyItem ? asOnlyItem(place) : undefined);
    }
  }
}

/** All that is inside the places. It gives each value once, even where one of the places is inside another. */
export function* insideAll(held: HeldJson, places: readonly Place[]): Generator<Place> {
  const walked = new Set<unknown>();
  const isWalked = (place: Place | undefined): boolean =>
    place !== undefined && (walked.has(place.value) || isWalked(place.parent));
  for (const place of places) {
    if (held.sizeOf(place.value) === 0 || isWalked(place)) continue;
    walked.add(place.value);
    yield* held.inside(place);
  }
}

export function memberNamed(held: HeldJson, place: Place, name: string): Place | undefined {
  const { value } = place;
  if (Array.isArray(value)) {
    const index = INDEX.test(name) ? Number(name) + (name.startsWith('-') ? value.length : 0) : -1;
    return index >= 0 && index < value.length ? memberOf(place, index) : undefined;
  }
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, name)) return memberOf(place, name);
  // A long key is shown cut short, and may be asked for as it was shown.
  const [key, other] = name.endsWith('…')
    ? held.keysOf(value).filter((each) => each.startsWith(name.slice(0, -1)))
    : [];
  return key !== undefined && other === undefined ? memberOf(place, key) : undefined;
}

/** The error for a name that none of the places has. It says what is there, so that a model can mend its path. */
function missing(held: HeldJson, places: Place[], name: string, isDeep: boolean | undefined): RangeError {
  const place = places.find(({ value }) => held.sizeOf(value) > 0) ?? (places[0] as Place);
  const { value } = place;
  const path = pathForModel(place);
  const where = places.length > 1 ? `any of ${withSeparators(places.length)} values, such as ${path}` : path;
  const lead = `There is no ${quoted(name, 100)} ${isDeep ? 'anywhere ' : ''}in ${where}, which is ${describeValue(held, value)}.`;
  if (held.sizeOf(value) === 0) return new RangeError(lead);
  const start = place.parent ? path : '';
  if (!isObject(value))
    return new RangeError(`${lead} Pass an index, as in ${start}[0], or ${start}[*] for every item.`);
  const keys = held.keysOf(value);
  const alike = keys.slice(0, SEARCHED_KEYS).filter((key) => key.toLowerCase().includes(name.toLowerCase()));
  const listed = [...new Set([...alike.slice(0, LISTED_KEYS), ...keys.slice(0, LISTED_KEYS)])].slice(0, LISTED_KEYS);
  const more = keys.length > listed.length ? ` and ${withSeparators(keys.length - listed.length)} more` : '';
  const dotted = alike.find((key) => key.includes('.'));
  const hint = dotted ? ` Write a key with a dot as [${quoted(dotted, 100)}].` : '';
  return new RangeError(
    `${lead} Its keys are: ${commaList(listed.map((key) => oneLine(key, 80) || '""'))}${more}.${hint}`,
  );
}

/**
 * JSON made from XML writes a list of one as its item alone, so one key has arrays in some records and lone values in
 * others. This tells whether a value is such a list of one.
 */
type IsLone = (value: Json) => boolean;

/** Gives the test for lone values among these places, or nothing unless they have both lists and other values. */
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

/** The members of all the places. A lone value counts as its own only member. */
export function* itemsOfAll(held: HeldJson, places: readonly Place[], isLone: IsLone | undefined): Generator<Place> {
  for (const place of places) {
    if (isLone?.(place.value)) yield asOnlyItem(place);
    else yield* held.members(place);
  }
}

function asOnlyItem(place: Place): Place {
  return { value: place.value, step: 0, parent: place, onlyIn: 'path' };
}

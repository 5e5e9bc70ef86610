// JSON as an outline, and the other answers to its view. This runs on the server, or in the page if the value came
// whole. The view's paths are ones that we wrote, so each leads to one place at most.

import type { Fields } from '../../base/intake.ts';
import { type Json, type JsonObject, pathTo } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';
import { clip, cutPoint } from '../../base/text.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import { forEachIndex, runInSlices, type Work } from '../../base/work.ts';
import { readCount, readList } from '../../data/arguments.ts';
import { answerOutline, firstTop, isHeavy, type Listing, readOutlineQuery, readWay } from '../outline-pages.ts';
import { type HeldJson, isContainer, type Place, stepsTo, typeOf, wayTo } from './held-json.ts';
import { memberNamed, parsePath, readPathText } from './paths.ts';
import { type Match, matchesWhere, search } from './search.ts';
import { sketch, wholeJson } from './sketch.ts';
import { follow, readTrail, trailTo } from './trails.ts';
import { type JsonFacts, type JsonTop, MAX_SELECTED_LENGTH, SELECTION_TOO_LONG } from './types.ts';

/** How much of a string is in its row, and how much of an array or an object. */
const TEXT_LENGTH = 300;
const PREVIEW_LENGTH = 160;
const TEXT_PAGE_LENGTH = 50_000;
const MAX_PATHS = 10_000;

export function jsonTop(held: HeldJson, room: number): JsonTop {
  const root = factsOf(held, held.root);
  return { root, top: firstTop(wholeListing(held, false), room - jsonLength({ root, top: 0 }, Infinity)) };
}

export async function jsonPage(held: HeldJson, request: Fields, signal?: AbortSignal): Promise<unknown> {
  const offset = readCount('offset', request.offset, 0);
  const paths = readList('paths', request.paths, MAX_PATHS, '["items[0]"]');
  switch (request.want) {
    case 'text':
      return textPage(requirePlace(held, request.path), offset);
    case 'values':
      return wholeValues(held, paths);
    case 'trails':
      return runInSlices(
        inTurn(paths, (path) => trailTo(held, requirePlace(held, path))),
        signal,
      );
    case 'followed': {
      const trails = readList('trails', request.trails, MAX_PATHS, '[[["id", 1]]]').map(readTrail);
      const places = await runInSlices(
        inTurn(trails, (trail) => follow(held, trail)),
        signal,
      );
      return places.map((place) => (place ? pathOf(place) : null));
    }
  }

  const { search: sought, open } = readOutlineQuery(request);
  if (sought === '') {
    if (isHeavy(request)) await beforeHeavyWork(signal);
    return runInSlices(answerOutline(wholeListing(held, open === 'all'), request), signal);
  }
  // Matches are found a batch at a time, so a request must stay within one. A label is not looked for among them all.
  const [match] = readWay(request);
  if (request.want === 'starting' && match === undefined) return null;
  if (request.want === 'ways') await beforeHeavyWork(signal);
  const first = match ?? offset;
  const { total, places } = await search(held, '', sought, first, signal);
  const found = new Map(places.map((place, index) => [first + index, place]));
  return runInSlices(answerOutline(matchListing(held, sought, total, found), request), signal);
}

function wholeListing(held: HeldJson, isAllOpen: boolean): Listing<Place, JsonFacts> {
  const listing: Listing<Place, JsonFacts> = {
    root: held.root,
    sizeOf: ({ value }) => held.sizeOf(value),
    memberAt: (parent, at) => held.memberAt(parent, at),
    factsOf: (place) => factsOf(held, place),
    labelOf: ({ step }) => String(step),
    *waysTo(paths) {
      const ways = yield* placesOnWays(held, paths);
      return ways.map((way) => way.map((place) => positionOf(held, place)));
    },
  };
  if (!isAllOpen) return listing;
  const opening: typeof listing.opening = {
    startsOpen: () => true,
    recall: ({ value }) => held.rowOffsets.get(value),
    keep({ value }, offsets) {
      if (!held.rowOffsets.has(value)) held.grow(offsets.length * Uint32Array.BYTES_PER_ELEMENT);
      held.rowOffsets.set(value, offsets);
    },
  };
  return { ...listing, opening };
}

/** The matches of a search as a flat list, each of which opens as it does in the whole. `found` has those at hand. */
function matchListing(
  held: HeldJson,
  sought: string,
  total: number,
  found: Map<number, Match>,
): Listing<Match, JsonFacts> {
  const whole = wholeListing(held, false);
  const { root } = whole;
  const listed = new WeakSet<Match>();
  return {
    ...whole,
    matches: { count: total, firstRow: 0 },
    sizeOf: (place) => (place === root ? total : whole.sizeOf(place)),
    memberAt(parent, at) {
      if (parent !== root) return whole.memberAt(parent, at);
      const match = found.get(at);
      if (!match) throw new RangeError('offset must be the start of a page.');
      listed.add(match);
      return match;
    },
    factsOf: (place) => ({ ...factsOf(held, place), ...(listed.has(place) && { path: pathOf(place) }) }),
    *waysTo(paths) {
      const ways = yield* placesOnWays(held, paths);
      const wanted = new Set(ways.flat().map(pathOf));
      const parents = new Set(ways.flat().map(({ parent }) => parent?.value));
      const isWanted = (place: Place): boolean => parents.has(place.parent?.value) && wanted.has(pathOf(place));
      const positions = new Map<string, number>();
      for (const [at, match] of (yield* matchesWhere(held, '', sought, isWanted)).places) {
        found.set(at, match);
        positions.set(pathOf(match), at);
      }
      // A value is listed if it is a match or is inside one. Its way starts at the nearest.
      return ways.flatMap((way) => {
        const start = way.findLastIndex((place) => positions.has(pathOf(place)));
        if (start < 0) return [];
        const inside = way.slice(start + 1).map((place) => positionOf(held, place));
        return [[positions.get(pathOf(way[start] as Place)) as number, ...inside]];
      });
    },
  };
}

/** For each of the paths that leads somewhere, the places from the top down to there. */
function* placesOnWays(held: HeldJson, paths: string[]): Work<Place[][]> {
  const ways: Place[][] = [];
  const add = (index: number): void => {
    try {
      ways.push(wayTo(requirePlace(held, paths[index])));
    } catch {
      // The view's state may be from other data, or may not be ours at all, so a path need not even be well formed.
    }
  };
  yield* forEachIndex(paths.length, add, 1);
  return ways;
}

/** A string that matches a search is shown from near the match. */
function factsOf(held: HeldJson, { step, value, start = 0 }: Match): JsonFacts {
  const facts = { step, type: typeOf(value) };
  if (typeof value === 'string') {
    if (start === 0 && value.length <= TEXT_LENGTH) return { ...facts, text: value };
    const text = (start > 0 ? '…' : '') + clip(value.slice(start), TEXT_LENGTH);
    return { ...facts, text, cut: true, length: value.length };
  }
  if (!isContainer(value)) return { ...facts, text: JSON.stringify(value) };
  const whole = wholeJson(held, value, PREVIEW_LENGTH);
  return whole ? { ...facts, text: whole } : { ...facts, text: sketch(held, value, PREVIEW_LENGTH), cut: true };
}

function pathOf(place: Place): string {
  return stepsTo(place).reduce<string>(pathTo, '');
}

function positionOf(held: HeldJson, { step, parent }: Place): number {
  return typeof step === 'number' ? step : held.keysOf(parent?.value as JsonObject).indexOf(step);
}

function requirePlace(held: HeldJson, path: unknown): Place {
  let place = held.root;
  for (const { name } of parsePath(readPathText(path))) {
    const member = name === undefined ? undefined : memberNamed(held, place, name);
    if (!member) throw new RangeError('There is nothing at that path.');
    place = member;
  }
  return place;
}

function* inTurn<Item, Answer>(items: Item[], answer: (item: Item) => Work<Answer>): Work<Answer[]> {
  const answers: Answer[] = [];
  for (const item of items) {
    answers.push(yield* answer(item));
    yield;
  }
  return answers;
}

function textPage({ value }: Place, offset: number): string {
  if (typeof value !== 'string') throw new TypeError('The value at that path is not a string.');
  return value.slice(offset, cutPoint(value, offset + TEXT_PAGE_LENGTH));
}

function wholeValues(held: HeldJson, paths: unknown[]): Json[] {
  let left = MAX_SELECTED_LENGTH;
  return paths.map((path) => {
    const { value } = requirePlace(held, path);
    left -= wholeJson(held, value, left)?.length ?? Infinity;
    if (left >= 0) return value;
    throw new RangeError(SELECTION_TOO_LONG);
  });
}

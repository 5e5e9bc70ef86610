// Answers the view. Its paths are ones that we wrote, so each leads to one place at most.
import type { Fields } from '../../../base/intake.ts';
import { type Json, type JsonObject, pathTo } from '../../../base/json.ts';
import { cutPoint } from '../../../base/text.ts';
import { forEachIndex, runInSlices, type Work } from '../../../base/work.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { readChoice, readCount, readList, readText } from '../../../data/arguments.ts';
import {
  type JsonNode,
  type JsonPayload,
  MAX_PATHS,
  MAX_SELECTED_LENGTH,
  type MatchPage,
  PAGE_NODES,
  SELECTION_TOO_LONG,
  type Trail,
} from '../types.ts';
import { memberNamed } from './find.ts';
import { HeldJson, type Place, stepsTo, wayTo } from './held-json.ts';
import { memberPage, nodeOf } from './nodes.ts';
import { parsePath, readPathText } from './parse-path.ts';
import { search } from './search.ts';
import { wholeJson } from './sketch.ts';
import { follow, readTrail, trailTo } from './trails.ts';

const TEXT_PAGE_LENGTH = 50_000;

export async function jsonPage(
  payload: JsonPayload,
  query: Fields,
  part: PartAccess,
  signal: AbortSignal | undefined,
): Promise<unknown> {
  const held = HeldJson.of(payload, part);
  const offset = readCount('offset', query.offset, 0);
  const paths = readList('paths', query.paths, MAX_PATHS, '["items[0]"]');
  switch (readChoice('want', query.want, ['members', 'matches', 'text', 'ways', 'trails', 'followed', 'values'])) {
    case 'members':
      return memberPage(held, requirePlace(held, query.path), offset).map((place, at) =>
        nodeOf(held, place, offset + at),
      );
    case 'matches':
      return matchPage(held, readText('search', query.search), offset, signal);
    case 'text':
      return textPage(requirePlace(held, query.path), offset);
    case 'ways': {
      const ways: JsonNode[][] = [];
      await runInSlices(
        forEachIndex(paths.length, (index) => ways.push(nodesTo(held, placeAt(held, paths[index]))), 1),
        signal,
      );
      return ways;
    }
    case 'trails':
      return inTurn(paths, (path) => trailTo(held, requirePlace(held, path)), signal);
    case 'followed': {
      const trails = readList('trails', query.trails, MAX_PATHS, '[[["id", 1]]]').map(readTrail);
      const wayAlong = function* (trail: Trail): Work<JsonNode[]> {
        return nodesTo(held, yield* follow(held, trail));
      };
      return inTurn(trails, wayAlong, signal);
    }
    case 'values':
      return wholeValues(held, paths);
  }
}

function inTurn<Item, Answer>(
  items: Item[],
  answer: (item: Item) => Work<Answer>,
  signal: AbortSignal | undefined,
): Promise<Answer[]> {
  function* all(): Work<Answer[]> {
    const answers: Answer[] = [];
    for (const item of items) {
      answers.push(yield* answer(item));
      yield;
    }
    return answers;
  }
  return runInSlices(all(), signal);
}

function placeAt(held: HeldJson, path: unknown): Place | undefined {
  let place: Place | undefined = held.root;
  for (const { name } of parsePath(readPathText(path))) {
    place = place && name !== undefined ? memberNamed(held, place, name) : undefined;
  }
  return place;
}

function requirePlace(held: HeldJson, path: unknown): Place {
  const place = placeAt(held, path);
  if (!place) throw new RangeError('There is nothing at that path.');
  return place;
}

async function matchPage(held: HeldJson, text: string, offset: number, signal?: AbortSignal): Promise<MatchPage> {
  const { total, places } = await search(held, '', text, offset, signal);
  const nodes = places.slice(0, PAGE_NODES).map((place, at) => {
    const path = stepsTo(place).reduce<string>(pathTo, '');
    return { ...nodeOf(held, place, offset + at, place.start), path };
  });
  return { total, nodes };
}

function textPage({ value }: Place, offset: number): string {
  if (typeof value !== 'string') throw new TypeError('The value at that path is not a string.');
  return value.slice(offset, cutPoint(value, offset + TEXT_PAGE_LENGTH));
}

/** The nodes from the top down to a place, or none without one. */
function nodesTo(held: HeldJson, end: Place | undefined): JsonNode[] {
  return wayTo(end ?? held.root).map((place) => {
    const { step, parent } = place;
    return nodeOf(
      held,
      place,
      typeof step === 'number' ? step : held.keysOf(parent?.value as JsonObject).indexOf(step),
    );
  });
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

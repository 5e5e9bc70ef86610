// Answers the view. Its paths are ones that we wrote, so each leads to one place at most.

import type { Fields } from '../../base/intake.ts';
import { type Json, type JsonObject, pathTo } from '../../base/json.ts';
import { firstThatFit, jsonLength } from '../../base/json-length.ts';
import { clip, cutPoint } from '../../base/text.ts';
import { forEachIndex, runInSlices, type Work } from '../../base/work.ts';
import type { PartAccess } from '../../content/kind.ts';
import { readChoice, readCount, readList, readText } from '../../data/arguments.ts';
import { HeldJson, isContainer, type Place, stepsTo, typeOf, wayTo } from './held-json.ts';
import { memberNamed, parsePath, readPathText } from './paths.ts';
import { search } from './search.ts';
import { sketch, wholeJson } from './sketch.ts';
import { follow, readTrail, trailTo } from './trails.ts';
import {
  type JsonNode,
  type JsonPayload,
  type JsonViewData,
  MAX_PATHS,
  MAX_SELECTED_LENGTH,
  type MatchPage,
  PAGE_NODES,
  SELECTION_TOO_LONG,
  type Trail,
} from './types.ts';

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

const TEXT_LENGTH = 300;
const PREVIEW_LENGTH = 160;

/** A string is shown from the character at `start`. */
export function nodeOf(held: HeldJson, { step, value }: Place, at: number, start = 0): JsonNode {
  const node = { step, at, type: typeOf(value) };
  if (typeof value === 'string') {
    if (start === 0 && value.length <= TEXT_LENGTH) return { ...node, text: value };
    return {
      ...node,
      text: (start > 0 ? '…' : '') + clip(value.slice(start), TEXT_LENGTH),
      cut: true,
      size: value.length,
    };
  }
  if (!isContainer(value)) return { ...node, text: JSON.stringify(value) };
  const whole = wholeJson(held, value, PREVIEW_LENGTH);
  const text = whole ?? sketch(held, value, PREVIEW_LENGTH);
  return { ...node, text, ...(!whole && { cut: true }), size: held.sizeOf(value) };
}

/** One page of a place's members. */
export function memberPage(held: HeldJson, parent: Place, offset: number): Place[] {
  const places: Place[] = [];
  for (const place of held.members(parent, offset)) if (places.push(place) === PAGE_NODES) break;
  return places;
}

/** Enough for a small value to need no request. More would only slow a large one. */
const MAX_ROOM = 40_000;
/** Deeper members are fetched, so that a reply never nests deeply. */
const MAX_DEPTH = 12;

/** The top levels, with as many of their first members as fit. */
export function firstView(payload: JsonPayload, room: number, part: PartAccess): JsonViewData {
  const held = HeldJson.of(payload, part);
  const view = { title: payload.title, root: nodeOf(held, held.root, 0) };
  let left = Math.min(room, MAX_ROOM) - jsonLength(view, Infinity);
  const waiting: [Place, JsonNode, number][] = [[held.root, view.root, 0]];
  for (const [parent, node, depth] of waiting) {
    const places = depth < MAX_DEPTH ? memberPage(held, parent, 0) : [];
    if (places.length === 0) continue;
    left -= ',"members":'.length;
    const members = firstThatFit(places.length, left, (at) => nodeOf(held, places[at] as Place, at));
    if (members.length > 0) node.members = members;
    if (members.length < places.length) break;
    left -= jsonLength(members, Infinity);
    for (const member of members) waiting.push([places[member.at] as Place, member, depth + 1]);
  }
  return view;
}

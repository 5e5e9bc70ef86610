// Searches the keys and values of JSON, for the model and for the view.

import { cutPoint } from '../../base/text.ts';
import { beforeHeavyWork } from '../../base/turns.ts';
import { runInSlices, type Work } from '../../base/work.ts';
import { foldText } from '../../data/values/text.ts';
import { type HeldJson, isContainer, type Place, wayTo } from './held-json.ts';
import { find, insideAll, parsePath } from './paths.ts';

/** One walk counts every match, and keeps this many for the pages that follow. */
const BATCH = 1_000;
const PLACE_BYTES = 56;
const MARGIN = 30;
const PLACES_PER_STEP = 256;
/** A longer string is searched in pieces of this length, with pauses. */
const PIECE_LENGTH = 8_192;

export interface Match extends Place {
  /** Where to start showing a string so that what was sought is seen. */
  start?: number | undefined;
}

interface Matches {
  total: number;
  places: Match[];
}

/** The keys and scalars under a path that hold a text, whatever its case and accents. It gives some from `offset` on. */
export async function search(
  held: HeldJson,
  path: string,
  sought: string,
  offset: number,
  signal: AbortSignal | undefined,
): Promise<Matches> {
  const first = offset - (offset % BATCH);
  const key = JSON.stringify([path, sought, first]);
  let batch = held.searches.get<Matches>(key);
  if (!batch) {
    await beforeHeavyWork(signal);
    const isInBatch = (_: Place, at: number): boolean => at >= first && at < first + BATCH;
    const { total, places } = await runInSlices(matchesWhere(held, path, sought, isInBatch), signal);
    batch = { total, places: [...places.values()] };
    held.searches.set(key, batch, PLACE_BYTES * new Set(batch.places.flatMap((place) => wayTo(place))).size);
  }
  return { total: batch.total, places: batch.places.slice(offset - first) };
}

/** Counts all matches, and gives those that are wanted by their positions among them. */
export function* matchesWhere(
  held: HeldJson,
  path: string,
  sought: string,
  isWanted: (place: Place, at: number) => boolean,
): Work<{ total: number; places: Map<number, Match> }> {
  const matches = { total: 0, places: new Map<number, Match>() };
  const wanted = foldText(sought);
  const has = (text: string): boolean => foldText(text).includes(wanted);
  const found = yield* find(held, parsePath(path));
  let seen = 0;
  for (const places of [found.filter(({ value }) => !isContainer(value)), insideAll(held, found)]) {
    for (const place of places) {
      if (++seen % PLACES_PER_STEP === 0) yield;
      const { step, value } = place;
      const isLong = typeof value === 'string' && value.length > PIECE_LENGTH;
      let start = isLong ? yield* excerptStart(value, sought) : undefined;
      const isInValue = isLong ? start !== undefined : !isContainer(value) && has(String(value));
      if (!isInValue && !(typeof step === 'string' && has(step))) continue;
      const at = matches.total++;
      if (!isWanted(place, at)) continue;
      if (typeof value === 'string' && !isLong) start = yield* excerptStart(value, sought);
      matches.places.set(at, { ...place, start });
    }
  }
  return matches;
}

/** Where to start showing a text so that its first match from `offset` on is seen. Nothing if it has none. */
export function* excerptStart(text: string, sought: string, offset = 0): Work<number | undefined> {
  const at = yield* matchIndex(text, sought, offset);
  return at === undefined ? at : cutPoint(text, Math.max(offset, at - MARGIN));
}

/** Where a text first has another from `offset` on, whatever its case and accents. */
export function* matchIndex(text: string, sought: string, offset: number): Work<number | undefined> {
  const wanted = foldText(sought);
  for (let from = offset; from < text.length; from += PIECE_LENGTH) {
    // Pieces overlap by enough for a match whose accents are written apart from their letters.
    const piece = text.slice(from, from + PIECE_LENGTH + 4 * wanted.length);
    if (foldText(piece).includes(wanted)) return from + Math.max(0, indexIn(piece, wanted));
    yield;
  }
  return undefined;
}

/** Folding may change a text's length, and then the match's end is found by halving. */
function indexIn(text: string, wanted: string): number {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase().indexOf(wanted);
  let [low, high] = [0, text.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (foldText(text.slice(0, middle)).includes(wanted)) high = middle;
    else low = middle;
  }
  return high - wanted.length;
}

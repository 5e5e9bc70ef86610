import { cutPoint, literalPattern } from '../../../base/text.ts';
import { runInSlices, type Work } from '../../../base/work.ts';
import { foldText } from '../../../data/values/text.ts';
import { eachOf } from './each-of.ts';
import { find, insideAll } from './find.ts';
import { type HeldJson, isContainer, type Place, wayTo } from './held-json.ts';
import { parsePath } from './parse-path.ts';

/** One walk counts every match, and keeps this many for the pages that follow. */
const BATCH = 1_000;
const PLACE_BYTES = 48;
const MARGIN = 30;

export interface Matches {
  total: number;
  places: Place[];
}

/** The keys and scalars under a path that hold a text, whatever its case and accents. It gives some from `offset` on. */
export async function search(
  held: HeldJson,
  path: string,
  text: string,
  offset: number,
  signal: AbortSignal | undefined,
): Promise<Matches> {
  const start = offset - (offset % BATCH);
  const key = JSON.stringify([path, text, start]);
  let batch = held.searches.get<Matches>(key);
  if (!batch) {
    batch = await runInSlices(walk(held, path, foldText(text), start), signal);
    held.searches.set(key, batch, PLACE_BYTES * new Set(batch.places.flatMap(wayTo)).size);
  }
  return { total: batch.total, places: batch.places.slice(offset - start) };
}

function* walk(held: HeldJson, path: string, wanted: string, start: number): Work<Matches> {
  const matches: Matches = { total: 0, places: [] };
  const has = (text: string): boolean => foldText(text).includes(wanted);
  const visit = (place: Place): void => {
    const { step, value } = place;
    if (!(typeof step === 'string' && has(step)) && (isContainer(value) || !has(String(value)))) return;
    if (matches.total++ >= start && matches.places.length < BATCH) matches.places.push(place);
  };
  const found = yield* find(held, parsePath(path));
  yield* eachOf(found, (place) => isContainer(place.value) || visit(place));
  yield* eachOf(insideAll(held, found), visit);
  return matches;
}

/** Where to start showing a text so that its first match from `offset` on is seen. Nothing if it has none. */
export function excerptStart(text: string, sought: string, offset = 0): number | undefined {
  const rest = text.slice(offset);
  const plain = rest.search(new RegExp(literalPattern(sought), 'iu'));
  const at = plain >= 0 ? plain : unfoldedIndex(rest, foldText(sought));
  return at < 0 ? undefined : cutPoint(text, offset + Math.max(0, at - MARGIN));
}

/** Folding changes lengths, so the match's end is found by halving. */
function unfoldedIndex(text: string, wanted: string): number {
  const hasBy = (end: number): boolean => foldText(text.slice(0, end)).includes(wanted);
  if (!hasBy(text.length)) return -1;
  let [low, high] = [0, text.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (hasBy(middle)) high = middle;
    else low = middle;
  }
  return Math.max(0, high - wanted.length);
}

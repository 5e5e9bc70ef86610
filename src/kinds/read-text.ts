// Answers the model about a long text whose offsets count characters: with a page of it, or with the matches of a search.
import type { Fields } from '../base/intake.ts';
import { count, cutPoint, oneLine } from '../base/text.ts';
import { beforeHeavyWork } from '../base/turns.ts';
import { runInSlices, type Work } from '../base/work.ts';
import { AMPLE_LIMIT, moreLine, readOffset, readRoom } from '../content/reading.ts';
import { readCount, readText } from '../data/arguments.ts';
import { LONG_READ_BUDGET } from '../protocol/budgets.ts';
import { matchIndex } from './json/search.ts';

export const TEXT_KEYS: readonly string[] = ['search', 'around', 'offset', 'limit'];

/** A model that asks for no more than this has counted rows or lines, and would have no use for so few characters. */
const MOST_MEANT_AS_ROWS = 1_000;
const DEFAULT_MATCHES = 20;
const EXCERPT_MARGIN = 140;

export async function readLongText(text: string, request: Fields, signal: AbortSignal | undefined): Promise<string> {
  const search = readText('search', request.search ?? '');
  const offset = readOffset(request);
  const start = offset < 0 ? cutPoint(text, Math.max(0, text.length - pageLength(-offset, readRoom(false)))) : offset;
  if (search) {
    await beforeHeavyWork(signal);
    return runInSlices(matchesIn(text, search, start, request), signal);
  }
  if (start > 0 && start >= text.length) return `Nothing is here: the text has ${count(text.length, 'character')}.`;
  return textPage(text, start, request, readRoom(offset < 0));
}

/** The text from `start` on, verbatim. It has `length` characters unless the request asks for a number, and at most `room`. */
export function textPage(
  text: string,
  start: number,
  request: Fields,
  length: number,
  room: number = readRoom(true),
): string {
  const limit = readCount('limit', request.limit, 0);
  const given = Math.min(room, pageLength(limit, length));
  const end = cutPoint(text, start + given);
  if (end >= text.length) return text.slice(start);
  const couldBeLonger = limit <= MOST_MEANT_AS_ROWS && given < room;
  return `${text.slice(start, end)}\n${moreLine(end, couldBeLonger ? LONG_READ_BUDGET : undefined)}`;
}

/** The characters to give when so many are asked for. */
export function pageLength(asked: number, fallback: number): number {
  return asked > MOST_MEANT_AS_ROWS ? Math.min(asked, readRoom(true)) : fallback;
}

/** The places from `offset` on where a text has `search`, each with what is around it. `limit` counts them. */
function* matchesIn(text: string, search: string, offset: number, request: Fields): Work<string> {
  const around = readCount('around', request.around, 0);
  const limit = readCount('limit', request.limit, around > 0 ? Infinity : DEFAULT_MATCHES);
  const isLong = request.limit != null || around > 0;
  const excerpts: string[] = [];
  let left = readRoom(isLong);
  for (let next = offset; ; yield) {
    const at = yield* matchIndex(text, search, next);
    if (at === undefined) break;
    const [start, end] = around > 0 ? linesAround(text, at, around) : [at - EXCERPT_MARGIN, at + EXCERPT_MARGIN];
    const from = cutPoint(text, Math.max(0, start));
    const found = text.slice(from, cutPoint(text, around > 0 ? end : end + search.length));
    const excerpt = `At offset ${from}:${around > 0 ? `\n${found}` : ` ${oneLine(found, Infinity)}`}`;
    left -= excerpt.length + 1;
    if (excerpts.length === limit || left < 0)
      return [...excerpts, moreLine(next, isLong ? undefined : AMPLE_LIMIT)].join('\n');
    excerpts.push(excerpt);
    // A match in lines that were just given needs no excerpt of its own.
    next = Math.max(at + search.length, around > 0 ? end - search.length + 1 : 0);
  }
  const where = offset > 0 ? ' after that offset' : '';
  return excerpts.join('\n') || `"${oneLine(search, 80)}" is not in the text${where}.`;
}

/** The line that has this place, and so many on each side of it, as far as they fit in one read. */
function linesAround(text: string, at: number, lines: number): [start: number, end: number] {
  const reach = readRoom(true) / 2 - EXCERPT_MARGIN;
  const before = text.slice(Math.max(0, at - reach), at).split('\n');
  const after = text.slice(at, at + reach).split('\n', Math.min(lines, reach) + 1);
  return [at - before.slice(-lines - 1).join('\n').length, at + after.join('\n').length];
}

// Answers the model's plain reads and searches as numbered lines.
import type { Fields } from '../../../base/intake.ts';
import { count, cutPoint, oneLine, withSeparators } from '../../../base/text.ts';
import { inBatches, type Work } from '../../../base/work.ts';
import { AMPLE_LIMIT, moreLine, readOffset, readRoom } from '../../../content/reading.ts';
import { readCount, readText } from '../../../data/arguments.ts';
import type { CodeDocument } from '../document/document.ts';
import type { Lines } from '../document/lines.ts';
import { linesWith, patternOf, rangesIn } from '../document/search.ts';

const DEFAULT_MATCHES = 50;
/** Of a matching line longer than this, a short read gives only what is around each hit. */
const MAX_MATCH_LENGTH = 1_000;
const EXCERPT_MARGIN = 150;
/** An offset counts lines. To go on inside a long line, it is this plus a place in the text. */
const INSIDE_LINE = 1_000_000_000;

interface Position {
  index: number;
  column: number;
}

/** A line of the answer, or a match with the lines around it, and the offset that would start there. */
interface AnswerLine {
  index: number;
  offset: number;
  text: string;
}

/** A request that has been checked. */
interface Read {
  /** Below 0, it counts from the end. */
  offset: number;
  limit: number;
  /** The lines to give on each side of a match. */
  around: number;
  /** It says how much it wants. */
  isLong: boolean;
}

export function* readLines(document: CodeDocument, request: Fields): Work<string> {
  const offset = readOffset(request);
  const search = readText('search', request.search ?? '');
  const around = readCount('around', request.around, 0);
  const isLong = request.limit != null || around > 0 || offset < 0;
  const limit = readCount('limit', request.limit, search && !isLong ? DEFAULT_MATCHES : Infinity);
  const read = { offset, limit, around, isLong };
  return search ? yield* readMatches(document, search, read) : readPage(document, read);
}

function readPage(document: CodeDocument, read: Read): string {
  const { lines } = document;
  const { offset, isLong } = read;
  const index = offset < 0 ? Math.max(0, lines.count + offset) : offset;
  const start = offset < INSIDE_LINE ? { index, column: 0 } : positionOf(lines, offset);
  const { taken, next } = take(linesFrom(document, start, readRoom(isLong)), read);
  const [first, last] = [taken[0], taken.at(-1)];
  if (!first || !last) return `No lines here, of ${withSeparators(lines.count)}.`;
  const extent = `Lines ${between(first.index, last.index)} of ${withSeparators(lines.count)}.`;
  return answerOf(
    document,
    extent,
    taken,
    next && moreLine(next.offset, isLong ? undefined : lines.count - next.index),
  );
}

function* readMatches(document: CodeDocument, search: string, read: Read): Work<string> {
  const { lines } = document;
  const { offset, isLong } = read;
  const hits = yield* linesWith(document, search);
  const matching: number[] = [];
  yield* inBatches(hits.length, (from, to) => {
    for (let index = from; index < to; index++) if (hits[index]) matching.push(index);
  });
  if (matching.length === 0) return `"${oneLine(search, 80)}" is in none of the ${count(lines.count, 'line')}.`;

  const index = matching.at(Math.max(offset, -matching.length)) ?? Infinity;
  const start = offset < INSIDE_LINE ? { index, column: 0 } : positionOf(lines, offset);
  const { taken, next } = take(matchesFrom(document, matching, patternOf(search), start, read), read);
  const [first, last] = [taken[0], taken.at(-1)];
  const verb = matching.length === 1 ? 'matches' : 'match';
  const among = `${count(matching.length, 'line')} that ${verb}, among ${withSeparators(lines.count)}`;
  if (!first || !last) return `No matches here, of ${among}.`;
  const extent = `Matches ${between(matching.indexOf(first.index), matching.indexOf(last.index))} of ${among}.`;
  // Each hit in a long line counts towards a limit, so the lines that are left may be too few for one.
  const more = next && moreLine(next.offset, isLong ? undefined : Math.max(AMPLE_LIMIT, matching.length));
  return answerOf(document, extent, taken, more);
}

/** A line that no answer could hold comes in pieces, each of which fills one. */
function* linesFrom(document: CodeDocument, start: Position, room: number): Generator<AnswerLine> {
  const { lines } = document;
  for (let { index, column } = start; index < lines.count; index++, column = 0) {
    const line = lines.at(index);
    do {
      const end = Math.min(line.length, cutPoint(line, column + room));
      const offset = column > 0 ? offsetOf(lines, index, column) : index;
      const extent = end - column < line.length ? ` (${charactersOf(line, column, end)})` : '';
      yield { index, offset, text: `${numberOf(document, index)}${extent}: ${line.slice(column, end)}` };
      column = end;
    } while (column < line.length);
  }
}

/** A match comes with the lines `around` it, as far as no other match brings those. */
function* matchesFrom(
  document: CodeDocument,
  matching: number[],
  pattern: RegExp,
  start: Position,
  { around, isLong }: Read,
): Generator<AnswerLine> {
  const { lines } = document;
  let shownBefore = 0;
  for (const [ordinal, index] of matching.entries()) {
    if (index < start.index) continue;
    const line = lines.at(index);
    if (line.length <= (isLong ? readRoom(true) : MAX_MATCH_LENGTH)) {
      const last = Math.min(index + around, (matching[ordinal + 1] ?? lines.count) - 1);
      const { text, end } = stretchAround(document, index, Math.max(shownBefore, index - around), last);
      yield { index, offset: ordinal, text };
      shownBefore = end;
      continue;
    }
    let shownUpTo = 0;
    for (const [hitStart, hitEnd] of rangesIn(line, pattern)) {
      if (hitEnd <= shownUpTo || (index === start.index && hitStart < start.column)) continue;
      const from = cutPoint(line, Math.max(0, hitStart - EXCERPT_MARGIN));
      const to = cutPoint(line, Math.min(line.length, hitEnd + EXCERPT_MARGIN, from + MAX_MATCH_LENGTH));
      const extent = `${charactersOf(line, from, to)}, at offset ${offsetOf(lines, index, from)}`;
      const text = `${numberOf(document, index)} (${extent}): ${line.slice(from, to)}`;
      yield { index, offset: offsetOf(lines, index, hitStart), text };
      shownUpTo = to;
    }
  }
}

/** The line at `index` among those from `first` to `last`, or among the nearest of them that fit in one read. */
function stretchAround(
  document: CodeDocument,
  index: number,
  first: number,
  last: number,
): { text: string; end: number } {
  const numbered = (at: number): string => `${numberOf(document, at)}: ${document.lines.at(at)}`;
  let [text, from, to] = [numbered(index), index, index];
  while (from > first || to < last) {
    const goesUp = from > first && (to === last || index - from < to - index);
    const longer = goesUp ? `${numbered(from - 1)}\n${text}` : `${text}\n${numbered(to + 1)}`;
    if (longer.length > readRoom(true)) break;
    text = longer;
    if (goesUp) from--;
    else to++;
  }
  return { text, end: to + 1 };
}

/** As many entries as fit, and the one after them. */
function take(entries: Iterable<AnswerLine>, { limit, isLong }: Read): { taken: AnswerLine[]; next?: AnswerLine } {
  const taken: AnswerLine[] = [];
  let left = readRoom(isLong);
  for (const entry of entries) {
    left -= entry.text.length + 1;
    if (taken.length === limit || (left < 0 && taken.length > 0)) return { taken, next: entry };
    taken.push(entry);
  }
  return { taken };
}

function answerOf({ diff }: CodeDocument, extent: string, taken: AnswerLine[], more: string | undefined): string {
  return [
    diff ? `${extent} In brackets are a line's numbers in the old and the new file.` : extent,
    ...taken.map(({ text }) => text),
    ...(more ? [more] : []),
  ].join('\n');
}

/** The person sees a diff's lines by their numbers in the files, so the model gets those too. */
function numberOf({ diff }: CodeDocument, index: number): string {
  const [before, after] = [diff?.oldNumbers[index], diff?.newNumbers[index]];
  return before || after ? `${index + 1} [${before || ''},${after || ''}]` : String(index + 1);
}

function offsetOf(lines: Lines, index: number, column: number): number {
  return INSIDE_LINE + lines.startOf(index) + column;
}

function positionOf(lines: Lines, offset: number): Position {
  const index = lines.indexAt(offset - INSIDE_LINE);
  const line = lines.at(index);
  const column = Math.max(0, offset - INSIDE_LINE - lines.startOf(index));
  return column > 0 && column >= line.length
    ? { index: index + 1, column: 0 }
    : { index, column: cutPoint(line, column) };
}

function between(firstIndex: number, lastIndex: number): string {
  return `${withSeparators(firstIndex + 1)} to ${withSeparators(lastIndex + 1)}`;
}

function charactersOf(line: string, from: number, to: number): string {
  return `characters ${between(from, to - 1)} of ${withSeparators(line.length)}`;
}

// Answers the model's plain reads and searches as numbered lines.
import type { Fields } from '../../../base/intake.ts';
import { count, cutPoint, oneLine, withSeparators } from '../../../base/text.ts';
import { inBatches, type Work } from '../../../base/work.ts';
import { readCount, readText } from '../../../data/arguments.ts';
import { READ_BUDGET } from '../../../protocol/budgets.ts';
import type { CodeDocument } from '../document/document.ts';
import type { Lines } from '../document/lines.ts';
import { linesWith, patternOf, rangesIn } from '../document/search.ts';

/** What the first and last lines of an answer leave for the rest. */
const ROOM = READ_BUDGET - 400;
const DEFAULT_MATCHES = 50;
/** Of a matching line longer than this, only what is around each hit is given. */
const MAX_MATCH_LENGTH = 1_000;
const EXCERPT_MARGIN = 150;
/** An offset counts lines. To go on inside a long line, it is this plus a place in the text. */
const INSIDE_LINE = 1_000_000_000;

interface Position {
  index: number;
  column: number;
}

/** A line of the answer, with the offset that would start at it. */
interface AnswerLine {
  index: number;
  offset: number;
  text: string;
}

export function* readLines(document: CodeDocument, request: Fields): Work<string> {
  const offset = readCount('offset', request.offset, 0);
  const search = readText('search', request.search ?? '');
  const limit = readCount('limit', request.limit, search ? DEFAULT_MATCHES : Infinity);
  return search ? yield* readMatches(document, search, offset, limit) : readPage(document, offset, limit);
}

function readPage(document: CodeDocument, offset: number, limit: number): string {
  const { lines } = document;
  const start = offset < INSIDE_LINE ? { index: offset, column: 0 } : positionOf(lines, offset);
  const { taken, more } = take(linesFrom(document, start), limit);
  const [first, last] = [taken[0], taken.at(-1)];
  if (!first || !last) return `No lines here, of ${withSeparators(lines.count)}.`;
  const extent = `Lines ${between(first.index, last.index)} of ${withSeparators(lines.count)}.`;
  return answerOf(document, extent, taken, more);
}

function* readMatches(document: CodeDocument, search: string, offset: number, limit: number): Work<string> {
  const { lines } = document;
  const hits = yield* linesWith(document, search);
  const matching: number[] = [];
  yield* inBatches(hits.length, (from, to) => {
    for (let index = from; index < to; index++) if (hits[index]) matching.push(index);
  });
  if (matching.length === 0) return `"${oneLine(search, 80)}" is in none of the ${count(lines.count, 'line')}.`;

  const start = offset < INSIDE_LINE ? { index: matching[offset] ?? Infinity, column: 0 } : positionOf(lines, offset);
  const { taken, more } = take(matchesFrom(document, matching, patternOf(search), start), limit);
  const [first, last] = [taken[0], taken.at(-1)];
  const verb = matching.length === 1 ? 'matches' : 'match';
  const among = `${count(matching.length, 'line')} that ${verb}, among ${withSeparators(lines.count)}`;
  if (!first || !last) return `No matches here, of ${among}.`;
  const extent = `Matches ${between(matching.indexOf(first.index), matching.indexOf(last.index))} of ${among}.`;
  return answerOf(document, extent, taken, more);
}

/** A line that no answer could hold comes in pieces, each of which fills one. */
function* linesFrom(document: CodeDocument, start: Position): Generator<AnswerLine> {
  const { lines } = document;
  for (let { index, column } = start; index < lines.count; index++, column = 0) {
    const line = lines.at(index);
    do {
      const end = Math.min(line.length, cutPoint(line, column + ROOM));
      const extent = end - column < line.length ? ` (${charactersOf(line, column, end)})` : '';
      const offset = column > 0 ? offsetOf(lines, index, column) : index;
      yield { index, offset, text: `${numberOf(document, index)}${extent}: ${line.slice(column, end)}` };
      column = end;
    } while (column < line.length);
  }
}

function* matchesFrom(
  document: CodeDocument,
  matching: number[],
  pattern: RegExp,
  start: Position,
): Generator<AnswerLine> {
  const { lines } = document;
  for (const [ordinal, index] of matching.entries()) {
    if (index < start.index) continue;
    const [line, number] = [lines.at(index), numberOf(document, index)];
    if (line.length <= MAX_MATCH_LENGTH) {
      yield { index, offset: ordinal, text: `${number}: ${line}` };
      continue;
    }
    let shownUpTo = 0;
    for (const [hitStart, hitEnd] of rangesIn(line, pattern)) {
      if (hitEnd <= shownUpTo || (index === start.index && hitStart < start.column)) continue;
      const from = cutPoint(line, Math.max(0, hitStart - EXCERPT_MARGIN));
      const to = cutPoint(line, Math.min(line.length, hitEnd + EXCERPT_MARGIN, from + MAX_MATCH_LENGTH));
      const extent = `${charactersOf(line, from, to)}, at offset ${offsetOf(lines, index, from)}`;
      yield { index, offset: offsetOf(lines, index, hitStart), text: `${number} (${extent}): ${line.slice(from, to)}` };
      shownUpTo = to;
    }
  }
}

/** As many entries as fit, and the offset of the next. */
function take(entries: Iterable<AnswerLine>, limit: number): { taken: AnswerLine[]; more?: number } {
  const taken: AnswerLine[] = [];
  let left = ROOM;
  for (const entry of entries) {
    left -= entry.text.length + 1;
    if (taken.length === limit || (left < 0 && taken.length > 0)) return { taken, more: entry.offset };
    taken.push(entry);
  }
  return { taken };
}

function answerOf({ diff }: CodeDocument, extent: string, taken: AnswerLine[], more: number | undefined): string {
  return [
    diff ? `${extent} In brackets are a line's numbers in the old and the new file.` : extent,
    ...taken.map(({ text }) => text),
    ...(more === undefined ? [] : [`For more, pass offset ${more}.`]),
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

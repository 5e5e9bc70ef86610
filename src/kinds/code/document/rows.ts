// The rows that the view draws, and the row of a search's next hit. A row is a line, or one piece of a very long line.
// This runs on the server, or in the page once that has the whole text.
import Anser from 'anser';
import { jsonLength } from '../../../base/json-length.ts';
import { cutPoint } from '../../../base/text.ts';
import { inBatches, type Work } from '../../../base/work.ts';
import type { Found, Level, Rgb, Row, StyledRange, TextStyle } from '../types.ts';
import { changeAt } from './diff.ts';
import { type CodeDocument, PIECE_LENGTH } from './document.ts';
import type { Lines } from './lines.ts';
import { levelAt } from './log.ts';
import { linesWith, patternOf, rangesIn } from './search.ts';
import { coloredText, SGR } from './terminal.ts';

export const PAGE_ROWS = 200;

/** How far back a colour that was never reset is looked for, in characters and in escapes. */
const [LOOKBACK, LOOKBACK_ESCAPES] = [10_000, 32];

/** The levels of a log that are listed. With none, all lines are. Rows are counted among the listed ones. */
export type Levels = readonly Level[];

export interface SearchStep {
  search: string;
  /** The hit is the first at or after this row, or going backwards the last before it. It wraps around. */
  from: number;
  backwards: boolean;
}

/** Up to `PAGE_ROWS` rows from `offset` on, which fit in `room` characters of JSON. */
export function* rowsFrom(document: CodeDocument, levels: Levels, offset: number, room: number): Work<Row[]> {
  const { lines } = document;
  const colors = lines.format === 'log' || lines.format === 'plain' ? new ColorTracker(lines) : undefined;
  const rows: Row[] = [];
  let [toSkip, left] = [offset, room];
  for (let index = 0; index < lines.count; index++) {
    if (index % 8_192 === 0) yield;
    const height = heightOf(document, levels, index);
    if (toSkip >= height) {
      toSkip -= height;
      continue;
    }
    const whole = rowOf(document, index, colors?.spansOf(index) ?? []);
    for (let piece = toSkip; piece < height; piece++) {
      const row = height === 1 ? whole : pieceOf(whole, piece);
      left -= jsonLength(row, left) + 1;
      if (left < 0 || rows.push(row) === PAGE_ROWS) return rows;
    }
    toSkip = 0;
    yield;
  }
  return rows;
}

/** Counts the listed lines that have the text, and finds the row of the next hit. */
export function* findRow(document: CodeDocument, levels: Levels, { search, from, backwards }: SearchStep): Work<Found> {
  const hits = yield* linesWith(document, search);
  const [indexes, firstRows]: [number[], number[]] = [[], []];
  let row = 0;
  yield* inBatches(hits.length, (start, end) => {
    for (let index = start; index < end; index++) {
      const height = heightOf(document, levels, index);
      if (height > 0 && hits[index]) {
        indexes.push(index);
        firstRows.push(row);
      }
      row += height;
    }
  });
  const lines = indexes.length;
  if (lines === 0) return { lines };

  const rowsOfHit = (hit: number): number[] =>
    piecesWith(document, indexes[hit] as number, search).map((piece) => (firstRows[hit] as number) + piece);
  const here = firstRows.findLastIndex((first) => first <= from);
  const rowsHere = here < 0 ? [] : rowsOfHit(here);
  const near = backwards ? rowsHere.findLast((each) => each < from) : rowsHere.find((each) => each >= from);
  if (near !== undefined) return { lines, hit: { row: near, ordinal: here + 1 } };
  const previous = here > 0 ? here - 1 : lines - 1;
  const next = backwards ? previous : (here + 1) % lines;
  return { lines, hit: { row: rowsOfHit(next).at(backwards ? -1 : 0) as number, ordinal: next + 1 } };
}

/** How many rows a line takes. It is 0 for a line that the levels leave out. */
function heightOf({ log, extraRows }: CodeDocument, levels: Levels, index: number): number {
  if (log && levels.length > 0 && !levels.includes(levelAt(log.marks, index))) return 0;
  return 1 + (extraRows?.[index] ?? 0);
}

function rowOf({ lines, log, diff }: CodeDocument, index: number, spans: StyledRange[]): Row {
  const [before, after] = [diff?.oldNumbers[index], diff?.newNumbers[index]];
  return {
    line: index + 1,
    text: lines.at(index),
    ...(log && { level: levelAt(log.marks, index) }),
    ...(diff && { change: changeAt(diff, index) }),
    ...(diff?.files.some((file) => file.start === index && file.path) && { opens: true }),
    ...(before && { old: before }),
    ...(after && { new: after }),
    ...(spans.length > 0 && { spans }),
  };
}

function pieceOf({ text, spans, ...rest }: Row, piece: number): Row {
  const [from, to] = [cutPoint(text, piece * PIECE_LENGTH), cutPoint(text, (piece + 1) * PIECE_LENGTH)];
  const inside = spans
    ?.filter(([start, end]) => start < to && end > from)
    .map(([start, end, style]): StyledRange => [Math.max(start, from) - from, Math.min(end, to) - from, style]);
  return {
    ...rest,
    text: text.slice(from, to),
    ...(piece > 0 && { continues: true }),
    ...(inside && { spans: inside }),
  };
}

/** The pieces of a matching line in which a hit starts. */
function piecesWith({ lines, extraRows }: CodeDocument, index: number, search: string): number[] {
  const last = extraRows?.[index];
  if (!last) return [0];
  const pieces = new Set<number>();
  for (const [start] of rangesIn(lines.at(index), patternOf(search))) {
    pieces.add(Math.min(last, Math.floor(start / PIECE_LENGTH)));
  }
  return [...pieces];
}

/** Follows ANSI colours down the lines of a text. A colour lasts past the end of its line, as in a terminal. */
class ColorTracker {
  readonly #lines: Lines;
  readonly #anser = new Anser();
  #style: TextStyle | undefined;
  #readUpTo = 0;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  /** Lines must be asked for in order, but may be skipped. */
  spansOf(index: number): StyledRange[] {
    const start = this.#lines.startOf(index);
    const skipped = this.#lines.text.slice(Math.max(this.#readUpTo, start - LOOKBACK), start);
    if (skipped.length === LOOKBACK) this.#apply('0');
    for (const [, codes = ''] of [...skipped.matchAll(SGR)].slice(-LOOKBACK_ESCAPES)) this.#apply(codes);
    this.#readUpTo = this.#lines.startOf(index + 1);

    const spans: StyledRange[] = [];
    let place = 0;
    // Splitting gives text and codes in turn.
    for (const [turn, piece] of coloredText(this.#lines.raw(index)).split(SGR).entries()) {
      if (turn % 2 === 1) this.#apply(piece);
      else if (piece !== '') {
        if (this.#style) spans.push([place, place + piece.length, this.#style]);
        place += piece.length;
      }
    }
    return spans;
  }

  #apply(codes: string): void {
    const { fg, bg, decorations = [] } = this.#anser.ansiToJson(`\x1b[${withoutColons(codes)}m `).at(-1) ?? {};
    const style = {
      ...(fg && { color: rgbOf(fg) }),
      ...(bg && { background: rgbOf(bg) }),
      ...(decorations.length > 0 && { decorations: [...decorations] }),
    };
    this.#style = Object.keys(style).length > 0 ? style : undefined;
  }
}

/** Anser does not know the newer spelling, as in `38:2::255:0:0` and the curly underline `4:3`. */
function withoutColons(codes: string): string {
  return codes
    .replace(/\b4:(\d)/g, (_, style) => (style === '0' ? '24' : '4'))
    .replace(/\b([34]8:2):\d*(?=:\d+:\d+:\d)/g, '$1')
    .replaceAll(':', ';');
}

function rgbOf(channels: string): Rgb {
  return channels.split(',').map(Number) as Rgb;
}

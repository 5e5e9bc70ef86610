// Writes the rows of an answer as lines of the form `a | b`, within the room of one read. A short read cuts cells so as
// to give every row. A long one gives fewer rows, so that every cell is whole.
import type { Json } from '../../base/json.ts';
import { cutPoint, literalPattern, oneLine, rowLine } from '../../base/text.ts';
import type { Answer, AnswerRow } from '../../data/table-source.ts';

const LEAST_CELL_ROOM = 100;
const EXCERPT_MARGIN = 140;
/** Between bars and on one line, such a text could not be told from another, or from a quoted one. */
const NEEDS_QUOTES = /^["\s]|\s$|(?!\t)[|\p{Cc}]/u;

export interface RowLines {
  header: string;
  lines: string[];
  /** Some cells are cut short. */
  isCut?: boolean;
  /** Some cells are written as JSON strings. */
  isQuoted?: boolean;
  /** For one row that is longer than a read: the length of its longest cell, and where its cells go on. */
  piece?: { longest: number; next: number | undefined };
}

/** As many rows as fit. A cell that is cut still shows what was `sought` in it. */
export function abridgedLines({ columns, rows }: Answer, room: number, sought: string): RowLines {
  const header = headerOf(columns);
  // Fewer rows leave more room for each cell.
  const cellRoom = Math.max(
    LEAST_CELL_ROOM,
    Math.floor((room - header.length) / (columns.length * rows.length || 1)) - 3,
  );
  const lines: string[] = [];
  let [left, isCut] = [room - header.length, false];
  for (const { shown } of rows) {
    const line = rowLine(
      shown.map((cell) => (sought && cell !== null ? fromMatch(textOf(cell), sought, cellRoom) : cell)),
      cellRoom,
    );
    left -= line.length + 1;
    if (left < 0 && lines.length > 0) break;
    lines.push(line);
    isCut ||= shown.some((cell) => cell !== null && oneLine(cell, cellRoom + 1).length > cellRoom);
  }
  return { header, lines, isCut };
}

/** As many whole rows as fit. If not even the first does, it has the start of each of that row's cells. */
export function wholeLines(answer: Answer, room: number): RowLines {
  const header = headerOf(answer.columns);
  const lines: string[] = [];
  let [left, isQuoted] = [room - header.length, false];
  for (const { shown } of answer.rows) {
    // A huge cell is not worth writing out to learn that it does not fit.
    const cells = shown.map((cell) => (typeof cell === 'string' ? written(cell.slice(0, room)) : textOf(cell)));
    const line = cells.join(' | ');
    left -= line.length + 1;
    if (left < 0) return lines.length > 0 ? { header, lines, isQuoted } : pieceOfRow(answer, room, 0);
    lines.push(line);
    isQuoted ||= cells.some((cell) => cell.startsWith('"'));
  }
  return { header, lines, isQuoted };
}

/** The first row, with as much of each cell from the character `start` on as fits. Cells that end before it are left out. */
export function pieceOfRow({ columns, rows }: Answer, room: number, start: number): RowLines {
  const all = (rows[0] as AnswerRow).shown.map(textOf);
  const goesOn = (_: unknown, column: number): boolean => start === 0 || (all[column] as string).length > start;
  const [header, texts] = [headerOf(columns.filter(goesOn)), all.filter(goesOn)];
  const cellsUpTo = (end: number): string[] =>
    texts.map((text) => {
      const piece = text.slice(cutPoint(text, start), cutPoint(text, end));
      return end < text.length ? `${JSON.stringify(piece)}…` : written(piece);
    });
  // Escapes make a text longer by an amount that only writing it shows, so the end is found by halving.
  let [end, tooFar] = [start + 1, start + room];
  while (tooFar - end > 1) {
    const middle = Math.floor((end + tooFar) / 2);
    if (header.length + cellsUpTo(middle).join(' | ').length < room) end = middle;
    else tooFar = middle;
  }
  const longest = Math.max(0, ...all.map(({ length }) => length));
  const cells = cellsUpTo(end);
  const isQuoted = cells.some((cell) => cell.startsWith('"'));
  return { header, lines: [cells.join(' | ')], isQuoted, piece: { longest, next: end < longest ? end : undefined } };
}

/** Where a row's cells first have `sought`, less a margin. Nothing if that is before the character `start`. */
export function placeInRow({ shown }: AnswerRow, sought: string, start: number): number | undefined {
  const places = shown.map((cell) => textOf(cell).search(patternOf(sought))).filter((at) => at >= 0);
  const first = Math.min(...places);
  return places.length > 0 && first + sought.length > start ? Math.max(1, first - EXCERPT_MARGIN) : undefined;
}

function headerOf(columns: Answer['columns']): string {
  const names = columns.map(({ name }) => name);
  return rowLine(names, Math.max(50, Math.floor(1_000 / columns.length)));
}

function written(text: string): string {
  return NEEDS_QUOTES.test(text) ? JSON.stringify(text) : text;
}

function textOf(cell: Json): string {
  if (cell === null) return '';
  return typeof cell === 'string' ? cell : oneLine(cell, Infinity);
}

/** If a cut to `room` characters would hide the first place that has `search`, the text from just before that. */
function fromMatch(text: string, search: string, room: number): string {
  const at = text.length > room ? text.search(patternOf(search)) : -1;
  const margin = Math.min(EXCERPT_MARGIN, room >> 2);
  return at > margin && at + search.length + margin > room ? `…${text.slice(cutPoint(text, at - margin))}` : text;
}

function patternOf(search: string): RegExp {
  return new RegExp(literalPattern(search), 'iu');
}

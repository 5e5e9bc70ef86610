// Answers one of the model's questions with a page of rows. It fetches about as many as fit, and says how to get the rest.
import type { Fields } from '../../base/intake.ts';
import { clip, count, withSeparators } from '../../base/text.ts';
import { patienceOf } from '../../base/time-limit.ts';
import { AMPLE_LIMIT, moreLine, readRoom } from '../../content/reading.ts';
import { readCount } from '../../data/arguments.ts';
import type { Query } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { Answer, TableSource } from '../../data/table-source.ts';
import { PLACE_KEYS } from './asked-part.ts';
import { abridgedLines, pieceOfRow, placeInRow, type RowLines, wholeLines } from './row-lines.ts';

const DEFAULT_ROWS = 20;
/** Groups are few and short, and an answer that stopped at 20 of 24 hours would need a second call. */
const DEFAULT_GROUPS = 100;
/** A long read fetches this many to learn how long they are. A second query for groups would do all its work again. */
const [FIRST_ROWS, FIRST_GROUPS] = [100, 5_000];
const [MAX_COLUMNS, MAX_LONG_COLUMNS] = [50, 200];
/** Room for a table's longest caution, and for the doubts about its columns after that. */
const NOTES_LENGTH = 2_000;
/** For the lines on what was cut or left out, which other reads do not have. */
const ADVICE_ROOM = 300;
const COUNT_PATIENCE_MS = 5_000;

export interface RowsRead {
  signal: AbortSignal | undefined;
  /** The rows to give if the request does not say. `Infinity` makes it a long read. */
  limit?: number;
  /** What a request for the next page needs besides its offset. */
  how?: string;
  /** The characters that will follow the answer. */
  spent?: number;
}

/** The request is untrusted. */
export async function readRows(source: TableSource, request: Fields, read: RowsRead): Promise<string> {
  const { signal, how = '', spent = 0 } = read;
  const cellOffset = readCount('cellOffset', request.cellOffset, 0);
  const usual = read.limit ?? (request.groupBy ? DEFAULT_GROUPS : DEFAULT_ROWS);
  const asked = readQuery(request, source.columns, request.rows ? Infinity : usual, [...PLACE_KEYS, 'cellOffset']);
  const saysHowMuch = request.limit != null || asked.limit === Infinity || cellOffset > 0;
  const most = saysHowMuch ? MAX_LONG_COLUMNS : MAX_COLUMNS;
  if (asked.columns && asked.columns.length > most) {
    throw new RangeError(`columns may have at most ${MAX_COLUMNS} items, or ${MAX_LONG_COLUMNS} with a limit.`);
  }
  const unnamed = asked.columns || asked.grouping ? 0 : Math.max(0, source.columns.length - most);
  const columns = unnamed > 0 ? [...Array(most).keys()] : asked.columns;
  const query = { ...asked, columns, limit: cellOffset > 0 ? 1 : asked.limit };
  const page = saysHowMuch ? await rowsToFill(source, query, signal) : await pageOf(source, query, signal);
  const answer = await withCountIfQuick(source, query, page, signal);

  const notes = clip(answer.notes.join(' '), NOTES_LENGTH);
  const taken = ADVICE_ROOM + notes.length + spent;
  const written = linesOf(answer, { saysHowMuch, cellOffset, sought: soughtIn(query), taken });
  const { header, lines, isQuoted, isCut, piece } = written;
  if (piece && cellOffset >= piece.longest) {
    throw new RangeError(
      `cellOffset is past the end: the row's longest cell has ${count(piece.longest, 'character')}.`,
    );
  }
  const end = query.offset + lines.length;
  const among = extentText(query, answer, source.live ? undefined : await source.count({ signal }));
  const first = [
    lines.length > 0
      ? `Rows ${withSeparators(query.offset + 1)} to ${withSeparators(end)} of ${among}.`
      : `No rows here, of ${among}.`,
    cellOffset > 0 && `These are its cells that go on at cellOffset ${cellOffset}.`,
    isQuoted && 'Cells in quotes are JSON strings.',
    notes,
  ];
  const limitFrom = (offset: number): number => (answer.uncounted ? AMPLE_LIMIT : answer.total - offset);
  const needsLimit = request.limit == null && !request.rows && !isCut && !piece;
  const last = [
    unnamed > 0 && `${count(unnamed, 'more column')}: name them in columns.`,
    isCut && `Long cells are cut. To get them whole, pass limit ${limitFrom(query.offset)}${how}.`,
    restOfRow(answer, query, written, how),
    end < answer.total && moreLine(end, needsLimit ? limitFrom(end) : undefined, how),
  ];
  return [first.filter(Boolean).join(' '), header, ...lines, ...last.filter(Boolean)].join('\n');
}

interface Writing {
  saysHowMuch: boolean;
  cellOffset: number;
  sought: string;
  /** The characters that the rest of the answer takes. */
  taken: number;
}

function linesOf(answer: Answer, { saysHowMuch, cellOffset, sought, taken }: Writing): RowLines {
  const room = readRoom(true) - taken;
  if (cellOffset > 0 && answer.rows.length > 0) return pieceOfRow(answer, room, cellOffset);
  if (saysHowMuch) return wholeLines(answer, room);
  const single = answer.total === 1 ? wholeLines(answer, room) : undefined;
  // Of a row that cannot be whole, a search wants the match more than the start.
  return single && !(single.piece && sought) ? single : abridgedLines(answer, readRoom(false) - taken, sought);
}

/** How to go on in a row that is longer than a read. The question stays the same, so that it finds the same row. */
function restOfRow({ rows: [row] }: Answer, query: Query, { piece }: RowLines, how: string): string | undefined {
  if (!row || piece?.next === undefined) return undefined;
  const sought = soughtIn(query);
  const place = sought ? placeInRow(row, sought, piece.next) : undefined;
  return (
    `Cells with … after their quotes go on, to ${count(piece.longest, 'character')} at most. ` +
    `For their rest, ask the same with offset ${query.offset} and cellOffset ${piece.next}${how}.` +
    (place === undefined ? '' : ` The match is at cellOffset ${place}.`)
  );
}

function pageOf(source: TableSource, query: Query, signal: AbortSignal | undefined): Promise<Answer> {
  return source.query(query, { signal, pageOnly: true });
}

/**
 * The rows that are asked for, or enough to fill a long read. How many those are shows only in the rows, so a page that
 * leaves room is fetched anew, and larger. That way a database gives rows of one moment, and few that are not used.
 */
async function rowsToFill(source: TableSource, query: Query, signal: AbortSignal | undefined): Promise<Answer> {
  const room = readRoom(true);
  const most = Math.min(query.limit, source.live?.maxRows ?? Infinity);
  let limit = Math.min(most, query.grouping ? FIRST_GROUPS : FIRST_ROWS);
  while (true) {
    const page = await pageOf(source, { ...query, limit }, signal);
    if (limit === most || query.offset + limit >= page.total) return page;
    const { lines, piece } = wholeLines(page, room);
    if (piece || lines.length < limit) return page;
    const filled = (lines.join('\n').length + 1) / room;
    limit = Math.min(most, Math.ceil((1.25 * limit) / filled));
  }
}

/** A database may be slow to count its rows, and then the page goes without the count. */
async function withCountIfQuick(
  source: TableSource,
  query: Query,
  page: Answer,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  if (!page.uncounted) return page;
  const attempt = patienceOf(COUNT_PATIENCE_MS, signal);
  const counted = await attempt((limited) => source.query({ ...query, offset: 0, limit: 0 }, { signal: limited }));
  if (counted) return { ...counted, rows: page.rows, total: Math.max(counted.total, query.offset + page.rows.length) };
  return { ...page, notes: [...page.notes, 'They could not be counted in time. An aggregate waits longer.'] };
}

function soughtIn({ search, filters }: Query): string {
  return [search].flat()[0] ?? String(filters?.find(({ op }) => op === 'contains')?.values[0] ?? '');
}

/** Such as `40 that match, among 900` or `12 groups, from 900 rows`. A live table is not counted for `all`. */
function extentText(query: Query, { total, matched, uncounted }: Answer, all: number | undefined): string {
  const { grouping, ids, search, filters } = query;
  const isNarrowed = all === undefined ? Boolean(ids || search || filters?.length) : matched !== all;
  const outOf = all === undefined ? '' : `, among ${withSeparators(all)}`;
  const among = isNarrowed ? ` that ${matched === 1 ? 'matches' : 'match'}${outOf}` : '';
  if (!grouping) return (uncounted ? `more than ${withSeparators(total - 1)}` : withSeparators(total)) + among;
  const groups = grouping.keys.length > 0 ? count(total, 'group') : withSeparators(total);
  return `${groups}${grouping.having.length > 0 ? ' left by having' : ''}, from ${count(matched, 'row')}${among}`;
}

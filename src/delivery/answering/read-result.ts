// Writes the answer to one of the model's questions as text: a page of rows, or of a long text.
import type { Fields } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { clip, count, cutPoint, literalPattern, oneLine, rowLine, withSeparators } from '../../base/text.ts';
import { patienceOf } from '../../base/time-limit.ts';
import { readCount, readText, unknownKey } from '../../data/arguments.ts';
import type { Query } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { Answer, TableSource } from '../../data/table-source.ts';
import { answering } from '../../kinds/json/server/table-records.ts';
import { READ_BUDGET } from '../../protocol/budgets.ts';
import type { OpenResult } from '../../store/open-record.ts';
import { fileNamed, ORIGINAL } from '../../store/records.ts';
import { PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';

const DEFAULT_ROWS = 20;
const MAX_ROWS = 100;
const MAX_COLUMNS = 50;
/** Room for a table's longest caution, and for the doubts about its columns after that. */
const NOTES_LENGTH = 2_000;
const COUNT_PATIENCE_MS = 5_000;
const NO_TEXT = 'That is a binary file, which has no text to read. Leave out part to read the data in it.';

/** A page of a held result as text for the model, within about 8,000 characters. The request is untrusted. */
export async function readResult({ record, root }: OpenResult, request: Fields, signal?: AbortSignal): Promise<string> {
  if (record.type === 'text') return readDetails(record.text, request);
  const name = partPath(request);
  if (name === 'context') return readDetails(record.details, request);
  // A result that was only a binary file has that file as its original.
  const file = fileNamed(record, name) ?? (name === ORIGINAL ? fileNamed(record, 'file.0') : undefined);
  if (file) return 'text' in file ? readDetails(file.text, request) : NO_TEXT;
  const named = root.at(name);
  // With no question, a dashboard lists its parts.
  const part = unknownKey(request, ['part', 'offset', 'limit']) ? partWithRows(named, request) : named;
  const { part: _part, ...question } = request;
  const own = await (await answering(part, request, signal)).read(question, signal);
  if (own !== undefined) return own;
  const hint = part.content.kind === 'dashboard' ? `\nTo read one, pass part "${part.path && `${part.path}.`}N".` : '';
  return (await readRows(await rowsOf(part, request, signal), request, signal)) + hint;
}

/** As `readResult`, for a table that SQL has just given. */
export async function readSqlAnswer({ root }: OpenResult, request: Fields, signal: AbortSignal): Promise<string> {
  // The same SQL may give its rows in another order next time.
  const how = ' with the handle below, and no sql';
  return readRows(await rowsOf(root, request, signal), { limit: MAX_ROWS, ...request }, signal, how);
}

/** `how` says what a request for the next page needs besides its offset. */
async function readRows(
  source: TableSource,
  request: Fields,
  signal: AbortSignal | undefined,
  how = '',
): Promise<string> {
  // Groups are few and short, and an answer that stopped at 20 of 24 hours would need a second call.
  const asked = readQuery(request, source.columns, request.groupBy ? MAX_ROWS : DEFAULT_ROWS, PLACE_KEYS);
  if (asked.columns && asked.columns.length > MAX_COLUMNS) {
    throw new RangeError(`columns may have at most ${MAX_COLUMNS} items.`);
  }
  const unnamed = asked.columns || asked.grouping ? 0 : Math.max(0, source.columns.length - MAX_COLUMNS);
  const columns = unnamed > 0 ? [...Array(MAX_COLUMNS).keys()] : asked.columns;
  const query = { ...asked, columns, limit: Math.min(MAX_ROWS, asked.limit) };
  const answer = await pageWithCountIfQuick(source, query, signal);

  const notes = clip(answer.notes.join(' '), NOTES_LENGTH);
  const [header, ...lines] = linesWithin(answer, READ_BUDGET - 300 - notes.length, soughtIn(query));
  const end = query.offset + lines.length;
  const among = extentText(query, answer, source.live ? undefined : await source.count({ signal }));
  const first =
    lines.length > 0
      ? `Rows ${withSeparators(query.offset + 1)} to ${withSeparators(end)} of ${among}.`
      : `No rows here, of ${among}.`;
  return [
    notes ? `${first} ${notes}` : first,
    header,
    ...lines,
    ...(unnamed > 0 ? [`${count(unnamed, 'more column')}: name them in columns.`] : []),
    ...(end < answer.total ? [`For more, pass offset ${end}${how}.`] : []),
  ].join('\n');
}

/** A database may be slow to count its rows, and then the page goes without the count. */
async function pageWithCountIfQuick(
  source: TableSource,
  query: Query,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  const page = await source.query(query, { signal, pageOnly: true });
  if (!page.uncounted) return page;
  const attempt = patienceOf(COUNT_PATIENCE_MS, signal);
  const counted = await attempt((limited) => source.query({ ...query, offset: 0, limit: 0 }, { signal: limited }));
  if (counted) return { ...counted, rows: page.rows, total: Math.max(counted.total, query.offset + page.rows.length) };
  return { ...page, notes: [...page.notes, 'They could not be counted in time. An aggregate waits longer.'] };
}

function soughtIn({ search, filters }: Query): string {
  return search ?? String(filters?.find(({ op }) => op === 'contains')?.values[0] ?? '');
}

/** The header, and as many rows as fit in `room` characters. A cell that is cut still shows what was `sought` in it. */
function linesWithin({ columns, rows }: Answer, room: number, sought: string): string[] {
  const lines = [
    rowLine(
      columns.map(({ name }) => name),
      Math.max(50, Math.floor(1_000 / columns.length)),
    ),
  ];
  // Fewer rows leave more room for each cell, so that a long one can be read by asking for it alone.
  const cellRoom = Math.max(100, Math.floor((room - 700) / (columns.length * rows.length || 1)));
  let left = room - (lines[0]?.length ?? 0);
  for (const { shown } of rows) {
    const line = rowLine(
      shown.map((cell) => (sought && cell !== null ? fromMatch(textOf(cell), sought, cellRoom) : cell)),
      cellRoom,
    );
    left -= line.length + 1;
    if (left < 0 && lines.length > 1) break;
    lines.push(line);
  }
  return lines;
}

function textOf(cell: Json): string {
  return typeof cell === 'string' ? cell : oneLine(cell, Infinity);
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

function readDetails(details: string | undefined, request: Fields): string {
  const unknown = unknownKey(request, ['part', 'search', 'offset', 'limit']);
  if (unknown) throw new TypeError(`This is text, which takes search and offset, but not ${unknown}.`);
  const offset = readCount('offset', request.offset, 0);
  if (details === undefined) return 'The whole context was in the result.';
  const search = readText('search', request.search ?? '');
  return search ? textMatches(details, search, offset) : textPage(details, offset);
}

const MAX_MATCHES = 20;
const EXCERPT_MARGIN = 140;

/** A page of a long text, from `offset` in characters. */
export function textPage(text: string, offset: number): string {
  if (offset > 0 && offset >= text.length) return `Nothing is here: the text has ${count(text.length, 'character')}.`;
  const end = cutPoint(text, offset + READ_BUDGET - 100);
  return text.slice(offset, end) + (end < text.length ? `\nFor more, pass offset ${end}.` : '');
}

/** The places from `offset` on where a text has `search`, in any case, each with what is around it. */
function textMatches(text: string, search: string, offset: number): string {
  const pattern = patternOf(search);
  pattern.lastIndex = offset;
  const lines: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (lines.length === MAX_MATCHES) return `${lines.join('\n')}\nFor more, pass offset ${match.index}.`;
    const start = cutPoint(text, Math.max(0, match.index - EXCERPT_MARGIN));
    const excerpt = text.slice(start, cutPoint(text, match.index + match[0].length + EXCERPT_MARGIN));
    lines.push(`At offset ${start}: ${oneLine(excerpt, 360)}`);
  }
  return lines.join('\n') || `"${oneLine(search, 80)}" is not in the text${offset > 0 ? ' after that offset' : ''}.`;
}

/** If a cut to `room` characters would hide the first place that has `search`, the text from just before that. */
function fromMatch(text: string, search: string, room: number): string {
  const at = text.length > room ? text.search(patternOf(search)) : -1;
  const margin = Math.min(EXCERPT_MARGIN, room >> 2);
  return at > margin && at + search.length + margin > room ? `…${text.slice(cutPoint(text, at - margin))}` : text;
}

function patternOf(search: string): RegExp {
  return new RegExp(literalPattern(search), 'giu');
}

// Finds what one of the model's reads is about, and has it answered as text, by its own kind, or as rows.
import type { Fields } from '../../base/intake.ts';
import { unknownKey } from '../../data/arguments.ts';
import { answering } from '../../kinds/json/server/table-records.ts';
import { readLongText, TEXT_KEYS } from '../../kinds/read-text.ts';
import type { OpenResult } from '../../store/open-record.ts';
import { fileNamed, ORIGINAL } from '../../store/records.ts';
import { partPath, partWithRows, rowsOf } from './asked-part.ts';
import { readRows } from './read-rows.ts';
import type { AskedSql } from './sql-question.ts';

/** SQL is asked for an answer, and not for a glance at a table. */
const DEFAULT_SQL_ROWS = 100;
/** For the line with the handle of an answer to SQL. */
const HANDLE_ROOM = 100;
const NO_TEXT = 'That is a binary file, which has no text to read. Leave out part to read the data in it.';

/** A page of a held result as text for the model, within the budget of a read. The request is untrusted. */
export async function readResult({ record, root }: OpenResult, request: Fields, signal?: AbortSignal): Promise<string> {
  if (record.type === 'text') return readDetails(record.text, request, signal);
  const name = partPath(request);
  if (name === 'context') return readDetails(record.details, request, signal);
  // A result that was only a binary file has that file as its original.
  const file = fileNamed(record, name) ?? (name === ORIGINAL ? fileNamed(record, 'file.0') : undefined);
  if (file) return 'text' in file ? readDetails(file.text, request, signal) : NO_TEXT;
  const named = root.at(name);
  // With no question, a dashboard lists its parts.
  const part = unknownKey(request, ['part', 'offset', 'limit']) ? partWithRows(named, request) : named;
  const { part: _part, ...question } = request;
  const own = await (await answering(part, request, signal)).read(question, signal);
  if (own !== undefined) return own;
  if (request.around != null) throw new TypeError('around is only for a plain search in code, a log or a text.');
  const hint = part.content.kind === 'dashboard' ? `\nTo read one, pass part "${part.path && `${part.path}.`}N".` : '';
  return (await readRows(await rowsOf(part, request, signal), request, { signal })) + hint;
}

/** As `readResult`, for a table that SQL has just given. It leaves room for the remarks and the handle. */
export async function readSqlAnswer(
  { result, request, remarks, answer }: AskedSql,
  signal: AbortSignal,
): Promise<string> {
  return readRows(await rowsOf(result.root, request, signal), request, {
    signal,
    limit: answer.hasLimit ? Infinity : DEFAULT_SQL_ROWS,
    // The same SQL may give its rows in another order next time.
    how: ' with the handle below, and no sql',
    spent: remarks.join('\n').length + HANDLE_ROOM,
  });
}

async function readDetails(
  details: string | undefined,
  request: Fields,
  signal: AbortSignal | undefined,
): Promise<string> {
  const unknown = unknownKey(request, ['part', ...TEXT_KEYS]);
  if (unknown) throw new TypeError(`This is text, which takes search, around, offset and limit, but not ${unknown}.`);
  return details === undefined ? 'The whole context was in the result.' : readLongText(details, request, signal);
}

// Opens a handle for a question: one of the model's two tools, a read of its resource, or an author's own tool.
// Requests are untrusted.
import type { ServerContext } from '@modelcontextprotocol/server';
import { toBase64 } from '../../base/bytes.ts';
import { describe, type Fields, isRecord } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { messageOf } from '../../base/text.ts';
import type { ColumnType } from '../../data/column-info.ts';
import type { Question } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { AnswerRow } from '../../data/table-source.ts';
import { mimeOf } from '../../kinds/image/server/format.ts';
import type { ImageDict } from '../../kinds/image/types.ts';
import { findHandle, resultUri } from '../../protocol/view-protocol.ts';
import { type Content, raw, text } from '../../resources/contents.ts';
import type { TemplateReadRequest } from '../../resources/definition.ts';
import { NotFoundError } from '../../resources/errors.ts';
import { type HeldResults, ResultGoneError, WrongHandleError } from '../../store/held-results.ts';
import { inOwnersTurn, type OpenResult } from '../../store/open-record.ts';
import { fileNamed, isLaterThan, ORIGINAL } from '../../store/records.ts';
import { InvalidVarsError } from '../../template/vars.ts';
import { PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';
import { withSelection } from './held-selection.ts';
import { readResult } from './read-result.ts';
import { showResult } from './show-result.ts';

export async function readForModel(held: HeldResults, given: Fields, ctx: ServerContext): Promise<string> {
  const [result, notes] = await open(held, given, ctx);
  const { handle: _handle, ...request } = await withSelection(held, given, ctx);
  const page = await inOwnersTurn(result, ctx.mcpReq.signal, (signal) => readResult(result, request, signal));
  return [page, ...notes].join('\n');
}

export async function showForModel(held: HeldResults, given: Fields, ctx: ServerContext): Promise<object> {
  const [result, notes] = await open(held, given, ctx);
  const request = await withSelection(held, given, ctx);
  return inOwnersTurn(result, ctx.mcpReq.signal, (signal) => showResult(result, request, notes, signal));
}

async function open(held: HeldResults, request: Fields, ctx: ServerContext): Promise<[OpenResult, string[]]> {
  if (typeof request.handle !== 'string') throw new TypeError("handle is missing. It is in the result's last line.");
  const handle = findHandle(request.handle) ?? request.handle;
  const result = await held.open(handle, ctx);
  return [result, laterResultNotes(result, handle, request)];
}

/** An image or a file is its bytes. Anything else is a page of what the model's tool would give. */
export async function readAsResource(held: HeldResults, { uri, vars, ctx }: TemplateReadRequest): Promise<Content> {
  const result = await held.open(vars.get('handle'), ctx).catch((error: unknown) => {
    if (error instanceof WrongHandleError) throw new InvalidVarsError(error.message);
    throw error instanceof ResultGoneError ? new NotFoundError(error.message) : error;
  });
  const [offset, limit] = ['offset', 'limit'].map((name) => (vars.has(name) ? vars.int(name) : undefined));
  const part = vars.get('part');
  // The original is read in pages, as the model reads it.
  const file = part === ORIGINAL ? undefined : fileNamed(result.record, part);
  if (file) {
    const body = 'text' in file ? { text: file.text } : { blob: toBase64(file.bytes) };
    return raw({ uri, mimeType: file.mimeType, ...body });
  }
  try {
    const content = part === 'context' || part === ORIGINAL ? undefined : result.root.at(part).content;
    if (content?.kind === 'image' && !content.own) {
      const image = content as ImageDict;
      return raw({ uri, mimeType: mimeOf(image), blob: image.data });
    }
    const request = { part, offset, limit: limit ?? 100, search: vars.lookup('search') };
    const page = await inOwnersTurn(result, ctx.mcpReq.signal, (signal) => readResult(result, request, signal));
    return text([page, ...laterResultNotes(result, vars.get('handle'), request)].join('\n'));
  } catch (error) {
    throw new InvalidVarsError(messageOf(error));
  }
}

export interface QueryResult {
  headers: string[];
  types: ColumnType[];
  /** Cells are as they were given, but a `Date` for a plain day is that day. Groups and figures are the model's. */
  rows: Json[][];
  /** How many rows there are without `offset` and `limit`. */
  total: number;
  /** What the model would be told that the answer leaves out or assumes. */
  notes: string[];
}

/** A held result, as an author's own tool can question it. */
export interface HeldResult {
  /**
   * Takes the arguments of `vitrine_read_result`, and gives the same answer. With no `limit`, it gives every row. Of
   * JSON it always gives rows: those at `path`.
   */
  query(
    question?: Question & { part?: string | undefined; path?: string | undefined; drawn?: boolean | undefined },
  ): Promise<QueryResult>;
}

export async function heldResult(held: HeldResults, handle: string, ctx: ServerContext): Promise<HeldResult> {
  const result = await held.open(handle, ctx);
  const { record, root } = result;
  return {
    async query(given = {}) {
      if (!isRecord(given)) throw new TypeError(`query takes an object, not ${describe(given)}.`);
      const remarks = laterResultNotes(result, handle, given);
      const question = await withSelection(held, given, ctx);
      if (record.type === 'text') throw new TypeError('This result is only text, so it has no rows.');
      const { columns, rows, total, notes } = await inOwnersTurn(result, ctx.mcpReq.signal, async (signal) => {
        const source = await rowsOf(partWithRows(root.at(partPath(question)), question), question, signal);
        return source.query(readQuery(question, source.columns, Infinity, PLACE_KEYS), { signal });
      });
      const [headers, types] = [columns.map(({ name }) => name), columns.map(({ type }) => type)];
      const cellsOf = ({ cells, shown }: AnswerRow): Json[] =>
        shown === cells ? cells : types.map((type, column) => (type === 'date' ? shown : cells)[column] as Json);
      return { headers, types, rows: rows.map(cellsOf), total, notes: [...remarks, ...notes] };
    },
  };
}

/** What must be said with an answer if the handle's own result has been replaced, and a later one stands in for it. */
function laterResultNotes({ record }: OpenResult, handle: string, { rows }: Fields): string[] {
  if (!isLaterThan(record, handle)) return [];
  const { refreshedAs = '', madeAt = 0 } = record;
  const note = `The view has refreshed since that handle. Its data is now from ${new Date(madeAt).toISOString()}, at ${resultUri(refreshedAs)}.`;
  if (rows == null) return [note];
  throw new RangeError(
    `${note} The numbers in rows may name other rows there, so use the latest selection or filters.`,
  );
}

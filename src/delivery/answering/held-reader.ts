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
import { type Content, raw, text } from '../../resources/contents.ts';
import type { TemplateReadRequest } from '../../resources/definition.ts';
import { NotFoundError } from '../../resources/errors.ts';
import { type HeldResults, ResultGoneError, WrongHandleError } from '../../store/held-results.ts';
import { inOwnersTurn } from '../../store/open-record.ts';
import { fileNamed, ORIGINAL } from '../../store/records.ts';
import { InvalidVarsError } from '../../template/vars.ts';
import { heldText } from '../sending/model-text.ts';
import { askedOf, laterResultNotes, openAsked, PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';
import { readResult, readSqlAnswer } from './read-result.ts';
import { showResult } from './show-result.ts';
import { type Answering, type AskedSql, askSql } from './sql-question.ts';

export async function readForModel(answering: Answering, given: Fields, ctx: ServerContext): Promise<string> {
  const sql = asksSql(given) ? await askSql(answering, given, ctx) : undefined;
  const { result, request, remarks } = sql ?? (await openAsked(answering.held, given, ctx));
  const page = await inOwnersTurn(result, ctx.mcpReq.signal, (signal) =>
    sql ? readSqlAnswer(sql, signal) : readResult(result, request, signal),
  ).catch(failure(sql));
  const last = sql ? [heldText(await answering.held.hold(sql.result))] : [];
  return [page, ...remarks, ...last].join('\n');
}

export async function showForModel(answering: Answering, given: Fields, ctx: ServerContext): Promise<object> {
  const sql = asksSql(given) ? await askSql(answering, given, ctx) : undefined;
  const asked = sql ?? (await openAsked(answering.held, given, ctx));
  return inOwnersTurn(asked.result, ctx.mcpReq.signal, (signal) => showResult(asked, sql?.answer, signal)).catch(
    failure(sql),
  );
}

/** A model may expect filters to narrow the table before the SQL reads it. */
function failure(sql: AskedSql | undefined): (error: unknown) => never {
  return (error) => {
    if (!sql) throw error;
    throw new Error(`${messageOf(error)} Beside sql, the other arguments apply to its answer.`, { cause: error });
  };
}

function asksSql({ sql, tables }: Fields): boolean {
  return sql != null || tables != null;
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

/** Which of a result's rows a question is about. */
interface RowsPlace {
  part?: string | undefined;
  path?: string | undefined;
  drawn?: boolean | undefined;
}

/** For a `Vitrine` with the option `sql`. The other arguments then apply to the SQL's answer. */
interface SqlQuestion {
  /** The held result is its table `t`. */
  sql?: string | undefined;
  tables?: readonly (Question & RowsPlace & { name: string; handle: string })[] | undefined;
}

/** A held result, as an author's own tool can question it. */
export interface HeldResult {
  /**
   * Takes the arguments of `vitrine_read_result`, and gives the same answer. With no `limit`, it gives every row. Of
   * JSON it always gives rows: those at `path`.
   */
  query(question?: Question & RowsPlace & SqlQuestion): Promise<QueryResult>;
}

export async function heldResult(answering: Answering, handle: string, ctx: ServerContext): Promise<HeldResult> {
  const opened = await answering.held.open(handle, ctx);
  return {
    async query(given = {}) {
      if (!isRecord(given)) throw new TypeError(`query takes an object, not ${describe(given)}.`);
      const {
        result,
        request: question,
        remarks,
      } = await (asksSql(given)
        ? askSql(answering, { ...given, handle }, ctx)
        : askedOf(opened, answering.held, { ...given, handle }, ctx));
      const { record, root } = result;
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

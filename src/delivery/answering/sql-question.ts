// Answers the `sql` of a request: it opens the handles that the request names, gives their rows to the engine, and makes
// a result of the answer, which the request's other arguments then apply to. The request is untrusted.
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Fields } from '../../base/intake.ts';
import { clip, count, messageOf } from '../../base/text.ts';
import { parseContent } from '../../content/parse.ts';
import { readList, readObject, unknownKey } from '../../data/arguments.ts';
import type { MemorySource } from '../../data/memory/memory-source.ts';
import type { Query } from '../../data/query.ts';
import { QUESTION_KEYS, readQuery } from '../../data/read-query.ts';
import type { AskSql, NamedRows, OpenRows, SqlAnswer } from '../../data/sql-engine.ts';
import type { TableSource } from '../../data/table-source.ts';
import { SHOW_TOOL } from '../../protocol/view-protocol.ts';
import { builtInKinds } from '../../rich-content/built-in-kinds.ts';
import type { HeldResults } from '../../store/held-results.ts';
import { inOwnersTurn, type OpenRecord, type OpenResult } from '../../store/open-record.ts';
import type { DrawnRecord } from '../../store/records.ts';
import { asCaution, copiedSource } from './answer-table.ts';
import {
  type Asked,
  besideRows,
  handleIn,
  openAsked,
  PLACE_KEYS,
  partPath,
  partWithRows,
  rowsOf,
} from './asked-part.ts';

const MAX_SQL_LENGTH = 50_000;
const MAX_TABLES = 200;
const MAX_NAME_LENGTH = 100;
const TABLE = '{"name":"customers","handle":"…"}';
const FILTERED = '"filters":[{"column":"…","op":">=","value":"…"}]';

/** What the model's questions need of their server. */
export interface Answering {
  held: HeldResults;
  /** Absent unless the server has an engine for SQL. */
  sql: AskSql | undefined;
  report(error: unknown): void;
}

export interface AskedSql extends Asked {
  /** It is not held yet. */
  result: OpenRecord<DrawnRecord>;
  answer: SqlAnswer;
}

export async function askSql(
  { held, sql: ask, report }: Answering,
  given: Fields,
  ctx: ServerContext,
): Promise<AskedSql> {
  if (!ask) throw new TypeError('This server does not answer SQL. Use filters, groupBy, aggregate and sort.');
  const { sql, tables, handle, part, path, drawn, ...request } = given;
  if (typeof sql !== 'string') throw new TypeError('sql must be the text of one SELECT, and tables is only for that.');
  if (sql.length > MAX_SQL_LENGTH) throw new RangeError(`sql may have at most ${count(MAX_SQL_LENGTH, 'character')}.`);
  // Row numbers come from a selection in a table, and would name other rows in the answer.
  const misplaced = unknownKey({ rows: request.rows, ...(handle == null && { part, path, drawn }) }, []);
  if (misplaced) throw new TypeError(`Put ${misplaced} in the item of tables that it is for, beside name and handle.`);
  const listed = readTables(tables).map((item) => ({ ...item, handle: item.handle || handle }));
  // A model may list `t` although `handle` names it too. Those rows must not be stacked on themselves.
  const isListed = listed.some((item) => /^t$/i.test(item.name) && handleIn(item) === handleIn({ handle }));
  const items = handle == null || isListed ? listed : [{ name: 't', handle, part, path, drawn }, ...listed];

  const named: NamedRows[] = [];
  let first: OpenResult | undefined;
  for (const { name, ...item } of items) {
    const inTable = (error: unknown): never => {
      throw new Error(`Table ${name}: ${messageOf(error)}`, { cause: error });
    };
    const asked = await openAsked(held, item, ctx).catch(inTable);
    first ??= asked.result;
    named.push({ name, open: () => openRows(asked, ctx.mcpReq.signal, inTable).catch(inTable) });
  }
  const zones = first?.root.zones ?? held.zones();
  const user = await held.ownerOf(ctx);
  const answer = await ask(sql, named, { user, zones, signal: ctx.mcpReq.signal, report });

  const { headers, rows, columns, doubts, remarks } = answer;
  const caution = asCaution(doubts);
  const facts = caution.length > 0 ? { caution } : undefined;
  const parsed = parseContent(builtInKinds, { kind: 'table', headers, rows, columns, facts });
  const result = await held.make({ type: 'result', madeAt: Date.now(), ...zones }, parsed, ctx);
  const others = clip(doubts.filter((doubt) => !caution.includes(doubt)).join(' '), 1_200);
  return { result, request, remarks: [others, ...remarks].filter(Boolean), answer };
}

function readTables(tables: unknown): (Fields & { name: string })[] {
  return readList('tables', tables, MAX_TABLES, `[${TABLE}]`).map((given) => {
    const item = readObject('An item of tables', given, ['name', ...PLACE_KEYS, ...QUESTION_KEYS], TABLE);
    const { name } = item;
    if (typeof name === 'string' && name.length <= MAX_NAME_LENGTH && /^[^\p{Cc}\p{Cs}]+$/u.test(name)) {
      return { ...item, name };
    }
    throw new TypeError(`Each item of tables needs a name of 1 to ${MAX_NAME_LENGTH} characters, as in ${TABLE}.`);
  });
}

async function openRows(
  { result, request, remarks }: Asked,
  signal: AbortSignal,
  inTable: (error: unknown) => never,
): Promise<OpenRows> {
  if (result.record.type === 'text') throw new TypeError('This result is only text, so it has no rows.');
  const part = partWithRows(result.root.at(partPath(request)), request);
  const source = await inOwnersTurn(result, signal, (limited) => rowsOf(part, request, limited));
  const rows = { source, cautions: remarks, beside: besideRows(part) };
  if (!source.live && !unknownKey(request, PLACE_KEYS)) return rows;
  const query = readQuery(request, source.columns, Infinity, PLACE_KEYS);
  const copy = (limited: AbortSignal): Promise<MemorySource> => copyOf(source, query, result, limited);
  return { ...rows, copy: () => inOwnersTurn(result, signal, copy).catch(inTable) };
}

/** The answer to a question in the tool's own arguments, which is all that ever reaches a database. */
async function copyOf(
  source: TableSource,
  query: Query,
  result: OpenResult,
  signal: AbortSignal,
): Promise<MemorySource> {
  const { live } = source;
  if (live && query.limit > live.maxRows) {
    const beyond = await source.query(
      { ...query, offset: query.offset + live.maxRows, limit: 1 },
      { signal, pageOnly: true },
    );
    if (beyond.rows.length > 0) throw tooManyRows(live.maxRows);
  }
  return copiedSource(source, query, result.root.zones, signal);
}

function tooManyRows(maxRows: number): RangeError {
  return new RangeError(
    `Its rows stay in a database, and SQL works on a copy of at most ${count(maxRows, 'row')}. Narrow it first: add ` +
      `${FILTERED}, or groupBy and aggregate, to its item in tables. Beside sql they come too late. Or pass those to ${SHOW_TOOL} with no sql, and use the handle that it gives.`,
  );
}

// A statement as DuckDB's own parser sees it: the tree that `json_serialize_sql` gives, and how names are compared in it.
import type { DuckDBConnection } from '@duckdb/node-api';
import { messageOf } from '../../base/text.ts';

/** A query, a table, an expression or a part of one. Only the members that we read are listed. */
export interface Node {
  type?: string;
  alias?: string;
  // Queries.
  cte_map?: { map?: { key: string; value: { aliases?: string[]; query_node: Node } }[] };
  cte_name?: string;
  select_list?: Node[];
  from_table?: Node;
  group_expressions?: Node[];
  group_sets?: number[][];
  aggregate_handling?: string;
  modifiers?: Node[];
  orders?: { expression: Node }[];
  children?: Node[];
  setop_type?: string;
  left?: Node;
  right?: Node;
  // Tables.
  table_name?: string;
  qualified_name?: { path?: string[] };
  column_name_alias?: string[];
  subquery?: { node: Node };
  query?: Node;
  show_type?: string;
  source?: Node;
  function?: Node;
  ref_type?: string;
  join_type?: string;
  using_columns?: string[];
  // Expressions.
  column_names?: string[];
  function_name?: string;
  arguments?: { expression: Node }[];
  order_bys?: { orders?: { expression: Node }[] };
  distinct?: boolean;
  child?: Node;
  case_checks?: { then_expr: Node }[];
  else_expr?: Node;
  comparison_type?: string;
  input?: Node;
  upper?: Node;
  subquery_type?: string;
  literal?: Literal;
  relation_name?: string;
  columns?: boolean;
  expr?: Node;
  exclude_list?: string[];
  replace_list?: { key: string; value: Node }[];
  rename_list?: { key: { column: string }; value: string }[];
}

export interface Literal {
  kind: string;
  text?: string;
}

export interface Statement {
  node: Node;
  /** The tree only stands in for a `PIVOT` that finds its own columns, so it does not tell the answer's columns. */
  isStandIn: boolean;
}

type Parsed = { error: false; statements?: { node: Node }[] } | { error: true };

const ONE_QUERY = 'Only one statement that reads is allowed: a SELECT, which may have WITH, or a PIVOT.';

/** The nodes directly inside this one, but for its `WITH` clause. */
export function nodesIn(node: Node): Node[] {
  const members = Object.entries(node).flatMap(([key, member]) => (key === 'cte_map' ? [] : member));
  return members.filter((member) => typeof member === 'object' && member !== null);
}

/** Parses and does no more. To prepare a statement would already bind it, which opens files. */
export async function parseStatement(connection: DuckDBConnection, sql: string): Promise<Statement> {
  // DuckDB would parse all of the text here, but run only what comes before that character.
  if (sql.includes('\0')) throw new Error('The SQL has a null character.');
  const given = await treeOf(connection, sql);
  // This gives the parser's whole message, which points at the place.
  if (given.error) await connection.extractStatements(sql).catch(throwParserError);
  const parsed = given.error ? await treeOf(connection, await withoutPivotValues(connection, sql)) : given;
  const [statement, second] = parsed.error ? [] : (parsed.statements ?? []);
  if (!statement || second) throw new Error(ONE_QUERY);
  return { node: statement.node, isStandIn: given.error };
}

/** The words that a name cannot be without quotes. */
export async function keywordsOf(connection: DuckDBConnection): Promise<string[]> {
  const reserved = "select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')";
  return (await connection.runAndReadAll(reserved)).getRows().flat().map(String);
}

function throwParserError(error: unknown): never {
  throw new Error(messageOf(error).replace(/^Failed to extract statements: /, ''));
}

async function treeOf(connection: DuckDBConnection, sql: string): Promise<Parsed> {
  const serialize = 'select json_serialize_sql($1::varchar, skip_null := true, skip_empty := true)';
  const reader = await connection.runAndReadAll(serialize, [sql]);
  return JSON.parse(String(reader.value(0, 0)));
}

interface Token {
  /** In bytes. */
  start: number;
  /** In lower case. */
  word: string;
}

export async function tokensOf(connection: DuckDBConnection, sql: string): Promise<Token[]> {
  const reader = await connection.runAndReadAll('select start, lower(word) as word from sql_tokenize($1)', [sql]);
  return reader.getRowObjectsJS() as unknown as Token[];
}

/**
 * DuckDB gives no tree for a `PIVOT` that finds its own columns. It does for `PIVOT t USING a, sum(b)`, which has all
 * the same tables and expressions as `PIVOT t ON a USING sum(b)`. So that is checked in its place.
 */
async function withoutPivotValues(connection: DuckDBConnection, sql: string): Promise<string> {
  const tokens = await tokensOf(connection, sql);
  const changes: Change[] = [];
  for (const [index, { word }] of tokens.entries()) {
    if (word !== 'pivot' && word !== 'pivot_wider') continue;
    const clauses = tokensAtOneLevel(tokens, index);
    // An earlier ON belongs to a join. In `t PIVOT (sum(b) FOR a IN (…))`, which has its values, any does.
    const on = clauses.findLastIndex((token) => token.word === 'on');
    const listsValues = tokensAtOneLevel(tokens, index + 2).some((token) => token.word === 'for');
    if (on < 0 || listsValues) continue;
    const using = clauses.slice(on).find((token) => token.word === 'using');
    changes.push({ ...(clauses[on] as Token), length: 'on'.length, text: ' using ' });
    if (using) changes.push({ ...using, length: 'using'.length, text: ',' });
  }
  return withChanges(sql, changes);
}

/** Models write these two as in PostgreSQL, where neither loses digits. DuckDB would keep 3 decimals, or 7 digits. */
const WIDER_TYPES = new Map([
  ['numeric', 'decimal(38, 12)'],
  ['decimal', 'decimal(38, 12)'],
  ['float', 'double'],
]);

/** The statement with a wider type in each cast to NUMERIC or FLOAT that names no precision. */
export async function withWiderCasts(connection: DuckDBConnection, sql: string): Promise<string> {
  if (!/numeric|decimal|float/i.test(sql)) return sql;
  const tokens = await tokensOf(connection, sql);
  const changes: Change[] = [];
  /** For each bracket that is open, the word before it. */
  const calls: (string | undefined)[] = [];
  for (const [index, { start, word }] of tokens.entries()) {
    const [before, after] = [tokens[index - 1]?.word, tokens[index + 1]?.word];
    if (word === '(') calls.push(before);
    else if (word === ')') calls.pop();
    const isCast = before === '::' || (before === 'as' && /^(try_)?cast$/.test(calls.at(-1) ?? ''));
    const text = WIDER_TYPES.get(word);
    if (text && isCast && after !== '(') changes.push({ start, length: word.length, text });
  }
  return withChanges(sql, changes);
}

/** `start` and `length` are in bytes. */
interface Change {
  start: number;
  length: number;
  text: string;
}

function withChanges(sql: string, changes: Change[]): string {
  const bytes = Buffer.from(sql);
  let [changed, end] = ['', 0];
  for (const { start, length, text } of changes.toSorted((one, other) => one.start - other.start)) {
    changed += bytes.toString('utf8', end, start) + text;
    end = start + length;
  }
  return changed + bytes.toString('utf8', end);
}

/** The tokens from this one to the end of the brackets that it is in, without those in further brackets. */
function tokensAtOneLevel(tokens: Token[], from: number): Token[] {
  const found: Token[] = [];
  for (let [index, depth] = [from, 0]; index < tokens.length && depth >= 0; index++) {
    const token = tokens[index] as Token;
    if (token.word === '(') depth++;
    else if (token.word === ')') depth--;
    else if (depth === 0) found.push(token);
  }
  return found;
}

// Checks and stores an author's statement, and takes its outermost ORDER BY apart, since databases may drop the order
// of a subquery. The SQL is split only as far as is needed to find its parameters and its outermost clauses.
import { toUint8Array } from 'js-base64';
import { toBase64 } from '../base/bytes.ts';
import { Intake } from '../base/intake.ts';
import type { Json, JsonObject } from '../base/json.ts';
import { MAX_NESTING } from '../base/limits.ts';
import { count } from '../base/text.ts';
import type { Syntax } from './dialects/dialect.ts';
import { empty, list, raw, SharedParam, type Sql, sql } from './fragment.ts';

const MAX_LENGTH = 1_000_000;
const MAX_PARAMS = 30_000;
const QUERY_STARTS = ['select', 'with', 'values', 'table', 'from', 'pivot', 'unpivot', 'summarize', 'describe', '('];
const ENDING = /^(limit|offset \S+ rows?|fetch (first|next)|for (update|share)|lock in)( |$)/;

export type StoredStatement = { sql: string; params: Json[] };

export interface OrderTerm {
  value: Sql;
  /** Its text, if it is a single word or a name in quotes. */
  name: string | undefined;
  isQuoted: boolean;
  /** Such as `desc nulls first`. */
  direction: Sql;
  /** Whether it can join the select list, and leave the rows as they are. */
  isSelectable: boolean;
}

interface Piece extends Token {
  param?: SharedParam;
}

export function checkStatement(given: unknown, syntax: Syntax): StoredStatement {
  const intake = new Intake('statement');
  // The usual message would quote it.
  if (typeof given === 'string') intake.fail('expected { sql, params }, got a string');
  const stored = intake.objectWith(given, ['sql', 'params'], (fields) => {
    if (String(fields.sql).length > MAX_LENGTH) intake.fail(`its SQL is over ${count(MAX_LENGTH, 'character')}`);
    const readParams = (value: unknown): Json[] =>
      intake.boundedList(value, MAX_PARAMS, 'parameter', (item) => storedParam(item, intake));
    const { params = [] } = intake.optional(fields, 'params', readParams);
    return { sql: intake.required(fields, 'sql', intake.string), params };
  });
  new Statement(stored, syntax);
  return stored;
}

export class Statement {
  readonly terms: readonly OrderTerm[];
  /** Its order decides which rows it has, as with LIMIT or DISTINCT ON. */
  readonly needsOrder: boolean;
  readonly #pieces: Piece[];
  /** Where its select list ends, where its order starts, and where that ends. */
  readonly #marks: [from: number, order: number, tail: number];
  /** Where its order, its limit or its lock starts. */
  readonly #bodyEnd: number;

  constructor(stored: StoredStatement, syntax: Syntax) {
    const pieces = withParams(
      unbracketed(tokensOf(stored.sql, syntax)),
      stored.params,
      syntax.placeholder === '$' ? '$1, $2' : '?',
    );
    const outer = [...pieces.entries()].filter(([, { depth, kind }]) => depth === 0 && kind !== 'space');
    const words = outer.map(([, { text }]) => text.toLowerCase());
    if (!QUERY_STARTS.includes(words[0] as string))
      throw new TypeError('Invalid statement: its SQL is not a query, such as a SELECT.');
    if (syntax.ignoredEnding?.test(words.join(' ')))
      throw new TypeError('Invalid statement: its OFFSET needs a LIMIT.');
    const find = (after: number, fits: (word: string, index: number) => boolean): number => {
      const found = words.findIndex((word, index) => index > after && words[index - 1] !== '.' && fits(word, index));
      return found < 0 ? words.length : found;
    };
    const select = find(-1, (word) => word === 'select');
    const order = find(-1, (word, index) => word === 'order' && words[index + 1] === 'by');
    const from = find(select, (word, index) => word === 'from' && words[index - 1] !== 'distinct');
    // MySQL and SQLite let a column be named `offset`.
    const tail = find(order + 2, (word, index) => /^(limit|offset|fetch|for)$/.test(word) && words[index - 1] !== ',');
    const placeOf = (index: number): number => outer[index]?.[0] ?? pieces.length;

    this.#pieces = pieces;
    this.#marks = [placeOf(Math.min(from, order)), placeOf(order), placeOf(tail)];
    const ending = find(-1, (_, index) => ENDING.test(words.slice(index, index + 3).join(' ')));
    this.#bodyEnd = placeOf(Math.min(order, ending));
    const isDistinctOn = words[select + 1] === 'distinct' && words[select + 2] === 'on';
    const hasOneList = select < order && !words.some((word) => /^(union|intersect|except)$/.test(word));
    const distinct = words[select + 1] === 'distinct' && !isDistinctOn;
    const items = splitAtCommas(pieces.slice(placeOf(select + 2), this.#marks[0])).map(wordsOf);
    const isSelectable = (value: Piece[]): boolean =>
      hasOneList && (!distinct || items.some((item) => selects(item, wordsOf(value))));
    this.terms = splitAtCommas(pieces.slice(placeOf(order + 2), placeOf(tail))).map((term) =>
      termOf(term, isSelectable),
    );
    this.needsOrder = this.terms.length > 0 && (tail < words.length || isDistinctOn);
  }

  /** The query, to stand between brackets. `ties` go at the end of an order that it needs. */
  with({ columns = [], ties = [] }: { columns?: Sql[]; ties?: Sql[] } = {}): Sql {
    const [from, order, tail] = this.#marks;
    const part = (start: number, end?: number): Sql => joined(this.#pieces.slice(start, end));
    const added = (items: Sql[]): Sql => (items.length > 0 ? sql`\n, ${list(items)}\n` : empty);
    const ordering = this.needsOrder ? sql`${part(order, tail)}${added(ties)}${part(tail)}` : empty;
    return sql`${part(0, from)}${added(columns)}${part(from, order)}${ordering}\n`;
  }

  /** The query with no brackets around it, in which its columns keep their names. It gives no rows. */
  withNoRows(): Sql {
    return sql`${joined(this.#pieces.slice(0, this.#bodyEnd))}\nlimit 0`;
  }
}

/** A query that stands between brackets has its order inside them. */
function unbracketed(tokens: Token[]): Token[] {
  const outer = tokens.filter(({ depth, kind }) => depth === 0 && kind !== 'space');
  if (outer.length !== 2 || outer[0]?.text !== '(') return tokens;
  return unbracketed(tokens.flatMap((token) => (token.depth > 0 ? { ...token, depth: token.depth - 1 } : [])));
}

function withParams(tokens: Token[], stored: Json[], mark: string): Piece[] {
  const params = stored.map((param) => new SharedParam(paramOf(param)));
  let needed = 0;
  const pieces = tokens.map((token): Piece => {
    if (token.kind !== 'parameter') return token;
    const number = Number(token.text.slice(1)) || needed + 1;
    needed = Math.max(needed, number);
    return { ...token, param: params[number - 1] };
  });
  if (needed === params.length) return pieces;
  throw new TypeError(
    `Invalid statement: its SQL takes ${count(needed, 'parameter')}, and params has ${params.length}. Write each as ${mark}.`,
  );
}

function splitAtCommas(pieces: Piece[]): Piece[][] {
  const items: Piece[][] = pieces.length > 0 ? [[]] : [];
  for (const piece of pieces) {
    if (piece.depth === 0 && piece.text === ',') items.push([]);
    else items.at(-1)?.push(piece);
  }
  return items;
}

function wordsOf(pieces: Piece[]): string[] {
  return pieces.flatMap(({ kind, text }) => (kind === 'space' ? [] : text.toLowerCase()));
}

/** Whether an item of a select list is this value, with or without a name, or is a star that has it. */
function selects(item: string[], value: string[]): boolean {
  if (item.at(-1) === '*') return item.length === 1 || (value.length === 3 && item[0] === value[0]);
  const [next, ...rest] = item.slice(value.length);
  return value.every((word, index) => word === item[index]) && (next === 'as' || rest.length === 0);
}

function termOf(pieces: Piece[], isSelectable: (value: Piece[]) => boolean): OrderTerm {
  const ending = wordsOf(pieces).slice(1).slice(-3);
  const [direction = ''] = /( (asc|desc))?( nulls (first|last))?$/.exec(` ${ending.join(' ')}`) ?? [];
  const filled = pieces.filter(({ kind }) => kind !== 'space');
  const [first, last] = [filled[0], filled.at(-direction.split(' ').length)] as [Piece, Piece];
  const value = pieces.slice(pieces.indexOf(first), pieces.indexOf(last) + 1);
  const { kind, text = '' } = value.length === 1 ? first : {};
  const quote = text.slice(-1);
  return {
    value: joined(value),
    name: kind === 'name' ? text.slice(1, -1).replaceAll(quote + quote, quote) : kind === 'word' ? text : undefined,
    isQuoted: kind === 'name',
    direction: raw(direction),
    isSelectable: isSelectable(value),
  };
}

function joined(pieces: Piece[]): Sql {
  return list(
    pieces.map(({ param, text }) => param ?? raw(text)),
    '',
  );
}

interface Token {
  kind: 'space' | 'string' | 'name' | 'parameter' | 'word' | 'sign';
  text: string;
  /** How many brackets it is inside. */
  depth: number;
}

const KINDS = ['space', 'string', 'name', 'parameter', 'word', 'sign'] as const;

/** Throws for text that could not stand between brackets as one query. A comment is a space. */
function tokensOf(text: string, { comment, string, quotedName, parameter }: Syntax): Token[] {
  const pattern = new RegExp(
    `(?<space>\\s+|${comment.source})|(?<string>${string.source})|(?<name>${quotedName.source})|` +
      `(?<parameter>${parameter.source})|(?<word>[\\w\\u0080-\\uffff][\\w$\\u0080-\\uffff]*)|(?<sign>/\\*|[\\s\\S])`,
    'g',
  );
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: piece, groups = {} } of text.matchAll(pattern)) {
    const kind = KINDS.find((each) => groups[each] !== undefined) as Token['kind'];
    const sign = kind === 'sign' ? piece : ' ';
    if (["'", '"', '`', '/*'].includes(sign)) refuse(`has a ${sign} that is not closed`);
    if (')]}'.includes(sign) && --depth < 0) refuse(`has a ${sign} that closes nothing`);
    tokens.push({ kind, text: piece, depth });
    if ('([{'.includes(sign)) depth++;
    if (depth > MAX_NESTING) refuse(`has brackets deeper than the limit of ${MAX_NESTING} levels`);
  }
  if (depth > 0) refuse('has a bracket that is not closed');
  const query = tokens.slice(0, tokens.findLastIndex(({ kind, text }) => kind !== 'space' && text !== ';') + 1);
  if (query.length === 0) refuse('is empty');
  if (query.some(({ text }) => text === ';')) refuse('has more than one statement');
  return query;
}

/** The message must not quote the SQL, since a tool's errors reach the model. */
function refuse(cause: string): never {
  throw new TypeError(`Invalid statement: its SQL ${cause}.`);
}

/**
 * Turns a parameter into JSON, so that a query runs with the same values after a restart or on another node. A value
 * that is not plain JSON becomes an object with one key, which names its type.
 */
function storedParam(value: unknown, intake: Intake): Json {
  if (value === undefined) intake.fail('it is undefined. For no value, pass null');
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (typeof value === 'number' && !Number.isFinite(value)) return { number: String(value) };
  if (value instanceof Date) return { date: intake.json(value) };
  if (value instanceof Uint8Array) return { bytes: intake.string(toBase64(value)) };
  if (Array.isArray(value)) return intake.list(value, (item) => storedParam(item, intake));
  if (typeof value !== 'object' || value === null) return intake.json(value);
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain ? { json: intake.json(value) } : intake.fail("a driver's own class cannot be stored. Pass it as text");
}

export function paramOf(stored: Json): unknown {
  if (Array.isArray(stored)) return stored.map(paramOf);
  if (typeof stored !== 'object' || stored === null) return stored;
  const { bigint, number, date, bytes, json } = stored as JsonObject;
  if (typeof bigint === 'string') return BigInt(bigint);
  if (typeof number === 'string') return Number(number);
  if (typeof date === 'string') return new Date(date);
  if (typeof bytes !== 'string') return json;
  // Node's drivers bind bytes only as a Buffer.
  return globalThis.Buffer?.from(bytes, 'base64') ?? toUint8Array(bytes);
}

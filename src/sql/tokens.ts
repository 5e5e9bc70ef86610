// Splits an author's SQL as far as is needed to find its parameters and its outermost clauses. It parses nothing.
import { MAX_NESTING } from '../base/limits.ts';
import type { Syntax } from './dialects/dialect.ts';

export interface Token {
  kind: 'space' | 'string' | 'name' | 'parameter' | 'word' | 'sign';
  text: string;
  /** How many brackets it is inside. */
  depth: number;
}

const KINDS = ['space', 'string', 'name', 'parameter', 'word', 'sign'] as const;

/** Throws for text that could not stand between brackets as one query. A comment is a space. */
export function tokensOf(text: string, { comment, string, quotedName, parameter }: Syntax): Token[] {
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

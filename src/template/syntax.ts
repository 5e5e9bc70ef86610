// Parses an RFC 6570 template into pieces: fixed texts, and expressions with their operator and variables.
import { count, oneLine } from '../base/text.ts';
import { canonical, UNDECODABLE } from './canonical.ts';

/** How an operator writes its variables: RFC 6570, appendix A. */
export interface Operator {
  symbol: string;
  first: string;
  separator: string;
  /** Values follow their names. */
  named: boolean;
  /** Values may hold reserved characters as they are. */
  reserved: boolean;
}

/** One mention of a variable. */
export interface Variable {
  name: string;
  /** The name as it stands in a canonical URI. */
  key: string;
  operator: Operator;
  exploded: boolean;
  /** In characters; `Infinity` without a prefix modifier. */
  maxLength: number;
}

export interface Expression {
  operator: Operator;
  variables: Variable[];
  /** What stands between the operator and the closing brace. */
  list: string;
}

/** A literal, in canonical form, or an expression. */
export type Piece = string | Expression;

const MAX_TEMPLATE_LENGTH = 8_192;
const MAX_VARIABLES = 128;

const OPERATORS = new Map(
  [...'+#./;?&', ''].map((symbol): [string, Operator] => [
    symbol,
    {
      symbol,
      first: symbol === '+' ? '' : symbol,
      separator: /[./;]/.test(symbol) ? symbol : /[?&]/.test(symbol) ? '&' : ',',
      named: /[;?&]/.test(symbol),
      reserved: /[+#]/.test(symbol),
    },
  ]),
);

const LITERAL = /(?:[!#$&-;=?-[\]_a-z~]|[^\0-\x9f\p{Cs}\p{Noncharacter_Code_Point}]|%[\dA-Fa-f]{2})+/uy;
const NAME = /(?:\w|%[\da-f]{2})(?:\.?(?:\w|%[\da-f]{2}))*/iy;
const MODIFIER = /\*|:[1-9]\d{0,3}(?!\d)/y;

/** Throws a `SyntaxError` that gives the position, counted from 0. */
export function parseTemplate(template: string): Piece[] {
  if (typeof template !== 'string') throw new TypeError(`A URI template is a string, not ${typeof template}.`);
  let position = 0;
  let variableCount = 0;
  const fail = (cause: string): never => {
    throw new SyntaxError(`Invalid URI template "${oneLine(template, 200)}" at position ${position}: ${cause}.`);
  };
  const found = (): string => (position < template.length ? JSON.stringify(template[position]) : 'the end');
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = position;
    const text = pattern.exec(template)?.[0] ?? '';
    position += text.length;
    return text;
  };

  function variable(operator: Operator): Variable {
    if (++variableCount > MAX_VARIABLES) fail(`it has more than the limit of ${MAX_VARIABLES} variables`);
    const name = take(NAME) || fail(`expected a variable name, found ${found()}`);
    const modifier = take(MODIFIER);
    if (!modifier && template[position] === ':') fail('a prefix length is a number from 1 to 9999');
    const maxLength = Number(modifier.slice(1)) || Infinity;
    return { name, key: canonical(name), operator, exploded: modifier === '*', maxLength };
  }

  function expression(): Expression {
    const operator = OPERATORS.get(take(/[+#./;?&]/y)) as Operator;
    const start = position;
    const variables = [variable(operator)];
    while (take(/,/y)) variables.push(variable(operator));
    const list = template.slice(start, position);
    if (!take(/\}/y)) fail(`expected "," or "}", found ${found()}`);
    return { operator, variables, list };
  }

  function literal(): string {
    const start = position;
    const text = canonical(take(LITERAL) || fail(`${found()} must be percent-encoded outside an expression`));
    if (!UNDECODABLE.test(text)) return text;
    position = template.indexOf('%', start);
    return fail('the percent-encoded bytes are not UTF-8');
  }

  if (template.length > MAX_TEMPLATE_LENGTH) {
    position = MAX_TEMPLATE_LENGTH;
    fail(`it is longer than the limit of ${count(MAX_TEMPLATE_LENGTH, 'character')}`);
  }
  const pieces: Piece[] = [];
  while (position < template.length) pieces.push(take(/\{/y) ? expression() : literal());
  return pieces;
}

export function variablesOf(pieces: readonly Piece[]): Variable[] {
  return pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.variables));
}

// `uriTemplate`: an RFC 6570 template that matches URIs and expands values, with its variables' names as a type.
import { StdUriTemplate } from '@std-uritemplate/std-uritemplate';
import { messageOf } from '../base/text.ts';
import { canonical, UNDECODABLE } from './canonical.ts';
import { asInput, asString, type Capture, type Matcher } from './capture.ts';
import { queryMatcher } from './query-match.ts';
import { sequenceMatcher } from './quick-match.ts';
import { type Expression, type Piece, parseTemplate, type Variable, variablesOf } from './syntax.ts';
import { MatchedVars, type Vars } from './vars.ts';

type WithoutOperator<Text> = Text extends `${'+' | '#' | '.' | '/' | ';' | '?' | '&'}${infer List}` ? List : Text;

type WithoutModifier<Text> = Text extends `${infer Name}:${string}` | `${infer Name}*` ? Name : Text;

type Listed<List, Found> = List extends `${infer First},${infer Rest}`
  ? Listed<Rest, Found | WithoutModifier<First>>
  : Found | WithoutModifier<List>;

type Collected<Template, Found = never> = Template extends `${string}{${infer Expression}}${infer Rest}`
  ? Collected<Rest, Listed<WithoutOperator<Expression>, Found>>
  : Found;

/** The names of a template's variables, or any string if the template is not known at compile time. */
export type VarNames<Template extends string> =
  Record<never, never> extends Record<Template, unknown> ? string : Extract<Collected<Template>, string>;

export const MAX_URI_LENGTH: number = 64 * 1024;

/** An RFC 6570 template, levels 1 to 4. */
export interface UriTemplate<Name extends string = string> {
  /** The URI's variables, or nothing if it does not match or is over 64 KiB. Takes time linear in its length. */
  match(uri: string): Vars<Name> | undefined;
  expand(values: { readonly [Each in Name]?: ExpandValue }): string;
  toString(): string;
}

/** Throws a `SyntaxError`, with the position, if the template is malformed. */
export function uriTemplate<Template extends string>(template: Template): UriTemplate<VarNames<Template>> {
  return new CompiledTemplate(template);
}

export class CompiledTemplate implements UriTemplate {
  readonly pieces: readonly Piece[];
  readonly variables: readonly Variable[];
  readonly #source: string;
  readonly #match: Matcher;
  readonly #repeatsName: boolean;

  constructor(source: string) {
    this.#source = source;
    this.pieces = parseTemplate(source);
    this.variables = variablesOf(this.pieces);
    this.#match = uriMatcher(this.pieces);
    this.#repeatsName = new Set(this.variables.map(({ name }) => name)).size < this.variables.length;
  }

  match(uri: string): MatchedVars | undefined {
    return uri.length > MAX_URI_LENGTH ? undefined : this.matchCanonical(canonical(uri));
  }

  matchCanonical(text: string): MatchedVars | undefined {
    let captures = this.#match(text);
    if (!captures || captures.some((capture) => UNDECODABLE.test(capture.text))) return undefined;
    if (this.#repeatsName) captures = reconcile(captures, this.variables);
    return captures && new MatchedVars(captures);
  }

  expand(values: Readonly<Record<string, ExpandValue>>): string {
    return expand(this.#source, this.pieces, values);
  }

  toString(): string {
    return this.#source;
  }
}

/** Matches a query by its parameters' names where the template allows that, and all else in order. */
function uriMatcher(pieces: readonly Piece[]): Matcher {
  const marks = pieces.map((piece) => (typeof piece === 'string' ? piece : piece.operator.symbol));
  const inOrder = sequenceMatcher(pieces);
  const byName = queryMatcher(pieces);
  if (byName) {
    // When `{?a}` is absent, `{?a}{&b}` expands to `&b=1` with no query at all.
    const continues = marks.some((mark) => mark[0] === '&');
    return (text) => {
      if (continues && !text.includes('?')) return inOrder(text) ?? byName(text);
      return byName(text) ?? inOrder(text);
    };
  }
  if (marks.some((mark) => mark.includes('#'))) return inOrder;
  // A fragment that the template does not mention is ignored.
  return (text) => inOrder(text) ?? (text.includes('#') ? inOrder(text.slice(0, text.indexOf('#'))) : undefined);
}

/** One capture for each name: the fullest. Nothing if the mentions of a variable disagree. */
function reconcile(captures: Capture[], variables: readonly Variable[]): Capture[] | undefined {
  const kept: Capture[] = [];
  for (const name of new Set(captures.map(({ variable }) => variable.name))) {
    const mentions = captures.filter(({ variable }) => variable.name === name);
    const fullest = mentions.reduce((best, next) => (next.variable.maxLength > best.variable.maxLength ? next : best));
    if (!mentions.every((mention) => agrees(mention, fullest))) return undefined;
    // In `{x}{/x}`, an absent second mention shows that the empty first one is absent too.
    const absent = fullest.text === '' && mentions.length < variables.filter((each) => each.name === name).length;
    if (!absent) kept.push(fullest);
  }
  return kept;
}

function agrees(mention: Capture, fullest: Capture): boolean {
  const flat = (capture: Capture): string => {
    const value = asInput(capture);
    return String(typeof value === 'string' || Array.isArray(value) ? value : Object.entries(value));
  };
  const { maxLength } = mention.variable;
  if (maxLength === Infinity) return flat(mention) === flat(fullest);
  return asString(mention) === [...flat(fullest)].slice(0, maxLength).join('');
}

type Scalar = string | number | boolean;

/** What a variable can be expanded from. Null, undefined and an empty list or map leave it out. */
export type ExpandValue = Scalar | readonly Scalar[] | Readonly<Record<string, Scalar>> | null | undefined;

type Values = Readonly<Record<string, ExpandValue>>;

/** The escapes that reserved expansion does not write: those of delimiters, and of a `%` that starts an escape. */
const PASSES_RESERVED = /%25(?=[\da-f]{2})|%(?:2[1346-9ABCF]|3[ABDF]|40|5[BD])/gi;

function expand(template: string, pieces: readonly Piece[], values: Values): string {
  // With no prototype, so that a variable named `constructor` is undefined unless given.
  const given: Values = Object.assign(Object.create(null), values);
  const expressions = pieces.filter((piece) => typeof piece !== 'string').values();
  try {
    return template.replace(/\{[^}]*\}|[^\0-\x7f]+/g, (text) =>
      text[0] === '{' ? expandExpression(expressions.next().value as Expression, given) : encodeURIComponent(text),
    );
  } catch (cause) {
    throw new TypeError(`Cannot expand "${template}": ${messageOf(cause)}`, { cause });
  }
}

/** The library leaves `'()*` unescaped, and under `+` and `#` escapes too little, so escaping is finished here. */
function expandExpression({ operator, list }: Expression, values: Values): string {
  const escaped = (symbol: string): string =>
    StdUriTemplate.expand(`{${symbol}${list}}`, values).replace(
      /['()*]/g,
      (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  // After `;` it also misplaces `=`, which belongs before every value that is not empty.
  if (operator.symbol === ';')
    return escaped('&')
      .replace(/=(?=&|$)/g, '')
      .replaceAll('&', ';');
  if (!operator.reserved) return escaped(operator.symbol);
  const anyDefined = escaped('/') !== '';
  return anyDefined ? operator.first + escaped('').replace(PASSES_RESERVED, decodeURIComponent) : '';
}

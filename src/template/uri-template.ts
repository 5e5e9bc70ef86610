import { canonical, UNDECODABLE } from './canonical.ts';
import type { Capture, Matcher } from './capture.ts';
import { type ExpandValue, expand } from './expand.ts';
import type { VarNames } from './names.ts';
import { queryMatcher } from './query.ts';
import { asInput, asString } from './readings.ts';
import { sequenceMatcher } from './sequence.ts';
import { type Piece, parseTemplate, type Variable, variablesOf } from './syntax.ts';
import { MatchedVars, type Vars } from './vars.ts';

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
  readonly #split: Matcher;
  readonly #repeats: boolean;

  constructor(source: string) {
    this.#source = source;
    this.pieces = parseTemplate(source);
    this.variables = variablesOf(this.pieces);
    this.#split = uriMatcher(this.pieces);
    this.#repeats = new Set(this.variables.map(({ name }) => name)).size < this.variables.length;
  }

  match(uri: string): MatchedVars | undefined {
    return uri.length > MAX_URI_LENGTH ? undefined : this.matchCanonical(canonical(uri));
  }

  matchCanonical(text: string): MatchedVars | undefined {
    let captures = this.#split(text);
    if (!captures || captures.some((capture) => UNDECODABLE.test(capture.text))) return undefined;
    if (this.#repeats) captures = reconcile(captures, this.variables);
    return captures && new MatchedVars(captures);
  }

  expand(values: Readonly<Record<string, ExpandValue>>): string {
    return expand(this.#source, this.pieces, values);
  }

  toString(): string {
    return this.#source;
  }
}

function uriMatcher(pieces: readonly Piece[]): Matcher {
  const marks = pieces.map((piece) => (typeof piece === 'string' ? piece : piece.operator.symbol));
  const inOrder = sequenceMatcher(pieces);
  const byName = queryMatcher(pieces);
  if (byName) {
    // When `{?a}` is absent, `{?a}{&b}` expands to `&b=1` with no query at all.
    const continues = marks.some((mark) => mark[0] === '&');
    return (text) =>
      continues && !text.includes('?') ? (inOrder(text) ?? byName(text)) : (byName(text) ?? inOrder(text));
  }
  if (marks.some((mark) => mark.includes('#'))) return inOrder;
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

// Finds the template for a URI without trying them all. Each template is filed under its rarest fixed word, and a URI
// is tried only against the templates filed under its own words.
import { canonical } from './canonical.ts';
import type { Piece } from './syntax.ts';
import type { CompiledTemplate } from './uri-template.ts';
import type { MatchedVars } from './vars.ts';

const WORD = /[\da-z\x80-\uffff]+/gi;
const STARTS_WORD = /^[\da-z\x80-\uffff]/i;

interface Route<Value> {
  template: CompiledTemplate;
  value: Value;
  /** Higher is more specific: more literal characters, then fewer variables that can span segments. */
  rank: number;
}

export interface Routed<Value> {
  value: Value;
  vars: MatchedVars;
}

export class TemplateRouter<Value> {
  readonly #routes = new Map<string, Set<Route<Value>>>();

  /** Returns a function that removes the route. */
  add(template: CompiledTemplate, value: Value): () => void {
    const load = (word: string): number => this.#routes.get(word)?.size ?? 0;
    const words = fixedWords(template.pieces);
    const word = words.reduce((rarest, next) => (load(next) <= load(rarest) ? next : rarest), words[0] ?? '');
    const route = { template, value, rank: rankOf(template) };
    const routes = this.#routes.get(word) ?? new Set();
    this.#routes.set(word, routes.add(route));
    return () => {
      if (routes.delete(route) && routes.size === 0) this.#routes.delete(word);
    };
  }

  /** The most specific match, whatever the order in which routes were added. */
  match(uri: string): Routed<Value> | undefined {
    const text = canonical(uri);
    let best: Candidate<Value> | undefined;
    const tried = new Set<object>();
    for (const word of ['', ...(text.match(WORD) ?? [])]) {
      const routes = this.#routes.get(word);
      if (!routes || tried.has(routes)) continue;
      tried.add(routes);
      for (const route of routes) {
        const vars = best && route.rank < best.route.rank ? undefined : route.template.matchCanonical(text);
        if (vars && (!best || beats({ route, vars }, best))) best = { route, vars };
      }
    }
    return best && { value: best.route.value, vars: best.vars };
  }
}

interface Candidate<Value> {
  route: Route<Value>;
  vars: MatchedVars;
}

function beats<Value>(one: Candidate<Value>, other: Candidate<Value>): boolean {
  const lead =
    one.route.rank - other.route.rank ||
    one.vars.captures.length - other.vars.captures.length ||
    other.route.template.variables.length - one.route.template.variables.length;
  return lead ? lead > 0 : String(one.route.template) < String(other.route.template);
}

function rankOf({ pieces, variables }: CompiledTemplate): number {
  const literal = pieces.reduce((length, piece) => length + (typeof piece === 'string' ? piece.length : 0), 0);
  const spanning = variables.filter(({ operator, exploded }) => operator.reserved || (exploded && !operator.named));
  return literal * 1000 - spanning.length;
}

/** The words that stand whole in every matching URI: those that no variable's value can run into. */
function fixedWords(pieces: readonly Piece[]): string[] {
  const opensWithMark = (piece: Piece | undefined, index: number): boolean => {
    if (piece === undefined) return true;
    if (typeof piece === 'string') return !STARTS_WORD.test(piece);
    return piece.operator.first !== '' && opensWithMark(pieces[index + 1], index + 1);
  };
  return pieces.flatMap((piece, index) => {
    if (typeof piece !== 'string') return [];
    const whole = ({ 0: word, index: start }: RegExpExecArray): boolean =>
      (start > 0 || index === 0) && (start + word.length < piece.length || opensWithMark(pieces[index + 1], index + 1));
    return [...piece.matchAll(WORD)].filter(whole).map(([word]) => word);
  });
}

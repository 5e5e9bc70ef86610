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
    const routeCount = (word: string): number => this.#routes.get(word)?.size ?? 0;
    const words = fixedWords(template.pieces);
    const word = words.reduce(
      (rarest, next) => (routeCount(next) <= routeCount(rarest) ? next : rarest),
      words[0] ?? '',
    );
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
        if (best && route.rank < best.route.rank) continue;
        const vars = route.template.matchCanonical(text);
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

/** Equal ranks go to more variables filled, then to fewer declared, then to the alphabet, so that no tie is left. */
function beats<Value>(one: Candidate<Value>, other: Candidate<Value>): boolean {
  const advantage =
    one.route.rank - other.route.rank ||
    one.vars.captures.length - other.vars.captures.length ||
    other.route.template.variables.length - one.route.template.variables.length;
  return advantage !== 0 ? advantage > 0 : String(one.route.template) < String(other.route.template);
}

function rankOf({ pieces, variables }: CompiledTemplate): number {
  const literal = pieces.reduce((length, piece) => length + (typeof piece === 'string' ? piece.length : 0), 0);
  const spanning = variables.filter(({ operator, exploded }) => operator.reserved || (exploded && !operator.named));
  return literal * 1000 - spanning.length;
}

/** The words that stand whole in every matching URI: those that no variable's value can run into. */
function fixedWords(pieces: readonly Piece[]): string[] {
  // An expression may be absent, so what follows it must end the word too.
  const endsWord = (piece: Piece | undefined, index: number): boolean => {
    if (piece === undefined) return true;
    if (typeof piece === 'string') return !STARTS_WORD.test(piece);
    return piece.operator.first !== '' && endsWord(pieces[index + 1], index + 1);
  };
  return pieces.flatMap((piece, index) => {
    if (typeof piece !== 'string') return [];
    const isWhole = ({ 0: word, index: start }: RegExpExecArray): boolean => {
      const followsVariable = start === 0 && index > 0;
      const endsPiece = start + word.length === piece.length;
      return !followsVariable && (!endsPiece || endsWord(pieces[index + 1], index + 1));
    };
    return [...piece.matchAll(WORD)].filter(isWhole).map(([word]) => word);
  });
}

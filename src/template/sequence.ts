// Matches pieces in order, in time linear in the text. A pass from the last step to the first scores every position,
// and the match is then read off forwards, so nothing is ever tried twice.
import { lazy } from '../base/kept.ts';
import { type Body, pairs, run } from './bodies.ts';
import { splitsCharacter } from './canonical.ts';
import type { Capture, Matcher } from './capture.ts';
import { quickMatcher } from './quick-match.ts';
import { type Expression, type Piece, type Variable, variablesOf } from './syntax.ts';

/** Fixed text, then perhaps a variable's body. */
interface Edge {
  lead: string;
  variable?: Variable;
  body?: Body;
  next: Step;
}

/** The ways on from one point in the template, preferred first. The end of the template has none. */
type Step = Edge[];

interface Solved {
  /** For each position, how many variables the best match of the rest gives a value; -1 without a match. */
  scores: number[];
  edges: Edge[];
  ends: number[];
}

export function sequenceMatcher(pieces: readonly Piece[]): Matcher {
  const full = lazy(() => fullMatcher(pieces));
  return quickMatcher(pieces, (text) => full()(text)) ?? full();
}

export function fullMatcher(pieces: readonly Piece[]): Matcher {
  const names = variablesOf(pieces).flatMap(({ operator, key }) => (operator.named ? key : []));
  const first = pieces.reduceRight<Step>(
    (next, piece) => (typeof piece === 'string' ? [{ lead: piece, next }] : expressionStep(piece, next, names)),
    [],
  );
  const [prefix, suffix] = [pieces[0], pieces.at(-1)].map((piece) => (typeof piece === 'string' ? piece : ''));
  // A reading that expansion could have written goes first, so that such a URI always expands back to itself.
  return (text) =>
    text.startsWith(prefix as string) && text.endsWith(suffix as string)
      ? (split(first, text, false) ?? split(first, text, true))
      : undefined;
}

/** Any variable may be absent, and the first one present takes the operator's prefix in place of its separator. */
function expressionStep({ operator, variables }: Expression, after: Step, names: string[]): Step {
  let opening = after;
  let continuing = after;
  for (const variable of variables.toReversed()) {
    const next = continuing;
    const forms = formsOf(variable, next === after ? 'longest' : 'shortest', names);
    const step = (mark: string, absent: Step): Step => [
      ...forms.map(({ lead, body }) => ({ lead: mark + lead, body, variable, next })),
      { lead: '', next: absent },
    ];
    continuing = step(operator.separator, continuing);
    opening = operator.first === operator.separator ? continuing : step(operator.first, opening);
  }
  return opening;
}

function formsOf(variable: Variable, prefer: 'longest' | 'shortest', names: string[]): Pick<Edge, 'lead' | 'body'>[] {
  const { operator, key, exploded, maxLength } = variable;
  if (exploded) {
    const list = { lead: '', body: run(variable, operator.separator, 'longest') };
    const map = { lead: '', body: pairs(variable, 'outside', operator.named ? names : []) };
    if (operator.named) return [{ lead: '', body: pairs(variable, 'among', [key]) }, map];
    return operator.reserved ? [list] : [list, map];
  }
  const body = run(variable, maxLength === Infinity ? ',' : '', prefer);
  if (!operator.named) return [{ lead: '', body }];
  return [{ lead: `${key}=`, body }, ...(operator.symbol === ';' ? [{ lead: key }] : [])];
}

function split(first: Step, text: string, lenient: boolean): Capture[] | undefined {
  const solved = new Map<Step, Solved>();

  function solve(step: Step): Solved {
    const known = solved.get(step);
    if (known) return known;
    const size = text.length + 1;
    const best: Solved = { scores: new Array(size).fill(-1), edges: new Array(size), ends: new Array(size) };
    if (step.length === 0) best.scores[text.length] = 0;
    for (const edge of step) {
      const after = solve(edge.next).scores;
      const bodyEnds = edge.body?.(text, after, lenient);
      for (let start = 0; start + edge.lead.length < size; start++) {
        const end = bodyEnds?.[start + edge.lead.length] ?? start + edge.lead.length;
        if (end < 0 || (after[end] as number) < 0) continue;
        const score = (after[end] as number) + (edge.variable ? 1 : 0);
        if (score <= (best.scores[start] as number) || !text.startsWith(edge.lead, start)) continue;
        if (splitsCharacter(text, start)) continue;
        best.scores[start] = score;
        best.edges[start] = edge;
        best.ends[start] = end;
      }
    }
    solved.set(step, best);
    return best;
  }

  if ((solve(first).scores[0] as number) < 0) return undefined;
  const captures: Capture[] = [];
  for (let step = first, position = 0; step.length > 0; ) {
    const { edges, ends } = solve(step);
    const { lead, variable, next } = edges[position] as Edge;
    const end = ends[position] as number;
    if (variable) captures.push({ variable, text: text.slice(position + lead.length, end) });
    [step, position] = [next, end];
  }
  return captures;
}

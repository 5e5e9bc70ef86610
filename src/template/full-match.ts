// The matcher for any template, in time linear in the text. The template becomes a chain of steps. A pass from the last
// step to the first scores every position in the text, and the match is then read off forwards, so nothing is tried
// twice.
import { ESCAPED_RESERVED, RESERVED, splitsCharacter } from './canonical.ts';
import type { Capture, Matcher } from './capture.ts';
import { type Expression, type Piece, type Variable, variablesOf } from './syntax.ts';

/** One way to go on from a step: the fixed text `lead`, and then perhaps a variable's value. */
interface Edge {
  lead: string;
  variable?: Variable;
  scan?: Scan;
  next: Step;
}

/** A point in the template, as the ways to go on from it, with the preferred one first. The end has none. */
type Step = Edge[];

interface Solved {
  /** For each position, how many variables the best match of the rest gives a value; -1 without a match. */
  scores: number[];
  /** For each position, the edge that this best match takes, and where in the text that edge ends. */
  edges: Edge[];
  ends: number[];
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
      ...forms.map(({ lead, scan }) => ({ lead: mark + lead, scan, variable, next })),
      { lead: '', next: absent },
    ];
    continuing = step(operator.separator, continuing);
    opening = operator.first === operator.separator ? continuing : step(operator.first, opening);
  }
  return opening;
}

/** The forms in which a variable can be written, such as a list or a map, with the preferred one first. */
function formsOf(variable: Variable, prefer: 'longest' | 'shortest', names: string[]): Pick<Edge, 'lead' | 'scan'>[] {
  const { operator, key, exploded, maxLength } = variable;
  if (exploded) {
    const list = { lead: '', scan: scanRun(variable, operator.separator, 'longest') };
    const map = { lead: '', scan: scanPairs(variable, 'outside', operator.named ? names : []) };
    if (operator.named) return [{ lead: '', scan: scanPairs(variable, 'among', [key]) }, map];
    return operator.reserved ? [list] : [list, map];
  }
  const scan = scanRun(variable, maxLength === Infinity ? ',' : '', prefer);
  if (!operator.named) return [{ lead: '', scan }];
  return [{ lead: `${key}=`, scan }, ...(operator.symbol === ';' ? [{ lead: key }] : [])];
}

/** The match that gives a value to the most variables. */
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
      const valueEnds = edge.scan?.(text, after, lenient);
      for (let start = 0; start + edge.lead.length < size; start++) {
        const end = valueEnds?.[start + edge.lead.length] ?? start + edge.lead.length;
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

/**
 * Reads the text once from its end, and gives for each start the best place for a variable's value to end, or -1.
 * `after[i]` scores the rest of the template from index `i`, and is negative where that cannot match. A lenient scan
 * also takes characters that expansion would have escaped.
 */
type Scan = (text: string, after: readonly number[], lenient: boolean) => number[];

/** The characters that end a variable's value, in a strict scan and in a lenient one. `allowed` never do. */
export function stopsOf({ operator, maxLength }: Variable, allowed: string): { strict: string; lenient: string } {
  // Reserved expansion counts an escape in its value as three characters, so a prefix would cut it.
  if (operator.reserved) return { strict: maxLength === Infinity ? '' : ESCAPED_RESERVED, lenient: '' };
  const withoutAllowed = (stops: string): string => [...stops].filter((stop) => !allowed.includes(stop)).join('');
  const inPath = operator.named ? '/?#;' : '/?#';
  return { strict: withoutAllowed(RESERVED), lenient: withoutAllowed(operator.separator === '&' ? '&#' : inPath) };
}

/** One run of characters, with `allowed` delimiters among them. Of equally good ends it takes the last, or the first. */
function scanRun(variable: Variable, allowed: string, prefer: 'longest' | 'shortest'): Scan {
  const stops = stopsOf(variable, allowed);
  const margin = prefer === 'shortest' ? 1 : 0;
  return (text, after, lenient) => {
    const stop = lenient ? stops.lenient : stops.strict;
    const ends = new Array<number>(text.length + 1).fill(-1);
    // A sliding maximum: ends still in reach, best first, each with the number of characters that follow it.
    const queue: { end: number; score: number; following: number }[] = [];
    let head = 0;
    let following = -1;
    for (let start = text.length; start >= 0; start--) {
      if (splitsCharacter(text, start)) continue;
      following++;
      if (stop.includes(text[start] ?? '/')) head = queue.length;
      const score = after[start] as number;
      if (score >= 0) {
        while (queue.length > head && (queue.at(-1)?.score as number) < score + margin) queue.pop();
        queue.push({ end: start, score, following });
      }
      if (following - (queue[head]?.following ?? following) > variable.maxLength) head++;
      ends[start] = queue[head]?.end ?? -1;
    }
    return ends;
  };
}

/**
 * `key=value` pairs between separators; after `;` a key may stand alone. Every key is `among` the given names, or, in a
 * strict scan, `outside` them.
 */
function scanPairs(variable: Variable, keys: 'among' | 'outside', names: readonly string[]): Scan {
  const { separator } = variable.operator;
  const stops = stopsOf(variable, '');
  return (text, after, lenient) => {
    const stop = lenient ? stops.lenient : stops.strict;
    const better = (end: number, other: number): number => ((after[other] ?? -1) > (after[end] ?? -1) ? other : end);
    const ends = new Array<number>(text.length + 1).fill(-1);
    // The best ends for a pair whose key, or whose value, goes on at the next character.
    let inKey = -1;
    let inValue = -1;
    for (let start = text.length; start >= 0; start--) {
      const character = text[start] ?? '';
      const plain = !stop.includes(character);
      const closed = better(character === separator ? (ends[start + 1] as number) : -1, start);
      const keyGoesOn = character === '=' ? inValue : plain ? inKey : -1;
      inValue = better(plain ? inValue : -1, closed);
      inKey = separator === ';' ? better(keyGoesOn, closed) : keyGoesOn;
      const isNamed = names.some(
        (name) => text.startsWith(name, start) && stop.concat('=').includes(text[start + name.length] ?? ''),
      );
      const isAllowedKey = keys === 'among' ? isNamed : lenient || !isNamed;
      ends[start] = isAllowedKey ? inKey : -1;
    }
    return ends;
  };
}

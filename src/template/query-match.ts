// Matches a URI's query by its parameters' names, since clients write them in any order, leave some out and add others.
import { type Capture, type Matcher, splitPair } from './capture.ts';
import { sequenceMatcher } from './quick-match.ts';
import type { Piece, Variable } from './syntax.ts';

/** A parameter that the template spells out, as `view=full` or `q={text}`. It must be there. */
interface FixedParameter {
  key: string;
  value: string | Variable;
}

interface QueryPattern {
  fixed: FixedParameter[];
  variables: Variable[];
  separator: RegExp;
}

/** A matcher for a template whose query is a list of named parameters; nothing for any other. */
export function queryMatcher(pieces: readonly Piece[]): Matcher | undefined {
  const [beforeFragment, fragment] = cutAt(pieces, '#');
  const [path, rest] = cutAt(beforeFragment, '?');
  const query = rest.length > 0 && readQuery(rest);
  if (!query) return undefined;
  const splitPath = sequenceMatcher(path);
  const splitFragment = fragment.length > 0 ? sequenceMatcher(fragment) : () => [];

  return (text) => {
    const hash = indexOrEnd(text, '#');
    const mark = Math.min(hash, indexOrEnd(text, '?'));
    const inPath = splitPath(text.slice(0, mark));
    const inQuery = inPath && splitQuery(query, text.slice(mark + 1, hash));
    const inFragment = inQuery && splitFragment(text.slice(hash));
    return inFragment && [...inPath, ...inQuery, ...inFragment];
  };
}

function indexOrEnd(text: string, mark: string): number {
  const index = text.indexOf(mark);
  return index < 0 ? text.length : index;
}

/** The pieces before the first `mark`, whether literal or an operator, and those from it on. */
function cutAt(pieces: readonly Piece[], mark: string): [Piece[], Piece[]] {
  const index = pieces.findIndex((piece) => (typeof piece === 'string' ? piece : piece.operator.symbol).includes(mark));
  const piece = pieces[index];
  if (piece === undefined) return [[...pieces], []];
  if (typeof piece !== 'string') return [pieces.slice(0, index), pieces.slice(index)];
  const at = piece.indexOf(mark);
  return [
    [...pieces.slice(0, index), piece.slice(0, at)].filter(Boolean),
    [piece.slice(at), ...pieces.slice(index + 1)],
  ];
}

/** Nothing if the pieces are not a plain list of parameters. */
function readQuery(pieces: readonly Piece[]): QueryPattern | undefined {
  const query: QueryPattern = { fixed: [], variables: [], separator: /&/ };
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece === 'string') {
      if (index > 0 && piece[0] !== '&') return undefined;
      const parameters = piece.slice(1).split('&').filter(Boolean).map(splitPair);
      query.fixed.push(...parameters.map(([key, value]) => ({ key, value })));
    } else if (piece.operator.separator === '&') {
      query.variables.push(...piece.variables);
      // `{?a}{?b}` expands to `?a=1?b=2`.
      if (index > 0 && piece.operator.symbol === '?') query.separator = /[&?]/;
    } else {
      const [variable, ...others] = piece.variables;
      const before = pieces[index - 1];
      const last = query.fixed.at(-1);
      const isValue = typeof before === 'string' && before.endsWith('=') && last?.value === '';
      if (!isValue || piece.operator.symbol || others.length > 0 || !variable || variable.exploded) return undefined;
      last.value = variable;
    }
  }
  return query;
}

function splitQuery({ fixed, variables, separator }: QueryPattern, text: string): Capture[] | undefined {
  const given = text.split(separator).filter(Boolean).map(splitPair);
  const captures: Capture[] = [];
  const first = (key: string): string | undefined => given.find((pair) => pair[0] === key)?.[1];
  for (const { key, value } of fixed) {
    if (!given.some((pair) => pair[0] === key && (typeof value !== 'string' || pair[1] === value))) return undefined;
    if (typeof value !== 'string') captures.push({ variable: value, text: first(key) as string });
  }
  const exploded = variables.some((variable) => variable.exploded) ? sharePairs(variables, fixed, given) : undefined;
  for (const variable of variables) {
    const value = variable.exploded ? exploded?.get(variable)?.join('&') : first(variable.key);
    if (value !== undefined) captures.push({ variable, text: value });
  }
  const fits = ({ variable, text }: Capture): boolean =>
    text.length <= variable.maxLength || [...text].length <= variable.maxLength;
  return captures.every(fits) ? captures : undefined;
}

/** An exploded variable takes the pairs of its own name. One that has none may be a map, and takes unknown pairs. */
function sharePairs(
  variables: Variable[],
  fixed: FixedParameter[],
  given: [string, string][],
): Map<Variable, string[]> {
  const keys = new Set(given.map(([key]) => key));
  const places = new Map(variables.map(({ key }, place) => [key, place]));
  const taken = new Set(fixed.map(({ key }) => key));
  const maps = variables.filter(({ exploded, key }) => exploded && !keys.has(key));
  const exploded = variables.filter(({ exploded }) => exploded);
  const shares = new Map<Variable, string[]>();
  let map = maps[0] ?? exploded[0];
  for (const [key, value] of given) {
    const place = places.get(key);
    if (place !== undefined) map = maps.find((variable) => variables.indexOf(variable) > place) ?? map;
    const owner = place === undefined ? (taken.has(key) ? undefined : map) : variables[place];
    if (!owner?.exploded) continue;
    if (!shares.has(owner)) shares.set(owner, []);
    shares.get(owner)?.push(`${key}=${value}`);
  }
  return shares;
}

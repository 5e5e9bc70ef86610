// Says what one expression makes of the columns in it: whether its value is still in their unit, whether it adds up, and
// which columns it adds or compares.
import { nameKey } from '../names.ts';
import type { Literal, Node } from './syntax.ts';

/** A column of one of the named tables, by their indexes. */
export interface Place {
  table: number;
  column: number;
}

/** Where a value comes from. */
export interface Descent {
  /** The columns whose cells, or whose unit, it has. A sum of two columns has both, and a product has none. */
  origins: Place[];
  /** `star` and `name` say how an origin itself was selected. A `figure` is in its unit, as its mean is. */
  by?: 'star' | 'name' | 'figure' | undefined;
  /** For a figure: a sum or a count adds up, and a mean does not. */
  addsUp?: boolean | undefined;
  /** It has come through a join or a union, after which one value may be counted in several rows. */
  isRepeated?: boolean | undefined;
  /** Some of its values are totals of the others. */
  hasSubtotals?: boolean | undefined;
  /** The rows are grouped by it. */
  isKey?: boolean | undefined;
}

/** Values that a statement adds, compares or puts in one column. */
export interface Meeting {
  /** The columns whose units they are in. */
  origins: Place[];
  /** Those of the columns whose cells take part as they are. */
  cells: Place[];
  /** The texts and dates that the statement spells out. */
  texts: string[];
  /** The statement spells out a number too. */
  hasNumber: boolean;
  /** `end` is a comparison in which the text is the last value that is in, or out. */
  by?: 'equal' | 'end' | 'minus' | 'ratio' | undefined;
}

/** Gives the column that a name such as `t.a` means, or that a subquery selects. */
export type Find = (nameOrSubquery: Node) => Descent | undefined;

const NO_ORIGIN: Descent = { origins: [] };
const SUM = /^(sum|fsum|sumkahan|kahan_sum)$/;
const COUNT = /^(count|count_star|count_if|countif)$/;
/** These give a value like that of their first argument, though not one that adds up. */
const LIKE_A_VALUE =
  /^(avg|mean|median|mode|min|max|first|last|any_value|arg_?m(in|ax)|m(in|ax)_by|quantile.*|stddev.*|lag|lead|(first|last)_value)$/;
/** These only tidy their first argument. */
const TIDYING = /^(round|abs|nullif)$/;
/** All their arguments are in one unit. */
const ADDING = /^([-+]|greatest|least)$/;
const MEETINGS: Record<string, Meeting['by']> = {
  '-': 'minus',
  '/': 'ratio',
  COMPARE_EQUAL: 'equal',
  COMPARE_NOTEQUAL: 'equal',
  COMPARE_IN: 'equal',
  COMPARE_NOT_IN: 'equal',
  COMPARE_LESSTHANOREQUALTO: 'end',
  COMPARE_GREATERTHAN: 'end',
  COMPARE_BETWEEN: 'end',
};

/** Whether the value is a very cell of its origin. */
export function isPassedOn({ by }: Descent): boolean {
  return by === 'star' || by === 'name';
}

export function descentOf(expression: Node, find: Find): Descent {
  if (expression.column_names || expression.subquery_type === 'SCALAR') {
    const { origins, by, addsUp, isRepeated, hasSubtotals, isKey } = find(expression) ?? NO_ORIGIN;
    return { origins, by: by === 'star' ? 'name' : by, addsUp, isRepeated, hasSubtotals, isKey };
  }
  const terms = termsOf(expression)?.filter((term) => !term.literal);
  if (terms) return together(terms.map((term) => descentOf(term, find)));

  const name = nameKey(expression.function_name ?? '');
  // A running total holds all those before it.
  const isTotal = expression.type === 'FUNCTION' && !expression.distinct;
  if (COUNT.test(name)) return { origins: [], addsUp: isTotal };
  const [first = expression.child, second] = argumentsOf(expression);
  const isTidied = TIDYING.test(name) || expression.type === 'OPERATOR_CAST';
  const isPerCount = name === '/' && isCount(second);
  if (!first || !(isTidied || isPerCount || SUM.test(name) || LIKE_A_VALUE.test(name))) return NO_ORIGIN;
  const inner = { ...descentOf(first, find), by: 'figure', isKey: false } as const;
  if (isTidied) return inner;
  return { origins: inner.origins, by: 'figure', addsUp: SUM.test(name) && isTotal && inner.addsUp !== false };
}

/** In `percentile_cont(0.5) WITHIN GROUP (ORDER BY a)`, the first argument is what the order goes by. */
function argumentsOf({ function_name: name, order_bys: order, arguments: given = [] }: Node): Node[] {
  const ordered = name?.startsWith('quantile') ? (order?.orders ?? []) : [];
  return [...ordered, ...given].map(({ expression }) => expression);
}

/** The parts of a sum, a difference or a choice, any of which has the unit of the whole. */
function termsOf(expression: Node): Node[] | undefined {
  const { type, function_name: name = '', case_checks: cases, else_expr: otherwise, children } = expression;
  if (cases) return [...cases.map(({ then_expr: value }) => value), ...(otherwise ? [otherwise] : [])];
  if (type === 'OPERATOR_COALESCE') return children;
  return ADDING.test(nameKey(name)) ? argumentsOf(expression) : undefined;
}

function together(terms: Descent[]): Descent {
  const said = new Set(terms.map(({ addsUp }) => addsUp));
  return {
    origins: [...new Set(terms.flatMap(({ origins }) => origins))],
    by: 'figure',
    addsUp: said.has(false) ? false : said.size === 1 ? terms[0]?.addsUp : undefined,
    isRepeated: terms.some(({ isRepeated }) => isRepeated),
    hasSubtotals: terms.some(({ hasSubtotals }) => hasSubtotals),
  };
}

function isCount(expression: Node | undefined): boolean {
  const name = nameKey(expression?.function_name ?? '');
  return COUNT.test(name) || (name === 'nullif' && isCount(argumentsOf(expression as Node)[0]));
}

/** What meets in this very node, if anything does. */
export function meetingIn(node: Node, find: Find): Meeting | undefined {
  const type = String(node.comparison_type ?? node.function_name ?? node.type);
  const { left, right, child, input, upper, children = [] } = node;
  const compared = type.startsWith('COMPARE_') ? [left, right, child, input, upper, ...children] : undefined;
  const given = compared ?? (type === '/' ? argumentsOf(node) : termsOf(node)) ?? [];
  const operands = given.filter((operand) => operand !== undefined);
  const literals = operands.flatMap((each) => (each.type === 'OPERATOR_CAST' ? each.child : each)?.literal ?? []);
  const selected = compared && node.subquery && find(node);
  const sides = [...operands.map((operand) => descentOf(operand, find)), ...(selected ? [selected] : [])];
  // In `'2024-03-01' <= a`, the date is where the range starts.
  const isTurned = MEETINGS[type] === 'end' && left !== undefined && !left.column_names;
  return meetingOf(sides, isTurned ? undefined : MEETINGS[type], literals);
}

export function meetingOf(sides: Descent[], by?: Meeting['by'], literals: Literal[] = []): Meeting | undefined {
  const originsOf = (some: Descent[]): Place[] => [...new Set(some.flatMap(({ origins }) => origins))];
  const [origins, cells] = [originsOf(sides), originsOf(sides.filter(isPassedOn))];
  const texts = literals.flatMap(({ kind, text = '' }) => (kind === 'STRING' ? text : []));
  const hasNumber = literals.some(({ kind }) => kind === 'INTEGER' || kind === 'NUMERIC');
  // `max(a) - min(a)` has two sides, though one column.
  const meets =
    sides.filter((side) => side.origins.length > 0).length > 1 ||
    (by !== 'minus' && cells.length > 0 && literals.length > 0);
  return meets ? { origins, cells, texts, hasNumber, by } : undefined;
}

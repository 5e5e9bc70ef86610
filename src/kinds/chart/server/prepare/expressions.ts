// Reads and rewrites the expressions of a specification, with Vega's own parser. A field that is drawn as a time or a
// number is a number to Vega, and the expressions that take it for text must still work.
import { parseExpression } from 'vega';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { DAY, monthsLater } from '../../../../data/values/calendar.ts';
import { clockOf, instantText } from '../../clock.ts';
import { GIVEN } from '../../types.ts';
import { canonicalPath, pathTo, stepsOf } from '../records.ts';
import type { Use } from '../rows.ts';

/** The nodes of ESTree that Vega's parser makes. */
export type Syntax =
  | { type: 'Literal'; value: unknown; raw: string }
  | { type: 'Identifier'; name: string }
  | { type: 'MemberExpression'; object: Syntax; property: Syntax; computed: boolean }
  | { type: 'CallExpression'; callee: { name: string }; arguments: Syntax[] }
  | { type: 'ArrayExpression'; elements: Syntax[] }
  | { type: 'ObjectExpression'; properties: { key: Syntax; value: Syntax }[] }
  | { type: 'UnaryExpression'; operator: string; argument: Syntax }
  | { type: 'BinaryExpression' | 'LogicalExpression'; operator: string; left: Syntax; right: Syntax }
  | { type: 'ConditionalExpression'; test: Syntax; consequent: Syntax; alternate: Syntax };

const EXPRESSION_KEYS = /^(calculate|filter|test|expr|and|or|not)$/;
export const DATE_TEXT: RegExp = /^\d{4}-\d\d/;
export const PREDICATE_OPERATORS = { equal: '===', lt: '<', lte: '<=', gt: '>', gte: '>=' } as const;
const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const TEXT_FUNCTIONS =
  /^(substring|slice|split|replace|indexof|lastindexof|lower|upper|trim|length|timeParse|utcParse)$/;
const INSTANT_TEXT = /\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)/g;
const VALUE_KEYS = /^(domain(Min|Max|Mid)?|values|datum|equal|range|oneOf|[lg]te?)$/;
/** A number is taken for milliseconds since 1970 only from here up, which is early 1973. */
const LEAST_TIMESTAMP = 1e11;

/** Calls `visit` for each object in a specification, except in its data. */
export function eachObject(value: Json | undefined, visit: (object: JsonObject) => void): void {
  if (Array.isArray(value)) for (const item of value) eachObject(item, visit);
  if (!isObject(value)) return;
  visit(value);
  for (const [key, item] of Object.entries(value)) if (!/^(data|datasets|usermeta)$/.test(key)) eachObject(item, visit);
}

/** Nothing for text that is no expression. The drawing says what is wrong with that. */
export function parse(text: Json | undefined): Syntax | undefined {
  try {
    return typeof text === 'string' ? (parseExpression(text) as Syntax) : undefined;
  } catch {
    return undefined;
  }
}

/** Every node of the expressions in some part of a specification, each with the node that it is in. */
export function nodesIn(part: Json): { node: Syntax; parent: Syntax | undefined }[] {
  const nodes: { node: Syntax; parent: Syntax | undefined }[] = [];
  const collect: Replace = (node, parent) => void nodes.push({ node, parent });
  // Nothing is replaced, so the specification stays as it is.
  changeExpressions(part, (text) => rewritten(text, collect));
  return nodes;
}

export function isDatum(node: Syntax): boolean {
  return node.type === 'Identifier' && node.name === 'datum';
}

/** The path of the field that `datum.sales` or `datum['sales']` reads. Nothing for any other node. */
export function fieldRead(node: Syntax | undefined): string | undefined {
  if (node?.type !== 'MemberExpression' || !isDatum(node.object)) return undefined;
  const name = node.computed ? textOf(node.property) : node.property.type === 'Identifier' && node.property.name;
  return typeof name === 'string' ? pathTo(name) : undefined;
}

export function textOf(node: Syntax | undefined): string | undefined {
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

export function isNull(node: Syntax | undefined): boolean {
  return node?.type === 'Literal' && node.value === null;
}

/** The arguments, if the node calls a function whose name matches. */
export function argumentsTo(name: RegExp, node: Syntax | undefined): Syntax[] | undefined {
  return node?.type === 'CallExpression' && name.test(node.callee.name) ? node.arguments : undefined;
}

export interface Comparison {
  subject: Syntax;
  operator: string;
  other: Syntax;
  /** It asks for less or more, and not for the same. */
  isOrder: boolean;
}

/** A comparison read from each of its sides, so that `5 < a` is also `a > 5`. Empty for any other node. */
export function comparisonsOf(node: Syntax | undefined): Comparison[] {
  if (node?.type !== 'BinaryExpression' || !/^([<>]=?|[!=]==?)$/.test(node.operator)) return [];
  const { operator, left, right } = node;
  const isOrder = operator in MIRRORED;
  return [
    { subject: left, operator, other: right, isOrder },
    { subject: right, operator: MIRRORED[operator] ?? operator, other: left, isOrder },
  ];
}

/** What an expression needs of the field that `read` reads. */
export function useOfRead(read: Syntax, parent: Syntax | undefined): Use {
  const comparison = comparisonsOf(parent).find(({ subject }) => subject === read);
  if (comparison?.isOrder) {
    const isTime =
      DATE_TEXT.test(textOf(comparison.other) ?? '') || argumentsTo(/^(datetime|toDate)$/, comparison.other);
    return isTime ? 'time' : 'computed';
  }
  if (isNull(comparison?.other) || argumentsTo(/^isValid$/, parent)) return 'presence';
  const readsInside = parent?.type === 'MemberExpression' && parent.object === read;
  return readsInside || textOf(comparison?.other) !== undefined ? 'label' : 'computed';
}

/** The expression that reads the field at this path. */
export function readOf(path: string): string {
  return stepsOf(path).reduce((text, step) => `${text}[${JSON.stringify(step)}]`, 'datum');
}

/** A time is compared as a time. A date that it is compared with stands for its whole day or month, as in a question. */
export function compareAsTimes(root: JsonObject, uses: ReadonlyMap<string, Use>): void {
  const compared = (node: Syntax): string | undefined => {
    for (const { subject, operator, other, isOrder } of comparisonsOf(node)) {
      const [field, date = ''] = [fieldRead(subject), textOf(other)];
      if (field === undefined || uses.get(field) !== 'time') continue;
      if (DATE_TEXT.test(date)) return dateComparison(field, operator, date);
      const isMoment = argumentsTo(/^(datetime|toDate)$/, other) || (other.type === 'Literal' && !date);
      if (isOrder && isMoment) return `(time(${readOf(field)}) ${operator} ${print(other, () => undefined)})`;
    }
    return undefined;
  };
  changeExpressions(root, (test) => {
    if (!isObject(test)) return rewritten(test, compared);
    return (uses.get(canonicalPath(String(test.field))) === 'time' && datePredicateAsExpression(test)) || test;
  });
}

/** Nothing unless the predicate tests a field against dates that are text. */
function datePredicateAsExpression(predicate: JsonObject): string | undefined {
  const [from, to] = listOf(predicate.range);
  const tests = [
    ...Object.entries(PREDICATE_OPERATORS).map(([key, operator]) => [operator, predicate[key]]),
    ...listOf(predicate.oneOf).map((date) => ['===', date]),
    ['>=', from],
    ['<=', to],
  ].filter(([, date]) => date != null);
  const areDates = tests.length > 0 && tests.every(([, date]) => typeof date === 'string' && DATE_TEXT.test(date));
  if (predicate.timeUnit || !areDates) return undefined;
  return tests
    .map(([operator, date]) => dateComparison(String(predicate.field), String(operator), String(date)))
    .join(predicate.oneOf ? ' || ' : ' && ');
}

function dateComparison(field: string, operator: string, date: string): string {
  const time = `time(${readOf(field)})`;
  const from = clockOf(date);
  const until =
    date.length === 'YYYY-MM'.length ? monthsLater(from, 1) : from + (date.length === 'YYYY-MM-DD'.length ? DAY : 1);
  const bound = { '<': `< ${from}`, '<=': `< ${until}`, '>': `>= ${until}`, '>=': `>= ${from}` }[operator];
  if (bound) return `(${time} ${bound})`;
  return `${operator.startsWith('!') ? '!' : ''}(${time} >= ${from} && ${time} < ${until})`;
}

/**
 * Makes the expressions that take a field for text read the author's own cell, and gives those fields. `mayDiffer` says
 * whether that could make a difference. It also gets the text that the field is compared with, if there is one.
 */
export function readAsGiven(root: JsonObject, mayDiffer: (field: string, text?: string) => boolean): Set<string> {
  const fields = new Set<string>();
  const asGiven = (node: Syntax, parent: Syntax | undefined): string | undefined => {
    const field = fieldRead(node);
    const text = textOf(comparisonsOf(parent).find(({ subject, isOrder }) => subject === node && !isOrder)?.other);
    const isTakenForText = text !== undefined || argumentsTo(TEXT_FUNCTIONS, parent)?.[0] === node;
    if (field === undefined || !isTakenForText || !mayDiffer(field, text)) return undefined;
    fields.add(field);
    const key = `[${JSON.stringify(stepsOf(field)[0])}]`;
    return `(datum.${GIVEN} && isDefined(datum.${GIVEN}${key}) ? datum.${GIVEN} : datum)${key}`;
  };
  changeExpressions(root, (test) => rewritten(test, asGiven));
  return fields;
}

/** Calls `change` for each expression, and for each predicate that stands in the place of one. */
function changeExpressions(part: Json, change: (test: Json) => Json): void {
  eachObject(part, (object) => {
    for (const [key, value] of Object.entries(object)) {
      if (EXPRESSION_KEYS.test(key)) object[key] = Array.isArray(value) ? value.map(change) : change(value);
    }
  });
}

/** Gives the text to put in place of a node, or nothing to keep it. */
type Replace = (node: Syntax, parent: Syntax | undefined) => string | undefined;

/** An expression in which nothing is replaced keeps the author's own text. */
function rewritten(text: Json, replace: Replace): Json {
  const syntax = parse(text);
  if (!syntax) return text;
  let isChanged = false;
  const printed = print(syntax, (node, parent) => {
    const replacement = replace(node, parent);
    isChanged ||= replacement !== undefined;
    return replacement;
  });
  return isChanged ? printed : text;
}

function print(node: Syntax, replace: Replace, parent?: Syntax): string {
  const replacement = replace(node, parent);
  if (replacement !== undefined) return replacement;
  // The parser gives null for a gap in an array.
  const inner = (child: Syntax | null): string => (child ? print(child, replace, node) : '');
  const key = (child: Syntax): string => print(child, () => undefined);
  switch (node.type) {
    case 'Literal':
      return node.raw;
    case 'Identifier':
      return node.name;
    case 'MemberExpression':
      return inner(node.object) + (node.computed ? `[${inner(node.property)}]` : `.${key(node.property)}`);
    case 'CallExpression':
      return `${node.callee.name}(${node.arguments.map(inner).join(', ')})`;
    case 'ArrayExpression':
      return `[${node.elements.map(inner).join(', ')}]`;
    case 'ObjectExpression':
      return `{${node.properties.map((each) => `${key(each.key)}: ${inner(each.value)}`).join(', ')}}`;
    case 'UnaryExpression':
      return `(${node.operator}${inner(node.argument)})`;
    case 'ConditionalExpression':
      return `(${inner(node.test)} ? ${inner(node.consequent)} : ${inner(node.alternate)})`;
    default:
      return `(${inner(node.left)} ${node.operator} ${inner(node.right)})`;
  }
}

/** Whether the author asks for UTC, by a scale, a time unit or a function in a `calculate`. */
export function usesUtc(root: JsonObject): boolean {
  let found = false;
  eachObject(root, ({ type, timeUnit, unit, utc, formatType, calculate = null }) => {
    const names = [type, timeUnit, unit, formatType].filter((name) => typeof name === 'string');
    found ||= utc === true || names.some((name) => /^(binned)?utc/.test(name));
    found ||= calculate !== null && nodesIn({ calculate }).some(({ node }) => argumentsTo(/^utc./, node));
  });
  return found;
}

/** Writes each instant in a domain, a filter, a rule or an expression by the clock of `zone`, as the records are. */
export function writeLiteralsInZone(root: JsonObject, zone: string): void {
  const moved = (value: Json, takesNumbers: boolean): Json => {
    if (Array.isArray(value)) return value.map((item) => moved(item, takesNumbers));
    if (typeof value === 'number' && takesNumbers && value >= LEAST_TIMESTAMP) return instantText(value, zone);
    if (typeof value !== 'string') return value;
    return value.replace(INSTANT_TEXT, (text) =>
      Number.isNaN(Date.parse(text)) ? text : instantText(Date.parse(text), zone),
    );
  };
  const move = (object: JsonObject, takesNumbers: boolean): void => {
    for (const [key, value] of Object.entries(object)) {
      if (VALUE_KEYS.test(key) || EXPRESSION_KEYS.test(key)) object[key] = moved(value, takesNumbers);
    }
  };
  eachObject(root, (object) => {
    move(object, object.type === 'temporal');
    if (object.type === 'temporal') for (const inner of [object.scale, object.axis]) move(objectOf(inner), true);
  });
}

// Reads and rewrites the expressions of a specification, with Vega's own parser. A field that is drawn as a time or a
// number is a number to Vega, and the expressions that take it for text must still work.
import { parseExpression } from 'vega';
import { isObject, type Json, type JsonObject, listOf } from '../../../../base/json.ts';
import { isBlank } from '../../../../data/values/text.ts';
import { GIVEN } from '../../types.ts';
import { canonicalPath, pathTo, stepsOf } from '../records.ts';
import type { Field, Use } from '../rows.ts';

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

export const EXPRESSION_KEYS: RegExp = /^(calculate|filter|test|expr|and|or|not)$/;
export const DATE_TEXT: RegExp = /^\d{4}-\d\d/;
/** A date, or just a year. */
export const PERIOD_TEXT: RegExp = /^\d{4}(-\d\d|$)/;
const PREDICATE_OPERATORS = { equal: '==', lt: '<', lte: '<=', gt: '>', gte: '>=' } as const;
const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const TEXT_FUNCTIONS =
  /^(substring|slice|split|replace|indexof|lastindexof|lower|upper|trim|length|timeParse|utcParse)$/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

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
  return node?.type === 'MemberExpression' && isDatum(node.object) ? pathRead(node) : undefined;
}

/** As `fieldRead`, and also for a value inside a field, such as `datum.price.usd`. */
export function pathRead(node: Syntax | undefined): string | undefined {
  if (node?.type !== 'MemberExpression') return undefined;
  const name = node.computed ? textOf(node.property) : node.property.type === 'Identifier' && node.property.name;
  if (typeof name !== 'string') return undefined;
  if (isDatum(node.object)) return pathTo(name);
  const outer = pathRead(node.object);
  return outer && `${outer}.${pathTo(name)}`;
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
  return readsInside ? 'label' : useOfEquality(textsMatched(read, parent));
}

/** What it takes to match a field with these texts, or with other values if there are none. */
export function useOfEquality(texts: readonly string[]): Use {
  return texts.every((text) => PERIOD_TEXT.test(text)) ? 'computed' : 'label';
}

/** The texts that an expression matches `read` with, by an operator or by looking for it in a list. */
function textsMatched(read: Syntax, parent: Syntax | undefined): string[] {
  const [list, sought] = argumentsTo(/^indexof$/, parent) ?? [];
  const equal = comparisonsOf(parent).filter(({ subject, isOrder }) => subject === read && !isOrder);
  const others = sought === read && list?.type === 'ArrayExpression' ? list.elements : equal.map(({ other }) => other);
  return others.flatMap((other) => textOf(other) ?? []);
}

/** The expression that reads the field at this path. */
export function readOf(path: string, record = 'datum'): string {
  return stepsOf(path).reduce((text, step) => `${text}[${JSON.stringify(step)}]`, record);
}

/** Writes the test that compares a predicate's field with one of its values. Nothing if it cannot. */
export type Compare = (operator: string, value: Json) => string | undefined;

/** The expression for a predicate that tests one field. Nothing where its values are not plain. */
export function predicateText(predicate: JsonObject, compare?: Compare): string | undefined {
  const read = readOf(String(predicate.field));
  if (typeof predicate.valid === 'boolean') return `${predicate.valid ? '' : '!'}isValid(${read})`;
  const range = listOf(predicate.range);
  // Vega takes the ends of a range in either order.
  const [from, to] = Number(range[0] ?? NaN) > Number(range[1] ?? NaN) ? range.toReversed() : range;
  const given: [string, Json | undefined][] = [
    ...Object.entries(PREDICATE_OPERATORS).map(([key, operator]): [string, Json | undefined] => [
      operator,
      predicate[key],
    ]),
    ...listOf(predicate.oneOf).map((value): [string, Json] => ['==', value]),
    ['>=', from ?? undefined],
    ['<=', to ?? undefined],
  ];
  const comparePlainly: Compare = (operator, value) => {
    const text = isObject(value) ? dateTimeText(value) : JSON.stringify(value);
    return text && `${read} ${operator} ${text}`;
  };
  const tests = given.flatMap(([operator, value]) =>
    value === undefined ? [] : [(compare ?? comparePlainly)(operator, value)],
  );
  return tests.length > 0 && !tests.includes(undefined) ? tests.join(predicate.oneOf ? ' || ' : ' && ') : undefined;
}

/** The call that gives one of Vega-Lite's DateTime objects. Nothing for one with no year, or with a day of the week. */
export function dateTimeText(time: JsonObject): string | undefined {
  const { year, quarter = 1, month, date = 1, hours = 0, minutes = 0, seconds = 0, milliseconds = 0 } = time;
  const index = month === undefined ? 3 * (Number(quarter) - 1) : monthIndex(month);
  const parts = [year, index, date, hours, minutes, seconds, milliseconds];
  return time.day === undefined && parts.every(Number.isInteger) ? `datetime(${parts.join(', ')})` : undefined;
}

/** From 0, for a month that is named, or numbered from 1. NaN for anything else. */
export function monthIndex(month: Json): number {
  const named = MONTHS.indexOf(String(month).toLowerCase().slice(0, 3));
  return named < 0 ? Number(month) - 1 : named;
}

/**
 * Makes the expressions that take a field for text read the author's own cell, and gives those fields. `fieldsAt` gives
 * a path's field in each dataset that has it.
 */
export function readAsGiven(root: JsonObject, fieldsAt: (path: string) => Field[]): Set<string> {
  const paths = new Set<string>();
  const asGiven: Replace = (node, parent) => {
    const path = fieldRead(node);
    if (path === undefined || !fieldsAt(path).some((field) => needsGivenCell(field, node, parent))) return undefined;
    paths.add(path);
    const key = readOf(path, '');
    return `(datum.${GIVEN} && isDefined(datum.${GIVEN}${key}) ? datum.${GIVEN} : datum)${key}`;
  };
  changeExpressions(root, (test) => {
    if (!isObject(test)) return rewritten(test, asGiven);
    // Vega-Lite takes only a number for valid, and turns a whole field to text in order to match it with text.
    const matchesText = [test.equal, test.oneOf].flat().some((value) => typeof value === 'string');
    const isMisread = ({ info, use }: Field): boolean =>
      test.valid === undefined ? matchesText && info.type !== 'text' && use !== 'label' : info.type !== 'number';
    const needsText = !test.timeUnit && fieldsAt(canonicalPath(String(test.field))).some(isMisread);
    return rewritten((needsText && predicateText(test)) || test, asGiven);
  });
  return paths;
}

/** Whether `read` takes a field for text, in a way that its typed value would not serve. */
function needsGivenCell({ info, use }: Field, read: Syntax, parent: Syntax | undefined): boolean {
  const texts = textsMatched(read, parent);
  const isCut = argumentsTo(TEXT_FUNCTIONS, parent)?.[0] === read || argumentsTo(/^test$/, parent)?.[1] === read;
  const isInMember = parent?.type === 'MemberExpression';
  if (info.type === 'text') {
    // Only its blank cells are changed, and they become null, which must not be spelled out.
    const isJoined = parent?.type === 'BinaryExpression' && parent.operator === '+';
    const isSpelled = isJoined || argumentsTo(/^(toString|pad|truncate)$/, parent) !== undefined;
    return isCut || isInMember || isSpelled || texts.some(isBlank);
  }
  if (info.type === 'number') return isCut || texts.length > 0;
  return (isCut || isInMember || texts.length > 0) && (use !== 'label' || info.zone !== undefined);
}

/** Calls `change` for each expression, and for each predicate that stands in the place of one. */
export function changeExpressions(part: Json, change: (test: Json) => Json): void {
  eachObject(part, (object) => {
    for (const [key, value] of Object.entries(object)) {
      if (EXPRESSION_KEYS.test(key)) object[key] = Array.isArray(value) ? value.map(change) : change(value);
    }
  });
}

/** Gives the text to put in place of a node, or nothing to keep it. */
type Replace = (node: Syntax, parent: Syntax | undefined) => string | undefined;

/** An expression in which nothing is replaced keeps the author's own text. */
export function rewritten(text: Json, replace: Replace): Json {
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

export function print(node: Syntax, replace: Replace, parent?: Syntax): string {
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

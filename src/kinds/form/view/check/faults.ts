// Checks a value against JSON Schema. A general validator will not do: it cannot be told about a pattern's flags or a
// trimmed text, nor to keep quiet when in doubt. Keywords that are not known here refuse nothing.

import { isObject, type Json, type JsonObject, listOf, objectOf, own } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import { resolve, type Schema } from '../../flatten.ts';
import { asWords } from '../../schema.ts';
import { COERCED, REWRITTEN } from '../../types.ts';
import { matches, stackedPatterns, textFault } from './texts.ts';

export const REQUIRED = 'Required.';

export interface Fault {
  path: string[];
  message: string;
  /** The value is not the constant, or among the few, that the schema allows. */
  isOtherValue?: boolean;
}

export interface Judge {
  root: Schema;
  /** Whether a tool will check the value too. If so, what the author's own schema might allow is left to it. */
  lenient?: boolean;
}

/** A value under check. `open` has the schemas that are being applied to it, since references may form a cycle. */
interface Subject<Value = Json> extends Judge {
  value: Value;
  path: string[];
  open: Json[];
}

type Faults = Generator<Fault, void>;

export function faultsOf(value: Json, schema: Json, judge: Judge): Fault[] {
  return [...check(schema, { ...judge, value, path: [], open: [] })];
}

export function accepts(value: Json, schema: Json, root: Schema): boolean {
  return fits(schema, { root, value, path: [], open: [] });
}

function fits(schema: Json, subject: Subject): boolean {
  return check(schema, { ...subject, lenient: false }).next().done === true;
}

function* check(schema: Json | undefined, given: Subject): Faults {
  const { value, path, root, lenient = false } = given;
  if (schema === false) yield { path, message: 'This is not allowed here.' };
  if (!isObject(schema) || given.open.includes(schema) || (lenient && schema[REWRITTEN])) return;
  if (schema[COERCED] && !hasType(value, schema)) return;
  const subject = { ...given, open: [...given.open, schema] };
  const message = valueFault(value, schema, lenient);
  if (message) yield { path, message, isOtherValue: (schema.const ?? schema.enum) !== undefined };
  if (isObject(value)) yield* checkProperties(schema, { ...subject, value });
  if (Array.isArray(value)) yield* checkItems(schema, { ...subject, value });

  if (typeof schema.$ref === 'string') yield* check(resolve(schema.$ref, root), subject);
  if (stackedPatterns(schema).length === 0) for (const each of listOf(schema.allOf)) yield* check(each, subject);
  for (const branches of [schema.anyOf, schema.oneOf]) if (Array.isArray(branches)) yield* checkAny(branches, subject);
  // Many schemas say oneOf for branches that overlap, and their tools take the first that fits.
  if (!lenient && listOf(schema.oneOf).filter((branch) => fits(branch, subject)).length > 1)
    yield { path, message: 'This fits more than one of the kinds, and may fit only one.' };
  if (schema.if !== undefined) yield* check(fits(schema.if, subject) ? schema.then : schema.else, subject);
  if (schema.not !== undefined && fits(schema.not, subject)) {
    const unwanted = listOf(objectOf(schema.not).required).slice(-1).map(String);
    yield { path: [...path, ...unwanted], message: 'This is not allowed here.' };
  }
}

function inner(subject: Subject, step: string | number, value: Json): Subject {
  return { ...subject, value, path: [...subject.path, String(step)], open: [] };
}

function* checkProperties(schema: Schema, subject: Subject<JsonObject>): Faults {
  const { value, path, lenient = false } = subject;
  const described = objectOf(schema.properties);
  for (const [name, item] of Object.entries(value)) {
    const patterned = Object.entries(objectOf(schema.patternProperties)).filter(([source]) => matches(name, source));
    const schemas = [own(described, name), ...patterned.map(([, each]) => each)].filter((each) => each !== undefined);
    for (const each of schemas.length > 0 ? schemas : [schema.additionalProperties])
      yield* check(each, inner(subject, name, item));
    if (!check(schema.propertyNames, inner(subject, name, name)).next().done)
      yield { path: [...path, name], message: 'This name is not allowed.' };
  }
  for (const name of listOf(schema.required).map(String)) {
    const mayBeSupplied = lenient && objectOf(own(described, name))[REWRITTEN];
    if (!Object.hasOwn(value, name) && !mayBeSupplied) yield { path: [...path, name], message: REQUIRED };
  }
  for (const dependents of [schema.dependentSchemas, schema.dependentRequired, schema.dependencies]) {
    for (const [name, each] of Object.entries(objectOf(dependents)))
      if (Object.hasOwn(value, name)) yield* check(Array.isArray(each) ? { required: each } : each, subject);
  }
}

function* checkItems(schema: Schema, subject: Subject<Json[]>): Faults {
  const { value, path, lenient } = subject;
  const places = listOf(schema.prefixItems ?? schema.items);
  const rest = Array.isArray(schema.items) ? schema.additionalItems : schema.items;
  for (const [index, item] of value.entries()) yield* check(places[index] ?? rest, inner(subject, index, item));
  if (schema.uniqueItems === true && value.some((item, index) => value.findIndex((each) => same(each, item)) < index))
    yield { path, message: 'The items must all differ.' };

  const { contains, minContains = 1, maxContains } = schema;
  if (contains === undefined) return;
  const found = value.filter((item, index) => check(contains, inner(subject, index, item)).next().done).length;
  if (found < Number(minContains))
    yield { path, message: `Needs at least ${count(Number(minContains), 'item')} of the expected kind.` };
  if (!lenient && found > Number(maxContains))
    yield { path, message: `Takes at most ${count(Number(maxContains), 'item')} of that kind.` };
}

/** If only one branch has the value's type and constants, its faults say the most. */
function* checkAny(branches: Json[], subject: Subject): Faults {
  const failed: { first: Fault; rest: Faults; isOfType: boolean }[] = [];
  for (const branch of branches) {
    const rest = check(branch, subject);
    const { value: first } = rest.next();
    if (!first) return;
    failed.push({ first, rest, isOfType: hasType(subject.value, objectOf(branch)) });
  }
  const ofType = failed.filter(({ isOfType }) => isOfType);
  const likely = ofType.length > 1 ? ofType.filter(({ first }) => !first.isOtherValue) : ofType;
  const [only] = likely;
  if (only && likely.length === 1) {
    yield only.first;
    return yield* only.rest;
  }
  const missing = likely.map(
    ({ first }) => first.message === REQUIRED && oneLine(asWords(first.path.at(-1) ?? ''), 40),
  );
  const message =
    only && missing.every(Boolean)
      ? `Fill in ${[...new Set(missing)].join(' or ')}.`
      : 'This is none of the allowed kinds of value.';
  yield { path: subject.path, message };
}

// The keywords that judge a value by itself, without looking at what is inside it.

export const UNTICKED = 'Tick this box to go on.';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'empty',
};

/** Equal as JSON values, in which the order of keys does not count. */
export function same(one: Json | undefined, other: Json | undefined): boolean {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => same(item, other[index]));
  if (!isObject(one) || !isObject(other)) return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], own(other, key)));
}

export function hasType(value: Json, { type }: Schema): boolean {
  const actual = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const fits = (each: Json): boolean => each === actual || (each === 'integer' && Number.isInteger(value));
  return type === undefined || [type].flat().some(fits);
}

function valueFault(value: Json, schema: Schema, lenient: boolean): string | undefined {
  const allowed = schema.const === undefined ? schema.enum : [schema.const];
  if (Array.isArray(allowed) && !allowed.some((each) => same(each, value))) {
    const listed = oneLine(allowed.map((each) => oneLine(each, 40)).join(', '), 200);
    return value === false && same(allowed, [true])
      ? UNTICKED
      : `Must be ${allowed.length > 1 ? 'one of ' : ''}${listed}.`;
  }
  if (!hasType(value, schema)) {
    const types = listOf([schema.type ?? []].flat()).map(String);
    return `Must be ${types.map((type) => own(TYPE_NAMES, type) ?? type).join(' or ')}.`;
  }
  if (typeof value === 'string') return textFault(value, schema, lenient);
  if (typeof value === 'number') return numberFault(value, schema);
  if (Array.isArray(value)) return sizeFault(value.length, schema.minItems, schema.maxItems, 'item');
  if (isObject(value)) return sizeFault(Object.keys(value).length, schema.minProperties, schema.maxProperties, 'value');
  return undefined;
}

function sizeFault(size: number, least: Json | undefined, most: Json | undefined, noun: string): string | undefined {
  if (typeof least === 'number' && size < least) return `Needs at least ${count(least, noun)}.`;
  return typeof most === 'number' && size > most ? `Takes at most ${count(most, noun)}.` : undefined;
}

function numberFault(value: number, schema: Schema): string | undefined {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  // Draft 4 writes an exclusive bound as a flag on the plain one.
  const above = exclusiveMinimum === true ? minimum : exclusiveMinimum;
  const below = exclusiveMaximum === true ? maximum : exclusiveMaximum;
  if (typeof above === 'number' && value <= above) return `Must be more than ${above}.`;
  if (typeof below === 'number' && value >= below) return `Must be less than ${below}.`;
  if (typeof minimum === 'number' && value < minimum) return `Must be at least ${minimum}.`;
  if (typeof maximum === 'number' && value > maximum) return `Must be at most ${maximum}.`;
  if (typeof multipleOf === 'number' && !isMultiple(value, multipleOf)) return `Must be a multiple of ${multipleOf}.`;
  return undefined;
}

/** Both numbers and their quotient are rounded, so a true multiple may be a few roundings from a whole number. */
function isMultiple(value: number, step: number): boolean {
  const quotient = value / step;
  return !(Math.abs(quotient - Math.round(quotient)) > 4 * Number.EPSILON * Math.max(1, Math.abs(quotient)));
}

// The keywords that judge a value by itself, without looking at what is inside it.

import type { Json } from '../../../../base/json.ts';
import { isObject, listOf, own } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import type { Schema } from '../../flatten.ts';
import { textFault } from './texts.ts';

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

export function valueFault(value: Json, schema: Schema, lenient: boolean): string | undefined {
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

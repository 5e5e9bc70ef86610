// Makes one schema out of those that refer to each other or apply together. That settles which fields are drawn. It
// loses constraints, so values are checked against the schema as it was written.

import { isObject, type Json, type JsonObject, listOf, own } from '../../base/json.ts';
import { memo } from '../../base/kept.ts';

export type Schema = JsonObject;

/** Steps left for following references for one field. They may form a cycle. */
export interface Budget {
  steps: number;
}

const CONDITIONAL = /^(if|then|else|dependentSchemas|dependentRequired|dependencies)$/;

export function newBudget(): Budget {
  return { steps: 500 };
}

/**
 * One schema in place of a `$ref` and an `allOf`. Keys beside them win. Conditions cannot be merged, so they alone stay
 * in `allOf`.
 */
export function flatten(given: Json, root: Schema, budget: Budget = newBudget(), around: Json[] = []): Schema {
  if (!isObject(given) || around.includes(given) || budget.steps-- <= 0) return {};
  const { $ref, allOf, ...rest } = given;
  const inherited = [...(typeof $ref === 'string' ? [resolve($ref, root)] : []), ...listOf(allOf)];
  const flat = inherited.map((each) => flatten(each, root, budget, [...around, given]));
  return [...flat, withConditionsApart(rest)].reduce(merge);
}

function withConditionsApart(schema: Schema): Schema {
  const entries = Object.entries(schema);
  const conditions = entries.filter(([key]) => CONDITIONAL.test(key));
  if (conditions.length === 0) return schema;
  const others = entries.filter(([key]) => !CONDITIONAL.test(key));
  return { ...Object.fromEntries(others), allOf: [Object.fromEntries(conditions)] };
}

/** Joins two flattened schemas. */
export function merge(base: Schema, over: Schema): Schema {
  const merged = { ...base, ...over };
  const { properties } = base;
  if (isObject(properties) && isObject(over.properties)) {
    const joined = Object.entries(over.properties).map(([name, schema]) => [name, both(own(properties, name), schema)]);
    merged.properties = { ...properties, ...Object.fromEntries(joined) };
  }
  for (const key of ['required', 'allOf'])
    if (base[key] && over[key]) merged[key] = [...listOf(base[key]), ...listOf(over[key])];
  return merged;
}

function both(first: Json | undefined, second: Json): Json {
  if (first === undefined) return second;
  return first === false || second === false ? false : { allOf: [first, second] };
}

/** A reference to anything outside this schema gives `{}`, which allows any value. */
export function resolve(reference: string, root: Schema): Json {
  const [name = '', pointer] = reference.split('#/');
  const steps = pointer?.split('/') ?? [];
  let target: Json | undefined = name === '' || name === '#' ? root : namedIn(root).get(name);
  for (const step of steps) {
    // A pointer in a URI is percent-encoded, but many generators write names as they are.
    const keys = [step, percentDecoded(step)].map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const within: JsonObject = typeof target === 'object' && target !== null ? (target as JsonObject) : {};
    target = Object.entries(within).find(([name]) => keys.includes(name))?.[1];
  }
  return target ?? {};
}

/** The schemas inside one that have an `$id` or an `$anchor`, by the reference that names each. */
const namedIn = memo((root: Schema): Map<Json, Schema> => {
  const named = new Map<Json, Schema>();
  const found: Json[] = [root];
  for (const value of found) {
    if (typeof value !== 'object' || value === null) continue;
    for (const inner of Object.values(value)) found.push(inner);
    if (Array.isArray(value)) continue;
    if (typeof value.$id === 'string') named.set(value.$id, value);
    if (typeof value.$anchor === 'string') named.set(`#${value.$anchor}`, value);
  }
  return named;
});

function percentDecoded(text: string): string {
  try {
    return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => decodeURIComponent(escapes));
  } catch {
    return text;
  }
}

const HOLDS_DATA = /^(const|default|enum|examples?|x-.*)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|\$defs|definitions|dependentSchemas|dependencies)$/;

/** A copy in which `change` has replaced each schema. */
export function mapSchema(schema: Json, change: (copy: JsonObject, original: JsonObject) => Json): Json {
  if (Array.isArray(schema)) return schema.map((each) => mapSchema(each, change));
  if (!isObject(schema)) return schema;
  const copy = mapValues(schema, (value, key) => {
    if (HOLDS_DATA.test(key)) return value;
    const inner = (each: Json): Json => mapSchema(each, change);
    return HOLDS_NAMED_SCHEMAS.test(key) && isObject(value) ? mapValues(value, inner) : inner(value);
  });
  return change(copy, schema);
}

function mapValues(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

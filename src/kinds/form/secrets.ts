// Keeps passwords from the model. A value is a secret if any schema that might apply to it says so.

import { isObject, type Json, type JsonObject, listOf, objectOf, own } from '../../base/json.ts';
import { HIDDEN } from '../../protocol/view-protocol.ts';
import { resolve, type Schema } from './flatten.ts';

/**
 * Gives a function that copies the value of a form's field, with a word in place of each secret that is not empty.
 * `onSecret` hears of each.
 */
export function secretHider(root: Schema, onSecret?: (secret: Json) => void): (field: string, value: Json) => Json {
  const known = new Map<Json | undefined, Schema[]>();
  const expand = (schema: Json | undefined): Schema[] => {
    if (!known.has(schema)) known.set(schema, applicable(schema, root));
    return known.get(schema) as Schema[];
  };
  const hide = (value: Json, given: (Json | undefined)[]): Json => {
    const schemas = [...new Set(given.flatMap(expand))];
    if (schemas.length === 0 || value === null || value === '') return value;
    if (schemas.some(isSecret)) {
      onSecret?.(value);
      return HIDDEN;
    }
    const within = (pick: (schema: Schema) => (Json | undefined)[]): (Json | undefined)[] => schemas.flatMap(pick);
    if (Array.isArray(value)) return value.map((item, index) => hide(item, within(itemSchemas(index))));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, hide(item, within(keySchemas(key)))]));
  };
  // A form of anything but an object has the one field `value`, which the whole schema describes.
  const wholes = (field: string): Schema[] => expand(root).filter((schema) => field === 'value' || isSecret(schema));
  return (field, value) => hide(value, [...expand(root).flatMap(keySchemas(field)), ...wholes(field)]);
}

/** A form's values, with their secrets hidden. */
export function withoutSecrets(values: JsonObject, schema: Schema): JsonObject {
  const hide = secretHider(schema);
  return Object.fromEntries(Object.entries(values).map(([field, value]) => [field, hide(field, value)]));
}

/** The texts and numbers that `withoutSecrets` hides, to find in other text. */
export function secretsIn(values: JsonObject, schema: Schema): string[] {
  const secrets: Json[] = [];
  const hide = secretHider(schema, (secret) => secrets.push(secret));
  for (const [field, value] of Object.entries(values)) hide(field, value);
  return secrets.flatMap(literalsIn);
}

function literalsIn(value: Json): string[] {
  if (value === null || value === '' || typeof value === 'boolean') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(literalsIn) : [String(value)];
}

/** A replacer for `JSON.stringify`, for a form's dict that is among other data, as when results are nested. */
export function hideFormValues(_key: string, value: Json): Json {
  if (!isObject(value) || value.kind !== 'form' || !isObject(value.schema) || !isObject(value.values)) return value;
  return { ...value, values: withoutSecrets(value.values, value.schema) };
}

export function isSecret({ format, writeOnly }: Schema): boolean {
  return format === 'password' || writeOnly === true;
}

/** The schema and all that it refers to, combines or chooses among. References may form a cycle. */
function applicable(start: Json | undefined, root: Schema): Schema[] {
  const found = new Set([start].filter(isObject));
  for (const schema of found) {
    const { $ref, allOf, anyOf, oneOf, dependentSchemas, dependencies } = schema;
    const others = [
      typeof $ref === 'string' && resolve($ref, root),
      schema.then,
      schema.else,
      ...[allOf, anyOf, oneOf].flatMap(listOf),
      ...[dependentSchemas, dependencies].flatMap((each) => Object.values(objectOf(each))),
    ];
    for (const other of others) if (isObject(other)) found.add(other);
  }
  return [...found];
}

function itemSchemas(index: number): (schema: Schema) => (Json | undefined)[] {
  return ({ prefixItems, items, additionalItems }) => [listOf(prefixItems ?? items)[index] ?? additionalItems ?? items];
}

/** Patterns are not run, so a key that has no schema of its own counts as fitting them all. */
function keySchemas(key: string): (schema: Schema) => (Json | undefined)[] {
  return ({ properties, patternProperties, additionalProperties }) => {
    const named = own(objectOf(properties), key);
    return named === undefined ? [additionalProperties, ...Object.values(objectOf(patternProperties))] : [named];
  };
}

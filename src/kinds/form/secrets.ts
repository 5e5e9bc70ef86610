// Finds the passwords in a form's values. A value is a secret if any schema that might apply to it says so.

import { isObject, type Json, type JsonObject, listOf, objectOf, own } from '../../base/json.ts';
import { memo } from '../../base/kept.ts';
import { HIDDEN } from '../../protocol/view-protocol.ts';
import { resolve, type Schema } from './flatten.ts';

type Given = (Json | undefined)[];

/** Copies a form's values with what `replace` gives in place of each secret that is not empty. */
export class SecretFinder {
  readonly #root: Schema;
  readonly #replace: (secret: Json) => Json;
  readonly #applicable = memo((schema: Schema) => applicable(schema, this.#root));

  constructor(root: Schema, replace: (secret: Json) => Json = () => HIDDEN) {
    this.#root = root;
    this.#replace = replace;
  }

  inValues(values: JsonObject): JsonObject {
    return Object.fromEntries(Object.entries(values).map(([field, value]) => [field, this.inField(field, value)]));
  }

  inField(field: string, value: Json): Json {
    const roots = this.applicable([this.#root]);
    // A form of anything but an object has the one field `value`, which the whole schema describes.
    const wholes = roots.filter((schema) => field === 'value' || isSecret(schema));
    return this.inValue(value, [...roots.flatMap(keySchemas(field)), ...wholes]);
  }

  /** For a value that the `given` schemas describe. */
  inValue(value: Json, given: Given): Json {
    const schemas = this.applicable(given);
    if (schemas.length === 0 || value === null || value === '') return value;
    if (schemas.some(isSecret)) return this.#replace(value);
    if (Array.isArray(value))
      return value.map((item, index) => this.inValue(item, schemas.flatMap(itemSchemas(index))));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.inValue(item, schemas.flatMap(keySchemas(key)))]),
    );
  }

  /** The schemas, and all others that may apply where they do. */
  applicable(given: Given): Schema[] {
    return [...new Set(given.filter(isObject).flatMap(this.#applicable))];
  }
}

/** A form's values, with their secrets hidden. */
export function withoutSecrets(values: JsonObject, schema: Schema): JsonObject {
  return new SecretFinder(schema).inValues(values);
}

/** The texts and numbers that `withoutSecrets` hides, to find in other text. */
export function secretsIn(values: JsonObject, schema: Schema): string[] {
  const secrets: Json[] = [];
  new SecretFinder(schema, (secret) => secrets.push(secret)).inValues(values);
  return secrets.flatMap(literalsIn);
}

function literalsIn(value: Json): string[] {
  if (value === null || value === '' || typeof value === 'boolean') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(literalsIn) : [String(value)];
}

/** Whether any part of the schema marks a secret. */
export const hasSecrets: (root: Schema) => boolean = memo((root: Schema) =>
  /"format":"password"|"writeOnly":true/.test(JSON.stringify(root)),
);

export function isSecret({ format, writeOnly }: Schema): boolean {
  return format === 'password' || writeOnly === true;
}

/** The schema and all that it refers to, combines or chooses among. References may form a cycle. */
function applicable(start: Schema, root: Schema): Schema[] {
  const found = new Set([start]);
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

export function itemSchemas(index: number): (schema: Schema) => Given {
  return ({ prefixItems, items, additionalItems, unevaluatedItems, contains }) => [
    listOf(prefixItems ?? items)[index] ?? additionalItems ?? items ?? unevaluatedItems,
    contains,
  ];
}

/**
 * Patterns are not run, so a key that has no schema of its own counts as fitting them all. `undefined` stands for any
 * such key.
 */
export function keySchemas(key: string | undefined): (schema: Schema) => Given {
  return ({ properties, patternProperties, additionalProperties, unevaluatedProperties }) => {
    const named = key === undefined ? undefined : own(objectOf(properties), key);
    return named === undefined
      ? [additionalProperties ?? unevaluatedProperties, ...Object.values(objectOf(patternProperties))]
      : [named];
  };
}

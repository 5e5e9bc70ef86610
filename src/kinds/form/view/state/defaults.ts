// Finds the defaults that the tool would fill in, inside a value that is written as JSON.

import type { Json } from '../../../../base/json.ts';
import { isObject, listOf, objectOf, own, stringOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import type { Schema } from '../../flatten.ts';
import { FALLBACK } from '../../hints.ts';
import { shapeOf } from '../../schema.ts';
import { isSecret } from '../../secrets.ts';
import { accepts } from '../check/faults.ts';
import { matches } from '../check/patterns.ts';

/** A union may be its own branch. */
const MAX_UNIONS = 8;

/** Each reads like `ann.shell is "/bin/sh"`. */
export function defaultsInside(value: Json, given: Json | undefined, root: Schema): string[] {
  if (typeof value !== 'object' || value === null || !isObject(given)) return [];
  const schema = schemaTakenFor(value, given, root);
  const inner = Object.entries(value).flatMap(([key, item]) =>
    defaultsInside(item, memberSchema(value, key, schema), root).map((each) => `${key}.${each}`),
  );
  if (!isObject(value)) return inner;
  const missing = Object.entries(objectOf(schema.properties)).filter(([name]) => !Object.hasOwn(value, name));
  return [...missing.flatMap(([name, each]) => describeDefault(name, shapeOf(each, root).schema)), ...inner];
}

function describeDefault(name: string, schema: Schema): string[] {
  const text = schema.default == null ? stringOf(schema[FALLBACK]) : JSON.stringify(schema.default);
  return text === undefined ? [] : [`${name} is ${isSecret(schema) ? 'its default' : oneLine(text, 60)}`];
}

/** A tool takes the first branch that fits. */
function schemaTakenFor(value: Json, given: Json, root: Schema): Schema {
  let shape = shapeOf(given, root);
  for (let depth = 0; shape.type === 'union' && depth < MAX_UNIONS; depth++)
    shape = shapeOf(shape.branches.find((branch) => accepts(value, branch, root)) ?? {}, root);
  return shape.schema;
}

function memberSchema(value: Json, key: string, schema: Schema): Json | undefined {
  const { prefixItems, items, additionalItems, properties, patternProperties, additionalProperties } = schema;
  if (Array.isArray(value)) return listOf(prefixItems ?? items)[Number(key)] ?? additionalItems ?? items;
  const patterned = Object.entries(objectOf(patternProperties)).find(([source]) => matches(key, source));
  return own(objectOf(properties), key) ?? patterned?.[1] ?? additionalProperties;
}

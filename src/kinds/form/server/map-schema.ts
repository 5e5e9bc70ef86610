import { isObject, type Json, type JsonObject } from '../../../base/json.ts';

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

// Reads JSON Schema as far as a form needs, for the summary and for the view.

import type { Json, JsonObject } from '../../base/json.ts';
import { isObject, listOf, stringOf } from '../../base/json.ts';

export type Schema = JsonObject;

/** What a value should be, with references followed and "or null" set apart. */
export type Shape = { schema: Schema; nullable: boolean } & (
  | { type: 'string' | 'number' | 'integer' | 'boolean' | 'json' }
  | { type: 'constant'; value: Json }
  | { type: 'choice' | 'choices'; options: Option[] }
  | { type: 'object'; properties: [name: string, schema: Json, required: boolean][] }
  | { type: 'array'; item: Json }
  | { type: 'tuple'; items: Json[] }
  | { type: 'union'; branches: Json[] }
);

export interface Option {
  value: Json;
  label: string;
}

/** Steps spent on following references for one field. They may form a cycle. */
const MAX_STEPS = 200;

export function shapeOf(given: Json, root: Schema, budget: { steps: number } = { steps: MAX_STEPS }): Shape {
  const schema = flatten(given, root, budget);
  const types = [schema.type ?? []].flat();
  const base = { schema, nullable: types.includes('null') || listOf(schema.enum).includes(null) };
  if (budget.steps <= 0) return { ...base, type: 'json' };
  if (schema.const !== undefined) return { ...base, type: 'constant', value: schema.const };
  if (Array.isArray(schema.enum)) {
    const options = schema.enum.map((value, index) => option(value, listOf(schema.enumNames)[index]));
    return { ...base, type: 'choice', options: options.filter(({ value }) => value !== null) };
  }
  const branches = listOf(schema.oneOf ?? schema.anyOf);
  if (branches.length > 0) return unionShape(schema, branches, root, budget);

  const [type = schema.properties ? 'object' : undefined, ...others] = types.filter((each) => each !== 'null');
  if (others.length > 0)
    return {
      ...base,
      type: 'union',
      branches: [type as Json, ...others].map((each) => ({ ...unlabelled(schema), type: each })),
    };
  if (type === 'string' || type === 'number' || type === 'integer' || type === 'boolean') return { ...base, type };
  if (type === 'object' && isObject(schema.properties)) {
    const required = new Set(listOf(schema.required));
    const described = schema.properties;
    const undescribed = [...required].map(String).filter((name) => !Object.hasOwn(described, name));
    const properties = [...Object.entries(described), ...undescribed.map((name): [string, Json] => [name, {}])];
    return { ...base, type, properties: properties.map(([name, each]) => [name, each, required.has(name)]) };
  }
  if (type !== 'array') return { ...base, type: 'json' };
  const places = listOf(schema.prefixItems ?? schema.items);
  if (places.length > 0)
    return isObject(schema.items) ? { ...base, type: 'json' } : { ...base, type: 'tuple', items: places };
  const item = shapeOf(schema.items ?? {}, root, budget);
  if (item.type === 'choice' && !item.nullable) return { ...base, type: 'choices', options: item.options };
  return isObject(schema.items) ? { ...base, type: 'array', item: schema.items } : { ...base, type: 'json' };
}

function unionShape(schema: Schema, branches: Json[], root: Schema, budget: { steps: number }): Shape {
  const { oneOf: _one, anyOf: _any, ...shared } = schema;
  const resolved = branches.map((branch) => flatten(branch, root, { steps: MAX_STEPS }));
  const real = resolved.filter((branch) => branch.type !== 'null' && branch.const !== null);
  const nullable = real.length < resolved.length;
  const [only] = real;
  if (only && real.length === 1) {
    const shape = shapeOf(merge(only, shared), root, budget);
    return { ...shape, nullable: nullable || shape.nullable };
  }
  if (real.every((branch) => branch.const !== undefined)) {
    return {
      schema,
      nullable,
      type: 'choice',
      options: real.map((branch) => option(branch.const as Json, branch.title)),
    };
  }
  return { schema, nullable, type: 'union', branches: real.map((branch) => merge(unlabelled(shared), branch)) };
}

function option(value: Json, label: Json | undefined): Option {
  return { value, label: stringOf(label) ?? stringOf(value) ?? JSON.stringify(value) };
}

function unlabelled({ title: _title, description: _description, default: _default, ...rest }: Schema): Schema {
  return rest;
}

/** One schema in place of a `$ref` and an `allOf`. Keys beside them win. */
function flatten(given: Json, root: Schema, budget: { steps: number }): Schema {
  if (!isObject(given) || budget.steps-- <= 0) return {};
  const { $ref, allOf, ...own } = given;
  const inherited = [...(typeof $ref === 'string' ? [resolve($ref, root)] : []), ...listOf(allOf)];
  return [...inherited.map((each) => flatten(each, root, budget)), own].reduce(merge);
}

function merge(base: Schema, over: Schema): Schema {
  const merged = { ...base, ...over };
  if (isObject(base.properties) && isObject(over.properties))
    merged.properties = { ...base.properties, ...over.properties };
  if (base.required && over.required) merged.required = [...listOf(base.required), ...listOf(over.required)];
  return merged;
}

/** Anything for a reference that is not a pointer into this schema. */
export function resolve(reference: string, root: Schema): Json {
  const [start, ...steps] = reference.split('/');
  let target: Json | undefined = start === '#' ? root : undefined;
  for (const step of steps) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    const within: JsonObject = typeof target === 'object' && target !== null ? (target as JsonObject) : {};
    target = Object.entries(within).find(([name]) => name === key || name.replaceAll(' ', '%20') === key)?.[1];
  }
  return target ?? {};
}

/** A field's title, else its name as words: `maxBounces` and `max_bounces` both read "Max bounces". */
export function labelOf(name: string, given: Json, { schema }: Shape): string {
  // A referenced schema's title names its type, not this field.
  const referenced = isObject(given) && JSON.stringify([given.$ref, given.allOf, given.anyOf]).includes('#/');
  const title = stringOf(referenced && isObject(given) ? given.title : schema.title);
  const words = name
    .replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replaceAll('_', ' ')
    .trim();
  return title || words.charAt(0).toUpperCase() + words.slice(1) || name || 'Value';
}

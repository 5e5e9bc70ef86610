// Reads JSON Schema as far as a form needs, for the summary and for the view.

import { isObject, type Json, listOf, objectOf, stringOf } from '../../base/json.ts';
import { type Budget, flatten, merge, newBudget, type Schema } from './flatten.ts';

/** What a value should be, with references followed and "or null" set apart. */
export type FieldShape = { schema: Schema; nullable: boolean } & (
  | { type: 'string' | 'number' | 'integer' | 'boolean' | 'json' }
  | { type: 'constant'; value: Json }
  | { type: 'choice'; options: Option[] }
  | { type: 'choices'; options: Option[]; item: Json }
  | { type: 'object'; properties: Property[] }
  | { type: 'array'; item: Json }
  | { type: 'tuple'; items: Json[] }
  | { type: 'union'; branches: Json[] }
);

export type Property = [name: string, schema: Json, required: boolean];

export interface Option {
  value: Json;
  label: string;
}

export function shapeOf(given: Json, root: Schema, budget: Budget = newBudget()): FieldShape {
  const schema = flatten(given, root, budget);
  const types = [schema.type ?? []].flat();
  const base = { schema, nullable: types.includes('null') || listOf(schema.enum).includes(null) };
  if (budget.steps <= 0) return { ...base, type: 'json' };
  if (schema.const !== undefined) return { ...base, type: 'constant', value: schema.const };
  if (schema.type === 'null') return { ...base, type: 'constant', value: null };
  if (Array.isArray(schema.enum)) {
    if (schema.enum.length === 1 && schema.enum[0] === true) return { ...base, type: 'constant', value: true };
    const options = schema.enum.map((value, index) => option(value, listOf(schema.enumNames)[index]));
    return { ...base, type: 'choice', options: options.filter(({ value }) => value !== null) };
  }
  const branches = listOf(schema.oneOf ?? schema.anyOf);
  if (branches.some((branch) => !onlyRequires(branch))) return unionShape(schema, branches, root, budget);

  const [type = schema.properties ? 'object' : undefined, ...others] = types.filter((each) => each !== 'null');
  if (others.length > 0)
    return {
      ...base,
      type: 'union',
      branches: [type as Json, ...others].map((each) => ({ ...unlabelled(schema), type: each })),
    };
  if (type === 'string' || type === 'number' || type === 'integer' || type === 'boolean') return { ...base, type };
  if (type === 'object' && isObject(schema.properties)) return { ...base, type, properties: propertiesOf(schema) };
  if (type !== 'array') return { ...base, type: 'json' };
  const places = listOf(schema.prefixItems ?? schema.items);
  if (places.length > 0)
    return isObject(schema.items) ? { ...base, type: 'json' } : { ...base, type: 'tuple', items: places };
  const item = shapeOf(schema.items ?? {}, root, budget);
  if (item.type === 'choice' && !item.nullable)
    return { ...base, type: 'choices', options: item.options, item: schema.items as Json };
  return isObject(schema.items) ? { ...base, type: 'array', item: schema.items } : { ...base, type: 'json' };
}

/** Those that are described, then those that are only required. One that may hold no value is left out. */
export function propertiesOf(schema: Schema): Property[] {
  const required = new Set(listOf(schema.required));
  const described = objectOf(schema.properties);
  const undescribed = [...required].map(String).filter((name) => !Object.hasOwn(described, name));
  return [...Object.entries(described), ...undescribed.map((name): [string, Json] => [name, {}])]
    .filter(([, each]) => each !== false && !(isObject(each) && JSON.stringify(each.not) === '{}'))
    .map(([name, each]) => [name, each, required.has(name)]);
}

/** Branches such as these say "fill in one of the fields", and have no fields of their own to choose between. */
function onlyRequires(branch: Json): boolean {
  return isObject(branch) && Object.keys(branch).join() === 'required';
}

function unionShape(schema: Schema, branches: Json[], root: Schema, budget: Budget): FieldShape {
  const { oneOf: _one, anyOf: _any, ...shared } = schema;
  const resolved = branches.map((branch) => flatten(branch, root));
  const real = resolved.filter((branch) => branch.type !== 'null' && branch.const !== null);
  const nullable = real.length < resolved.length;
  const [only] = real;
  if (only && real.length === 1) {
    const shape = shapeOf(merge(only, shared), root, budget);
    return { ...shape, nullable: nullable || shape.nullable };
  }
  // Zod gives a missing value the first default among the branches.
  const fallback = real.find((branch) => branch.default !== undefined)?.default;
  const whole = fallback === undefined ? schema : { default: fallback, ...schema };
  if (real.every((branch) => branch.const !== undefined)) {
    return {
      schema: whole,
      nullable,
      type: 'choice',
      options: real.map((branch) => option(branch.const as Json, branch.title)),
    };
  }
  return { schema: whole, nullable, type: 'union', branches: real.map((branch) => merge(unlabelled(shared), branch)) };
}

function option(value: Json, label: Json | undefined): Option {
  return { value, label: stringOf(label) ?? stringOf(value) ?? JSON.stringify(value) };
}

function unlabelled({ title: _title, description: _description, default: _default, ...rest }: Schema): Schema {
  return rest;
}

/** A field's title, else its name as words. */
export function labelOf(name: string, given: Json, { schema }: FieldShape): string {
  // A referenced schema's title names its type, not this field.
  const referenced = isObject(given) && JSON.stringify([given.$ref, given.allOf, given.anyOf]).includes('#/');
  const title = stringOf(referenced && isObject(given) ? given.title : schema.title);
  return title || asWords(name);
}

/** `maxBounces` and `max_bounces` both read "Max bounces". */
export function asWords(name: string): string {
  const words = name
    .replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replaceAll('_', ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1) || name || 'Value';
}

/** A value that can only be `true` is a consent, which is the person's to give. */
export function isConsent(shape: FieldShape): boolean {
  return shape.type === 'constant' && shape.value === true;
}

// The parts of an object's schema that apply only to some values.

/** `adds` applies to a value that fits `test`, or with `unless` to one that does not. */
export interface Condition {
  test: Json;
  unless?: boolean;
  adds: Json;
}

/** The conditions of a flattened schema, however its draft writes them. */
export function conditionsOf(schema: Schema, root: Schema): Condition[] {
  return listOf(schema.allOf)
    .map(objectOf)
    .flatMap(({ if: test, then, else: otherwise, dependentSchemas, dependentRequired, dependencies }) => [
      ...(test !== undefined && then ? [{ test, adds: then }] : []),
      ...(test !== undefined && otherwise ? [{ test, unless: true, adds: otherwise }] : []),
      ...[dependentSchemas, dependentRequired, dependencies]
        .flatMap((each) => Object.entries(objectOf(each)))
        .flatMap(([name, dependent]) => dependingOn(name, dependent, root)),
    ]);
}

/** Draft 7 schemas often choose by the field's value, with a branch for each. */
function dependingOn(name: string, dependent: Json, root: Schema): Condition[] {
  const present = { required: [name] };
  if (Array.isArray(dependent)) return [{ test: present, adds: { required: dependent } }];
  const { oneOf, anyOf } = flatten(dependent, root);
  const byValue = listOf(oneOf ?? anyOf).flatMap((branch) =>
    propertiesOf(flatten(branch, root))
      .filter(([key]) => key === name)
      .map(([, valueSchema]) => ({ test: { ...present, properties: { [name]: valueSchema } }, adds: branch })),
  );
  return [{ test: present, adds: dependent }, ...byValue];
}

/** The properties that a flattened schema has only under some condition. */
export function dependentProperties(schema: Schema, root: Schema): Property[] {
  const found = new Map<string, Property>();
  const always = objectOf(schema.properties);
  const parts = new Set(conditionsOf(schema, root).map(({ adds }) => adds));
  for (const part of parts) {
    const flat = flatten(part, root);
    for (const [name, each] of Object.entries(objectOf(flat.properties)))
      if (each !== false && !Object.hasOwn(always, name) && !found.has(name)) found.set(name, [name, each, false]);
    for (const { adds } of conditionsOf(flat, root)) parts.add(adds);
  }
  return [...found.values()];
}

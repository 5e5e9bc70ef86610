// The parts of an object's schema that apply only to some values.

import { type Json, listOf, objectOf } from '../../base/json.ts';
import { flatten, type Schema } from './flatten.ts';
import { type Property, propertiesOf } from './schema.ts';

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

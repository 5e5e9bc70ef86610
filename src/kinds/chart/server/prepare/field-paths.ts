// A field is a path as Vega reads it, such as `price.usd` for a nested value and `price\.usd` for a flat one.
import { splitAccessPath } from 'vega-util';
import { type Json, type JsonObject, objectOf, own } from '../../../../base/json.ts';

/** A name that is no valid path stands for itself. */
export function stepsOf(field: string): string[] {
  try {
    return splitAccessPath(field);
  } catch {
    return [field];
  }
}

/** The path that leads to the field with just this name. */
export function pathTo(name: string): string {
  return name.replace(/[.[\]\\'"]/g, '\\$&');
}

/** One spelling for all the paths to a field, so that `a["b"]` and `a.b` are one key. */
export function canonicalPath(field: string): string {
  return stepsOf(field).map(pathTo).join('.');
}

export function valueAtPath(record: Json | undefined, steps: readonly string[]): Json | undefined {
  const inside = (value: Json | undefined, step: string): Json | undefined =>
    Array.isArray(value) ? value[Number(step)] : own(objectOf(value), step);
  return steps.reduce(inside, record);
}

/** A copy of `outer` with `value` at the end of the path. */
export function withValue(outer: Json | undefined, [step, ...rest]: readonly string[], value: Json): Json {
  if (step === undefined) return value;
  const inner = withValue(valueAtPath(outer, [step]), rest, value);
  return Array.isArray(outer)
    ? Object.assign([...outer], { [step]: inner })
    : { ...(outer as JsonObject), [step]: inner };
}

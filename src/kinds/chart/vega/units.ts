// The single views inside a Vega-Lite specification, each with what it inherits.

import type { Json, JsonObject } from '../../../base/json.ts';
import { isObject, listOf, objectOf, own, stringOf } from '../../../base/json.ts';
import { DELIMITED_TYPES, parseDelimited } from '../delimited.ts';

export interface Unit {
  spec: JsonObject;
  mark: string;
  encoding: JsonObject;
  records: JsonObject[];
  /** The data's `format`, if the records were given as CSV text. */
  delimited?: JsonObject | undefined;
  /** Whether a transform stands between the records and what is drawn. */
  transformed: boolean;
}

const COMPOSITIONS = ['layer', 'concat', 'hconcat', 'vconcat'] as const;

export function subviews(spec: JsonObject): JsonObject[] {
  return [...COMPOSITIONS.flatMap((key) => listOf(spec[key])), spec.spec].filter(isObject);
}

export function unitsOf(root: JsonObject): Unit[] {
  const named = new Map<Json | undefined, JsonObject[]>();
  const sourceOf = (data: JsonObject): Pick<Unit, 'records' | 'delimited'> => {
    const values = data.values ?? own(objectOf(root.datasets), stringOf(data.name) ?? '');
    const format = objectOf(data.format);
    if (!named.has(values)) named.set(values, toRecords(values, format));
    return { records: named.get(values) as JsonObject[], delimited: typeof values === 'string' ? format : undefined };
  };
  const visit = (spec: JsonObject, outer: Omit<Unit, 'mark' | 'spec'>): Unit[] => {
    const inner = Object.entries(objectOf(spec.encoding)).map(([channel, given]) => [
      channel,
      isObject(given) ? { ...objectOf(own(outer.encoding, channel)), ...given } : given,
    ]);
    const here = {
      ...(isObject(spec.data) ? sourceOf(spec.data) : outer),
      encoding: { ...outer.encoding, ...Object.fromEntries(inner) },
      transformed: (outer.transformed && !spec.data) || listOf(spec.transform).length > 0 || Boolean(spec.facet),
    };
    const mark = stringOf(spec.mark) ?? stringOf(objectOf(spec.mark).type);
    return mark ? [{ ...here, spec, mark }] : subviews(spec).flatMap((subview) => visit(subview, here));
  };
  return visit(root, { encoding: {}, records: [], transformed: false });
}

function toRecords(values: Json | undefined, format: JsonObject): JsonObject[] {
  const type = DELIMITED_TYPES.find((each) => each === format.type);
  if (typeof values === 'string' && type) return parseDelimited(values, type, format);
  return listOf(values).map((value) => (isObject(value) ? value : { data: value }));
}

/** A field of a record. Dots lead into nested objects unless escaped. */
export function fieldOf(record: JsonObject, field: string): Json | undefined {
  const flat = own(record, field);
  if (flat !== undefined) return flat;
  const steps = field.split(/(?<!\\)\./).map((step) => step.replaceAll('\\', ''));
  return steps.reduce<Json | undefined>((value, step) => own(objectOf(value), step), record);
}

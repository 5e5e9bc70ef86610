// Objects and tuples.

import type { Json, JsonObject } from '../../../../base/json.ts';
import { isObject, listOf, objectOf, own } from '../../../../base/json.ts';
import { conditionsOf, dependentProperties } from '../../conditions.ts';
import { flatten, merge, type Schema } from '../../flatten.ts';
import { type Property, propertiesOf } from '../../schema.ts';
import { accepts } from '../check/faults.ts';
import { same } from '../check/values.ts';
import { hasInputInside, innerId } from './edits.ts';
import { mayBeEmpty, nothing } from './empty.ts';
import { type Basis, type Content, type Field, type Form, innerSlot } from './field.ts';
import { filledIn, valuesOf } from './lists.ts';

/** A field that one condition adds may set off another. Conditions that contradict each other would never settle. */
const MAX_ROUNDS = 12;

/** An optional group is sent once it is prefilled, added or typed into. Until then its fields are drawn empty. */
export function readGroup(basis: Basis, form: Form): Content {
  const { slot, shape, edit } = basis;
  const initial = edit.included === false ? undefined : basis.initial;
  const refersToItself = slot.within.includes(shape.schema.properties);
  const optional = slot.within.length > 0 && mayBeEmpty(basis);
  const isWanted = initial != null || edit.included === true || hasInputInside(form.edits, slot.id);
  // An item of a list was asked for. Any other object inside itself waits to be opened, or there would be no end.
  const isOpen = isWanted || !refersToItself || (slot.name === '' && !optional);
  const included = isWanted || (isOpen && !optional);
  const inside = { ...basis, initial, slot: { ...slot, dormant: slot.dormant === true || !included } };
  const members =
    isOpen && (shape.type === 'tuple' ? readPlaces(inside, shape.items, form) : readMembers(inside, form));
  return {
    control: 'group',
    optional,
    included,
    ...members,
    ...(!included && { value: undefined, ...nothing(basis) }),
  };
}

function readPlaces(basis: Basis, places: Json[], form: Form): { children: Field[]; value: Json } {
  const { slot, shape, initial } = basis;
  const fields = places.map((schema, index) => {
    const place = { id: innerId(slot.id, index), name: String(index + 1), path: [...slot.path, String(index)] };
    const required = index < Number(shape.schema.minItems);
    return form.read(innerSlot(basis, { ...place, schema, required, given: listOf(initial)[index] }));
  });
  const length = fields.findLastIndex((field) => field.slot.required || field.value !== undefined) + 1;
  const children = fields.map((field, index) => (index < length ? filledIn(field) : field));
  return { children, value: valuesOf(children.slice(0, length)) };
}

function readMembers(basis: Basis, form: Form): { children: Field[]; value: Json } {
  const { slot, shape, initial } = basis;
  const given = objectOf(initial);
  const known = new Map<string, Field>();
  const member = ([name, schema, required]: Property): Field => {
    const before = known.get(name);
    if (before?.slot.required === required && same(before.slot.schema, schema)) return before;
    const place = { id: innerId(slot.id, name), name, path: [...slot.path, name], implied: name === slot.tag };
    const field = form.read(innerSlot(basis, { ...place, schema, required, given: own(given, name) }));
    known.set(name, field);
    return field;
  };

  const undescribed = undescribedProperties(given, shape.schema, form.root);
  let schema = shape.schema;
  for (let round = 1; ; round++) {
    const described = propertiesOf(schema);
    const others = undescribed.filter(([name]) => !described.some(([each]) => each === name));
    const children = [...described, ...others].map(member);
    const value: JsonObject = Object.fromEntries(
      children.flatMap((child) => (child.value === undefined ? [] : [[child.slot.name, child.value]])),
    );
    const next = underConditions(shape.schema, value, form.root);
    if (next === schema || same(next, schema) || round === MAX_ROUNDS) return { children, value };
    schema = next;
  }
}

/** Prefilled keys that the schema does not name are shown too. Only those that it gives a type can be changed. */
function undescribedProperties(given: JsonObject, schema: Schema, root: Schema): Property[] {
  const { properties, patternProperties, additionalProperties: other, unevaluatedProperties } = schema;
  if ((other ?? unevaluatedProperties) === false && !patternProperties) return [];
  const dependent = dependentProperties(schema, root).map(([name]) => name);
  const isTyped = isObject(other) && Object.keys(other).length > 0 && !patternProperties;
  return Object.entries(given)
    .filter(([name]) => !Object.hasOwn(objectOf(properties), name) && !dependent.includes(name))
    .map(([name, value]) => (isTyped ? [name, other, false] : [name, { const: value, readOnly: true }, true]));
}

/** The flattened schema, with all that its conditions add for this value. */
function underConditions(schema: Schema, value: JsonObject, root: Schema): Schema {
  let whole = schema;
  const applied = new Set<Json>();
  const conditions = conditionsOf(schema, root);
  for (const { test, unless = false, adds } of conditions) {
    if (applied.has(adds) || accepts(value, test, root) === unless) continue;
    applied.add(adds);
    const flat = flatten(adds, root);
    conditions.push(...conditionsOf(flat, root));
    // A field that the condition tests keeps its own control, or its choice could never be taken back.
    const tested = objectOf(flatten(test, root).properties);
    const isFixed = (name: string): boolean =>
      Object.hasOwn(tested, name) && Object.hasOwn(objectOf(whole.properties), name);
    const properties = Object.entries(objectOf(flat.properties)).filter(([name]) => !isFixed(name));
    whole = merge(whole, { properties: Object.fromEntries(properties), required: listOf(flat.required) });
  }
  return whole;
}

// Works out a form's fields from its schema, its prefilled values and the person's edits.

import { isObject, type Json, type JsonObject, own } from '../../../../base/json.ts';
import type { Schema } from '../../flatten.ts';
import { type FieldShape, isConsent, labelOf, shapeOf } from '../../schema.ts';
import { accepts, hasType } from '../check/faults.ts';
import { readBox } from './boxes.ts';
import { branchFor, holds, readChecks, readGroup, readList, readUnion } from './containers.ts';
import type { Edits } from './edits.ts';
import type { Content, Field, FieldFacts, Form, Slot } from './field.ts';
import { readCheck, readConsent, readConstant, readMenu, withUnlisted } from './picks.ts';
import { isWithheld, readWithheld, withheldInside, withoutStart } from './withheld.ts';

/** Past this many fields, or this depth, what remains is edited as JSON. */
const MAX_FIELDS = 2_000;
const MAX_DEPTH = 24;

export function readForm(root: Schema, values: JsonObject | undefined, edits: Edits): Field {
  const form: Form = { root, edits, room: MAX_FIELDS, read: (slot) => readField(slot, form) };
  const shape = shapeOf(root, root);
  const takesValues = values && hasType(values, shape.schema) && canShow(shape, values, form);
  const given = values && (takesValues || shape.type === 'object' ? values : own(values, 'value'));
  return form.read({ id: '', around: [], name: '', path: [], schema: root, required: true, given, within: [] });
}

/** Arguments are an object, so a form of any other value has the one argument `value`. */
export function argumentsOf({ value = null }: Field): JsonObject {
  return isObject(value) ? value : { value };
}

function readField(slot: Slot, form: Form): Field {
  const whole = shapeOf(slot.schema, form.root);
  const prefilled = startingValue(slot, whole, form.root);
  const isSecret = isWithheld(prefilled, form.root);
  const [described, start] = isSecret ? [withoutStart(whole), undefined] : [whole, prefilled];
  const initial = slot.dormant ? undefined : start;
  // To Zod, readonly() on the whole schema only means that the parsed object is frozen.
  const readOnly = slot.readOnly === true || (described.schema.readOnly === true && slot.within.length > 0);
  // Nobody could submit a form in which a required field is both locked and empty.
  const locked = readOnly && !(slot.required && start === undefined);
  const edit = (locked ? undefined : form.edits.get(slot.id)) ?? {};

  const isTooMuch = form.room-- <= 0 || slot.within.length > MAX_DEPTH;
  const offered = withUnlisted(described, initial);
  const needsJson = isTooMuch || (initial != null && !canShow(offered, initial, form));
  // A field keeps the control in which it was edited.
  const asJson = Object.keys(edit).length > 0 ? edit.typed?.box === 'json' : needsJson;
  const shape: FieldShape = asJson ? { ...described, type: 'json' } : offered;
  const facts = { slot, shape, label: labelOf(slot.name, slot.schema, shape), initial, edit, readOnly, locked };
  const content = readContent(facts, form);
  const secret = isSecret && !slot.dormant && readWithheld(facts, content, whole.schema, form);
  return { ...facts, ...content, ...withheldInside(content, form.root), ...secret };
}

/** Python gives None for "no value", even where the schema has no null. */
function startingValue({ given, schema }: Slot, shape: FieldShape, root: Schema): Json | undefined {
  const counts = (value: Json | undefined): boolean =>
    value !== undefined && (value !== null || shape.nullable || accepts(null, schema, root));
  return [given, shape.schema.default].find(counts);
}

/** A value that its control cannot show goes into a JSON field, so that nothing is dropped. */
function canShow(shape: FieldShape, value: Json, { root, room }: Form): boolean {
  if (shape.type === 'union') return branchFor(value, shape.branches, root) >= 0;
  return isConsent(shape) || holds(shape, value, room);
}

function readContent(facts: FieldFacts, form: Form): Content {
  const { shape, slot } = facts;
  switch (shape.type) {
    case 'boolean':
      return readCheck(facts);
    case 'constant':
      return isConsent(shape) && !slot.implied ? readConsent(facts) : readConstant(facts, shape.value);
    case 'choice':
      return readMenu(facts, shape.options);
    case 'choices':
      return readChecks(facts, shape.options, shape.item, form);
    case 'array':
      return readList(facts, shape.item, form);
    case 'object':
    case 'tuple':
      return readGroup(facts, form);
    case 'union':
      return readUnion(facts, shape.branches, form);
    default:
      return readBox(facts, form.root);
  }
}

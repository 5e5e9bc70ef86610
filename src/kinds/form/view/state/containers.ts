// Reads the fields that hold other fields: objects, tuples, lists and unions.
import { isObject, type Json, type JsonObject, listOf, objectOf, own, stringOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import { flatten, merge, type Schema } from '../../flatten.ts';
import {
  conditionsOf,
  dependentProperties,
  type FieldShape,
  type Option,
  type Property,
  propertiesOf,
  shapeOf,
} from '../../schema.ts';
import { accepts, REQUIRED, same } from '../check/faults.ts';
import { hasInputInside, type Item, innerId } from './edits.ts';
import {
  type Content,
  emptyList,
  type Field,
  type FieldFacts,
  type Form,
  innerSlot,
  mayBeEmpty,
  nothing,
  type Slot,
} from './field.ts';

/** A field that one condition adds may set off another. Conditions that contradict each other would never settle. */
const MAX_ROUNDS = 12;

/** An optional group is sent once it is prefilled, added or typed into. Until then its fields are drawn empty. */
export function readGroup(facts: FieldFacts, form: Form): Content {
  const { slot, shape, edit } = facts;
  const initial = edit.included === false ? undefined : facts.initial;
  const refersToItself = slot.within.includes(shape.schema.properties);
  const optional = slot.within.length > 0 && mayBeEmpty(facts);
  const isWanted = initial != null || edit.included === true || hasInputInside(form.edits, slot.id);
  // An item of a list was asked for. Any other object inside itself waits to be opened, or there would be no end.
  const isOpen = isWanted || !refersToItself || (slot.name === '' && !optional);
  const included = isWanted || (isOpen && !optional);
  const inside = { ...facts, initial, slot: { ...slot, dormant: slot.dormant === true || !included } };
  const members =
    isOpen && (shape.type === 'tuple' ? readPlaces(inside, shape.items, form) : readMembers(inside, form));
  return {
    control: 'group',
    optional,
    included,
    ...members,
    ...(!included && { value: undefined, ...nothing(facts) }),
  };
}

function readPlaces(facts: FieldFacts, places: Json[], form: Form): { children: Field[]; value: Json } {
  const { slot, shape, initial } = facts;
  const fields = places.map((schema, index) => {
    const place = { id: innerId(slot.id, index), name: String(index + 1), path: [...slot.path, String(index)] };
    const required = index < Number(shape.schema.minItems);
    return form.read(innerSlot(facts, { ...place, schema, required, given: listOf(initial)[index] }));
  });
  const length = fields.findLastIndex((field) => field.slot.required || field.value !== undefined) + 1;
  const children = fields.map((field, index) => (index < length ? filledIn(field) : field));
  return { children, value: valuesOf(children.slice(0, length)) };
}

function readMembers(facts: FieldFacts, form: Form): { children: Field[]; value: Json } {
  const { slot, shape, initial } = facts;
  const given = objectOf(initial);
  const known = new Map<string, Field>();
  const member = ([name, schema, required]: Property): Field => {
    const before = known.get(name);
    if (before?.slot.required === required && same(before.slot.schema, schema)) return before;
    const place = { id: innerId(slot.id, name), name, path: [...slot.path, name], implied: name === slot.tag };
    const field = form.read(innerSlot(facts, { ...place, schema, required, given: own(given, name) }));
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

function itemsOf(values: Json[]): Item[] {
  return values.map((given, key) => ({ key, given }));
}

export function readList(facts: FieldFacts, item: Json, form: Form): Content {
  const { id, path, around } = facts.slot;
  const items = facts.edit.items ?? itemsOf(listOf(facts.initial));
  const shared: Pick<Slot, 'around'> = { around: [...around, [id, { items }]] };
  const children = items.map(({ key, given }, index) => {
    const place = { ...shared, id: innerId(id, key), name: '', path: [...path, String(index)] };
    return filledIn(form.read(innerSlot(facts, { ...place, schema: item, required: true, given })));
  });
  const reading = items.length > 0 ? { value: valuesOf(children) } : emptyList(facts, form.root);
  return { control: 'list', items, children, ...reading };
}

/** Check boxes, in the order in which they were ticked. They cannot show a repeat, so that takes a list of menus. */
export function readChecks(facts: FieldFacts, options: Option[], item: Json, form: Form): Content {
  const { edit, initial } = facts;
  const offered = (value: Json): boolean => options.some((option) => same(option.value, value));
  const chosen = listOf(edit.picked ? edit.picked.value : initial).filter(offered);
  const repeats = chosen.some((value, index) => chosen.findIndex((each) => same(each, value)) < index);
  if (edit.items || repeats) return readList(facts, item, form);
  const reading = chosen.length > 0 ? { value: chosen } : emptyList(facts, form.root);
  return { control: 'checks', options, items: itemsOf(chosen), ...reading };
}

/** For a field that cannot be left out, such as a place before the end of a list: JSON has no gaps. */
function filledIn(field: Field): Field {
  return field.value === undefined ? { ...field, fault: field.fault ?? REQUIRED } : field;
}

/** A form with a gap is never sent. Until then, null keeps the later items in their places. */
export function valuesOf(items: Field[]): Json[] {
  return items.map(({ value }) => value ?? null);
}

/** Each branch has an id of its own, so what was typed into it is still there when the person comes back. */
export function readUnion(facts: FieldFacts, branches: Json[], form: Form): Content {
  const { slot, initial, edit } = facts;
  const shapes = branches.map((each) => shapeOf(each, form.root));
  const constants = shapes.map((shape) => constantsOf(shape, form.root));
  const tag = tagAmong(constants);
  const options = shapes.map((shape, index) => branchLabel(shape, constants[index] as Constants, tag, index));
  const prefilledBranch = initial == null ? -1 : branchFor(initial, branches, form.root);
  const atStart = initial == null && !mayBeEmpty(facts) ? 0 : prefilledBranch;
  const branch = edit.branch !== undefined && edit.branch < branches.length ? edit.branch : atStart;
  const schema = branches[branch];
  if (schema === undefined) return { control: 'union', branch, options, ...nothing(facts) };

  const child = form.read(
    innerSlot(facts, {
      id: innerId(slot.id, branch),
      around: [...slot.around, [slot.id, { branch }]],
      name: slot.name,
      path: slot.path,
      schema,
      required: true,
      given: branch === prefilledBranch ? initial : undefined,
      implied: shapes[branch]?.type === 'constant',
      tag,
    }),
  );
  // Left out, the value would be None, which is not what the menu shows.
  return { control: 'union', branch, options, children: [filledIn(child)], value: child.value };
}

/** The branch that shows a value best, or -1 if none can. A prefilled value need not be whole or valid. */
export function branchFor(value: Json, branches: Json[], root: Schema): number {
  const scores = branches.map((branch): number => {
    const shape = shapeOf(branch, root);
    if (!holds(shape, value)) return 0;
    const valid = Number(accepts(value, branch, root));
    // A union may be its own branch, so an inner one is not looked into.
    if (shape.type === 'union') return valid;
    if (shape.type !== 'object' || !isObject(value)) return 1 + valid;
    const clashes = ([name, constant]: [string, Json]): boolean =>
      Object.hasOwn(value, name) && !same(constant, own(value, name));
    if ([...constantsOf(shape, root)].some(clashes)) return 0;
    return 1 + valid + 2 * shape.properties.filter(([name]) => Object.hasOwn(value, name)).length;
  });
  const best = Math.max(...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}

type Constants = Map<string, Json>;

function constantsOf(shape: FieldShape, root: Schema): Constants {
  const members = shape.type === 'object' ? shape.properties : [];
  return new Map(
    members.flatMap(([name, schema]) => {
      const member = shapeOf(schema, root);
      return member.type === 'constant' ? [[name, member.value] as const] : [];
    }),
  );
}

/** The property whose constant tells the branches apart. */
function tagAmong(constants: Constants[]): string | undefined {
  const differs = (name: string): boolean => {
    const values = constants.filter((each) => each.has(name)).map((each) => JSON.stringify(each.get(name)));
    return values.length > 1 && new Set(values).size === values.length;
  };
  return constants.flatMap((each) => [...each.keys()]).find(differs);
}

/** Its title, else the constant that marks it, else its type. */
function branchLabel(shape: FieldShape, constants: Constants, tag: string | undefined, index: number): string {
  const member =
    tag !== undefined && constants.has(tag)
      ? constants.get(tag)
      : [...constants.values()].find((each) => each !== true);
  const mark = shape.type === 'constant' ? shape.value : member;
  const byType = shape.type === 'object' ? `Option ${index + 1}` : shape.type === 'string' ? 'text' : shape.type;
  return stringOf(shape.schema.title) ?? (mark === undefined ? byType : oneLine(mark, 60) || 'empty');
}

/** Whether the control for this shape can show the value, with `room` for that many items. */
export function holds(shape: FieldShape, value: Json, room: number = Infinity): boolean {
  const isOption = (item: Json): boolean =>
    'options' in shape && shape.options.some((option) => same(option.value, item));
  switch (shape.type) {
    case 'string':
    case 'boolean':
      return typeof value === shape.type;
    case 'number':
    case 'integer':
      return typeof value === 'number';
    case 'choice':
      return isOption(value);
    case 'choices':
      return Array.isArray(value) && value.length <= room && value.every(isOption);
    case 'object':
      return isObject(value);
    case 'array':
      return Array.isArray(value) && value.length <= room;
    case 'tuple':
      return Array.isArray(value) && value.length <= shape.items.length;
    case 'constant':
      return same(shape.value, value);
    default:
      return true;
  }
}

// The state of a form: a tree of entries that mirrors the value, and also holds what is typed but not yet valid.

import type { Json, JsonObject } from '../../../base/json.ts';
import { isObject, listOf, objectOf, own } from '../../../base/json.ts';
import { labelOf, type Schema, type Shape, shapeOf } from '../schema.ts';

/** Past this many fields, what remains is edited as JSON. */
const MAX_ENTRIES = 2_000;
const MAX_DEPTH = 24;

/** Where a field stands in its schema. */
export interface Slot {
  name: string;
  schema: Json;
  required: boolean;
  root: Schema;
  /** The `properties` of the objects around it, to tell when a schema refers to itself. */
  within: unknown[];
}

export interface Entry {
  /** Stays the same through edits. */
  key: number;
  slot: Slot;
  shape: Shape;
  label: string;
  /** The default or prefilled value. */
  initial: Json | undefined;
  value?: Json | undefined;
  /** What is typed, for a field whose text is parsed, and why that failed. */
  text?: string | undefined;
  problem?: string | undefined;
  /** Absent for a self-referring object that has not been opened. */
  children?: Entry[] | undefined;
  branch?: number;
  touched?: boolean;
}

let lastKey = 0;

export function entryFor(slot: Slot, given: Json | undefined, budget: { left: number } = { left: MAX_ENTRIES }): Entry {
  let shape = shapeOf(slot.schema, slot.root);
  const initial = given === undefined ? shape.schema.default : given;
  const overBudget = budget.left-- <= 0 || slot.within.length > MAX_DEPTH;
  if (overBudget || (initial != null && !holds(shape, initial, budget.left))) shape = { ...shape, type: 'json' };
  const entry: Entry = { key: ++lastKey, slot, shape, label: labelOf(slot.name, slot.schema, shape), initial };
  const child = (name: string, schema: Json, required: boolean, value: Json | undefined): Entry =>
    entryFor(innerSlot(entry, name, schema, required), value, budget);

  switch (shape.type) {
    case 'object': {
      if (initial == null && slot.within.includes(shape.schema.properties)) return entry;
      const values = objectOf(initial);
      return {
        ...entry,
        children: shape.properties.map(([name, schema, required]) => child(name, schema, required, own(values, name))),
      };
    }
    case 'tuple':
      return {
        ...entry,
        children: shape.items.map((schema, index) => child(String(index + 1), schema, true, listOf(initial)[index])),
      };
    case 'array': {
      const { item } = shape;
      return { ...entry, children: listOf(initial).map((value) => child('', item, true, value)) };
    }
    case 'union': {
      const { branches } = shape;
      const fitting = branches.findIndex(
        (branch) => initial != null && fits(shapeOf(branch, slot.root), initial, slot.root),
      );
      const branch = initial == null ? (slot.required && !shape.nullable ? 0 : -1) : fitting;
      if (initial != null && fitting < 0) return { ...entry, shape: { ...shape, type: 'json' }, value: initial };
      return {
        ...entry,
        branch,
        children: branch < 0 ? [] : [child(slot.name, branches[branch] as Json, true, initial)],
      };
    }
    default:
      return { ...entry, value: shape.type === 'constant' ? shape.value : (initial ?? undefined) };
  }
}

export function innerSlot({ slot, shape }: Entry, name: string, schema: Json, required: boolean): Slot {
  return {
    name,
    schema,
    required,
    root: slot.root,
    within: [...slot.within, shape.type === 'object' && shape.schema.properties],
  };
}

/** Whether the field for this shape can show the value. If not, a JSON field does, so that nothing is dropped. */
function holds(shape: Shape, value: Json, room: number): boolean {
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
      return Array.isArray(value) && value.every(isOption);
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

/** Objects in a union are told apart by their constants and required keys. */
function fits(shape: Shape, value: Json, root: Schema): boolean {
  if (shape.type !== 'object' || !isObject(value)) return holds(shape, value, Infinity);
  return shape.properties.every(([name, schema, required]) => {
    const [inner, given] = [shapeOf(schema, root), own(value, name)];
    return given === undefined ? !required : inner.type !== 'constant' || same(inner.value, given);
  });
}

export function same(one: Json | undefined, other: Json | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** What the entry stands for. `undefined` leaves it out. */
export function entryValue(entry: Entry): Json | undefined {
  const { slot, shape, initial, touched } = entry;
  const value = filledValue(entry);
  if (value !== undefined) return value;
  // Left out, a field that was cleared would get its default back on the server.
  if (shape.nullable && (slot.required || initial !== undefined)) return null;
  if (shape.type === 'boolean' && slot.required) return false;
  if (shape.type === 'string' && touched && !slot.required && initial !== undefined) return '';
  return undefined;
}

function filledValue(entry: Entry): Json | undefined {
  const { slot, shape, initial, touched, children } = entry;
  const expected = (slot.required && !shape.nullable) || initial != null;
  const values = children?.map(entryValue) ?? [];
  switch (shape.type) {
    case 'object': {
      if (!children || !(expected || isStarted(entry))) return undefined;
      const described = new Set(children.map((child) => child.slot.name));
      const others = Object.entries(objectOf(initial)).filter(([name]) => !described.has(name));
      const fields = children.flatMap((child, index) =>
        values[index] === undefined ? [] : [[child.slot.name, values[index]]],
      );
      return Object.fromEntries([...fields, ...others]) as JsonObject;
    }
    case 'array':
    case 'tuple':
      return expected || isStarted(entry) ? values.map((value) => value ?? null) : undefined;
    case 'union':
      return values[0];
    case 'choices':
      return entry.value ?? (expected || touched ? [] : undefined);
    default:
      return entry.value;
  }
}

/** An optional group counts once the person has filled something in, or if its defaults are all that it needs. */
function isStarted({ shape, children = [], touched }: Entry): boolean {
  if (shape.type === 'array') return children.length > 0;
  const filled = children.filter(
    (child) => child.problem || (child.shape.type !== 'constant' && filledValue(child) !== undefined),
  );
  if (touched) return filled.length > 0;
  return (
    !shape.nullable && filled.length > 0 && children.every((child) => !child.slot.required || filled.includes(child))
  );
}

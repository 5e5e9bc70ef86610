// A field holds both what is drawn and the value that is sent, so that the two cannot part.

import type { VNode } from 'preact';
import type { Json } from '../../../../base/json.ts';
import type { Schema } from '../../flatten.ts';
import type { FieldShape, Option } from '../../schema.ts';
import { FALLBACK, REFINED } from '../../types.ts';
import { accepts } from '../check/faults.ts';
import type { Edit, Edits, Item, Place, Typed } from './edits.ts';

/** Where a field stands in its form. */
export interface Slot extends Place {
  name: string;
  /** The way to its value in the form's value. */
  path: string[];
  schema: Json;
  required: boolean;
  /** The prefilled value. */
  given: Json | undefined;
  /** It is inside something read-only. */
  readOnly?: boolean;
  /** It is inside an optional group that is left out, so it is drawn empty. */
  dormant?: boolean;
  /** The property that the menu of a union around it stands for. */
  tag?: string | undefined;
  /** It is a constant that such a menu already shows. */
  implied?: boolean;
  /** The `properties` of the objects around it, to tell when a schema refers to itself. */
  within: unknown[];
}

/** What is known of a field before its control is chosen. */
export interface FieldFacts {
  slot: Slot;
  shape: FieldShape;
  label: string;
  /** The prefilled value, else the default. */
  initial: Json | undefined;
  edit: Edit;
  readOnly: boolean;
  /** The person cannot change it. */
  locked: boolean;
}

export type Control =
  | ({ control: 'box' } & Typed)
  | { control: 'check' }
  | { control: 'constant' }
  | { control: 'menu'; options: Option[] }
  | { control: 'checks'; options: Option[]; items: Item[] }
  | { control: 'list'; items: Item[] }
  | { control: 'group'; optional: boolean; included: boolean }
  | { control: 'union'; branch: number; options: string[] };

export interface Reading {
  /** Absent for a field that is left out. */
  value?: Json | undefined;
  /** Why no value can stand for what is shown. */
  fault?: string | undefined;
  /** What the tool will add to the value, which no control shows. */
  defaults?: string[];
  /** For a secret that the server has kept back: what to say of it, and what the person may do with it. */
  withheld?: { note: string; offer: 'clear' | 'keep' | undefined };
}

export type Content = Control & Reading & { children?: Field[] };
export type Field = FieldFacts & Content;

export interface Form {
  root: Schema;
  edits: Edits;
  /** How many more fields may be made. */
  room: number;
  read(slot: Slot): Field;
}

export function innerSlot(
  { slot, shape, readOnly }: FieldFacts,
  own: Pick<Slot, 'id' | 'name' | 'path' | 'schema' | 'required' | 'given'> & Partial<Slot>,
): Slot {
  const within = [...slot.within, shape.type === 'object' && shape.schema.properties];
  return { around: slot.around, dormant: slot.dormant === true, readOnly, within, ...own };
}

/** The field and all that are inside it, outer ones first. */
export function allFields(field: Field): Field[] {
  return [field, ...(field.children ?? []).flatMap(allFields)];
}

// What a field stands for when it is empty.

/** A default that the control cannot hold is named in a hint. It counts only once the person has typed in the field. */
function hasDefault({ shape: { schema }, edit }: FieldFacts): boolean {
  return schema.default != null || (schema[FALLBACK] !== undefined && edit.typed !== undefined);
}

/** Whether the tool can be told that there is no value. One that is left out would get its default back. */
export function mayBeEmpty(facts: FieldFacts): boolean {
  return facts.shape.nullable || (!facts.slot.required && !hasDefault(facts));
}

/** For a field such as a number, which has no value that looks empty. */
export function nothing(facts: FieldFacts): Reading {
  const { slot, shape, initial } = facts;
  if (shape.nullable && (slot.required || initial !== undefined || hasDefault(facts))) return { value: null };
  return hasDefault(facts) ? { fault: 'Required. Left empty, it would get its default.' } : {};
}

/** A text that the person has not touched is missing. One that they have emptied is `''`, where that may be sent. */
export function emptyText(facts: FieldFacts, root: Schema): Reading {
  const { shape, initial, edit } = facts;
  if (initial === '' && takes('', facts, root)) return { value: '' };
  if (hasDefault(facts) && !takes('', facts, root)) return nothing(facts);
  if (!mayBeEmpty(facts)) return edit.typed || initial != null ? { value: '' } : {};
  const wasCleared = initial != null && !shape.nullable && !shape.schema[REFINED];
  const isFreeText = /^(|textarea|multi-?line|password)$/.test(String(shape.schema.format ?? ''));
  return wasCleared && isFreeText && takes('', facts, root) ? { value: '' } : nothing(facts);
}

export function emptyList(facts: FieldFacts, root: Schema): Reading {
  return !mayBeEmpty(facts) || (facts.initial != null && takes([], facts, root)) ? { value: [] } : nothing(facts);
}

function takes(value: Json, { slot }: FieldFacts, root: Schema): boolean {
  return accepts(value, slot.schema, root);
}

export type Change = (update: (edits: Edits) => Edits) => void;

export interface ControlProps<Name extends Control['control']> {
  field: Field & { control: Name };
  /** The id and ARIA attributes of the control. */
  attributes: { id: string; 'aria-required': boolean };
  edit(edit: Edit): void;
}

/** For a field with others inside it. */
export interface NestingProps<Name extends Control['control']> extends Omit<ControlProps<Name>, 'attributes'> {
  change: Change;
  draw(child: Field, quietLabel?: string): VNode;
}

// A field holds both what is drawn and the value that is sent, so that the two cannot part.

import type { Json } from '../../../../base/json.ts';
import type { Schema } from '../../flatten.ts';
import type { Option, Shape } from '../../schema.ts';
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
export interface Basis {
  slot: Slot;
  shape: Shape;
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
export type Field = Basis & Content;

export interface Form {
  root: Schema;
  edits: Edits;
  /** How many more fields may be made. */
  room: number;
  read(slot: Slot): Field;
}

export function innerSlot(
  { slot, shape, readOnly }: Basis,
  own: Pick<Slot, 'id' | 'name' | 'path' | 'schema' | 'required' | 'given'> & Partial<Slot>,
): Slot {
  const within = [...slot.within, shape.type === 'object' && shape.schema.properties];
  return { around: slot.around, dormant: slot.dormant === true, readOnly, within, ...own };
}

/** The field and all that are inside it, outer ones first. */
export function allFields(field: Field): Field[] {
  return [field, ...(field.children ?? []).flatMap(allFields)];
}

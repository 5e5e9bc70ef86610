// What the person has done to a form. It is the form's only state: the fields are worked out from it, the schema and
// the prefilled values. So it outlasts a new schema, and a field that is hidden for a while.

import type { Json } from '../../../../base/json.ts';

export type BoxType = 'line' | 'lines' | 'password' | 'number' | 'date' | 'time' | 'datetime-local' | 'json';

export interface Typed {
  box: BoxType;
  text: string;
  /** The browser shows something in the box that it cannot read, such as half a date, and gives no text for it. */
  unreadable?: boolean;
}

export interface Item {
  /** Stays the same when other items are removed. */
  key: number;
  given?: Json | undefined;
}

export interface Edit {
  typed?: Typed;
  picked?: { value: Json | undefined };
  items?: Item[];
  branch?: number;
  included?: boolean;
}

/** By field id. */
export type Edits = ReadonlyMap<string, Edit>;

export interface Place {
  id: string;
  /** The lists and unions around it as they now stand. An edit fixes them, so that new values cannot move it. */
  around: [id: string, edit: Edit][];
}

export function innerId(id: string, step: string | number): string {
  return `${id}/${JSON.stringify(step)}`;
}

export function withEdit(edits: Edits, { id, around }: Place, edit: Edit): Edits {
  return new Map([...edits, ...around, [id, edit]]);
}

/** Forgets a field and all that is inside it. */
export function without(edits: Edits, id: string): Edits {
  return new Map([...edits].filter(([each]) => !isWithin(each, id)));
}

/** Whether a field is the other one, or is inside it. */
export function isWithin(id: string, outer: string): boolean {
  return `${id}/`.startsWith(`${outer}/`);
}

export function hasInputInside(edits: Edits, id: string): boolean {
  return [...edits].some(([each, edit]) => each.startsWith(`${id}/`) && isInput(edit));
}

function isInput({ typed, picked, items, branch = -1, included }: Edit): boolean {
  return Boolean(
    typed?.text || typed?.unreadable || picked?.value !== undefined || items?.length || branch >= 0 || included,
  );
}

// What a field stands for when it is empty.

import type { Json } from '../../../../base/json.ts';
import type { Schema } from '../../flatten.ts';
import { REFINED } from '../../hints.ts';
import { accepts } from '../check/faults.ts';
import type { Basis, Reading } from './field.ts';

/** Whether the tool can be told that there is no value. One that is left out would get its default back. */
export function mayBeEmpty({ slot, shape }: Basis): boolean {
  return shape.nullable || (!slot.required && shape.schema.default == null);
}

/** For a field such as a number, which has no value that looks empty. */
export function nothing({ slot, shape, initial }: Basis): Reading {
  if (shape.nullable && (slot.required || initial !== undefined)) return { value: null };
  return shape.schema.default == null ? {} : { fault: 'Required. Left empty, it would get its default.' };
}

/** A text that the person has not touched is missing. One that they have emptied is `''`, where that may be sent. */
export function emptyText(basis: Basis, root: Schema): Reading {
  const { shape, initial, edit } = basis;
  if (initial === '' && takes('', basis, root)) return { value: '' };
  if (shape.schema.default != null && !takes('', basis, root)) return nothing(basis);
  if (!mayBeEmpty(basis)) return edit.typed || initial != null ? { value: '' } : {};
  const wasCleared = initial != null && !shape.nullable && !shape.schema[REFINED];
  const isFreeText = /^(|textarea|multi-?line|password)$/.test(String(shape.schema.format ?? ''));
  return wasCleared && isFreeText && takes('', basis, root) ? { value: '' } : nothing(basis);
}

export function emptyList(basis: Basis, root: Schema): Reading {
  return !mayBeEmpty(basis) || (basis.initial != null && takes([], basis, root)) ? { value: [] } : nothing(basis);
}

function takes(value: Json, { slot }: Basis, root: Schema): boolean {
  return accepts(value, slot.schema, root);
}

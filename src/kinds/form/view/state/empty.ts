// What a field stands for when it is empty.

import type { Json } from '../../../../base/json.ts';
import type { Schema } from '../../flatten.ts';
import { FALLBACK, REFINED } from '../../hints.ts';
import { accepts } from '../check/faults.ts';
import type { Basis, Reading } from './field.ts';

/** A default that the control cannot hold is named in a hint. It counts only once the person has typed in the field. */
function hasDefault({ shape: { schema }, edit }: Basis): boolean {
  return schema.default != null || (schema[FALLBACK] !== undefined && edit.typed !== undefined);
}

/** Whether the tool can be told that there is no value. One that is left out would get its default back. */
export function mayBeEmpty(basis: Basis): boolean {
  return basis.shape.nullable || (!basis.slot.required && !hasDefault(basis));
}

/** For a field such as a number, which has no value that looks empty. */
export function nothing(basis: Basis): Reading {
  const { slot, shape, initial } = basis;
  if (shape.nullable && (slot.required || initial !== undefined || hasDefault(basis))) return { value: null };
  return hasDefault(basis) ? { fault: 'Required. Left empty, it would get its default.' } : {};
}

/** A text that the person has not touched is missing. One that they have emptied is `''`, where that may be sent. */
export function emptyText(basis: Basis, root: Schema): Reading {
  const { shape, initial, edit } = basis;
  if (initial === '' && takes('', basis, root)) return { value: '' };
  if (hasDefault(basis) && !takes('', basis, root)) return nothing(basis);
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

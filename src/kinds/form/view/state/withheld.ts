// Fields whose prefilled value is a secret, which the server has kept back. Such a field is drawn empty, and is left
// out until the person fills it in or clears it, so that a blank never takes the place of a password unasked.

import type { Json } from '../../../../base/json.ts';
import { HIDDEN } from '../../../../protocol/view-protocol.ts';
import type { Schema } from '../../flatten.ts';
import type { FieldShape } from '../../schema.ts';
import { hasSecrets } from '../../secrets.ts';
import { FALLBACK } from '../../types.ts';
import { accepts, REQUIRED } from '../check/faults.ts';
import { type Edit, hasInputInside } from './edits.ts';
import type { Content, FieldFacts, Form, Reading } from './field.ts';

/** The person's wish to clear the secret. A box has no other use for `picked`, and typing in it takes this back. */
export const CLEARED: Edit = { picked: { value: null } };

export function isWithheld(value: Json | undefined, root: Schema): boolean {
  return value === HIDDEN && hasSecrets(root);
}

/** The shape of an empty field in which the secret can be entered. */
export function withoutStart(shape: FieldShape): FieldShape {
  const { default: _default, ...schema } = shape.schema;
  return shape.type === 'constant' ? { schema, nullable: false, type: 'string' } : { ...shape, schema };
}

/** What takes the place of the empty field's own reading. `schema` is the field's, with its default. */
export function readWithheld(facts: FieldFacts, content: Content, schema: Schema, { edits, root }: Form): Reading {
  const { slot, edit, locked } = facts;
  const isPrefilled = slot.given === HIDDEN;
  const canBeCleared = isPrefilled && !locked && content.control === 'box';
  const blank = canBeCleared ? [null, ''].find((value) => accepts(value, slot.schema, root)) : undefined;
  if (edit.picked && blank !== undefined) {
    return { value: blank, fault: undefined, withheld: { note: 'It will be cleared.', offer: 'keep' } };
  }
  const isEdited = Object.keys(edit).length > 0 || hasInputInside(edits, slot.id);
  if (isEdited && (content.fault || !isBlank(content.value))) return {};

  // The tool would put its default in the place of a prefilled value that is left out.
  const wouldBeReplaced = isPrefilled && (schema.default != null || schema[FALLBACK] !== undefined);
  const isNeeded = slot.required || wouldBeReplaced;
  const outcome = isPrefilled ? 'it is not sent' : 'this is its default';
  const note = `It has a value that is not shown. ${isNeeded ? 'Enter it again.' : `Left empty, ${outcome}.`}`;
  const withheld = { note, offer: blank === undefined ? undefined : ('clear' as const) };
  return { value: undefined, fault: isNeeded ? REQUIRED : undefined, withheld };
}

/** One control for a whole object or list, such as a JSON field, shows the word for each secret, and must not send it. */
export function withheldInside(content: Content, root: Schema): Reading {
  const isWhole = content.control === 'box' ? content.box === 'json' : !content.children;
  const hasWord = isWhole && hasSecrets(root) && JSON.stringify(content.value ?? null).includes(`"${HIDDEN}"`);
  return hasWord ? { fault: `"${HIDDEN}" stands for a value that is not shown. Enter it again, or remove it.` } : {};
}

function isBlank(value: Json | undefined): boolean {
  return value == null || value === '' || (Array.isArray(value) && value.length === 0);
}

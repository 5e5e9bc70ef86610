// Draws one field of a form: its label, its control, its hints and its fault.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { stringOf } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { isConsent } from '../schema.ts';
import { isSecret } from '../secrets.ts';
import { FALLBACK } from '../types.ts';
import { Box } from './box.tsx';
import { Group, List, Union } from './nesting.tsx';
import { Check, Checks, Constant, Menu } from './picks.tsx';
import type { Problems } from './problems.ts';
import { type Edit, withEdit } from './state/edits.ts';
import type { Change, Field } from './state/field.ts';
import { zoneNote } from './state/times.ts';
import { CLEARED } from './state/withheld.ts';

interface FieldProps {
  field: Field;
  problems: Problems;
  change: Change;
  /** For a field that its surroundings already name: it is read out, but not shown. */
  quietLabel?: string | undefined;
}

let lastId = 0;

/** A field's control, with its label and notes. */
export function FieldView({ field, problems, change, quietLabel }: FieldProps): VNode | null {
  const { shape, slot } = field;
  const [id] = useState(() => `field-${++lastId}`);
  const problem = problems.get(slot.id);
  const hints = hintsFor(field);
  const mandatory = slot.required && !slot.dormant && !shape.nullable && isAskedFor(field);
  const labelClass =
    quietLabel === undefined ? `field-label${mandatory && !field.children ? ' mandatory' : ''}` : 'visually-hidden';
  const label = quietLabel ?? field.label;
  const aria = { 'aria-describedby': problem || hints ? `${id}-notes` : undefined };
  const offer = field.withheld?.offer;
  const notes = (problem || hints) && (
    <div id={`${id}-notes`} class="hint" dir="auto">
      {problem && <p class="field-problem">{problem}</p>}
      {hints && <p>{hints}</p>}
      {offer && (
        <button type="button" class="link field-clear" onClick={() => edit(offer === 'clear' ? CLEARED : {})}>
          {offer === 'clear' ? 'Clear' : 'Keep'}
          <span class="visually-hidden"> {label}</span>
        </button>
      )}
    </div>
  );
  const attributes = { id, ...aria, 'aria-invalid': Boolean(problem), 'aria-required': mandatory };
  const edit = (made: Edit): void => change((edits) => withEdit(edits, slot, made));
  const draw = (child: Field, quiet?: string): VNode => (
    <FieldView key={child.slot.id} field={child} problems={problems} change={change} quietLabel={quiet} />
  );

  const single = (element: VNode): VNode => (
    <div class="field">
      <label class={labelClass} for={id} dir="auto">
        {label}
      </label>
      {element}
      {notes}
    </div>
  );
  const group = (content: ComponentChildren): VNode => (
    <fieldset
      class="field"
      data-wide
      data-type={quietLabel === undefined ? shape.type : undefined}
      data-invalid={Boolean(problem)}
      tabIndex={-1}
      {...aria}
    >
      <legend class={labelClass} dir="auto">
        {label}
      </legend>
      {content}
      {notes}
    </fieldset>
  );

  switch (field.control) {
    case 'constant':
      if (!problem && (slot.implied || slot.dormant || field.value === undefined)) return null;
      return single(<Constant field={field} attributes={attributes} edit={edit} />);
    case 'box':
      return single(<Box field={field} attributes={attributes} edit={edit} />);
    case 'menu':
      return single(<Menu field={field} attributes={attributes} edit={edit} />);
    case 'check':
      return (
        <div class="field field-boolean">
          <Check field={field} attributes={attributes} edit={edit} label={label} />
          {notes}
        </div>
      );
    case 'checks':
      return group(<Checks field={field} edit={edit} />);
    case 'list':
      return group(<List field={field} edit={edit} change={change} draw={draw} />);
    case 'union':
      return group(<Union field={field} edit={edit} change={change} draw={draw} />);
    default:
      return group(<Group field={field} edit={edit} change={change} draw={draw} />);
  }
}

/** An unticked box is an answer too, and a locked field has its answer. */
function isAskedFor({ control, shape, locked }: Field): boolean {
  return !locked && control !== 'constant' && (control !== 'check' || isConsent(shape));
}

function hintsFor(field: Field): string {
  const { shape, slot, value, defaults = [] } = field;
  const fallback =
    value === undefined && !field.fault && !field.withheld && !slot.dormant && stringOf(shape.schema[FALLBACK]);
  const isInstant = field.control === 'box' && field.box === 'datetime-local' && typeof value === 'string';
  return [
    stringOf(shape.schema.description),
    field.withheld?.note,
    fallback && `Left empty, this is ${isSecret(shape.schema) ? 'its default' : oneLine(fallback, 200)}.`,
    defaults.length > 0 && `Left out, ${oneLine(defaults.join(', '), 600)}.`,
    isInstant && zoneNote(value),
  ]
    .filter(Boolean)
    .join(' ');
}

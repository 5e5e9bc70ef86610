// The controls that are typed into.
import type { VNode } from 'preact';
import { stringOf } from '../../../base/json.ts';
import { NumberBox } from './number-box.tsx';
import type { ControlProps } from './props.ts';
import { isPicker } from './state/boxes.ts';
import { type Edits, type Typed, withEdit } from './state/edits.ts';
import { allFields, type Field } from './state/field.ts';

/** These only pick a keyboard. Inputs of these types would change the text, as by writing a domain in Punycode. */
const INPUT_MODES = new Map<unknown, 'email' | 'url'>([
  ['email', 'email'],
  ['uri', 'url'],
]);
const HEX_COLOR = /^#[\da-f]{6}$/i;

type BoxField = Field & { control: 'box' };

function typedIn(input: HTMLInputElement, { box }: BoxField): Typed {
  return { box, text: input.value, unreadable: input.validity.badInput };
}

function hasUnreportedInput(input: HTMLInputElement, { unreadable = false }: BoxField): boolean {
  return input.validity.badInput !== unreadable;
}

/** A picker sends no event between empty and half filled in, so the boxes themselves are asked before submitting. */
export function withUnreportedInput(edits: Edits, form: Field, element: HTMLElement): Edits {
  const fields = new Map(allFields(form).map((field) => [field.slot.id, field]));
  return [...element.querySelectorAll<HTMLInputElement>('[data-field]')].reduce((all, input) => {
    const field = fields.get(input.dataset.field as string);
    if (field?.control !== 'box' || !hasUnreportedInput(input, field)) return all;
    return withEdit(all, field.slot, { typed: typedIn(input, field) });
  }, edits);
}

export function Box({ field, attributes, edit }: ControlProps<'box'>): VNode {
  const { box, text, locked, shape, slot } = field;
  const onInput = ({ currentTarget }: Event): void =>
    edit({ typed: typedIn(currentTarget as HTMLInputElement, field) });
  const notice = (event: Event): void => {
    if (hasUnreportedInput(event.currentTarget as HTMLInputElement, field)) onInput(event);
  };
  const shared = { ...attributes, class: 'input', 'data-field': slot.id, value: text, readOnly: locked, onInput };
  const watched = { ...shared, onKeyUp: notice, onBlur: notice };

  if (box === 'json')
    return <textarea {...shared} class="input field-json" rows={3} placeholder="JSON" spellcheck={false} />;
  if (box === 'lines') return <textarea {...shared} dir="auto" rows={3} />;
  if (box === 'password') return <input {...shared} type="password" />;
  if (isPicker(box))
    return <input {...watched} type={box as 'date'} step={box === 'date' ? undefined : timeStep(field)} />;
  if (box === 'number') return <NumberBox field={field} input={shared} edit={edit} />;
  if (shape.schema.format === 'color' || stringOf(shape.schema.pattern)?.startsWith('^#')) {
    return (
      <div class="field-pair">
        <input
          disabled={locked}
          onInput={onInput}
          type="color"
          class="input"
          aria-label="Pick a colour"
          value={HEX_COLOR.test(text) ? text : '#000000'}
        />
        <input {...shared} placeholder="#rrggbb" />
      </div>
    );
  }
  const inputMode = INPUT_MODES.get(shape.schema.format);
  return <input {...shared} dir="auto" type="text" inputMode={inputMode} autocapitalize={inputMode && 'off'} />;
}

/** A picker offers seconds, or their fractions, only if its step asks for them. */
function timeStep({ initial }: BoxField): number | undefined {
  const seconds = Number(/\d\d:\d\d:([\d.]+)/.exec(stringOf(initial) ?? '')?.[1]);
  return seconds ? (Number.isInteger(seconds) ? 1 : 0.001) : undefined;
}

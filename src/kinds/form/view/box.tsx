// The controls that are typed into.
import type { VNode } from 'preact';
import { stringOf } from '../../../base/json.ts';
import { isPicker, numberText } from './state/boxes.ts';
import { type Edits, type Typed, withEdit } from './state/edits.ts';
import { allFields, type ControlProps, type Field } from './state/field.ts';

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

// A text input, since the browser's number input drops the keys that it does not know: 1,5 would become 15.

interface NumberProps extends Omit<ControlProps<'box'>, 'attributes'> {
  /** The attributes that every box has. */
  input: object;
}

function NumberBox({ field, input, edit }: NumberProps): VNode {
  const { label, locked, fault } = field;
  const value = typeof field.value === 'number' ? field.value : undefined;
  const { min, max, step } = rangeOf(field);
  const put = (number: string): void => edit({ typed: { box: 'number', text: numberText(number) } });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!/^Arrow(Up|Down)$/.test(event.key) || event.isComposing || locked || (fault && field.text)) return;
    event.preventDefault();
    // The browser steps in decimal, and keeps within the bounds.
    const stepper = document.createElement('input');
    for (const [name, each] of Object.entries({ type: 'number', min, max, step, value }))
      if (each !== undefined) stepper.setAttribute(name, String(each));
    stepper.stepUp(event.key === 'ArrowUp' ? 1 : -1);
    put(stepper.value);
  };
  const box = (
    <input
      {...input}
      type="text"
      role="spinbutton"
      // A phone's decimal keypad may have no minus sign.
      inputMode={min !== undefined && min >= 0 ? 'decimal' : undefined}
      autocomplete="off"
      // Sized for the prefilled value, so that the slider does not move while it is dragged.
      size={Math.max(6, String(field.initial ?? '').length)}
      aria-valuenow={value}
      aria-valuemin={min}
      aria-valuemax={max}
      onKeyDown={onKeyDown}
    />
  );
  if (min === undefined || max === undefined || min >= max) return box;
  const slider = { min, max, step: step ?? 10 ** Math.floor(Math.log10((max - min) / 100)), value: value ?? min };
  return (
    <div class="field-pair">
      <input
        {...slider}
        type="range"
        aria-label={`${label}, slider`}
        tabIndex={-1}
        disabled={locked}
        data-empty={value === undefined}
        onInput={({ currentTarget }) => put(currentTarget.value)}
      />
      {box}
    </div>
  );
}

function rangeOf({ shape: { type, schema } }: Field): Record<'min' | 'max' | 'step', number | undefined> {
  const step = Number(schema.multipleOf) || (type === 'integer' ? 1 : undefined);
  // Zod bounds every integer by the safe range, which is no range to show.
  const [min, max] = [schema.minimum, schema.maximum].map((bound) =>
    typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  // A browser counts steps from the least value, and a schema from zero.
  const first = step && min ? Number((Math.ceil(min / step - 1e-9) * step).toPrecision(15)) : min;
  return { min: first, max, step };
}

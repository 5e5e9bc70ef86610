// A text input, since the browser's number input drops the keys that it does not know: 1,5 would become 15.
import type { VNode } from 'preact';
import type { ControlProps } from './props.ts';
import type { Field } from './state/field.ts';
import { numberText } from './state/numbers.ts';

interface NumberProps extends Omit<ControlProps<'box'>, 'attributes'> {
  /** The attributes that every box has. */
  input: object;
}

export function NumberBox({ field, input, edit }: NumberProps): VNode {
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

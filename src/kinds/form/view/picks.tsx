// The controls that are ticked or chosen from.
import type { VNode } from 'preact';
import { listOf, stringOf } from '../../../base/json.ts';
import { isConsent, type Option } from '../schema.ts';
import { isSecret } from '../secrets.ts';
import { same } from './check/faults.ts';
import { AddButton } from './nesting.tsx';
import { type ControlProps, mayBeEmpty } from './state/field.ts';

/** A box has two states. One that may also have no value says when it has none, and offers the way back. */
export function Check({ field, attributes, edit, label }: ControlProps<'check'> & { label: string }): VNode {
  const { value, locked, slot, shape } = field;
  const hasThirdState = mayBeEmpty(field) && !isConsent(shape) && !slot.dormant;
  const clear = (): void => {
    document.getElementById(attributes.id)?.focus();
    edit({ picked: { value: undefined } });
  };
  return (
    <div class="row">
      <label class="field-check">
        <input
          {...attributes}
          type="checkbox"
          checked={value === true}
          disabled={locked}
          onChange={({ currentTarget }) => edit({ picked: { value: currentTarget.checked } })}
        />
        <bdi class={attributes['aria-required'] ? 'mandatory' : undefined}>{label}</bdi>
      </label>
      {hasThirdState && value == null && <span class="hint">Not set</span>}
      {hasThirdState && value != null && !locked && (
        <button type="button" class="link field-clear" onClick={clear}>
          Clear<span class="visually-hidden"> {label}</span>
        </button>
      )}
    </div>
  );
}

export function Constant({ field: { value = null, shape }, attributes }: ControlProps<'constant'>): VNode {
  const text = stringOf(value) ?? JSON.stringify(value);
  const shared = { ...attributes, class: 'input', dir: 'auto', value: text, readOnly: true } as const;
  if (isSecret(shape.schema)) return <input {...shared} type="password" />;
  return /[\r\n]/.test(text) ? <textarea {...shared} rows={3} /> : <input {...shared} />;
}

export function Menu({ field, attributes, edit }: ControlProps<'menu'>): VNode {
  const { options, value, locked } = field;
  const chosen = options.findIndex((option) => same(option.value, value));
  return (
    <select
      {...attributes}
      class="input"
      value={chosen}
      disabled={locked}
      onChange={({ currentTarget }) => edit({ picked: { value: options[Number(currentTarget.value)]?.value } })}
    >
      {(chosen < 0 || mayBeEmpty(field)) && <option value={-1}>{mayBeEmpty(field) ? 'None' : 'Choose…'}</option>}
      {options.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Checks({ field, edit }: Omit<ControlProps<'checks'>, 'attributes'>): VNode {
  const { options, items, locked, label, shape } = field;
  const chosen = listOf(field.value).flatMap((value) => options.find((option) => same(option.value, value)) ?? []);
  const toggle = (option: Option): void => {
    const next = chosen.includes(option) ? chosen.filter((each) => each !== option) : [...chosen, option];
    edit({ picked: { value: next.map(({ value }) => value) } });
  };
  const isInOrder = options
    .filter((option) => chosen.includes(option))
    .every((option, index) => option === chosen[index]);
  const mayRepeat = !locked && shape.schema.uniqueItems !== true && !(items.length >= Number(shape.schema.maxItems));
  return (
    <>
      <div class="row field-choices">
        {options.map((option, index) => (
          <label key={index} class="field-check">
            <input
              type="checkbox"
              checked={chosen.includes(option)}
              disabled={locked}
              onChange={() => toggle(option)}
            />
            <bdi>{option.label}</bdi>
          </label>
        ))}
        {mayRepeat && <AddButton label={label} onClick={() => edit({ items: [...items, { key: items.length }] })} />}
      </div>
      {!isInOrder && <p class="hint">In this order: {chosen.map((option) => option.label).join(', ')}</p>}
    </>
  );
}

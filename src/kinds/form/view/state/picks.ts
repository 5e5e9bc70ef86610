// Fields that are ticked or chosen from a menu.

import { type Json, listOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import type { Option, Shape } from '../../schema.ts';
import { same, UNTICKED } from '../check/faults.ts';
import { type Basis, type Content, mayBeEmpty, nothing } from './field.ts';

function picked({ edit, initial }: Basis): Json | undefined {
  return edit.picked ? edit.picked.value : initial;
}

export function readCheck(basis: Basis): Content {
  const value = picked(basis);
  if (typeof value === 'boolean') return { control: 'check', value };
  return { control: 'check', ...(mayBeEmpty(basis) ? nothing(basis) : { value: false }) };
}

/** Neither a default nor a prefilled value ticks it, unless it is read-only and so only on show. */
export function readConsent(basis: Basis): Content {
  if (basis.locked ? basis.initial === true : basis.edit.picked?.value === true)
    return { control: 'check', value: true };
  return { control: 'check', ...(mayBeEmpty(basis) ? nothing(basis) : { fault: UNTICKED }) };
}

/** A prefilled value that is no longer an option is offered too, so that it shows and another can be picked. */
export function withUnlisted(shape: Shape, initial: Json | undefined): Shape {
  if (!('options' in shape)) return shape;
  const unlisted = [...new Set(shape.type === 'choice' ? [initial ?? null] : listOf(initial))]
    .filter((value) => typeof value !== 'object' && !shape.options.some((option) => option.value === value))
    .map((value) => ({ value, label: `${oneLine(JSON.stringify(value), 60)} (not listed)` }));
  return { ...shape, options: [...shape.options, ...unlisted] };
}

export function readMenu(basis: Basis, options: Option[]): Content {
  const chosen = options.find(({ value }) => same(value, picked(basis)));
  return { control: 'menu', options, ...(chosen ? { value: chosen.value } : nothing(basis)) };
}

/** A constant that may be left out is drawn as a menu of it and None. */
export function readConstant(basis: Basis, value: Json): Content {
  if (basis.slot.implied || value === null || !mayBeEmpty(basis)) {
    const isLeftOut = value === null && !basis.slot.required && basis.initial === undefined;
    return { control: 'constant', value: isLeftOut ? undefined : value };
  }
  return readMenu(basis, [{ value, label: oneLine(value, 60) }]);
}

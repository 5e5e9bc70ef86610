// Fields that are ticked or chosen from a menu.

import { type Json, listOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import type { FieldShape, Option } from '../../schema.ts';
import { same, UNTICKED } from '../check/faults.ts';
import { type Content, type FieldFacts, mayBeEmpty, nothing } from './field.ts';

function picked({ edit, initial }: FieldFacts): Json | undefined {
  return edit.picked ? edit.picked.value : initial;
}

export function readCheck(facts: FieldFacts): Content {
  const value = picked(facts);
  if (typeof value === 'boolean') return { control: 'check', value };
  return { control: 'check', ...(mayBeEmpty(facts) ? nothing(facts) : { value: false }) };
}

/** Neither a default nor a prefilled value ticks it, unless it is read-only and so only on show. */
export function readConsent(facts: FieldFacts): Content {
  if (facts.locked ? facts.initial === true : facts.edit.picked?.value === true)
    return { control: 'check', value: true };
  return { control: 'check', ...(mayBeEmpty(facts) ? nothing(facts) : { fault: UNTICKED }) };
}

/** A prefilled value that is no longer an option is offered too, so that it shows and another can be picked. */
export function withUnlisted(shape: FieldShape, initial: Json | undefined): FieldShape {
  if (!('options' in shape)) return shape;
  const unlisted = [...new Set(shape.type === 'choice' ? [initial ?? null] : listOf(initial))]
    .filter((value) => typeof value !== 'object' && !shape.options.some((option) => option.value === value))
    .map((value) => ({ value, label: `${oneLine(JSON.stringify(value), 60)} (not listed)` }));
  return { ...shape, options: [...shape.options, ...unlisted] };
}

export function readMenu(facts: FieldFacts, options: Option[]): Content {
  const chosen = options.find(({ value }) => same(value, picked(facts)));
  return { control: 'menu', options, ...(chosen ? { value: chosen.value } : nothing(facts)) };
}

/** A constant that may be left out is drawn as a menu of it and None. */
export function readConstant(facts: FieldFacts, value: Json): Content {
  if (facts.slot.implied || value === null || !mayBeEmpty(facts)) {
    const isLeftOut = value === null && !facts.slot.required && facts.initial === undefined;
    return { control: 'constant', value: isLeftOut ? undefined : value };
  }
  return readMenu(facts, [{ value, label: oneLine(value, 60) }]);
}

import type { Json } from '../../../../base/json.ts';
import { listOf } from '../../../../base/json.ts';
import type { Option } from '../../schema.ts';
import { REQUIRED } from '../check/faults.ts';
import { same } from '../check/values.ts';
import { type Item, innerId } from './edits.ts';
import { emptyList } from './empty.ts';
import { type Basis, type Content, type Field, type Form, innerSlot, type Slot } from './field.ts';

function itemsOf(values: Json[]): Item[] {
  return values.map((given, key) => ({ key, given }));
}

export function readList(basis: Basis, item: Json, form: Form): Content {
  const { id, path, around } = basis.slot;
  const items = basis.edit.items ?? itemsOf(listOf(basis.initial));
  const shared: Pick<Slot, 'around'> = { around: [...around, [id, { items }]] };
  const children = items.map(({ key, given }, index) => {
    const place = { ...shared, id: innerId(id, key), name: '', path: [...path, String(index)] };
    return filledIn(form.read(innerSlot(basis, { ...place, schema: item, required: true, given })));
  });
  const reading = items.length > 0 ? { value: valuesOf(children) } : emptyList(basis, form.root);
  return { control: 'list', items, children, ...reading };
}

/** Check boxes, in the order in which they were ticked. They cannot show a repeat, so that takes a list of menus. */
export function readChecks(basis: Basis, options: Option[], item: Json, form: Form): Content {
  const { edit, initial } = basis;
  const offered = (value: Json): boolean => options.some((option) => same(option.value, value));
  const chosen = listOf(edit.picked ? edit.picked.value : initial).filter(offered);
  const repeats = chosen.some((value, index) => chosen.findIndex((each) => same(each, value)) < index);
  if (edit.items || repeats) return readList(basis, item, form);
  const reading = chosen.length > 0 ? { value: chosen } : emptyList(basis, form.root);
  return { control: 'checks', options, items: itemsOf(chosen), ...reading };
}

/** For a field that cannot be left out, such as a place before the end of a list: JSON has no gaps. */
export function filledIn(field: Field): Field {
  return field.value === undefined ? { ...field, fault: field.fault ?? REQUIRED } : field;
}

/** A form with a gap is never sent. Until then, null keeps the later items in their places. */
export function valuesOf(items: Field[]): Json[] {
  return items.map(({ value }) => value ?? null);
}

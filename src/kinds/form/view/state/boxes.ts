// Fields that are typed into.

import type { Json } from '../../../../base/json.ts';
import { stringOf } from '../../../../base/json.ts';
import type { Schema } from '../../flatten.ts';
import { accepts } from '../check/faults.ts';
import { defaultsInside } from './defaults.ts';
import type { BoxType, Typed } from './edits.ts';
import { emptyText, nothing } from './empty.ts';
import type { Basis, Content, Reading } from './field.ts';
import { numberText, readJson, readNumber } from './numbers.ts';
import { type Picker, pickerText, spellings } from './times.ts';

const PICKERS = new Map<Json | undefined, Picker>([
  ['date', 'date'],
  ['time', 'time'],
  ['date-time', 'datetime-local'],
]);

const UNREADABLE: Partial<Record<BoxType, string>> = {
  date: 'This date is not complete, or does not exist.',
  time: 'This time is not complete.',
  'datetime-local': 'This date and time is not complete, or does not exist.',
};

export function readBox(basis: Basis, root: Schema): Content {
  const typed = typedInto(basis);
  const shown = typed ?? atStart(basis);
  return { control: 'box', ...shown, ...reading({ ...basis, edit: typed ? { typed } : {} }, shown, root) };
}

export function isPicker(box: BoxType): box is Picker {
  return box === 'date' || box === 'time' || box === 'datetime-local';
}

/** What was typed stays in its box, unless the field now takes another type of value. */
function typedInto({ shape: { type }, edit: { typed } }: Basis): Typed | undefined {
  if (!typed || typed.box === 'json') return typed;
  return (typed.box === 'number' ? type === 'number' || type === 'integer' : type === 'string') ? typed : undefined;
}

function atStart({ slot, shape: { type, schema, nullable }, initial }: Basis): Typed {
  if (type === 'number' || type === 'integer') return { box: 'number', text: numberText(String(initial ?? '')) };
  if (type !== 'string') {
    const needsObject = schema.type === 'object' && slot.required && !nullable && !slot.dormant;
    if (initial === undefined && needsObject) return { box: 'json', text: '{}' };
    const isEmpty = initial === undefined || (initial === null && nullable);
    return { box: 'json', text: isEmpty ? '' : JSON.stringify(initial, undefined, 2) };
  }
  const text = stringOf(initial) ?? '';
  const picker = PICKERS.get(schema.format);
  const picked = picker && text && pickerText(picker, text);
  if (picker && picked !== undefined) return { box: picker, text: picked };
  if (schema.format === 'password') return { box: 'password', text };
  const isLong =
    /^(textarea|multi-?line)$/.test(String(schema.format)) ||
    schema.contentMediaType ||
    Number(schema.maxLength) > 255 ||
    /[\r\n]/.test(text);
  return isLong ? { box: 'lines', text: text.replace(/\r\n?/g, '\n') } : { box: 'line', text };
}

function reading(basis: Basis, { box, text, unreadable }: Typed, root: Schema): Reading {
  const { slot, initial, edit } = basis;
  if (unreadable) return { fault: UNREADABLE[box] };
  if (box === 'json' && text.trim() === '') return nothing(basis);
  if (box === 'json') {
    const read = readJson(text);
    return { ...read, defaults: defaultsInside(read.value ?? null, slot.schema, root) };
  }
  if (box === 'number') return text.trim() ? readNumber(text) : nothing(basis);
  const prefilled = stringOf(initial);
  if (isPicker(box)) {
    if (!text) return nothing(basis);
    const found = spellings(box, text, prefilled);
    if ('fault' in found) return found;
    const ways = prefilled && pickerText(box, prefilled) === text ? [prefilled, ...found] : found;
    return { value: ways.find((way) => accepts(way, slot.schema, root)) ?? ways[0] };
  }
  if (!text) return emptyText(basis, root);
  if (!edit.typed) return { value: initial };
  // A browser gives every line break as \n, which would rewrite each line of a Windows file.
  const hasWindowsBreaks = prefilled?.includes('\r\n') && !/(?<!\r)\n/.test(prefilled);
  return { value: hasWindowsBreaks ? text.replaceAll('\n', '\r\n') : text };
}

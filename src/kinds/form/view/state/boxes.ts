// Reads the fields that are typed into: text, numbers, dates and JSON.
import { isObject, type Json, listOf, objectOf, own, stringOf } from '../../../../base/json.ts';
import { messageOf, oneLine } from '../../../../base/text.ts';
import type { Schema } from '../../flatten.ts';
import { shapeOf } from '../../schema.ts';
import { isSecret } from '../../secrets.ts';
import { FALLBACK } from '../../types.ts';
import { accepts } from '../check/faults.ts';
import { matches } from '../check/texts.ts';
import type { BoxType, Typed } from './edits.ts';
import { type Content, emptyText, type FieldFacts, nothing, type Reading } from './field.ts';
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

export function readBox(facts: FieldFacts, root: Schema): Content {
  const typed = typedInto(facts);
  const shown = typed ?? atStart(facts);
  return { control: 'box', ...shown, ...reading({ ...facts, edit: typed ? { typed } : {} }, shown, root) };
}

export function isPicker(box: BoxType): box is Picker {
  return box === 'date' || box === 'time' || box === 'datetime-local';
}

/** What was typed stays in its box, unless the field now takes another type of value. */
function typedInto({ shape: { type }, edit: { typed } }: FieldFacts): Typed | undefined {
  if (!typed || typed.box === 'json') return typed;
  return (typed.box === 'number' ? type === 'number' || type === 'integer' : type === 'string') ? typed : undefined;
}

function atStart({ slot, shape: { type, schema, nullable }, initial }: FieldFacts): Typed {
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

function reading(facts: FieldFacts, { box, text, unreadable }: Typed, root: Schema): Reading {
  const { slot, initial, edit } = facts;
  if (unreadable) return { fault: UNREADABLE[box] };
  if (box === 'json' && text.trim() === '') return nothing(facts);
  if (box === 'json') {
    const read = readJson(text);
    return { ...read, defaults: defaultsInside(read.value ?? null, slot.schema, root) };
  }
  if (box === 'number') return text.trim() ? readNumber(text) : nothing(facts);
  const prefilled = stringOf(initial);
  if (isPicker(box)) {
    if (!text) return nothing(facts);
    const found = spellings(box, text, prefilled);
    if ('fault' in found) return found;
    const ways = prefilled && pickerText(box, prefilled) === text ? [prefilled, ...found] : found;
    return { value: ways.find((way) => accepts(way, slot.schema, root)) ?? ways[0] };
  }
  if (!text) return emptyText(facts, root);
  if (!edit.typed) return { value: initial };
  // A browser gives every line break as \n, which would rewrite each line of a Windows file.
  const hasWindowsBreaks = prefilled?.includes('\r\n') && !/(?<!\r)\n/.test(prefilled);
  return { value: hasWindowsBreaks ? text.replaceAll('\n', '\r\n') : text };
}

// Reads numbers only where the tool would get the very digits that were typed.

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/gi;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const DECIMAL_MARK = (0.5).toLocaleString().includes(',') ? ',' : '.';

/** A number as its box shows it. */
export function numberText(number: number | string): string {
  return String(number).replace('.', DECIMAL_MARK);
}

/** Either decimal mark will do, except one that separates thousands in the person's language and may do so here. */
export function readNumber(typed: string): Reading {
  // Pasted text may have a true minus sign, and East Asian keyboards give wide digits.
  const text = typed
    .trim()
    .replace('−', '-')
    .replace(/[＋-９]/g, (wide) => wide.normalize('NFKC'));
  const plain = text.replace(',', '.');
  if (!NUMBER.test(plain)) return { fault: `Enter a number, such as 1200 or ${numberText(1.5)}.` };
  if (MAYBE_THOUSANDS.test(text) && !text.includes(DECIMAL_MARK))
    return { fault: `This can be read in two ways. Write ${plain.replace('.', '')} or ${numberText(Number(plain))}.` };
  return isExact(plain) ? { value: Number(plain) } : { fault: inexact(text) };
}

export function readJson(text: string): Reading {
  try {
    const value = JSON.parse(text);
    const rounded = text.match(STRING_OR_NUMBER)?.find((token) => !token.startsWith('"') && !isExact(token));
    return rounded ? { fault: inexact(rounded) } : { value };
  } catch (error) {
    return { fault: `This is not JSON: ${messageOf(error)}` };
  }
}

function inexact(text: string): string {
  return `${oneLine(text, 40)} has too many digits to be sent exactly.`;
}

function isExact(text: string): boolean {
  const number = Number(text);
  return Number.isFinite(number) && significantDigits(text) === significantDigits(String(number));
}

/** Rounding never moves the point without changing the digits too, so the exponent need not be compared. */
function significantDigits(text: string): string {
  return text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
}

// Finds the defaults that the tool would fill in, inside a value that is written as JSON.

/** A union may be its own branch. */
const MAX_UNIONS = 8;

/** Each reads like `ann.shell is "/bin/sh"`. */
function defaultsInside(value: Json, given: Json | undefined, root: Schema): string[] {
  if (typeof value !== 'object' || value === null || !isObject(given)) return [];
  const schema = schemaTakenFor(value, given, root);
  const inner = Object.entries(value).flatMap(([key, item]) =>
    defaultsInside(item, memberSchema(value, key, schema), root).map((each) => `${key}.${each}`),
  );
  if (!isObject(value)) return inner;
  const missing = Object.entries(objectOf(schema.properties)).filter(([name]) => !Object.hasOwn(value, name));
  return [...missing.flatMap(([name, each]) => describeDefault(name, shapeOf(each, root).schema)), ...inner];
}

function describeDefault(name: string, schema: Schema): string[] {
  const text = schema.default == null ? stringOf(schema[FALLBACK]) : JSON.stringify(schema.default);
  return text === undefined ? [] : [`${name} is ${isSecret(schema) ? 'its default' : oneLine(text, 60)}`];
}

/** A tool takes the first branch that fits. */
function schemaTakenFor(value: Json, given: Json, root: Schema): Schema {
  let shape = shapeOf(given, root);
  for (let depth = 0; shape.type === 'union' && depth < MAX_UNIONS; depth++)
    shape = shapeOf(shape.branches.find((branch) => accepts(value, branch, root)) ?? {}, root);
  return shape.schema;
}

function memberSchema(value: Json, key: string, schema: Schema): Json | undefined {
  const { prefixItems, items, additionalItems, properties, patternProperties, additionalProperties } = schema;
  if (Array.isArray(value)) return listOf(prefixItems ?? items)[Number(key)] ?? additionalItems ?? items;
  const patterned = Object.entries(objectOf(patternProperties)).find(([source]) => matches(key, source));
  return own(objectOf(properties), key) ?? patterned?.[1] ?? additionalProperties;
}

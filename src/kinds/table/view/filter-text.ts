// Reads what a person types over a column. What cannot be read is said, and never looked for as text by mistake.
import { isTemporal } from '../../../data/column-info.ts';
import type { FilterOperator, Operand } from '../../../data/query.ts';
import { typeClause } from '../../../data/type-errors.ts';
import { spanOf } from '../../../data/values/operands.ts';
import type { Column } from './columns.ts';
import { roundingOf, typedAmount } from './typed-values.ts';
import type { ViewFilter } from './view-query.ts';

const OPERATORS = new Map(
  Object.entries({ '<': '<', '<=': '<= =< ≤', '>': '>', '>=': '>= => ≥', '=': '= ==', '!=': '!= <> ≠' }).flatMap(
    ([op, spellings]) => spellings.split(' ').map((spelling) => [spelling, op as FilterOperator]),
  ),
);
const CONDITIONS = /((?:[<>=≤≥≠]|!(?==))+)((?:[^<>=≤≥≠!]|!(?!=))*)/g;
const JOINER = /\s*(?:[,;]|&+|\sand)$/i;
const RANGE = /^(.*?)\s*(?:\.{2,3}|…|\s(?:to|[-–—])\s)\s*(.*)$/i;
const DASHED_RANGE = /^(.*?\d\D*?)[-–—](.+)$/;

/** Throws a message for the person. */
export function filtersFrom(typed: string, column: Column): ViewFilter[] {
  const text = typed.trim();
  const { index, type } = column;
  const quoted = /^["“](.+)["”]$/.exec(text)?.[1];
  if (text === '' || quoted) return quoted ? [{ column: index, op: 'contains', value: quoted }] : [];
  const conditions = [...text.matchAll(CONDITIONS)];
  if (conditions[0]?.index === 0) return comparisons(text, conditions, column);
  if (type === 'number' && typedAmount(text, column) !== undefined) return condition('=', text, column);
  const range = rangeIn(text, column);
  if (range) return range;
  // Among numbers, only a word such as TBD can be meant as text.
  if (type === 'number' && /\d/.test(text)) throw unreadable(text, column);
  return [{ column: index, op: 'contains', value: text }];
}

function comparisons(text: string, conditions: RegExpExecArray[], column: Column): ViewFilter[] {
  const [, sign = ''] = conditions[0] ?? [];
  const [first, rest] = [OPERATORS.get(sign), text.slice(sign.length).trim()];
  if (first === '=' || first === '!=') {
    if (rest === '') return [{ column: column.index, op: first === '=' ? 'empty' : 'not empty' }];
    if (column.type === 'text') return condition(first, rest, column);
  }
  return conditions.flatMap(([, spelling = '', operand = '']) => {
    const [op, value] = [OPERATORS.get(spelling), operand.trim().replace(JOINER, '')];
    // After another condition on text, a bare sign is more likely the end of <b> than the start of a comparison.
    const isMarkup = value === '' && column.type === 'text' && conditions.length > 1;
    if (!op || isMarkup || /\sor$|\|/i.test(value)) throw unreadable(text, column);
    return value === '' ? [] : condition(op, value, column);
  });
}

function rangeIn(text: string, column: Column): ViewFilter[] | undefined {
  const [, from = '', to = ''] = RANGE.exec(text) ?? ((column.type === 'number' && DASHED_RANGE.exec(text)) || []);
  const isOfText = column.type === 'text' || column.type === 'boolean';
  const places = [from, to].map((end) => {
    if (isOfText) return /^-?\d+(\.\d+)?$/.test(end) && text.includes('..') ? Number(end) : undefined;
    return end === '' ? NaN : placeOf(end, column);
  });
  const [least, most] = places;
  if (least === undefined || most === undefined || from + to === '') return undefined;
  const end = isTemporal(column) ? (spanOf(column, to, () => {})?.until ?? most) : most;
  if (least > end) throw new Error(`The range "${text}" for "${column.header}" starts after its end.`);
  return [...(from ? condition('>=', from, column) : []), ...(to ? condition('<=', to, column) : [])];
}

function placeOf(text: string, column: Column): number | undefined {
  return column.type === 'number' ? typedAmount(text, column) : spanOf(column, text, () => {})?.from;
}

function condition(op: FilterOperator, text: string, column: Column): ViewFilter[] {
  const filter = (sign: FilterOperator, value: Operand): ViewFilter => ({ column: column.index, op: sign, value });
  if (column.type === 'text') return [filter(op, text)];
  const place = placeOf(text, column);
  if (place === undefined) {
    // A word among the values, such as TBD, can be asked for.
    if ((op === '=' || op === '!=') && !/\d/.test(text)) return [filter(op, text)];
    throw unreadable(text, column);
  }
  if (column.type !== 'number') return [filter(op, text)];
  const half = op === '=' ? roundingOf(column, place) : 0;
  if (half === 0) return [filter(op, Math.abs(place) > Number.MAX_SAFE_INTEGER ? String(place) : place)];
  const edge = (amount: number): number => Number(amount.toPrecision(15));
  return [filter('>=', edge(place - half)), filter('<', edge(place + half))];
}

function unreadable(text: string, column: Column): Error {
  const forms = isTemporal(column) ? '>=2024-03 or 2024-03-01..2024-03-15' : '>100, >100 <700 or 100..700';
  const clause = typeClause({ ...column, name: column.header });
  return new Error(`${clause}, and "${text}" does not fit it. Type ${forms}, or put text to look for in quotes.`);
}

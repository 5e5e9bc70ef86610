// Reads what a person types over a column. What cannot be read is said, and never looked for as text by mistake.
import { isTemporal } from '../../../data/column-info.ts';
import { typeClause } from '../../../data/messages.ts';
import type { FilterOperator, Operand } from '../../../data/query.ts';
import { spanOf } from '../../../data/values/operands.ts';
import type { Column } from './columns.ts';
import { isOrdered } from './figures.ts';
import { typedValue } from './typed-values.ts';
import type { ViewFilter } from './view-query.ts';

const OPERATORS = new Map(
  Object.entries({ '<': '<', '<=': '<= =< ≤', '>': '>', '>=': '>= => ≥', '=': '= ==', '!=': '!= <> ≠' }).flatMap(
    ([op, spellings]) => spellings.split(' ').map((spelling) => [spelling, op as FilterOperator]),
  ),
);
const CONDITIONS = /((?:[<>=≤≥≠]|!(?==))+)((?:[^<>=≤≥≠!]|!(?!=))*)/g;
const JOINER = /\s*(?:[,;]|&+|\sand)$/i;
const RANGE = /^(.*?)\s*(?:\.{2,3}|…|\s(?:to|[-–—])\s)\s*(.*)$/i;
const RANGE_IN_TEXT = /^(-?\d+(?:\.\d+)?) *\.\. *(-?\d+(?:\.\d+)?)$/;

type Condition = [op: FilterOperator, text: string];

/** Throws a message for the person. `notes` say how values were read that could have meant something else. */
export function filtersFrom(typed: string, column: Column): { filters: ViewFilter[]; notes: string[] } {
  const filters: ViewFilter[] = [];
  const notes: string[] = [];
  const add = (op: FilterOperator, value: Operand): unknown =>
    filters.push({ column: column.index, op, ...(value !== '' && { value }) });
  for (const [op, text] of conditionsIn(typed.trim(), column)) {
    const isText = column.type === 'text' || op === 'contains' || text === '';
    const read = isText ? { value: text } : typedValue(text, column);
    // A word among the values, such as TBD, can be asked for.
    if (!read && (/\d/.test(text) || (op !== '=' && op !== '!='))) throw unreadable(text, column);
    const { value = text, edges, note } = read ?? {};
    if (note) notes.push(note);
    if (!edges || op === '!=') add(op, value);
    else {
      if (op !== '<' && op !== '<=') add('>=', edges[op === '>' ? 1 : 0]);
      if (op !== '>' && op !== '>=') add('<', edges[op === '<' ? 0 : 1]);
    }
  }
  return { filters, notes };
}

function conditionsIn(text: string, column: Column): Condition[] {
  const quoted = /^["“](.+)["”]$/.exec(text)?.[1];
  if (text === '' || quoted) return quoted ? [['contains', quoted]] : [];
  const signed = [...text.matchAll(CONDITIONS)];
  if (signed[0]?.index === 0) return comparisons(text, signed, column);
  if (isOrdered(column) && typedValue(text, column)) return [['=', text]];
  const [from, to] = endsOf(text, column) ?? [];
  if (from || to) {
    if (from && to && runsBackwards(from, to, column)) {
      throw new Error(`The range "${text}" for "${column.header}" starts after its end.`);
    }
    return [
      ['>=', from],
      ['<=', to],
    ].filter((condition): condition is Condition => Boolean(condition[1]));
  }
  // Among numbers, only a word such as TBD can be meant as text.
  if (column.type === 'number' && /\d/.test(text)) throw unreadable(text, column);
  return [['contains', text]];
}

function comparisons(text: string, signed: RegExpExecArray[], column: Column): Condition[] {
  const [, sign = ''] = signed[0] ?? [];
  const [first, rest] = [OPERATORS.get(sign), text.slice(sign.length).trim()];
  if (first === '=' || first === '!=') {
    if (rest === '') return [[first === '=' ? 'empty' : 'not empty', '']];
    if (column.type === 'text') return [[first, rest]];
  }
  return signed.flatMap(([, spelling = '', operand = '']): Condition[] => {
    const [op, value] = [OPERATORS.get(spelling), operand.trim().replace(JOINER, '')];
    // After another condition on text, a bare sign is more likely the end of <b> than the start of a comparison.
    const isMarkup = value === '' && column.type === 'text' && signed.length > 1;
    if (!op || isMarkup || /\sor$|\|/i.test(value)) throw unreadable(text, column);
    return value === '' ? [] : [[op, value]];
  });
}

/** The ends of a range, which need not both be readable. A bare dash makes one only after a whole value. */
function endsOf(text: string, column: Column): string[] | undefined {
  if (!isOrdered(column)) return RANGE_IN_TEXT.exec(text)?.slice(1);
  const marked = /\d/.test(text) ? RANGE.exec(text) : undefined;
  if (marked) return marked.slice(1);
  const splits = [...text.matchAll(/[-–—]/g)]
    .map(({ index }) => [text.slice(0, index).trim(), text.slice(index + 1).trim()] as [string, string])
    .filter(([from]) => typedValue(from, column));
  // 2024-03-1 is the start of a date, and not a range from 2024 or from March.
  return splits.find(([, to]) => typedValue(to, column)) ?? splits.findLast(([from]) => !/^\d{4}(-\d\d)?$/.test(from));
}

function runsBackwards(from: string, to: string, column: Column): boolean {
  if (!isOrdered(column)) return Number(from) > Number(to);
  const [start, end] = [from, to].map((text) => spanOf(column, typedValue(text, column)?.value ?? '', () => {}));
  return start !== undefined && end !== undefined && (end.until ? start.from >= end.until : start.from > end.from);
}

function unreadable(text: string, column: Column): Error {
  const forms = isTemporal(column) ? '>=2024-03 or 2024-03-01..2024-03-15' : '>100, >100 <700 or 100..700';
  const clause = typeClause({ ...column, name: column.header });
  return new Error(`${clause}, and "${text}" does not fit it. Type ${forms}, or put text to look for in quotes.`);
}

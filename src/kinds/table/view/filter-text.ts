// Reads what a person types over a column. What cannot be read is said, and never looked for as text by mistake.
import { isTemporal } from '../../../data/column-info.ts';
import { typeClause } from '../../../data/messages.ts';
import type { FilterOperator, Operand } from '../../../data/query.ts';
import { clockText, dayText, MINUTE } from '../../../data/values/calendar.ts';
import { readDate } from '../../../data/values/dates.ts';
import { isSameUnit } from '../../../data/values/numbers.ts';
import { intervalOf, readSignedNumber } from '../../../data/values/operands.ts';
import type { Reading } from '../../../data/values/reading.ts';
import { ROUNDED_DECIMALS, signsOf } from '../../../data/values/write.ts';
import { type Column, isOrdered } from './columns.ts';
import type { ViewFilter } from './query.ts';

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
  const [start, end] = [from, to].map((text) => intervalOf(column, typedValue(text, column)?.value ?? '', () => {}));
  return start !== undefined && end !== undefined && (end.until ? start.from >= end.until : start.from > end.from);
}

function unreadable(text: string, column: Column): Error {
  const forms = isTemporal(column) ? '>=2024-03 or 2024-03-01..2024-03-15' : '>100, >100 <700 or 100..700';
  const clause = typeClause({ ...column, name: column.header });
  return new Error(`${clause}, and "${text}" does not fit it. Type ${forms}, or put text to look for in quotes.`);
}

interface TypedValue {
  /** In a form that has one reading. */
  value: number | string;
  /** The cells that are shown as it, from the first up to just before the second, if those are more than one value. */
  edges?: [from: number | string, until: number | string] | undefined;
  /** How it was read, where the person may have meant something else. */
  note?: string | undefined;
}

/** Reads a number or a date as the person means it: written as their column shows them, and as precise as that. */
function typedValue(given: string, column: Column): TypedValue | undefined {
  const text = given.replace(/\p{Cf}/gu, '').trim();
  if (column.type === 'number') return typedNumber(text, column);
  const reading = column.type === 'boolean' ? undefined : readDate(text, column.writtenIn);
  if (!reading || reading.offset !== undefined) return intervalOf(column, text, () => {}) && { value: text };

  const { format, convention, locale, type } = column;
  const [clock, isUnsure] = meaningOf(reading, convention && !format ? convention === 'day first' : isDayFirst(locale));
  if (clock === undefined) return undefined;
  const day = dayText(clock);
  const note = isUnsure || reading.doubt ? `Read the date in "${text}" as ${day}.` : undefined;
  if (reading.span !== 'moment' || type === 'date')
    return { value: reading.span === 'month' ? day.slice(0, -3) : day, note };
  const length = /:\d\d[.,]\d/.test(text) ? 0 : /:\d\d:/.test(text) ? 1_000 : MINUTE;
  const value = clockText(clock, text);
  return { value, note, edges: length ? [value, clockText(clock + length)] : undefined };
}

function typedNumber(text: string, column: Column): TypedValue | undefined {
  const { unit, convention, isWritten, locale } = column;
  const reading = readSignedNumber(column, text);
  if (!reading || (unit && reading.unit && !isSameUnit(reading.unit, unit))) return undefined;
  const ownComma = signsOf(locale).point === ',';
  const hasComma = isWritten ? convention === 'decimal comma' : ownComma;
  const [typed, isUnsure] = meaningOf(reading, hasComma);
  if (typed === undefined) return undefined;
  const numeral = text.replace(typed === reading.american ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.');
  // A database compares digits that a double would lose.
  const isLong = numeral.length > 15 && Number(numeral) === Math.abs(typed) && numeral !== String(Math.abs(typed));
  if (isLong && !isPercent(column)) return { value: (typed < 0 ? '-' : '') + numeral };
  const number = isPercent(column) ? exact(typed / 100) : typed;
  const decimals = roundedTo(column);
  const half = decimals !== undefined && Number(number.toFixed(decimals)) === number ? 10 ** -decimals / 2 : 0;
  return {
    // A filter refuses a JSON number that may have lost digits.
    value: Math.abs(number) > Number.MAX_SAFE_INTEGER ? String(number) : number,
    edges: half ? [exact(number - half), exact(number + half)] : undefined,
    note: isUnsure && hasComma !== ownComma ? `Read "${text}" as ${typed}, as the column writes numbers.` : undefined,
  };
}

/** The preferred reading if there is one, and whether the other would have fitted too. */
function meaningOf(
  { american, european }: Reading,
  prefersEuropean: boolean,
): [meaning: number | undefined, isUnsure: boolean] {
  const meanings = [...new Set(prefersEuropean ? [european, american] : [american, european])].filter(
    (each) => !Number.isNaN(each),
  );
  return [meanings[0], meanings.length > 1];
}

function isDayFirst(locale: string): boolean {
  const parts = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
  return parts.indexOf('day') < parts.indexOf('month');
}

/** The decimals of a number that the column's format shows. Nothing if no cell has more. */
export function roundedTo(column: Column): number | undefined {
  if (column.type !== 'number' || !column.format || !column.decimals) return undefined;
  const { maximumFractionDigits = Infinity } = new Intl.NumberFormat('en', column.format).resolvedOptions();
  const shown = maximumFractionDigits + (isPercent(column) ? 2 : 0);
  return shown < (column.decimals === ROUNDED_DECIMALS ? 15 : column.decimals) ? shown : undefined;
}

function isPercent({ format }: Column): boolean {
  return (format as Intl.NumberFormatOptions | undefined)?.style === 'percent';
}

function exact(number: number): number {
  return Number(number.toPrecision(15));
}

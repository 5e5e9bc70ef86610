import type { Json } from '../base/json.ts';
import { cellText, isEmpty, naturalKey, numberOf, timeOf } from './cells.ts';
import type { Filter, Query } from './query.ts';

type CellTest = (cell: Json | undefined) => boolean;

const DAY_MS = 24 * 60 * 60 * 1000;

export function rowTest({ search, filters = [] }: Query): (row: Json[]) => boolean {
  const tests = filters.map((filter) => {
    const test = cellTest(filter);
    return (row: Json[]): boolean => test(row[filter.column]);
  });
  const found = search ? contains(search) : undefined;
  return (row) => tests.every((test) => test(row)) && (!found || row.some(found));
}

/** Without regard to case. A number is also found as the view shows it, with separators. */
export function contains(text: string): CellTest {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  const digits = /^[-+\d.,e]+$/.test(text) ? text.replace(/(?<=\d),(?=\d{3})/g, '') : undefined;
  return (cell) =>
    typeof cell === 'number' ? digits !== undefined && String(cell).includes(digits) : pattern.test(cellText(cell));
}

function cellTest({ op, value }: Filter): CellTest {
  if (op === 'contains') return contains(value);
  if (op === 'empty' || op === 'not empty') return (cell) => isEmpty(cell) === (op === 'empty');
  const compare = comparedWith(value);
  if (op === '!=') return (cell) => compare(cell) !== 0;
  return (cell) => {
    const sign = compare(cell);
    return (sign === 0 && op.endsWith('=')) || (sign < 0 && op[0] === '<') || (sign > 0 && op[0] === '>');
  };
}

/** Gives the sign of a cell less `value`, or NaN for a cell of another sort. A date without a time is its whole day. */
function comparedWith(value: string): (cell: Json | undefined) => number {
  const [number, time, key] = [numberOf(value), timeOf(value), naturalKey(value)];
  const byText = (cell: Json | undefined): number =>
    isEmpty(cell) && value !== '' ? NaN : sign(naturalKey(cellText(cell)), key);
  // Whole numbers past 2^53 arrive as text, and would compare equal as numbers.
  if (/^\d{16,}$/.test(value))
    return (cell) => (/^\d+$/.test(cellText(cell)) ? byText(cell) : sign(numberOf(cell), number));
  if (!Number.isNaN(number)) return (cell) => sign(numberOf(cell), number);
  if (Number.isNaN(time)) return byText;
  const step = value.includes(':') ? 1 : DAY_MS;
  return (cell) => sign(Math.floor(timeOf(cell) / step), Math.floor(time / step));
}

function sign<Value extends number | string>(one: Value, other: Value): number {
  return one < other ? -1 : one > other ? 1 : one === other ? 0 : NaN;
}

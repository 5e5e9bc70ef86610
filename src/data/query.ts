// This folder runs on the server and, for a table that arrived whole, in the viewer.
import { oneLine } from '../base/text.ts';

export const FILTER_OPERATORS = ['=', '!=', '<', '<=', '>', '>=', 'contains', 'empty', 'not empty'] as const;

export type Filter = { column: number; op: (typeof FILTER_OPERATORS)[number]; value: string };
export type Sort = { column: number; descending: boolean };

/** Which rows, in what order. Columns are by index. */
export type Query = { sort?: Sort; search?: string; filters?: Filter[] };

const MAX_FILTERS = 32;
const MAX_TEXT_LENGTH = 500;

type Given = Readonly<Record<string, unknown>>;

/** Checks a query from outside, in which a column is an index or a name. */
export function readQuery({ sort, search, filters }: Given, headers: readonly string[]): Query {
  const readSort = ({ column, descending }: Given): Sort => {
    if (descending != null && typeof descending !== 'boolean') throw new TypeError('descending must be true or false.');
    return { column: readColumn(column, headers), descending: descending === true };
  };
  const readFilter = (filter: unknown): Filter => {
    const { column, op: given, value } = readObject('A filter', filter, 'column, op and value');
    const op = FILTER_OPERATORS.find((each) => each === given);
    if (!op) throw new TypeError(`A filter's op must be one of: ${FILTER_OPERATORS.join(', ')}.`);
    return {
      column: readColumn(column, headers),
      op,
      value: op.endsWith('empty') ? '' : readText("A filter's value", value),
    };
  };
  return {
    ...(sort != null && { sort: readSort(readObject('sort', sort, 'column and descending')) }),
    ...(search != null && search !== '' && { search: readText('search', search) }),
    ...(filters != null && { filters: readList('filters', filters, MAX_FILTERS).map(readFilter) }),
  };
}

export function readColumn(column: unknown, headers: readonly string[]): number {
  if (typeof column === 'number' && headers[column] !== undefined) return column;
  const name = typeof column === 'string' ? column : (JSON.stringify(column) ?? '');
  const exact = headers.indexOf(name);
  const index = exact >= 0 ? exact : headers.findIndex((header) => header.toLowerCase() === name.toLowerCase());
  if (index >= 0) return index;
  const known = headers.slice(0, 50).map((header) => oneLine(header, 60));
  throw new RangeError(`There is no column "${oneLine(name, 60)}". The columns are: ${known.join(', ')}.`);
}

export function readCount(name: string, value: unknown, fallback: number): number {
  if (value == null) return fallback;
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw new TypeError(`${name} must be a whole number from 0 up.`);
}

export function readList(name: string, value: unknown, most: number): unknown[] {
  if (Array.isArray(value) && value.length <= most) return value;
  throw new TypeError(`${name} must be a list of at most ${most} items.`);
}

function readObject(name: string, value: unknown, keys: string): Given {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Given;
  throw new TypeError(`${name} must be an object with ${keys}.`);
}

function readText(name: string, value: unknown): string {
  const text = ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
  if (text !== undefined && text.length <= MAX_TEXT_LENGTH) return text;
  throw new TypeError(`${name} must be text of at most ${MAX_TEXT_LENGTH} characters, or a number.`);
}

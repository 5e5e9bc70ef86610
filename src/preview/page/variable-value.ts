// A template's variable as it is edited. Each item has its own input, so no character has to be escaped.
import { isObject } from '../../base/json.ts';

export type Shape = 'text' | 'list' | 'pairs';

export interface Row {
  key: string;
  value: string;
}

/** It keeps every row whatever its shape, so a change of shape loses nothing. */
export interface Entered {
  shape: Shape;
  rows: Row[];
}

export type Value = string | string[] | Record<string, string>;

export const BLANK_ROW: Row = { key: '', value: '' };

export function enteredFrom(given: unknown, blankShape: Shape): Entered {
  const row = (value: unknown, key = ''): Row => ({ key, value: String(value ?? '') });
  const filled = (shape: Shape, rows: Row[]): Entered => ({ shape, rows: rows.length > 0 ? rows : [BLANK_ROW] });
  if (Array.isArray(given))
    return filled(
      'list',
      given.map((item) => row(item)),
    );
  if (isObject(given))
    return filled(
      'pairs',
      Object.entries(given).map(([key, item]) => row(item, key)),
    );
  return filled(given == null ? blankShape : 'text', [row(given)]);
}

/** Nothing if it is blank, which leaves it out of the URI. */
export function givenValue({ shape, rows }: Entered): Value | undefined {
  if (shape === 'text') return rows[0]?.value || undefined;
  const filled = rows.filter((row) => (shape === 'list' ? row.value : row.key));
  if (filled.length === 0) return undefined;
  return shape === 'list'
    ? filled.map(({ value }) => value)
    : Object.fromEntries(filled.map(({ key, value }) => [key, value]));
}

/** Completion's context takes only strings, so a list or a map is written as RFC 6570 writes a plain one. */
export function asContext(value: Value): string {
  return typeof value === 'string' ? value : (Array.isArray(value) ? value : Object.entries(value).flat()).join(',');
}

import type { Grid } from '../../data/grid.ts';
import type { ColumnDeclaration, TablePayload } from './types.ts';

/** `columns` must describe the first headers, in their order, as `parseTable` arranges. */
export function gridOf({
  headers,
  rows,
  columns = [],
  locale,
  delimiter,
}: Omit<TablePayload<Grid['rows']>, 'title'>): Grid {
  const declared = columns.map((option): ColumnDeclaration => (typeof option === 'string' ? { name: option } : option));
  return {
    headers,
    rows,
    locale,
    delimiter,
    types: declared.map(({ type }) => type ?? null),
    displays: declared.map(({ name: _name, type: _type, ...display }) => display),
  };
}

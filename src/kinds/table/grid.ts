import type { Grid } from '../../data/grid.ts';
import { cellText } from '../../data/values/text.ts';
import type { ColumnDeclaration, TablePayload } from './types.ts';

/** `columns` must describe the first headers, in their order, as `parseTable` arranges. */
export function gridOf(table: Omit<TablePayload<Grid['rows']>, 'title'>): Grid {
  const { headers, rows, columns = [], locale, delimiter, facts } = table;
  const declared = columns.map((option): ColumnDeclaration => (typeof option === 'string' ? { name: option } : option));
  return {
    headers,
    rows,
    locale,
    delimiter,
    types: declared.map(({ type }) => type ?? null),
    locales: declared.map((column) => column.locale),
    displays: declared.map(({ name: _name, type: _type, locale: _locale, ...display }) => display),
    notes: [facts?.caution].flat().map(cellText).filter(Boolean),
  };
}

// Lays a pivot out as a plain table, for the model and for an export.
import type { Json } from '../../base/json.ts';
import type { Arranged, Line } from './arrange.ts';
import type { GroupName, Look, Pivot } from './types.ts';

/** Stands for every value of a field, in a subtotal or a total. */
export const ALL = '(all)';
export const EMPTY = '(empty)';

export interface FlatPivot {
  /** One for each field of the rows, and then one for each column of figures. */
  columns: Look[];
  rows: Json[][];
}

export function flatten({ looks }: Pivot, { rows, columns, values, figureAt }: Arranged): FlatPivot {
  const namesIn = ({ names }: Line, fields: Look[]): string[] =>
    fields.map((_, level) => (level < names.length ? nameText(names[level] as GroupName) : ALL));
  const figures = columns.flatMap((column) =>
    values.map((look) => {
      const needsLabel = values.length > 1 || looks.columns.length === 0;
      return { ...look, label: [...namesIn(column, looks.columns), ...(needsLabel ? [look.label] : [])].join(' / ') };
    }),
  );
  return {
    columns: [...looks.rows.map(({ label }): Look => ({ label, type: 'text' })), ...figures],
    rows: rows.map((row) => [
      ...namesIn(row, looks.rows),
      ...columns.flatMap((column) => values.map((_, value) => figureAt(row.index, column.index, value))),
    ]),
  };
}

/** Quotes tell a name from one that lacks its spaces, and from the words that stand for no name. */
export function nameText(name: GroupName): string {
  const text = String(name ?? '');
  if (text === '') return EMPTY;
  return text !== text.trim() || text === ALL || text === EMPTY ? JSON.stringify(text) : text;
}

/** Such as `Sum of total, with region, city down and year across`. */
export function pivotText({ looks }: Pivot, values: readonly Look[]): string {
  const labels = (each: readonly Look[]): string => each.map(({ label }) => label).join(', ');
  const axes = [
    looks.rows.length > 0 && `${labels(looks.rows)} down`,
    looks.columns.length > 0 && `${labels(looks.columns)} across`,
  ].filter(Boolean);
  return `${values.map(({ label }) => label).join('; ')}${axes.length > 0 ? `, with ${axes.join(' and ')}` : ''}`;
}

// The names of columns in a pivot's layout.
import { readColumn } from '../../data/arguments.ts';
import { termsOf, withColumns } from '../../data/figures.ts';
import type { GroupedField, Layout } from './types.ts';

export function columnsIn({ rows, columns, values }: Layout): string[] {
  return [...rows, ...columns, ...values.flatMap(termsOf)].flatMap(({ column }) => column ?? []);
}

/** A name may differ from its column's in case, accents or spaces. Throws for one that is not among `names`. */
export function withExactNames({ rows, columns, values }: Layout, names: readonly string[]): Layout {
  const exact = (name: string): string => names[readColumn(name, names)] as string;
  const fields = (axis: GroupedField[]): GroupedField[] =>
    axis.map((field) => ({ ...field, column: exact(field.column) }));
  return {
    rows: fields(rows),
    columns: fields(columns),
    values: values.map((value) => ({ ...value, ...withColumns(value, exact) })),
  };
}

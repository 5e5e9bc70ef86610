// The rows of a list inside JSON records each repeat the index and the fields of the record around them. Those columns
// are known by their names, such as `orders[*].total`, since a name lasts through every copy of the rows.
import type { ColumnInfo } from './column-info.ts';
import { repeatedNote } from './messages.ts';

export function isOfParent({ name }: ColumnInfo): boolean {
  // A figure of groups, such as `sum(orders[*].total)`, is no longer the record's own field.
  return /^[^(]*\[\*\]/.test(name);
}

/** The note for an aggregate of a column, if the repeats of a parent's value change it. */
export function parentNotes(op: string, info: ColumnInfo): string[] {
  return isOfParent(info) && !/^(min|max|count|distinct)$/.test(op) ? [repeatedNote(info)] : [];
}

import { oneLine } from '../base/text.ts';
import type { ColumnInfo } from './column-info.ts';
import type { Operand } from './query.ts';

const DATE_FORMS = '"2024", "2024-Q1", "2024-03", "2024-03-15" or "2024-03-15 09:30"';
const FORMS = {
  number: 'a number, such as 1200.5',
  text: 'text',
  date: `a date, such as ${DATE_FORMS}`,
  datetime: `a date, such as ${DATE_FORMS}`,
  boolean: 'true or false',
};

export function quotedName({ name }: ColumnInfo): string {
  return `"${oneLine(name, 60)}"`;
}

/** Such as `"zip" is a text column (02134 has a leading zero)`. */
export function typeClause(column: ColumnInfo): string {
  return `${quotedName(column)} is a ${column.type} column${column.doubt ? ` (${column.doubt})` : ''}`;
}

export function wrongType(column: ColumnInfo, consequence: string): TypeError {
  return new TypeError(`${typeClause(column)}, so ${consequence}.`);
}

export function misfit(column: ColumnInfo, value: Operand): TypeError {
  const unit = column.unit ? ` Its unit is ${column.unit}.` : '';
  const given = oneLine(JSON.stringify(value), 60);
  return new TypeError(`${typeClause(column)}, and ${given} does not fit it. Pass ${FORMS[column.type]}.${unit}`);
}

export function valueMissing(op: string): TypeError {
  return new TypeError(`"${op}" needs a value. To find empty cells, use the op "empty".`);
}

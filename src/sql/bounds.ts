// A filter's value as SQL.
import { isTemporal } from '../data/column-info.ts';
import type { Operand } from '../data/query.ts';
import { clockOfDay, clockText } from '../data/values/calendar.ts';
import type { Span } from '../data/values/operands.ts';
import type { Dialect } from './dialects/dialect.ts';
import type { Field } from './field.ts';
import { FALSE, type Sql, sql } from './fragment.ts';

/** Not every database has times outside these. */
const [FIRST_TIME, END_OF_TIME] = [clockOfDay(1, 1, 1), clockOfDay(10_000, 1, 1)];

/** The conditions under which a cell is below the value, above it, and so on. */
export interface Bounds extends Record<'<' | '<=' | '>' | '>=', Sql> {
  /** The value itself, unless it is a span. */
  point?: Sql;
}

/** For a value that runs from `least` to `most`, with both ends. */
export function between(cell: Sql, least: Sql, most: Sql = least): Bounds {
  return {
    '<': sql`${cell} < ${least}`,
    '>=': sql`${cell} >= ${least}`,
    '<=': sql`${cell} <= ${most}`,
    '>': sql`${cell} > ${most}`,
  };
}

/** With `asShown`, a double that arithmetic left a little off counts as the number that the person sees. */
export function boundsOf(
  field: Field,
  value: Operand,
  { from, until }: Span,
  dialect: Dialect,
  asShown: boolean,
): Bounds {
  const { info, storage, plain } = field;
  const at = (point: Sql): Bounds => ({ ...between(plain, point), point });
  if (isTemporal(info)) {
    const time = (amount: number): Sql =>
      dialect.time(clockText(Math.max(FIRST_TIME, amount), String(value)), storage === 'instant');
    if (until === undefined) return at(time(from));
    const isOpen = until >= END_OF_TIME;
    return {
      ...between(plain, time(from)),
      '<=': isOpen ? sql`${plain} is not null` : sql`${plain} < ${time(until)}`,
      '>': isOpen ? FALSE : sql`${plain} >= ${time(until)}`,
    };
  }
  const noise = asShown && storage === 'double' && from % 1 ? 2 * Number.EPSILON * Math.abs(from) : 0;
  if (noise) return between(plain, dialect.number(String(from - noise)), dialect.number(String(from + noise)));
  // Text may have more digits than its amount.
  const text = String(value).trim();
  return at(dialect.number(/^-?\d+(\.\d+)?$/.test(text) && Number(text) === from ? text : String(from)));
}

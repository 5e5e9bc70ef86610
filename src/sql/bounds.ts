// A filter's value as SQL.
import { isTemporal } from '../data/column-info.ts';
import type { Operand } from '../data/query.ts';
import { clockOfDay, clockText } from '../data/values/calendar.ts';
import { type Span, spanOf } from '../data/values/operands.ts';
import { NOISE, numberWriter, shownAmount } from '../data/values/write-number.ts';
import type { Dialect } from './dialects/dialect.ts';
import type { Field } from './field.ts';
import { allOf, FALSE, list, type Sql, sql } from './fragment.ts';
import { NumberText } from './number-text.ts';

/** Not every database has times outside these. */
const [FIRST_TIME, END_OF_TIME] = [clockOfDay(1, 1, 1), clockOfDay(10_000, 1, 1)];
/** From this size on, what would be noise in a double may be the difference between two whole numbers. */
const LONG_IDS = 1e15;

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
  const hasNoise = asShown && storage === 'double' && info.decimals && Math.abs(from) < LONG_IDS;
  const noise = hasNoise ? NOISE * Math.abs(from) : 0;
  if (noise) return between(plain, dialect.number(String(from - noise)), dialect.number(String(from + noise)));
  // Text may have more digits than its amount.
  const text = String(value).replace(/[\s,'’+]/g, '');
  return at(dialect.number(/^-?\d+(\.\d+)?$/.test(text) && Number(text) === from ? text : String(from)));
}

/** The condition, if any can hold, under which a number of many digits is drawn as one of these: two thirds as 0.6667. */
export function drawnAs(field: Field, values: readonly Operand[], dialect: Dialect): Sql[] {
  const { info, plain } = field;
  if (info.type !== 'number' || !info.decimals) return [];
  const amounts = values
    .flatMap((value) => spanOf(info, value, () => {})?.from ?? [])
    .filter((amount) => !Number.isInteger(amount) && Number.isFinite(amount) && shownAmount(amount) === amount);
  if (amounts.length === 0) return [];
  // Rounding moves a number by less than this, and the range spares writing out most rows.
  const margin = (amount: number): number => Math.min(1e-4, Math.abs(amount) / 1_000);
  const [least, most] = [Math.min(...amounts), Math.max(...amounts)];
  const range = between(
    plain,
    dialect.number(String(least - margin(least))),
    dialect.number(String(most + margin(most))),
  );
  const texts = amounts.map(numberWriter(info, 'en'));
  const isDrawnSo = (value: Sql): Sql =>
    sql`${new NumberText({ ...field, plain: value }, dialect).drawn} in (${list(texts)})`;
  return [allOf([range['>='], range['<='], dialect.anyValue([field], isDrawnSo)])];
}

// The value that a row is grouped by: its own, its step, or its unit of time.
import { typeOfUnit, valuesInfo } from '../data/column-info.ts';
import type { GroupKey } from '../data/query.ts';
import { UNITS } from '../data/values/calendar.ts';
import { numberCell, withoutNoise } from '../data/values/numbers.ts';
import type { Dialect } from './dialects/dialect.ts';
import { clockIn, type Field, type StoredField, valueIn } from './field.ts';
import { list, literal, raw, type Sql, sql } from './fragment.ts';

export interface Bin extends Field {
  /** Makes the group's value from `plain`, once for each group and not for each row. */
  finish?(value: Sql): Pick<Field, 'plain' | 'rank'>;
}

export function binOf({ name, unit, step }: GroupKey, column: StoredField, dialect: Dialect): Bin {
  const field = column.info.blank && (unit || step) ? column.readAs(unit ? 'datetime' : 'number') : column;
  const { info, stray } = field;
  if (step) return { info: valuesInfo(info, name), stray, ...steps(valueIn(field), step, dialect) };
  if (!unit) return { ...field, info: valuesInfo(info, name) };

  const plain = dialect.unit(clockIn(field, dialect), unit);
  const binned = { info: { name, type: typeOfUnit(unit) }, plain, stray };
  if (unit === 'hourOfDay') return { ...binned, storage: 'integer' };
  if (unit !== 'weekday') return { ...binned, storage: 'clock', label: UNITS[unit].label };
  const names = Array.from({ length: 7 }, (_, day) => raw(`when ${day} then '${UNITS.weekday.label(day)}'`));
  return {
    ...binned,
    storage: 'ordered',
    finish: (rank) => ({ rank, plain: sql`case ${rank} ${list(names, ' ')} end` }),
  };
}

/** 0.3 / 0.1 is just under 3, and still belongs to the step that starts at 0.3. */
function steps(value: Sql, step: number, dialect: Dialect): Omit<Bin, 'info'> {
  const double = (amount: number): Sql => dialect.double(dialect.number(String(amount)));
  const amount = dialect.double(value);
  const nudge = sql`(1 + sign(${amount}) * ${literal(2 * Number.EPSILON)})`;
  // Whole numbers are divided last, which gives 0.3 where 3 × 0.1 does not.
  const [digits = '', exponent] = step.toExponential().split('e');
  const scale = Number(`1e${Math.min(22, Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent)))}`);
  return {
    storage: 'double',
    plain: sql`floor(${amount} / ${double(step)} * ${nudge})`,
    finish: (count) => ({ plain: sql`(${count} * ${double(withoutNoise(step * scale))} / ${double(scale)})` }),
    label: (start) => numberCell(withoutNoise(start)),
  };
}

// Aggregates as SQL. Each is exact: where a database has only an estimate or nothing, windows do the work.

import { valuesInfo } from '../data/column-info.ts';
import { type Aggregate, FOR_ANY_TYPE, SHARES } from '../data/query.ts';
import { numberCell, withoutNoise } from '../data/values/numbers.ts';
import { notForIntervals } from './conditions.ts';
import type { Dialect } from './dialects/dialect.ts';
import { type Field, type StoredField, valueIn } from './field.ts';
import { empty, literal, raw, type Sql, sql } from './fragment.ts';

/** Each works out a value for every row before they are grouped, and gives the name that it then has. */
export interface Stages {
  perRow(value: Sql): Sql;
  /** Over the rows of its group. */
  perWindow(call: Sql, order?: Sql): Sql;
}

/** An aggregate as a field, whose `plain` is the SQL that works it out. */
export function figureOf(
  { op, name }: Aggregate,
  column: StoredField | undefined,
  stages: Stages,
  dialect: Dialect,
): Field {
  const counted = (plain: Sql): Field => ({ info: { name, type: 'number' }, storage: 'integer', plain });
  if (!column) return counted(sql`count(*)`);
  const field = column.info.blank && !FOR_ANY_TYPE.includes(op) ? column.readAs('number') : column;
  const { info, storage, isDeclaredText } = field;
  const value = stages.perRow(valueIn(field));
  if (op === 'count') return counted(sql`count(${value})`);
  if (op === 'distinct')
    return counted(sql`count(distinct ${(info.type === 'text' && dialect.exact?.(value)) || value})`);
  if (op === 'min' || op === 'max') {
    if (storage === 'interval') throw notForIntervals(field, op);
    return { info: valuesInfo(info, name), storage, isDeclaredText, plain: sql`${raw(op)}(${value})` };
  }

  const named = { name, type: 'number' as const, ...(info.format && { format: info.format }) };
  const sum = storage === 'double' ? cleanSum(value, dialect) : sql`sum(${value})`;
  if (op === 'sum' && storage !== 'double') return { info: named, storage: 'decimal', plain: sum };
  const figure = (plain: Sql): Field => ({
    info: named,
    storage: 'double',
    plain,
    label: (amount) => numberCell(withoutNoise(amount)),
  });
  if (op === 'sum') return figure(sum);
  if (op === 'mean') return figure(sql`${dialect.double(sum)} / nullif(count(${value}), 0)`);
  const amount = dialect.double(value);
  if (op === 'stdev') return figure(dialect.deviation?.(amount) ?? deviationOf(amount, stages));
  const share = literal(SHARES[op]);
  // Between two decimals, DuckDB would round to their scale. Whole numbers are quicker left as they are.
  return figure(
    dialect.quantile?.(storage === 'decimal' ? amount : value, share) ?? quantileOf(amount, share, stages, dialect),
  );
}

/** Keeps the 15 digits that numbers of this size are sure of, so that 0.1 + 0.2 - 0.3 is 0, for `having` too. */
function cleanSum(value: Sql, dialect: Dialect): Sql {
  const [sum, size] = [dialect.sumDoubles(value), sql`sum(abs(${dialect.double(value)}))`];
  const rounded = dialect.round(sum, sql`14 - floor(log10(${size}))`);
  return sql`case when ${size} between 1e-8 and 1e14 then ${rounded} else ${sum} end`;
}

function deviationOf(amount: Sql, stages: Stages): Sql {
  const gap = sql`(${amount} - ${stages.perWindow(sql`avg(${amount})`)})`;
  return sql`sqrt(sum(${gap} * ${gap}) / nullif(count(${amount}) - 1, 0))`;
}

/** On the line between the two nearest values. */
function quantileOf(amount: Sql, share: Sql, stages: Stages, dialect: Dialect): Sql {
  const rank = stages.perWindow(sql`row_number()`, dialect.sortBy(amount, empty));
  const position = sql`(1 + (${stages.perWindow(sql`count(${amount})`)} - 1) * ${share})`;
  const [low, high] = ['floor', 'ceil'].map(
    (way) => sql`max(case when ${rank} = ${raw(way)}(${position}) then ${amount} end)`,
  );
  return sql`case when ${low} = ${high} then ${low} else ${low} + (${high} - ${low}) * max(${position} - floor(${position})) end`;
}

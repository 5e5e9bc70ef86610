// Writes a query's grouping as SQL: the keys, with their steps and units of time, and the figures. Each figure is
// exact. Where a database has only an estimate, or nothing, window functions do the work.
import { type ColumnInfo, typeOfUnit, valuesInfo } from '../data/column-info.ts';
import { numericTerms, termsOf, unitsOf } from '../data/figures.ts';
import { type Aggregate, type Grouping, type GroupKey, SHARES } from '../data/query.ts';
import { UNITS, WEEKDAY_ORDER } from '../data/values/calendar.ts';
import { numberCell, withoutNoise } from '../data/values/numbers.ts';
import { notForIntervals } from './conditions.ts';
import type { Dialect } from './dialects/dialect.ts';
import { clockIn, type Field, isFilled, type StoredField, valueIn } from './field.ts';
import { anyOf, empty, list, literal, numbered, raw, type Sql, sql } from './fragment.ts';

export interface Groups {
  /** A query with a row for each group, whose column `size` says how many rows it has. */
  rows: Sql;
  /** Its keys and then its aggregates. They are fields like any other, so `having` and `sort` need nothing more. */
  fields: Field[];
  /** Holds for a group whose key is blank, and should have been among the empty ones. */
  isBlank: Sql;
  /** With `inRowOrder`, the least `vitrine_place` of a group's rows. */
  firstPlace: Sql | undefined;
}

/**
 * `from` is the rows that are grouped, with their name and their conditions. Looking for blank text in every row adds
 * half to the time, so it is done only with `hasBlanks`.
 */
export function groupsOf(
  from: Sql,
  columns: readonly StoredField[],
  grouping: Grouping,
  dialect: Dialect,
  hasBlanks: boolean,
): Groups {
  // Each value is named in a subquery first, since a database cannot see that two with parameters are the same.
  const [perRow, perWindow, perGroup] = [new Stage('r', 'r.'), new Stage('w', 'r.'), new Stage('g', 't.')];
  const [keys, blanks]: [Sql[], Sql[]] = [[], []];
  const groupBy = (value: Sql, isText: boolean): Sql => {
    const named = perRow.add(value);
    const exact = isText && dialect.exact?.(named);
    keys.push(exact || named);
    return perGroup.add(exact ? sql`min(${named})` : named);
  };
  const keyFields = grouping.keys.map((key): Field => {
    const bin = binOf(key, columns[key.column] as StoredField, dialect);
    const { info, storage, label, hasNaturalOrder, labelOrder, takesBooleans, finish } = bin;
    const isAsStored = storage === 'text' && !hasBlanks;
    const plain = groupBy(isAsStored ? bin.plain : valueIn(bin), info.type === 'text' && !finish);
    if (isAsStored) blanks.push(sql`not ${isFilled(plain, dialect)}`);
    const [rank, invalid] = [bin.rank && groupBy(bin.rank, false), bin.invalid && groupBy(bin.invalid, true)];
    return {
      info,
      storage,
      label,
      hasNaturalOrder,
      labelOrder,
      takesBooleans,
      plain,
      rank,
      invalid,
      given: invalid,
      ...finish?.(plain),
    };
  });

  const partition = keys.length > 0 ? sql`partition by ${list(keys)}` : empty;
  const stages = {
    perRow: (value: Sql): Sql => perRow.add(value),
    perWindow: (call: Sql, order?: Sql): Sql =>
      perWindow.add(sql`${call} over (${partition} ${order ? sql`order by ${order}` : empty})`),
    perGroup: (value: Sql): Sql => perGroup.add(value),
  };
  const figures = grouping.aggregates.map((aggregate) => figureOf(aggregate, columns, stages, dialect));

  const firstPlace = grouping.inRowOrder ? perGroup.add(sql`min(${perRow.add(sql`t.vitrine_place`)})`) : undefined;

  const named = sql`select ${list([sql`1 as one`, ...perRow.list])} from ${from}`;
  const windowed = perWindow.list.length > 0 ? sql`select r.*, ${list(perWindow.list)} from (${named}) r` : named;
  const grouped = keys.length > 0 ? sql`group by ${list(keys)}` : empty;
  return {
    rows: sql`select ${list([...perGroup.list, sql`count(*) as size`])} from (${windowed}) r ${grouped}`,
    fields: [...keyFields, ...figures],
    isBlank: anyOf(blanks),
    firstPlace,
  };
}

/** The select list of a subquery. Each value is in it once. */
class Stage {
  readonly #prefix: string;
  readonly #table: string;
  readonly #values = new Map<string, Sql>();

  constructor(prefix: string, table: string) {
    this.#prefix = prefix;
    this.#table = table;
  }

  get list(): Sql[] {
    return numbered(this.#prefix, [...this.#values.values()]);
  }

  /** Gives the name that the value has outside. */
  add(value: Sql): Sql {
    const key = JSON.stringify([value.strings, value.values]);
    this.#values.set(key, value);
    return raw(this.#table + this.#prefix + [...this.#values.keys()].indexOf(key));
  }
}

interface Bin extends Field {
  /** Makes the group's value from `plain`, once for each group and not for each row. */
  finish?(value: Sql): Pick<Field, 'plain' | 'rank'>;
}

function binOf({ name, unit, step }: GroupKey, column: StoredField, dialect: Dialect): Bin {
  const field = column.info.blank && (unit || step) ? column.readAs(unit ? 'datetime' : 'number') : column;
  const { info, invalid } = field;
  if (step) return { info: valuesInfo(info, name), invalid, ...steps(valueIn(field), step, dialect) };
  if (!unit) return { ...field, info: valuesInfo(info, name) };

  const plain = dialect.unit(clockIn(field, dialect), unit);
  const binned = { info: { name, type: typeOfUnit(unit) }, plain, invalid };
  if (binned.info.type === 'number') return { ...binned, storage: 'integer' };
  if (unit !== 'weekday') return { ...binned, storage: 'clock', label: UNITS[unit].label };
  const names = Array.from({ length: 7 }, (_, day) => raw(`when ${day} then '${UNITS.weekday.label(day)}'`));
  return {
    ...binned,
    storage: 'ordered',
    labelOrder: WEEKDAY_ORDER,
    finish: (rank) => ({ rank, plain: sql`case ${rank} ${list(names, ' ')} end` }),
  };
}

/** 0.3 / 0.1 is just under 3, and still belongs to the step that starts at 0.3. */
function steps(value: Sql, step: number, dialect: Dialect): Omit<Bin, 'info'> {
  const double = (number: number): Sql => dialect.double(dialect.number(String(number)));
  const number = dialect.double(value);
  const nudge = sql`(1 + sign(${number}) * ${literal(2 * Number.EPSILON)})`;
  // Whole numbers are divided last, which gives 0.3 where 3 × 0.1 does not.
  const [digits = '', exponent] = step.toExponential().split('e');
  const scale = Number(`1e${Math.min(22, Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent)))}`);
  return {
    storage: 'double',
    plain: sql`floor(${number} / ${double(step)} * ${nudge})`,
    finish: (count) => ({ plain: sql`(${count} * ${double(withoutNoise(step * scale))} / ${double(scale)})` }),
    label: (start) => numberCell(withoutNoise(start)),
  };
}

/** Each works out a value for every row or for every group, and gives the name that it then has. */
interface Stages {
  perRow(value: Sql): Sql;
  /** Over the rows of its group. */
  perWindow(call: Sql, order?: Sql): Sql;
  perGroup(value: Sql): Sql;
}

/** An aggregate as a field of the groups. */
function figureOf(figure: Aggregate, columns: readonly StoredField[], stages: Stages, dialect: Dialect): Field {
  const { name } = figure;
  const numeric = numericTerms(figure).map(({ column }) => column);
  const [divided, divisor] = termsOf(figure).map((term) => {
    const column = columns[term.column ?? -1];
    const field = column?.info.blank && numeric.includes(term.column as number) ? column.readAs('number') : column;
    const worked = termOf({ op: term.op, name, share: figure.share }, field, stages, dialect);
    return { ...worked, plain: stages.perGroup(worked.plain) };
  }) as [Field, Field?];
  const clean = (value: Sql): Sql => withSureDigits(value, sql`abs(${value})`, dialect);
  if (!divisor) return figure.op === 'mean' ? { ...divided, plain: clean(divided.plain) } : divided;
  const infos = columns.map(({ info }) => info);
  // As doubles, since a database may divide whole numbers without the fraction, and decimals to a few places.
  const ratio = sql`(${dialect.double(divided.plain)} / nullif(${dialect.double(divisor.plain)}, 0))`;
  return doubleField({ name, type: 'number', ...unitsOf(figure, infos) }, clean(ratio));
}

function doubleField(info: ColumnInfo, plain: Sql): Field {
  return { info, storage: 'double', plain, label: (number) => numberCell(withoutNoise(number)) };
}

/** One operator as a field, whose `plain` is the SQL that works it out. */
function termOf(term: Aggregate, field: Field | undefined, stages: Stages, dialect: Dialect): Field {
  const { op, name } = term;
  const counted = (plain: Sql): Field => ({ info: { name, type: 'number' }, storage: 'integer', plain });
  if (!field) return counted(sql`count(*)`);
  const { info, storage, hasNaturalOrder } = field;
  const value = stages.perRow(valueIn(field));
  if (op === 'count') return counted(sql`count(${value})`);
  if (op === 'distinct')
    return counted(sql`count(distinct ${(info.type === 'text' && dialect.exact?.(value)) || value})`);
  if (op === 'min' || op === 'max') {
    if (storage === 'interval') throw notForIntervals(field, op);
    return { info: valuesInfo(info, name), storage, hasNaturalOrder, plain: sql`${raw(op)}(${value})` };
  }

  const named = { name, type: 'number' as const, ...(info.format && { format: info.format }) };
  const sum = storage === 'double' ? cleanSum(value, dialect) : sql`sum(${value})`;
  if (op === 'sum' && storage !== 'double') return { info: named, storage: 'decimal', plain: sum };
  const figure = (plain: Sql): Field => doubleField(named, plain);
  if (op === 'sum') return figure(sum);
  if (op === 'mean') return figure(sql`${dialect.double(sum)} / nullif(count(${value}), 0)`);
  const number = dialect.double(value);
  if (op === 'stdev') return figure(dialect.deviation?.(number) ?? deviationOf(number, stages));
  const share = literal(term.share ?? SHARES[op]);
  // Between two decimals, DuckDB would round to their scale. Whole numbers are quicker left as they are.
  return figure(
    dialect.quantile?.(storage === 'decimal' ? number : value, share) ?? quantileOf(number, share, stages, dialect),
  );
}

function cleanSum(value: Sql, dialect: Dialect): Sql {
  return withSureDigits(dialect.sumDoubles(value), sql`sum(abs(${dialect.double(value)}))`, dialect);
}

/**
 * Keeps the 15 digits that numbers of this size are sure of, so that 0.1 + 0.2 - 0.3 is 0 and 0.3 / 3 is 0.1, for
 * `having` and for ties too.
 */
function withSureDigits(value: Sql, size: Sql, dialect: Dialect): Sql {
  const rounded = dialect.round(value, sql`14 - floor(log10(${size}))`);
  return sql`case when ${size} between 1e-8 and 1e14 then ${rounded} else ${value} end`;
}

function deviationOf(number: Sql, stages: Stages): Sql {
  const gap = sql`(${number} - ${stages.perWindow(sql`avg(${number})`)})`;
  return sql`sqrt(sum(${gap} * ${gap}) / nullif(count(${number}) - 1, 0))`;
}

/** A quantile, on the line between the two nearest values. */
function quantileOf(number: Sql, share: Sql, stages: Stages, dialect: Dialect): Sql {
  const rank = stages.perWindow(sql`row_number()`, dialect.sortBy(number, empty));
  const position = sql`(1 + (${stages.perWindow(sql`count(${number})`)} - 1) * ${share})`;
  const [low, high] = ['floor', 'ceil'].map(
    (way) => sql`max(case when ${rank} = ${raw(way)}(${position}) then ${number} end)`,
  );
  return sql`case when ${low} = ${high} then ${low} else ${low} + (${high} - ${low}) * max(${position} - floor(${position})) end`;
}

// Compiles `filter` and `calculate` transforms to a query, so that the table does them and Vega need not see each record.
// Only what keeps the same records and values as our Vega would is compiled: see ../../vega/values.ts for its empty cells.
import { isObject, type Json, type JsonObject, listOf } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import type { Condition, Expression, FilterOperator, Operand } from '../../../../data/query.ts';
import { clockOfDay, clockText, DAY, monthsLater, padded } from '../../../../data/values/calendar.ts';
import { isBlank } from '../../../../data/values/text.ts';
import { clockOf, instantOf } from '../../clock.ts';
import { pathTo } from '../records.ts';
import { ask, type Field, isComputed, isTyped, type Rows, type Use } from '../rows.ts';
import {
  argumentsTo,
  type Comparison,
  comparisonsOf,
  dateTimeText,
  fieldRead,
  isNull,
  monthIndex,
  parse,
  predicateText,
  readOf,
  type Syntax,
  textOf,
} from './expressions.ts';
import { periodTest } from './times.ts';

/** A filter's value can name no time outside these years. */
const [FIRST_CLOCK, LAST_CLOCK] = [clockOfDay(1000, 1, 1), clockOfDay(9999, 1, 1)];

/** Each takes memory for every row, and in SQL is written out wherever it is used. */
const MAX_COMPUTED = 12;
/** A query has no test for the month of any year, so it is given that month in each year. */
const MAX_YEARS = 40;
/** How many months each of these time units has. */
const MONTHS_IN: Record<string, number> = { year: 12, yearquarter: 3, yearmonth: 1, yearquartermonth: 1 };

interface Compiled {
  /** What is left after the transforms that were compiled. */
  rows: Rows;
  /** The transforms from the first that could not be. */
  rest: JsonObject[];
  notes: string[];
}

/** `uses` says what the marks need of the fields that the transforms make. */
export async function compileTransforms(
  given: Rows,
  transforms: readonly JsonObject[],
  uses: ReadonlyMap<string, Use>,
): Promise<Compiled> {
  const years = await yearsOf(given, transforms);
  const rest = [...transforms];
  const notes: string[] = [];
  let rows = given;
  for (const transform of transforms) {
    const compiler = new Compiler(rows, years);
    if (!compiler.add(transform, uses) || compiler.rows.computed.length > MAX_COMPUTED) break;
    notes.push(...(await divisionNotes(compiler, rows.where, transform)));
    rows = compiler.rows;
    rest.shift();
  }
  return { rows, rest, notes };
}

/** The years in which each field of times has values, if they are few and a transform may ask for months. */
async function yearsOf(rows: Rows, transforms: readonly JsonObject[]): Promise<Map<Field, number[]>> {
  const years = new Map<Field, number[]>();
  if (!/month|quarter/.test(JSON.stringify(transforms))) return years;
  for (const field of [...rows.fields.values()].filter(({ info, use }) => isTemporal(info) && isTyped(use))) {
    const aggregates = (['min', 'max'] as const).map((op) => ({ op, name: op, column: field.column }));
    const answer = await ask(rows, { grouping: { keys: [], aggregates, having: [] }, limit: 1 });
    const [first = NaN, last = NaN] = (answer.rows[0]?.values ?? []).map((end) =>
      new Date(clockOf(end)).getUTCFullYear(),
    );
    if (first >= 1000 && last - first < MAX_YEARS)
      years.set(
        field,
        Array.from({ length: last - first + 1 }, (_, index) => first + index),
      );
  }
  return years;
}

/** Vega would give an infinite value, which no axis can place, and which would swallow any sum. */
async function divisionNotes(compiler: Compiler, where: Condition[], transform: JsonObject): Promise<string[]> {
  const { rows, divisors } = compiler;
  if (divisors.length === 0) return [];
  const byZero = divisors.map((column): Condition => ({ column, op: '=', values: [0] }));
  const { total } = await ask({ ...rows, where: [...where, { or: byZero }] }, { limit: 0 });
  const subject = transform.as ? `"${oneLine(transform.as, 60)}"` : 'A filter';
  return total > 0 ? [`${subject} divides by zero in ${count(total, 'record')}, which gives an empty value.`] : [];
}

/** Adds one transform to some rows. Each method gives nothing for what it cannot compile. */
class Compiler {
  rows: Rows;
  /** The columns that the transform divides by. */
  readonly divisors: number[] = [];
  readonly #years: ReadonlyMap<Field, number[]>;

  constructor(rows: Rows, years: ReadonlyMap<Field, number[]>) {
    this.rows = rows;
    this.#years = years;
  }

  /** False if it cannot be compiled, and `rows` is then of no use. */
  add({ filter, calculate, as: name }: JsonObject, uses: ReadonlyMap<string, Use>): boolean {
    if (filter !== undefined) {
      const condition = this.#predicate(filter);
      if (condition) this.rows = { ...this.rows, where: [...this.rows.where, condition] };
      return condition !== undefined;
    }
    const expression = this.#number(parse(calculate));
    const path = pathTo(String(name));
    // A bare copy keeps an empty cell as null, which later arithmetic tells from the NaN of a failed product.
    if (!expression || 'column' in expression || typeof name !== 'string' || uses.get(path) === 'time') return false;
    const field: Field = { column: this.#columnFor(expression, name), info: { name, type: 'number' }, use: 'number' };
    this.rows = { ...this.rows, fields: new Map(this.rows.fields).set(path, field) };
    return true;
  }

  /** A filter of Vega-Lite: an expression, a test of one field, or several of these joined. */
  #predicate(test: Json): Condition | undefined {
    if (!isObject(test)) return this.#condition(parse(test));
    if (test.not !== undefined) return negated(this.#predicate(test.not));
    const parts = listOf(test.and ?? test.or).map((part) => this.#predicate(part));
    return parts.length > 0 ? joined(test.and ? 'and' : 'or', parts) : this.#condition(parse(fieldTest(test)));
  }

  #condition(node: Syntax | undefined): Condition | undefined {
    if (node?.type === 'LogicalExpression') {
      return joined(node.operator === '&&' ? 'and' : 'or', [this.#condition(node.left), this.#condition(node.right)]);
    }
    if (node?.type === 'UnaryExpression' && node.operator === '!') return negated(this.#condition(node.argument));
    const [tested] = argumentsTo(/^isValid$/, node) ?? [];
    if (tested) return this.#hasValue(tested);
    const [inside, range, ...options] = argumentsTo(/^inrange$/, node) ?? [];
    if (inside && options.length === 0) return this.#inRange(inside, range);
    const [comparison, mirrored] = comparisonsOf(node);
    if (!comparison || !mirrored) return node && this.#isAmong(node, [true]);
    const isConstantFirst = constantOf(comparison.subject) !== undefined || isNull(comparison.subject);
    return this.#comparison(isConstantFirst ? mirrored : comparison);
  }

  #comparison({ subject, operator, other, isOrder }: Comparison): Condition | undefined {
    const value = constantOf(other);
    const [list, sought] = argumentsTo(/^indexof$/, subject) ?? [];
    if (list?.type === 'ArrayExpression' && sought) {
      const isListed = this.#isAmong(sought, list.elements.map(constantOf));
      const test = `${operator} ${value}`;
      if (/^(>= 0|> -1|!==? -1)$/.test(test)) return isListed;
      return /^(< 0|===? -1)$/.test(test) ? negated(isListed) : undefined;
    }
    if (isOrder && typeof value === 'number') return this.#bound(subject, operator as FilterOperator, value);
    if (isOrder) {
      const [left, right] = [this.#number(subject), this.#number(other)];
      const gap = left && right && this.#columnFor({ op: '-', left, right });
      return gap === undefined ? undefined : { column: gap, op: operator as FilterOperator, values: [0] };
    }
    const field = this.#field(subject);
    // A missing key is not strictly null, and neither is the NaN that a computed field has for an empty value.
    const asksForEmpty = isNull(other) && operator.length === 2 && field && !isComputed(this.rows, field);
    // To Vega, `new Date(…)` is equal to no number.
    const values = argumentsTo(/^datetime$/, other) ? [undefined] : [value];
    const isEqual = asksForEmpty ? negated(this.#hasValue(subject)) : this.#isAmong(subject, values);
    return operator.startsWith('!') ? negated(isEqual) : isEqual;
  }

  #inRange(subject: Syntax, range: Syntax | undefined): Condition | undefined {
    const [from, to, ...more] = range?.type === 'ArrayExpression' ? range.elements.map(constantOf) : [];
    if (typeof from !== 'number' || typeof to !== 'number' || more.length > 0) return undefined;
    return joined('and', [
      this.#bound(subject, '>=', Math.min(from, to)),
      this.#bound(subject, '<=', Math.max(from, to)),
    ]);
  }

  /** `op` asks for less or more than `value`. The subject is a number, a time, or a part of a date. */
  #bound(subject: Syntax, op: FilterOperator, value: number): Condition | undefined {
    const [dated] = argumentsTo(/^(clockOf|instantOf|(utc)?year)$/, subject) ?? [];
    if (!dated) {
      const expression = this.#number(subject);
      if (expression) return { column: this.#columnFor(expression), op, values: [value] };
      return this.#inMonths(subject, (part) =>
        part === value ? op.endsWith('=') : part < value === op.startsWith('<'),
      );
    }
    const field = this.#field(dated);
    const isYear = argumentsTo(/year$/, subject) !== undefined;
    const time = isYear ? clockOfDay(value, 1, 1) : value;
    if (!field || !isTemporal(field.info) || !Number.isInteger(value)) return undefined;
    if (!(time >= FIRST_CLOCK && time <= LAST_CLOCK)) return undefined;
    const isInstant = argumentsTo(/^instantOf$/, subject) !== undefined;
    // As a filter's value, a year stands for all of its days.
    const operand = isYear ? String(value) : clockText(time) + (isInstant ? 'Z' : '');
    return { column: field.column, op, values: [operand] };
  }

  /** The subject is the month or the quarter of a date, and `passes` gets that as Vega numbers it. */
  #inMonths(subject: Syntax, passes: (part: number) => boolean): Condition | undefined {
    const field = this.#field(argumentsTo(/^(utc)?(month|quarter)$/, subject)?.[0]);
    const isQuarter = argumentsTo(/quarter$/, subject) !== undefined;
    const parts = Array.from({ length: isQuarter ? 4 : 12 }, (_, index) => index + 1);
    const names = parts
      .filter((part) => passes(isQuarter ? part : part - 1))
      .map((part) => (isQuarter ? `Q${part}` : padded(part)));
    const values = (field && this.#years.get(field))?.flatMap((year) => names.map((name) => `${year}-${name}`));
    return field && values?.length ? { column: field.column, op: 'in', values } : undefined;
  }

  #isAmong(subject: Syntax, values: (Operand | undefined)[]): Condition | undefined {
    const field = this.#field(subject);
    if (values.length === 0) return undefined;
    if (field?.info.type === 'text' && values.every(isFilledText))
      return { column: field.column, op: 'exactly', values };
    if (field?.info.type === 'boolean' && isTyped(field.use) && values.every((value) => typeof value === 'boolean')) {
      return { column: field.column, op: 'in', values };
    }
    if (!values.every((value) => typeof value === 'number')) return undefined;
    const expression = this.#number(subject);
    if (expression) return { column: this.#columnFor(expression), op: 'in', values };
    const months = this.#inMonths(subject, (part) => values.includes(part));
    if (months) return months;
    const spans = values.map((value) =>
      joined('and', [this.#bound(subject, '>=', value), this.#bound(subject, '<=', value)]),
    );
    return joined('or', spans);
  }

  #hasValue(subject: Syntax): Condition | undefined {
    const field = this.#field(subject);
    if (!field) return undefined;
    const { column, info } = field;
    // Text such as TBD is not empty, but it is neither under nor over any value of the column's type.
    const comparesWith = (value: Operand): Condition => ({
      or: (['<', '>='] as const).map((op) => ({ column, op, values: [value] })),
    });
    if (info.type === 'number') return comparesWith(0);
    if (info.type === 'boolean') return { column, op: 'in', values: [true, false] };
    return isTemporal(info) ? comparesWith('2000') : { column, op: 'not empty', values: [] };
  }

  #number(node: Syntax | undefined): Expression | undefined {
    if (!node) return undefined;
    const value = node.type === 'CallExpression' ? undefined : constantOf(node);
    if (typeof value === 'number') return { value };
    if (node.type === 'UnaryExpression' && (node.operator === '-' || node.operator === '+')) {
      const right = this.#term(node.argument);
      return right && { op: node.operator, left: { value: 0 }, right };
    }
    if (node.type !== 'BinaryExpression') {
      const field = this.#field(node);
      return field?.info.type === 'number' && field.use !== 'label' ? { column: field.column } : undefined;
    }
    const { operator: op } = node;
    if (op === '+' || op === '-') {
      const [left, right] = [this.#term(node.left), this.#term(node.right)];
      return left && right && { op, left, right };
    }
    const [left, right] = [this.#number(node.left), this.#number(node.right)];
    if (!left || !right || (op !== '*' && op !== '/')) return undefined;
    if (op === '*' || ('value' in right && right.value !== 0)) return { op, left, right };
    const column = this.#columnFor(right);
    this.divisors.push(column);
    return { op, left, right: { column } };
  }

  /** In a sum or a difference, an empty cell of the table is 0. */
  #term(node: Syntax): Expression | undefined {
    const [term, field] = [this.#number(node), this.#field(node)];
    return term && field && !isComputed(this.rows, field) ? { column: field.column, ifEmpty: 0 } : term;
  }

  #field(node: Syntax | undefined): Field | undefined {
    const path = fieldRead(node);
    const field = path === undefined ? undefined : this.rows.fields.get(path);
    return field?.info.blank ? undefined : field;
  }

  /** The column that has an expression's values, which is added if it is not one already. */
  #columnFor(expression: Expression, name = ''): number {
    if ('column' in expression) return expression.column;
    const computed = [...this.rows.computed, { name: name || `$computed${this.rows.computed.length}`, expression }];
    this.rows = { ...this.rows, computed };
    return this.rows.table.columns.length + computed.length - 1;
  }
}

/** The expression that keeps the same records as a predicate on one field. Nothing where its values are not plain. */
function fieldTest(predicate: JsonObject): string | undefined {
  const { field, timeUnit, oneOf } = predicate;
  if (typeof field !== 'string') return undefined;
  const read = readOf(field);
  // One long list is lighter than as many comparisons.
  if (!timeUnit) return oneOf ? `indexof(${JSON.stringify(oneOf)}, ${read}) >= 0` : predicateText(predicate);
  const unit = typeof timeUnit === 'string' ? timeUnit.replace(/^utc/, '') : '';
  return predicateText(predicate, (operator, value) => {
    // Vega-Lite reads a plain value as a part of a date only for a unit of one part that is not in UTC.
    const time = isObject(value) ? value : { [String(timeUnit)]: value };
    if (Object.keys(time).join() === unit && (unit === 'month' || unit === 'quarter')) {
      const part = unit === 'month' ? monthIndex(time.month ?? null) : Number(time.quarter) - 1;
      if (!(part >= 0 && part < (unit === 'month' ? 12 : 4))) return undefined;
      return `${unit}(${read}) ${operator} ${unit === 'month' ? part : part + 1}`;
    }
    const from = typeof value === 'string' ? clockOf(value) : Number(constantOf(parse(dateTimeText(time)) ?? null));
    const [months, start] = [MONTHS_IN[unit], new Date(from)];
    // A time in the middle of a unit is equal to none.
    if (from % DAY !== 0 || (months && (start.getUTCDate() > 1 || start.getUTCMonth() % months > 0))) return undefined;
    if (!months && unit !== 'yearmonthdate') return undefined;
    return periodTest(`clockOf(${read})`, operator, [from, months ? monthsLater(from, months) : from + DAY]);
  });
}

/** The value of a node that is the same for every record. A time is given as a number. */
function constantOf(node: Syntax | null): Operand | undefined {
  if (node?.type === 'Literal') {
    const { value } = node;
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)
      ? (value as Operand)
      : undefined;
  }
  if (node?.type === 'UnaryExpression' && node.operator === '-') {
    const value = constantOf(node.argument);
    return typeof value === 'number' ? -value : undefined;
  }
  const [time, zone] = argumentsTo(/^(clockOf|instantOf)$/, node ?? undefined) ?? [];
  if (time) {
    const clock = clockOf(constantOf(time) ?? null);
    return Number.isNaN(clock) ? undefined : instantOf(clock, textOf(zone));
  }
  const parts = argumentsTo(/^(datetime|toDate|utc)$/, node ?? undefined) ?? [];
  const numbers = parts.map(constantOf).filter((part) => typeof part === 'number');
  const text = parts.length === 1 ? textOf(parts[0]) : undefined;
  const isInParts = parts.length > 1 && numbers.length === parts.length;
  const clock = isInParts ? Date.UTC(...(numbers as [number, number])) : clockOf(text ?? null);
  return Number.isNaN(clock) ? undefined : clock;
}

function isFilledText(value: Operand | undefined): value is string {
  return typeof value === 'string' && !isBlank(value);
}

function negated(condition: Condition | undefined): Condition | undefined {
  return condition && { not: condition };
}

function joined(by: 'and' | 'or', parts: (Condition | undefined)[]): Condition | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  return by === 'and' ? { and: parts } : { or: parts };
}

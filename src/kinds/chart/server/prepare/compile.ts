// Compiles `filter` and `calculate` transforms to a query, so that the table does them and Vega need not see each record.
// Only what keeps the same records and values as our Vega would is compiled: see ../../vega/values.ts for its empty cells.
import { isObject, type Json, type JsonObject, listOf } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import type { Condition, Expression, FilterOperator, Operand } from '../../../../data/query.ts';
import { clockOfDay, clockText } from '../../../../data/values/calendar.ts';
import { isBlank } from '../../../../data/values/text.ts';
import { clockOf } from '../../clock.ts';
import { pathTo } from '../records.ts';
import { ask, type Field, isComputed, type Rows, sampleOf, type Use } from '../rows.ts';
import {
  argumentsTo,
  type Comparison,
  comparisonsOf,
  fieldRead,
  isNull,
  PREDICATE_OPERATORS,
  parse,
  readOf,
  type Syntax,
  textOf,
} from './expressions.ts';

/** A filter's value can name no time outside these years. */
const [FIRST_CLOCK, LAST_CLOCK] = [clockOfDay(1000, 1, 1), clockOfDay(9999, 1, 1)];

/** Each takes memory for every row, and in SQL is written out wherever it is used. */
const MAX_COMPUTED = 12;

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
  const booleans = await plainBooleans(given);
  const rest = [...transforms];
  const notes: string[] = [];
  let rows = given;
  for (const transform of transforms) {
    const compiler = new Compiler(rows, booleans);
    if (!compiler.add(transform, uses) || compiler.rows.computed.length > MAX_COMPUTED) break;
    notes.push(...(await divisionNotes(compiler, rows.where, transform)));
    rows = compiler.rows;
    rest.shift();
  }
  return { rows, rest, notes };
}

/** The fields whose cells are `true` and `false` themselves. To Vega, the text `no` is as true as `yes`. */
async function plainBooleans(rows: Rows): Promise<Field[]> {
  const found: Field[] = [];
  for (const field of [...rows.fields.values()].filter(({ info, use }) => info.type === 'boolean' && use !== 'label')) {
    const sample = await sampleOf(rows, field);
    if (sample.every(({ cells, values }) => cells[0] === values?.[0])) found.push(field);
  }
  return found;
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
  readonly #booleans: readonly Field[];

  constructor(rows: Rows, booleans: readonly Field[]) {
    this.rows = rows;
    this.#booleans = booleans;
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
    return parts.length > 0 ? joined(test.and ? 'and' : 'or', parts) : this.#condition(parse(predicateText(test)));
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

  /** `op` asks for less or more than `value`. The subject is a number, or the time or the year of a date. */
  #bound(subject: Syntax, op: FilterOperator, value: number): Condition | undefined {
    const [time] = argumentsTo(/^time$/, subject) ?? [];
    const [dated] = argumentsTo(/^(utc)?year$/, subject) ?? [];
    if (!time && !dated) {
      const expression = this.#number(subject);
      return expression && { column: this.#columnFor(expression), op, values: [value] };
    }
    const field = this.#field(time ?? dated);
    const clock = time ? value : clockOfDay(value, 1, 1);
    if (!field || !isTemporal(field.info) || !Number.isInteger(value)) return undefined;
    // As a filter's value, a year stands for all of its days.
    const operand = time ? clockText(clock) : String(value);
    return clock >= FIRST_CLOCK && clock <= LAST_CLOCK ? { column: field.column, op, values: [operand] } : undefined;
  }

  #isAmong(subject: Syntax, values: (Operand | undefined)[]): Condition | undefined {
    const field = this.#field(subject);
    if (values.length === 0) return undefined;
    if (field?.info.type === 'text' && values.every(isFilledText))
      return { column: field.column, op: 'exactly', values };
    if (field && this.#booleans.includes(field) && values.every((value) => typeof value === 'boolean')) {
      return { column: field.column, op: 'in', values };
    }
    if (!values.every((value) => typeof value === 'number')) return undefined;
    const expression = this.#number(subject);
    if (expression) return { column: this.#columnFor(expression), op: 'in', values };
    const spans = values.map((value) =>
      joined('and', [this.#bound(subject, '>=', value), this.#bound(subject, '<=', value)]),
    );
    return joined('or', spans);
  }

  #hasValue(subject: Syntax): Condition | undefined {
    const field = this.#field(subject);
    if (!field) return undefined;
    const { column, info, use } = field;
    // Text such as TBD is not empty, but it is neither under nor over any value of the column's type.
    const comparesWith = (value: Operand): Condition => ({
      or: (['<', '>='] as const).map((op) => ({ column, op, values: [value] })),
    });
    if (info.type === 'number') return comparesWith(0);
    if (this.#booleans.includes(field)) return { column, op: 'not empty', values: [] };
    // With this use, a blank cell reaches Vega as it is, and is valid there.
    if (use === 'computed') return undefined;
    if (isTemporal(info)) return comparesWith('2000');
    return info.type === 'text' ? { column, op: 'not empty', values: [] } : undefined;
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

/** The expression that Vega-Lite makes of a test of one field. Nothing where its values are not plain. */
function predicateText(test: JsonObject): string | undefined {
  const isYear = test.timeUnit === 'year' || test.timeUnit === 'utcyear';
  if (typeof test.field !== 'string' || (test.timeUnit && !isYear)) return undefined;
  const subject = isYear ? `year(${readOf(test.field)})` : readOf(test.field);
  const [key, operator] = Object.entries(PREDICATE_OPERATORS).find(([each]) => test[each] !== undefined) ?? [];
  if (key) return `${subject} ${operator} ${JSON.stringify(test[key])}`;
  if (test.oneOf) return `indexof(${JSON.stringify(test.oneOf)}, ${subject}) >= 0`;
  // To Vega-Lite only a number is valid.
  if (typeof test.valid === 'boolean') return `${test.valid ? '' : '!'}(${subject} < 0 || ${subject} >= 0)`;
  const [from = null, to = null] = listOf(test.range);
  if (from !== null && to !== null) return `inrange(${subject}, ${JSON.stringify([from, to])})`;
  return from === null ? `${subject} <= ${JSON.stringify(to)}` : `${subject} >= ${JSON.stringify(from)}`;
}

/** The value of a node that is the same for every record. A time is given as its clock. */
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
  const parts = argumentsTo(/^(datetime|toDate)$/, node ?? undefined) ?? [];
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

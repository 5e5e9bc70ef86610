// Works out a query's computed columns. An empty cell is NaN, which arithmetic passes on by itself.
import { inBatches, type Work } from '../../base/work.ts';
import type { ComputedColumn, Expression } from '../query.ts';
import { type Column, numbersColumn } from '../typing/column.ts';

const BATCH_LENGTH = 4_096;

/** Gives an expression's values for the rows from `from` up to `to`. The next call may overwrite them. */
type Evaluator = (from: number, to: number) => Float64Array;

/** The table's columns, followed by the computed ones. */
export function* withComputed(
  table: readonly Column[],
  length: number,
  computed: readonly ComputedColumn[],
): Work<Column[]> {
  const columns = [...table];
  for (const { name, expression } of computed) {
    const evaluate = evaluatorOf(expression, columns);
    const values = new Float64Array(length);
    yield* inBatches(length, (from, to) => values.set(evaluate(from, to), from), BATCH_LENGTH);
    columns.push(numbersColumn({ name }, values));
  }
  return columns;
}

function evaluatorOf(expression: Expression, columns: readonly Column[]): Evaluator {
  const numbers = 'column' in expression ? columns[expression.column]?.numbers : undefined;
  const ifEmpty = 'column' in expression ? expression.ifEmpty : undefined;
  if (numbers && ifEmpty === undefined) return (from, to) => numbers.subarray(from, to);
  const batch = new Float64Array(BATCH_LENGTH);
  if (numbers && ifEmpty !== undefined) {
    return (from, to) => {
      for (let row = from; row < to; row++)
        batch[row - from] = Number.isNaN(numbers[row]) ? ifEmpty : (numbers[row] as number);
      return batch.subarray(0, to - from);
    };
  }
  if (!('op' in expression)) {
    batch.fill('value' in expression ? expression.value : (ifEmpty ?? NaN));
    return (from, to) => batch.subarray(0, to - from);
  }
  const [left, right] = [evaluatorOf(expression.left, columns), evaluatorOf(expression.right, columns)];
  const apply = OPERATIONS[expression.op];
  return (from, to) => {
    const result = batch.subarray(0, to - from);
    apply(left(from, to), right(from, to), result);
    return result;
  };
}

type Operation = (left: Float64Array, right: Float64Array, into: Float64Array) => void;

// Each has a loop of its own, so that no function is called for each row.
const OPERATIONS: Record<Extract<Expression, { op: string }>['op'], Operation> = {
  '+'(left, right, into) {
    for (let at = 0; at < into.length; at++) into[at] = (left[at] as number) + (right[at] as number);
  },
  '-'(left, right, into) {
    for (let at = 0; at < into.length; at++) into[at] = (left[at] as number) - (right[at] as number);
  },
  '*'(left, right, into) {
    for (let at = 0; at < into.length; at++) into[at] = (left[at] as number) * (right[at] as number);
  },
  '/'(left, right, into) {
    for (let at = 0; at < into.length; at++) into[at] = (left[at] as number) / (right[at] || NaN);
  },
};

// Makes Vega treat an empty cell as the data layer does. JavaScript would take it for 0.
import { expressionFunction, type GroupMark, type Spec, type Transforms } from 'vega';
import { expressionInterpreter } from 'vega-interpreter';

const NEED_VALUES = ['<', '<=', '>', '>=', '*', '/'];

interface Syntax {
  type?: string;
  operator?: string;
  left?: Syntax;
  right?: Syntax;
}

expressionFunction('emptyAsNaN', (value: unknown) => (value === null || value === '' ? NaN : value));

/** In a filter or a formula, an empty cell is NaN to `<`, `<=`, `>`, `>=`, `*` and `/`. */
export const interpreter: typeof expressionInterpreter = {
  ...expressionInterpreter,
  parameter: (context, { ast }: { ast: Syntax }) => expressionInterpreter.parameter(context, { ast: guarded(ast) }),
};

function guarded(node: Syntax): Syntax {
  if (Array.isArray(node)) return node.map(guarded) as Syntax;
  if (!node?.type || node.type === 'Literal') return node;
  const copy: Syntax = Object.fromEntries(Object.entries(node).map(([key, inner]) => [key, guarded(inner)]));
  if (copy.type !== 'BinaryExpression' || !NEED_VALUES.includes(String(copy.operator))) return copy;
  const [left, right] = [copy.left, copy.right].map((side) =>
    side?.type === 'MemberExpression'
      ? { type: 'CallExpression', callee: { name: 'emptyAsNaN' }, arguments: [side] }
      : side,
  );
  return { ...copy, left, right };
}

/** Vega counts the empty cells as one more distinct value. Changes a compiled specification in place. */
export function leaveEmptiesUncounted({ data = [] }: Spec | GroupMark): void {
  for (const each of data) each.transform = each.transform?.flatMap(withoutEmptyValue);
}

function withoutEmptyValue(transform: Transforms): Transforms[] {
  if (transform.type !== 'aggregate' && transform.type !== 'joinaggregate') return [transform];
  const { ops = [], fields = [], as = [] } = transform as unknown as Record<string, string[] | undefined>;
  const corrections = [...ops.keys()].filter((at) => ops[at] === 'distinct' && as[at]);
  return [
    transform,
    ...corrections.map((at): Transforms => {
      const [name, empties] = [as[at] as string, `$empties${at}`];
      ops.push('missing');
      fields.push(fields[at] as string);
      as.push(empties);
      return { type: 'formula', as: name, expr: `datum[${JSON.stringify(name)}] - (datum['${empties}'] > 0)` };
    }),
  ];
}

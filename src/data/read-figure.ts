// Checks a figure that an author has written, for a column's total or a pivot's value. Its columns are checked later,
// against the table.
import type { Fields, Intake } from '../base/intake.ts';
import { AGGREGATE_OPERATORS, type Figure, type Term } from './query.ts';

const TERM_KEYS = ['op', 'column'];

export const FIGURE_KEYS: readonly string[] = [...TERM_KEYS, 'per'];

/** The caller refuses keys that it does not know, since it may take others besides `FIGURE_KEYS`. */
export function readFigure(fields: Fields, intake: Intake): Figure {
  const readTerm = (given: Fields): Term => {
    const op = intake.required(given, 'op', intake.oneOf(AGGREGATE_OPERATORS));
    if (op === 'count') return { op, ...intake.optional(given, 'column', intake.label) };
    return { op, column: intake.required(given, 'column', intake.label) };
  };
  return {
    ...readTerm(fields),
    ...intake.optional(fields, 'per', (per) => intake.objectWith(per, TERM_KEYS, readTerm)),
  };
}

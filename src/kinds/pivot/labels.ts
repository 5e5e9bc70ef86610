// The words for a pivot's fields and values.
import { termsOf } from '../../data/figures.ts';
import type { Figure, GroupUnit } from '../../data/query.ts';
import { FIGURE_NAMES } from '../table/figure-names.ts';

export function unitLabel(unit: GroupUnit): string {
  return unit === 'hourOfDay' ? 'hour of day' : unit;
}

/** Such as `region`, `placed (month)` or `total (steps of 50)`. */
export function fieldLabel(
  title: string,
  { unit, step }: { unit?: GroupUnit | undefined; step?: number | undefined },
): string {
  if (unit) return `${title} (${unitLabel(unit)})`;
  return step ? `${title} (steps of ${step})` : title;
}

/** Such as `Rows`, or `Sum of profit per Sum of total`. */
export function figureLabel(figure: Figure): string {
  return termsOf(figure)
    .map(({ op, column }) => (column === undefined ? 'Rows' : `${FIGURE_NAMES[op]} of ${column}`))
    .join(' per ');
}

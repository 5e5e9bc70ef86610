// Tells the model what a pivot shows: its layout, its doubts, and as many of its figures as fit.
import type { Json } from '../../../base/json.ts';
import { count, heading, listWithin, rowLine } from '../../../base/text.ts';
import { formatMeaning } from '../../../data/format.ts';
import { shownNumber } from '../../../data/values/write.ts';
import { arrange } from '../arrange.ts';
import { ALL, flatten, pivotText } from '../flat.ts';
import type { Pivot, PivotSpec } from '../types.ts';

const LISTED_FIGURES = 12;
const CELL_LENGTH = 60;
const READ_HINT = '\nTo read every figure, pass drawn: true. Other questions are asked of the rows behind it.';

export const TOTALS_NOTE: string = `${ALL} marks a subtotal or a total, which is worked out from the rows. Leave those out of any sum.`;

export function summarizePivot(spec: PivotSpec, pivot: Pivot, room: number): string {
  const arranged = arrange(pivot, spec);
  const { values } = arranged;
  // A wide pivot keeps its first columns and its total.
  const kept = Math.max(1, Math.floor(LISTED_FIGURES / values.length));
  const columns = arranged.columns.filter(({ index }, place) => place < kept - 1 || index === 0);
  // The total comes first, so that it is there however few rows fit.
  const rows = [...arranged.rows.slice(-1), ...arranged.rows.slice(0, Math.min(room, arranged.rows.length - 1))];
  const flat = flatten(pivot, { ...arranged, rows, columns });
  const meant = values.map((look) => {
    const meaning = look.format && formatMeaning(look.format as Intl.NumberFormatOptions);
    return meaning ? { ...look, label: `${look.label} [${meaning}]` } : look;
  });
  const size = `${count(arranged.rows.length, 'row')} by ${count(arranged.columns.length * values.length, 'column')}`;
  const leftOut = (arranged.columns.length - columns.length) * values.length;
  const first = [
    `${heading('Pivot', spec.title)} of ${count(pivot.matched, 'row')}: ${pivotText(pivot, meant)}. It has ${size}.`,
    ...arranged.notes,
    `${ALL} marks a total.${leftOut > 0 ? ` ${count(leftOut, 'column')} before the total ${leftOut === 1 ? 'is' : 'are'} left out here.` : ''}`,
    rowLine(
      flat.columns.map(({ label }) => label),
      CELL_LENGTH,
    ),
  ].join('\n');
  const line = (cells: Json[]): string =>
    rowLine(
      cells.map((cell) => (typeof cell === 'number' ? shownNumber(cell) : cell)),
      CELL_LENGTH,
    );
  const hint = room > first.length + 2 * READ_HINT.length ? READ_HINT : '';
  return listWithin(first, arranged.rows, room - hint.length, (_, place) => line(flat.rows[place] ?? [])) + hint;
}

// Decides how a pivot's fields and values are titled and written, once, for the person and the model alike.
import type { Json } from '../../base/json.ts';
import { runNow } from '../../base/work.ts';
import { type ColumnInfo, typeOfUnit } from '../../data/column-info.ts';
import { withColumns } from '../../data/figures.ts';
import { plainFormat, withDisplay } from '../../data/format.ts';
import type { Figure, GroupKey } from '../../data/query.ts';
import { digitsOf } from '../../data/typing/read-numbers.ts';
import { fieldLabel, figureLabel } from './labels.ts';
import type { Look, PivotValue } from './types.ts';

/** From this size, two decimals of a mean or a ratio say as much as anyone compares. */
const ROUNDED_FROM = 10;
const TWO_DECIMALS = { minimumFractionDigits: 2, maximumFractionDigits: 2 };

/** Dates keep their year first, since a format may leave out what tells two groups apart. */
export function fieldLook({ column, unit, step }: GroupKey, table: readonly ColumnInfo[]): Look {
  const info = table[column] as ColumnInfo;
  const type = unit ? typeOfUnit(unit) : info.type;
  const format = info.type === 'number' && plainFormat(info);
  return {
    label: fieldLabel(info.label || info.name, { unit, step }),
    type,
    ...(format && { format: { ...format, maximumFractionDigits: 12 } }),
  };
}

/** `answered` describes the figure's column in an answer, and `figures` has all of them, with the total first. */
export function valueLook(
  value: Figure<number> & Pick<PivotValue, 'label' | 'format'>,
  answered: ColumnInfo,
  figures: readonly Json[],
  table: readonly ColumnInfo[],
): Look {
  const { type, unit } = answered;
  const titled = withColumns(value, (column) => table[column]?.label || (table[column] as ColumnInfo).name);
  const label = value.label ?? figureLabel(titled);
  if (type !== 'number') return { label, type };
  const numbers = Float64Array.from(figures, (figure) => Number(figure ?? NaN));
  const { decimals } = runNow(digitsOf(numbers));
  const isRounded = (value.per || value.op === 'mean' || value.op === 'stdev') && decimals;
  const declared = plainFormat({ ...withDisplay(answered, { format: value.format }), decimals: decimals && 2 });
  const format = declared ?? (isRounded && Math.abs(numbers[0] ?? 0) >= ROUNDED_FROM ? TWO_DECIMALS : undefined);
  // The least of some years is a year, which takes no separator.
  const grouped = Boolean(decimals) || (value.op !== 'min' && value.op !== 'max');
  return {
    label: unit && !declared ? `${label} (${unit})` : label,
    type,
    ...(format ? { format } : { grouped, ...(decimals && { decimals }) }),
  };
}

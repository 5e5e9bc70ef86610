// Checks metrics against their data, and settles what no filter changes: their formats, and the periods of their trends.
import { messageOf, oneLine, withSeparators } from '../../../base/text.ts';
import { readColumn } from '../../../data/arguments.ts';
import { type ColumnInfo, isTemporal, type Zones } from '../../../data/column-info.ts';
import { checkFigure, isCount, unitsOf, withColumns } from '../../../data/figures.ts';
import { formatKind, isPercent, plainFormat, withDisplay } from '../../../data/format.ts';
import { wrongType } from '../../../data/messages.ts';
import type { Figure } from '../../../data/query.ts';
import { readQuery } from '../../../data/read-query.ts';
import type { TableSource } from '../../../data/table-source.ts';
import { UNITS, zoneNamed } from '../../../data/values/calendar.ts';
import { startsOf } from '../periods.ts';
import { trendOf } from '../trend.ts';
import {
  MAX_TREND_POINTS,
  type Metric,
  type MetricInput,
  type MetricsViewData,
  type Periods,
  type Plan,
  type TrendInput,
  trendByPeriod,
} from '../types.ts';
import { periodsOf } from './reach.ts';

/** A metric as far as its author has fixed it. */
export function fixedMetric({ trend: given, value, ...rest }: MetricInput): Metric {
  const trend = Array.isArray(given) ? trendOf(given) : undefined;
  return { ...rest, value: typeof value === 'object' ? null : value, ...(trend && { trend }) };
}

export async function planned(
  inputs: MetricInput[],
  source: TableSource,
  zones: Zones,
): Promise<Pick<MetricsViewData, 'items'> & { plans: Plan[] }> {
  const { columns } = source;
  const items = inputs.map(fixedMetric);
  const plans: Plan[] = [];
  const known = new Map<string, Periods | undefined>();
  for (const [at, input] of inputs.entries()) {
    const { value, label, delta } = input;
    if (typeof value !== 'object') continue;
    // A table made from no records has no columns to check a figure against.
    if (columns.length === 0) {
      items[at] = { ...fixedMetric(input), value: isCount(value.op) && !value.per ? 0 : null };
      continue;
    }
    const trend = trendByPeriod(input);
    const { figure, look } = checked(label, () => figureOf(input, value, columns));
    const key = JSON.stringify(trend);
    if (trend && !known.has(key)) {
      const column = checked(label, () => dateColumn(trend, columns));
      const reached = await periodsOf(source, column, trend.unit);
      const now = zoneNamed(zones.timeZone).clockAt(Date.now());
      const periods = reached && { ...reached, until: Math.min(reached.until, now) };
      checked(label, () => periods && checkLength(periods));
      known.set(key, periods);
    }
    const periods = known.get(key);
    const item = { ...fixedMetric(input), ...look };
    items[at] = item;
    plans.push({ at, figure, ...(periods && { periods, ...(delta === undefined && { change: changeOf(item) }) }) });
  }
  return { items, plans };
}

function checked<Value>(label: string, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw new TypeError(`The metric "${oneLine(label, 60)}" cannot be worked out. ${messageOf(error)}`);
  }
}

/** The figure with its columns by index, and how it is written. */
function figureOf(
  input: MetricInput,
  named: Figure,
  columns: readonly ColumnInfo[],
): { figure: Figure<number>; look: Partial<Metric> } {
  const names = columns.map(({ name }) => name);
  const figure = withColumns(named, (name) => readColumn(name, names));
  checkFigure(figure, columns);
  const column = columns[figure.column ?? -1];
  const isPicked = !figure.per && (figure.op === 'min' || figure.op === 'max');
  const givenKind = input.format && formatKind(input.format);
  if (column && isPicked && column.type !== 'number' && !column.blank) {
    if (trendByPeriod(input)) throw wrongType(column, `its ${figure.op} has no trend`);
    if (givenKind && !(givenKind === 'date' && isTemporal(column)))
      throw wrongType(column, 'this format does not suit it');
    const { type, zone, format } = column;
    return {
      figure,
      look: {
        format: undefined,
        date: isTemporal(column) ? { type, zone, format: input.format ?? format } : undefined,
      },
    };
  }
  if (column && givenKind === 'date' && !column.blank) throw wrongType(column, 'a format for dates does not suit it');
  const own: ColumnInfo = { name: '', type: 'number', decimals: column?.decimals, ...unitsOf(figure, columns) };
  const format = input.format ? (withDisplay(own, { format: input.format }).format ?? input.format) : plainFormat(own);
  const unit = input.unit ?? (format ? undefined : own.unit);
  // The least or the greatest may be a year or a code, which has no separators.
  return { figure, look: { ...(format && { format }), ...(unit && { unit }), ...(!isPicked && { grouped: true }) } };
}

/** A share changes by points, since "+10%" could mean either that or a tenth of itself. */
function changeOf({ format, unit }: Metric): Plan['change'] {
  if (format?.style === 'percent') return 'share';
  return isPercent({ name: '', type: 'number', format, unit }) ? 'points' : 'relative';
}

function dateColumn({ column, unit }: TrendInput, columns: readonly ColumnInfo[]): number {
  return readQuery({ groupBy: [{ column, unit }] }, columns, 0).grouping?.keys[0]?.column ?? -1;
}

function checkLength(periods: Periods): void {
  if (startsOf(periods).length <= MAX_TREND_POINTS) return;
  const [first, last] = [periods.first, periods.last].map(UNITS[periods.unit].label);
  const limit = `the limit of ${withSeparators(MAX_TREND_POINTS)} points`;
  throw new RangeError(`Its trend from ${first} to ${last} has more than ${limit}. Choose a longer unit.`);
}

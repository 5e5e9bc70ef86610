// Chooses the bars of a histogram. Their edges are round, and no empty one is left out.
import type { Json } from '../../base/json.ts';
import type { ColumnInfo } from '../../data/column-info.ts';
import type { GroupKey } from '../../data/query.ts';
import { DAY, dayText, HOUR, monthsLater, UNITS } from '../../data/values/calendar.ts';
import { readDate } from '../../data/values/dates.ts';
import type { Bin, Span } from './types.ts';

const MAX_BINS = 24;
const OUTLYING_SHARE = 0.02;
const NEXT_START = {
  hour: (start: number): number => start + HOUR,
  day: (start: number): number => start + DAY,
  week: (start: number): number => start + 7 * DAY,
  month: (start: number): number => monthsLater(start, 1),
  quarter: (start: number): number => monthsLater(start, 3),
};

export interface Binning {
  by: Pick<GroupKey, 'step' | 'unit'>;
  /** With counts of 0. */
  bins: Bin[];
  /** The bin of a group that `by` makes. Nothing for a word or an empty cell. */
  binOf(group: Json): Bin | undefined;
}

/** Nothing if the ends are too close together, or too far apart, for a double to have steps between them. */
export function numberBinning(least: number, most: number, { decimals }: ColumnInfo): Binning | undefined {
  const size = Math.max(Math.abs(least), Math.abs(most));
  const rough = Math.max((most - least) / (MAX_BINS - 2), !decimals && size >= 1 ? 1 : 0);
  if (!Number.isFinite(2 * size) || rough < Math.max(size * 1e-13, 1e-300)) return undefined;
  const step = roundStep(rough);
  const edge = (steps: number): number => Number((steps * step).toPrecision(15));
  const stepsTo = (amount: number): number => Math.floor(Number((amount / step).toPrecision(15)));
  const first = stepsTo(least);
  const bins = Array.from({ length: stepsTo(most) - first + 1 }, (_, index) => ({
    from: edge(first + index),
    until: edge(first + index + 1),
    count: 0,
  }));
  const binOf = (group: Json): Bin | undefined =>
    typeof group === 'number' ? (bins[Math.round(group / step) - first] ?? bins[0]) : undefined;
  return { by: { step }, bins, binOf };
}

export function timeBinning(least: string, most: string, { type }: ColumnInfo): Binning | undefined {
  const [first, last] = [readDate(least)?.usual, readDate(most)?.usual];
  if (first === undefined || last === undefined) return undefined;
  for (const unit of ['hour', 'day', 'week', 'month', 'quarter'] as const) {
    if (unit === 'hour' && type === 'date') continue;
    const { keyOf, label } = UNITS[unit];
    const bound = (start: number): string => (unit === 'hour' ? String(label(start)) : dayText(start));
    const byName = new Map<Json, Bin>();
    for (let start = keyOf(first); start <= last && byName.size <= MAX_BINS; start = NEXT_START[unit](start)) {
      const name = unit === 'week' ? `Week of ${label(start)}` : String(label(start));
      byName.set(label(start), { from: bound(start), until: bound(NEXT_START[unit](start)), name, count: 0 });
    }
    if (byName.size <= MAX_BINS)
      return { by: { unit }, bins: [...byName.values()], binOf: (group) => byName.get(group) };
  }
  return yearBinning(new Date(first).getUTCFullYear(), new Date(last).getUTCFullYear());
}

function yearBinning(least: number, most: number): Binning {
  const step = roundStep(Math.max(1, (most - least) / (MAX_BINS - 2)));
  const first = Math.floor(least / step);
  const year = (number: number): string => String(number).padStart(4, '0');
  const bins = Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) => {
    const from = (first + index) * step;
    const name = step === 1 ? year(from) : `${year(from)} to ${year(from + step - 1)}`;
    // No filter can name a year after 9999, which databases use for "no end".
    return { from: year(from), ...(from + step <= 9999 && { until: year(from + step) }), name, count: 0 };
  });
  const binOf = (group: Json): Bin | undefined =>
    /^\d{4}$/.test(String(group)) ? bins[Math.floor(Number(group) / step) - first] : undefined;
  return { by: { unit: 'year' }, bins, binOf };
}

/** The span of a few bins, if all but the outlying rows at each end are in those. */
export function crowdedSpan(bins: Bin[]): Span | undefined {
  const outlying = OUTLYING_SHARE * bins.reduce((sum, { count }) => sum + count, 0);
  const pastOutliers = (inOrder: Bin[]): number => {
    let passed = 0;
    return inOrder.findIndex(({ count }) => {
      passed += count;
      return passed > outlying;
    });
  };
  const core = bins.slice(pastOutliers(bins), bins.length - pastOutliers(bins.toReversed()));
  return core.length > 0 && 4 * core.length <= bins.length
    ? { from: core[0]?.from, until: core.at(-1)?.until }
    : undefined;
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least this. */
function roundStep(rough: number): number {
  const power = Math.floor(Math.log10(rough));
  return [1, 2, 5, 10].map((factor) => Number(`${factor}e${power}`)).find((step) => step >= rough) as number;
}

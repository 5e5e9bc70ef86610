// The periods of a trend that comes from data, and the change between the last two that may fairly be compared.
import type { ColumnInfo } from '../../data/column-info.ts';
import type { NamedFilter } from '../../data/narrowing.ts';
import { DAY, HOUR, UNITS, zoneNamed } from '../../data/values/calendar.ts';
import { intervalOf } from '../../data/values/operands.ts';
import { trendOf } from './trend.ts';
import { type Figures, MAX_TREND_POINTS, type Periods, type PeriodUnit, type Plan } from './types.ts';

const LONGEST: Record<PeriodUnit, number> = {
  year: 366 * DAY,
  quarter: 92 * DAY,
  month: 31 * DAY,
  week: 7 * DAY,
  sundayWeek: 7 * DAY,
  day: DAY,
  hour: HOUR,
};
const RELATIVE: Intl.NumberFormatOptions = { style: 'percent' };
const POINTS: Intl.NumberFormatOptions = { maximumSignificantDigits: 2 };

export function nextStart(unit: PeriodUnit, start: number): number {
  return UNITS[unit].keyOf(start + LONGEST[unit]);
}

const knownStarts = new WeakMap<Periods, number[]>();

/** The clock at which each period starts. The list stops once it is longer than a trend may be. */
export function startsOf(periods: Periods): number[] {
  const { unit, first, last } = periods;
  const starts = knownStarts.get(periods) ?? [];
  if (starts.length > 0) return starts;
  for (let start = first; start <= last && starts.length <= MAX_TREND_POINTS; start = nextStart(unit, start)) {
    starts.push(start);
  }
  knownStarts.set(periods, starts);
  return starts;
}

/** The trend and the change of a figure that has these values in its periods, among the rows that `filters` leave. */
export function figuresOverTime(
  { periods, change }: Plan,
  values: readonly (number | null)[],
  filters: readonly NamedFilter[] = [],
): Omit<Figures, 'value'> {
  const line = trendOf(values);
  if (!periods || !line) return {};
  const starts = startsOf(periods);
  const isWhole = wholenessOf(periods, filters);
  const nameAt = (index: number): string => String(UNITS[periods.unit].label(starts[index] as number));
  const [first, last] = [values.findIndex((each) => each !== null), values.findLastIndex((each) => each !== null)];
  const { type, zone } = periods.column;
  const trend = {
    ...line,
    span: `by ${periods.unit} from ${nameAt(first)} to ${nameAt(last)}${type === 'datetime' && zone ? ` (${zone})` : ''}`,
    ...(!isWhole(starts[last] as number) && { endsInPart: true as const }),
  };
  const at = starts.findLastIndex(isWhole);
  const [before, after] = [values[at - 1], values[at]];
  if (!change || at < 1 || !isWhole(starts[at - 1] as number)) return { trend };
  if (before == null || after == null)
    return { trend, uncompared: `No figure for ${nameAt(after == null ? at : at - 1)} to compare` };
  const lengths = unevenHours(periods, starts[at] as number, starts[at - 1] as number);
  const deltaLabel = `${periods.unit === 'week' ? 'week of ' : ''}${nameAt(at)} vs ${nameAt(at - 1)}${lengths}`;
  const delta = after - before;
  if (change !== 'relative') {
    const points = change === 'points' ? delta : 100 * delta;
    return { trend, delta: points, deltaFormat: POINTS, deltaLabel: `points, ${deltaLabel}` };
  }
  // A share of nothing, or of a loss, means nothing.
  return { trend, deltaLabel, ...(before > 0 ? { delta: delta / before, deltaFormat: RELATIVE } : { delta }) };
}

/** Such as ` (24 h vs 25 h)`, where a change of the clocks makes one of two periods longer that are otherwise alike. */
function unevenHours({ column, unit }: Periods, ...starts: number[]): string {
  if (column.type !== 'datetime' || !column.zone || LONGEST[unit] > LONGEST.week) return '';
  const zone = zoneNamed(column.zone);
  const [one, other] = starts.map((start) => (zone.instantOf(nextStart(unit, start)) - zone.instantOf(start)) / HOUR);
  return one === other ? '' : ` (${one} h vs ${other} h)`;
}

/** Makes the test of whether the data reaches over all of a period, and no filter on its dates cuts into it. */
export function wholenessOf(
  { column, unit, from, until }: Periods,
  filters: readonly NamedFilter[],
): (start: number) => boolean {
  const tests = filters
    .filter((each) => each.column === column.name && !each.unit)
    .map((each) => keepsAll(each, column));
  return (start) => {
    const end = nextStart(unit, start);
    return start >= from && end <= until && tests.every((test) => test(start, end));
  };
}

/** Makes the test of whether a filter keeps every time from one clock up to just before another. */
function keepsAll({ op, value = [] }: NamedFilter, column: ColumnInfo): (start: number, end: number) => boolean {
  const zone = zoneNamed((column.type === 'datetime' && column.zone) || 'UTC');
  const spans = [value].flat().flatMap((each) => {
    const interval = intervalOf(column, each, () => {});
    return interval ? { from: zone.clockAt(interval.from), until: zone.clockAt(interval.until ?? interval.from) } : [];
  });
  return (start, end) => {
    if (op === '!=' || op === 'not in') return spans.every(({ from, until }) => end <= from || start >= until);
    if (op === 'not empty') return true;
    return spans.some(({ from, until }) => {
      if (op === '>=' || op === '>') return start >= (op === '>' ? until : from);
      if (op === '<=' || op === '<') return end <= (op === '<' ? from : until);
      return start >= from && end <= until;
    });
  };
}

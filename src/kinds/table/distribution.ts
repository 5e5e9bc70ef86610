// A column's histogram or its commonest values, made of ordinary queries so that any source can give it.

import type { Json } from '../../base/json.ts';
import { type ColumnInfo, isTemporal } from '../../data/column-info.ts';
import type { Aggregate, Filter, GroupKey, Query } from '../../data/query.ts';
import type { Answer, AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { DAY, dayText, HOUR, monthsLater, UNITS } from '../../data/values/calendar.ts';
import { readDate } from '../../data/values/dates.ts';
import { pageRow } from './page-rows.ts';
import type { Bin, Distribution, Edges } from './types.ts';

const LISTED_VALUES = 10;
const LISTED_UNBINNED = 4;
/** A column that runs from the year 1 to 9999 has this many groups. */
const MAX_GROUPS = 12_000;
const MAX_ZOOMS = 3;
const COUNT: Aggregate = { op: 'count', name: 'count' };
const MAX_BINS = 24;
const OUTLYING_SHARE = 0.02;
const NEXT_START = {
  hour: (start: number): number => start + HOUR,
  day: (start: number): number => start + DAY,
  week: (start: number): number => start + 7 * DAY,
  month: (start: number): number => monthsLater(start, 1),
  quarter: (start: number): number => monthsLater(start, 3),
};
const BAR_UNITS = ['hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
/** Databases use the last day of 9999 for "no end". The bar that has it is left open. */
const END_OF_TIME = Date.UTC(10_000, 0);

type BarUnit = (typeof BAR_UNITS)[number];

export async function distributionOf(
  source: TableSource,
  among: Query,
  column: number,
  asking: Asking | undefined,
): Promise<Distribution> {
  const counter = new Counter(source, among, column, asking);
  const binning = await counter.binningOf({});
  const { answer, unbinned } = await counter.count(binning, {});
  const bins = binning?.bins ?? [];
  const values = unbinned
    .slice(0, binning ? LISTED_UNBINNED : LISTED_VALUES)
    .map((row) => ({ row: pageRow(row, answer.columns), count: row.cells[1] as number }));
  const counted = [...bins, ...values].reduce((sum, { count }) => sum + count, 0);
  const unlisted = answer.total - answer.rows.length + unbinned.length - values.length;
  const rest = { values: unlisted, rows: answer.matched - counted };
  return { bins: binning ? (await withoutOutliers(binning, counter)).bins : [], values, rest };
}

/** The counted bins for all of a column's values. Gives nothing for text, or if the values are all the same. */
export async function binningFor(
  source: TableSource,
  among: Query,
  column: number,
  asking: Asking,
): Promise<Binning | undefined> {
  const counter = new Counter(source, among, column, asking);
  const binning = await counter.binningOf({});
  if (!binning) return undefined;
  await counter.count(binning, {});
  return withoutOutliers(binning, counter);
}

/** One huge order would leave all the others in one bar. Such rows get an open bar at their end instead. */
async function withoutOutliers(whole: Binning, counter: Counter): Promise<Binning> {
  let binning = whole;
  for (let zooms = 0; zooms < MAX_ZOOMS; zooms++) {
    const crowded = crowdedEdges(binning.bins);
    const closer = crowded && (await counter.binningOf(crowded));
    if (!closer) break;
    binning = closer;
    await counter.count(closer, { from: closer.bins[0]?.from, until: closer.bins.at(-1)?.until });
  }
  if (binning === whole) return whole;
  const tail = async (edges: Edges): Promise<Bin[]> => {
    const count = (edges.from ?? edges.until) === undefined ? 0 : await counter.rowsIn(edges);
    return count > 0 ? [{ ...edges, count }] : [];
  };
  const { bins } = binning;
  const [low, high] = [await tail({ until: bins[0]?.from }), await tail({ from: bins.at(-1)?.until })];
  return { ...binning, bins: [...low, ...bins, ...high], tails: [...low, ...high] };
}

/** Asks about one column, among the rows that a query keeps. */
class Counter {
  readonly #column: number;
  readonly #info: ColumnInfo;
  readonly #ask: (edges: Edges, keys: GroupKey[], aggregates: Aggregate[], rest?: Partial<Query>) => Promise<Answer>;

  constructor(source: TableSource, { search, filters = [], locale }: Query, column: number, asking?: Asking) {
    this.#column = column;
    this.#info = source.columns[column] as ColumnInfo;
    this.#ask = ({ from, until }, keys, aggregates, rest) => {
      const within: Filter[] = [];
      if (from !== undefined) within.push({ column, op: '>=', values: [from] });
      if (until !== undefined) within.push({ column, op: '<', values: [until] });
      const grouping = { keys, aggregates, having: [] };
      const query = { search, locale, filters: [...filters, ...within], grouping, offset: 0, limit: 1, ...rest };
      return source.query(query, asking);
    };
  }

  /**
   * Chooses the bars for the values in a range. Gives nothing for a column of text, or for a range with one value in
   * it.
   */
  async binningOf(edges: Edges): Promise<Binning | undefined> {
    const info = this.#info;
    if (info.type !== 'number' && !isTemporal(info)) return undefined;
    const finite = info.type === 'number' && { from: -Number.MAX_VALUE / 2, until: 'Infinity' };
    const ends = (['min', 'max'] as const).map((op) => ({ op, column: this.#column, name: op }));
    const [least, most] = (await this.#ask({ ...finite, ...edges }, [], ends)).rows[0]?.cells ?? [];
    if (least === most) return undefined;
    if (finite) return numberBinning(Number(least), Number(most), info);
    const [first, last] = [clockOf(least), clockOf(most)];
    if (Number.isNaN(first + last)) return undefined;
    const binning = timeBinning(first, last, info.type === 'date' ? 'day' : 'hour');
    if (BAR_UNITS.indexOf(unitStartedBy([first, last])) <= BAR_UNITS.indexOf(binning.unit)) return binning;
    // The column may be one of months, say, and bars of weeks would then be mostly empty.
    const key = { column: this.#column, name: 'value' };
    const { rows } = await this.#ask({ from: String(least), ...edges }, [key], [], { limit: MAX_BINS + 1 });
    const own = unitStartedBy([last, ...rows.map(({ cells }) => clockOf(cells[0]))]);
    return BAR_UNITS.indexOf(own) > BAR_UNITS.indexOf(binning.unit) ? timeBinning(first, last, own) : binning;
  }

  /** Fills the bins, and gives the groups that fall in none, the commonest first. */
  async count(binning: Binning | undefined, edges: Edges): Promise<{ answer: Answer; unbinned: AnswerRow[] }> {
    const key = { column: this.#column, name: 'value', ...binning?.by };
    const order = { sort: [{ column: 1, descending: true }], limit: binning ? MAX_GROUPS : LISTED_VALUES };
    const greatest: Aggregate[] = binning?.by.step ? [{ op: 'max', column: this.#column, name: 'max' }] : [];
    const answer = await this.#ask(edges, [key], [COUNT, ...greatest], order);
    const unbinned: AnswerRow[] = [];
    for (const row of answer.rows) {
      const bin = binning?.binOf(row.cells[0] ?? null);
      if (bin) bin.count += row.cells[1] as number;
      else unbinned.push(row);
    }
    // Only the cells can show that a bar ends at a whole number, since a database's types may not tell.
    const isWhole = ({ cells: [, , most] }: AnswerRow): boolean => typeof most !== 'number' || Number.isInteger(most);
    if (binning && Number.isInteger(binning.by.step) && answer.rows.every(isWhole)) {
      for (const bin of binning.bins) bin.last = Number(bin.until) - 1;
    }
    return { answer, unbinned };
  }

  async rowsIn(edges: Edges): Promise<number> {
    return (await this.#ask(edges, [], [COUNT])).matched;
  }
}

/** The bars of a histogram. Their edges are round, and no empty one is left out. */
export interface Binning {
  by: Pick<GroupKey, 'step' | 'unit'>;
  bins: Bin[];
  /** The open bins at its ends, of which `binOf` knows nothing. */
  tails?: Bin[];
  /** The bin of a group that `by` makes. Gives nothing for text or an empty cell. */
  binOf(group: Json): Bin | undefined;
}

/** Nothing if the ends are too close together, or too far apart, for a double to have steps between them. */
function numberBinning(least: number, most: number, { decimals }: ColumnInfo): Binning | undefined {
  const size = Math.max(Math.abs(least), Math.abs(most));
  const rough = Math.max((most - least) / (MAX_BINS - 2), !decimals && size >= 1 ? 1 : 0);
  if (!Number.isFinite(2 * size) || rough < Math.max(size * 1e-13, 1e-300)) return undefined;
  const step = roundStep(rough);
  const edge = (steps: number): number => Number((steps * step).toPrecision(15));
  const stepsTo = (number: number): number => Math.floor(Number((number / step).toPrecision(15)));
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

/** In the shortest unit, from `finest` on, that gives few enough bars. */
function timeBinning(first: number, last: number, finest: BarUnit): Binning & { unit: BarUnit } {
  for (const unit of BAR_UNITS.slice(BAR_UNITS.indexOf(finest))) {
    if (unit === 'year') break;
    const { keyOf, label } = UNITS[unit];
    const bound = (start: number): string => (unit === 'hour' ? String(label(start)) : dayText(start));
    const byName = new Map<Json, Bin>();
    for (let start = keyOf(first); start <= last && byName.size <= MAX_BINS; start = NEXT_START[unit](start)) {
      const name = unit === 'week' ? `Week of ${label(start)}` : String(label(start));
      const next = NEXT_START[unit](start);
      byName.set(label(start), {
        from: bound(start),
        ...(next < END_OF_TIME && { until: bound(next) }),
        name,
        count: 0,
      });
    }
    if (byName.size > MAX_BINS) continue;
    return { unit, by: { unit }, bins: [...byName.values()], binOf: (group) => byName.get(group) };
  }
  return { unit: 'year', ...yearBinning(new Date(first).getUTCFullYear(), new Date(last).getUTCFullYear()) };
}

/** The longest unit that each of these clocks is the start of. */
function unitStartedBy(clocks: number[]): BarUnit {
  return BAR_UNITS.findLast((unit) => clocks.every((clock) => UNITS[unit].keyOf(clock) === clock)) ?? 'hour';
}

/** The clock of a date as an answer gives it, or NaN. */
function clockOf(cell: Json | undefined): number {
  return readDate(String(cell))?.american ?? NaN;
}

function yearBinning(least: number, most: number): Binning {
  const step = roundStep(Math.max(1, (most - least) / (MAX_BINS - 2)));
  const first = Math.floor(least / step);
  const year = (number: number): string => String(number).padStart(4, '0');
  const bins = Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) => {
    const from = (first + index) * step;
    const name = step === 1 ? year(from) : `${year(from)} to ${year(from + step - 1)}`;
    return { from: year(from), ...(from + step <= 9999 && { until: year(from + step) }), name, count: 0 };
  });
  const binOf = (group: Json): Bin | undefined =>
    /^\d{4}$/.test(String(group)) ? bins[Math.floor(Number(group) / step) - first] : undefined;
  return { by: { unit: 'year' }, bins, binOf };
}

/** The span of a few bins, if all but the outlying rows at each end are in those. */
function crowdedEdges(bins: Bin[]): Edges | undefined {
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

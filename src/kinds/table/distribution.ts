// A column's histogram or its commonest values, made of ordinary queries so that any source can give it.
import { type ColumnInfo, isTemporal } from '../../data/column-info.ts';
import type { Aggregate, Filter, GroupKey, Query } from '../../data/query.ts';
import type { Answer, AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { type Binning, crowdedSpan, numberBinning, timeBinning } from './binning.ts';
import { pageRow } from './page-rows.ts';
import type { Bin, Distribution, Span } from './types.ts';

const LISTED_VALUES = 10;
const LISTED_STRAYS = 4;
/** A column that runs from the year 1 to 9999 has this many groups. */
const MAX_GROUPS = 12_000;
const MAX_ZOOMS = 3;
const COUNT: Aggregate = { op: 'count', name: 'count' };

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
    .slice(0, binning ? LISTED_STRAYS : LISTED_VALUES)
    .map((row) => ({ row: pageRow(row, answer.columns), count: row.cells[1] as number }));
  const counted = [...bins, ...values].reduce((sum, { count }) => sum + count, 0);
  const unlisted = answer.total - answer.rows.length + unbinned.length - values.length;
  const rest = { values: unlisted, rows: answer.matched - counted };
  return { bins: await withoutOutliers(bins, counter), values, rest };
}

/** One huge order would leave all the others in one bar. Such rows get an open bar at their end instead. */
async function withoutOutliers(whole: Bin[], counter: Counter): Promise<Bin[]> {
  let bins = whole;
  for (let zooms = 0; zooms < MAX_ZOOMS; zooms++) {
    const crowded = crowdedSpan(bins);
    const closer = crowded && (await counter.binningOf(crowded));
    if (!closer) break;
    ({ bins } = closer);
    await counter.count(closer, { from: bins[0]?.from, until: bins.at(-1)?.until });
  }
  if (bins === whole) return whole;
  const tail = async (span: Span): Promise<Bin[]> => {
    const count = (span.from ?? span.until) === undefined ? 0 : await counter.rowsIn(span);
    return count > 0 ? [{ ...span, count }] : [];
  };
  return [...(await tail({ until: bins[0]?.from })), ...bins, ...(await tail({ from: bins.at(-1)?.until }))];
}

/** Asks about one column, among the rows that a query keeps. */
class Counter {
  readonly #column: number;
  readonly #info: ColumnInfo;
  readonly #ask: (span: Span, keys: GroupKey[], aggregates: Aggregate[], rest?: Partial<Query>) => Promise<Answer>;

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

  /** Nothing for a column of words, or a span with one value in it. */
  async binningOf(span: Span): Promise<Binning | undefined> {
    const info = this.#info;
    if (info.type !== 'number' && !isTemporal(info)) return undefined;
    const finite = info.type === 'number' && { from: -Number.MAX_VALUE / 2, until: 'Infinity' };
    const ends = (['min', 'max'] as const).map((op) => ({ op, column: this.#column, name: op }));
    const [least, most] = (await this.#ask({ ...finite, ...span }, [], ends)).rows[0]?.cells ?? [];
    if (least === most) return undefined;
    return finite ? numberBinning(Number(least), Number(most), info) : timeBinning(String(least), String(most), info);
  }

  /** Fills the bins, and gives the groups that fall in none, the commonest first. */
  async count(binning: Binning | undefined, span: Span): Promise<{ answer: Answer; unbinned: AnswerRow[] }> {
    const key = { column: this.#column, name: 'value', ...binning?.by };
    const order = { sort: { column: 1, descending: true }, limit: binning ? MAX_GROUPS : LISTED_VALUES };
    const answer = await this.#ask(span, [key], [COUNT], order);
    const unbinned: AnswerRow[] = [];
    for (const row of answer.rows) {
      const bin = binning?.binOf(row.cells[0] ?? null);
      if (bin) bin.count += row.cells[1] as number;
      else unbinned.push(row);
    }
    return { answer, unbinned };
  }

  async rowsIn(span: Span): Promise<number> {
    return (await this.#ask(span, [], [COUNT])).matched;
  }
}

// Finds out what a table's columns are good for, and into which groups each falls. A sample tells what a column is, and
// the table itself is asked for whatever a person will read.
import type { Json } from '../../../base/json.ts';
import { readColumn } from '../../../data/arguments.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { currencyIn, MAX_CURRENCIES, mayBeInRowCurrency, namesCurrencies } from '../../../data/currencies.ts';
import { withColumns } from '../../../data/figures.ts';
import { isPercent } from '../../../data/format.ts';
import type { Figure, Query, TimeUnit } from '../../../data/query.ts';
import type { AnswerRow, TableSource } from '../../../data/table-source.ts';
import { DAY, HOUR, UNITS } from '../../../data/values/calendar.ts';
import { declaredAddsUp } from '../../../kinds/chart/adds-up.ts';
import { holdsYears, namesIds, namesPeriods, wordsOf } from '../../../kinds/chart/category-axis.ts';
import { clockOf } from '../../../kinds/chart/clock.ts';
import { type Binning, binningFor } from '../../../kinds/table/distribution.ts';

const SAMPLED_CELLS = 40_000;
const SAMPLED_ROWS = 1_000;
/** So many different whole numbers in a row, with none missing, are taken for the numbers of the rows. */
const LEAST_RUN = 10;
/** Weeks are left out, since a chart's start on Sunday and a question's on Monday. */
const UNIT_LENGTHS: Record<Period, number> = {
  hour: HOUR,
  day: DAY,
  month: 30.4 * DAY,
  quarter: 91.3 * DAY,
  year: 365.2 * DAY,
};

const ADDING_WORDS = new Set(
  (
    'sum total subtotal amount revenue sales profit cost costs spend spent expense expenses tax fee fees paid ' +
    'qty quantity count units sold orders visits views clicks downloads bytes'
  ).split(' '),
);
const NOT_ADDING_WORDS = new Set(
  (
    'avg average mean median min max per rate ratio pct percent percentage share margin price unit each score rating ' +
    'balance cumulative running ytd growth index salary'
  ).split(' '),
);
const CODE_WORDS = new Set(
  'lat latitude lon lng longitude phone postal port pid version timestamp epoch status ean isbn'.split(' '),
);

/**
 * An `amount` adds up, as sales do. A `level` does not, or is not known to, so it takes a mean. A `period` is a number
 * such as a year, a `code` one such as an id, and neither is ever a figure.
 */
export type Role = 'amount' | 'level' | 'period' | 'code' | 'date' | 'name';

type Period = Exclude<TimeUnit, 'week' | 'weekday' | 'hourOfDay'>;

interface Ranking {
  /** How many different values a column has, and in how many rows. */
  total: number;
  matched: number;
  first: Json[];
}

export class Survey {
  /** The columns that the drawing's table has. */
  readonly columns: readonly ColumnInfo[];
  /** The name of the table's key. */
  readonly key: string | undefined;
  /** The column that names each row's currency, if the rows have several. It need not be among `columns`. */
  currency: ColumnInfo | undefined;
  readonly #source: TableSource;
  readonly #among: Query;
  readonly #sample: AnswerRow[];
  readonly #signal: AbortSignal;

  /** Of the rows and the columns that a query keeps. It must neither group nor page them. */
  static async of(source: TableSource, query: Query, key: string | undefined, signal: AbortSignal): Promise<Survey> {
    const { sort: _sort, columns: _columns, ...among } = query;
    const limit = Math.min(
      SAMPLED_ROWS,
      Math.ceil(SAMPLED_CELLS / source.columns.length),
      source.live?.maxRows ?? Infinity,
    );
    const { rows } = await source.query({ ...among, withValues: true, limit }, { signal, pageOnly: true });
    const survey = new Survey(source, query, key, rows, signal);
    survey.currency = await survey.#findCurrency();
    return survey;
  }

  /** Of a copy that has groups or a page of this survey's rows. */
  async ofCopy(copy: TableSource): Promise<Survey> {
    const survey = await Survey.of(copy, { offset: 0, limit: Infinity }, this.key, this.#signal);
    survey.currency ??= this.currency;
    return survey;
  }

  private constructor(
    source: TableSource,
    query: Query,
    key: string | undefined,
    sample: AnswerRow[],
    signal: AbortSignal,
  ) {
    const { sort: _sort, columns, ...among } = query;
    this.columns = columns?.map((index) => source.columns[index] as ColumnInfo) ?? source.columns;
    this.key = key;
    this.#source = source;
    this.#among = among;
    this.#sample = sample;
    this.#signal = signal;
  }

  find(name: unknown): ColumnInfo {
    return this.columns[
      readColumn(
        name,
        this.columns.map((column) => column.name),
      )
    ] as ColumnInfo;
  }

  /** The column's values among the first rows, without the empty cells. */
  sampleOf(column: ColumnInfo): Json[] {
    const index = this.#indexOf(column);
    return this.#sample.flatMap(({ values = [] }) => (values[index] == null ? [] : [values[index]]));
  }

  roleOf(column: ColumnInfo): Role {
    if (column.type !== 'number') return isTemporal(column) ? 'date' : 'name';
    const declared = declaredAddsUp(column);
    if (declared !== undefined) return declared ? 'amount' : 'level';
    const { name, unit, format } = column;
    const words = wordsOf(name);
    const values = Float64Array.from(this.sampleOf(column), Number);
    const isMoney = unit !== undefined || (format as Intl.NumberFormatOptions | undefined)?.currency !== undefined;
    if (isPercent(column) || words.some((word) => NOT_ADDING_WORDS.has(word))) return 'level';
    if (isMoney) return 'amount';
    if (namesIds(name) || CODE_WORDS.has(words.at(-1) ?? '') || /^(id|code)$/.test(words.at(-1) ?? '')) return 'code';
    if (namesPeriods(name) || words.at(-1) === 'year') return 'period';
    if (words.some((word) => ADDING_WORDS.has(word))) return 'amount';
    if (values.length > 0 && holdsYears({ name, values })) return 'period';
    return name === this.key || isRun(values) ? 'code' : 'level';
  }

  /** Whether a figure of the column may mix currencies. */
  isInRowCurrency(column: ColumnInfo): boolean {
    return (
      this.currency !== undefined && mayBeInRowCurrency(column) && ['amount', 'level'].includes(this.roleOf(column))
    );
  }

  /** `first` has the `most` values with the greatest figures. Empty cells are left out. */
  async ranking(column: ColumnInfo, figure: Figure, most: number): Promise<Ranking> {
    const index = this.#indexOf(column);
    const aggregate = { ...withColumns(figure, (name) => this.#indexOf(this.find(name))), name: 'figure' };
    const { total, matched, rows } = await this.#ask({
      grouping: { keys: [{ column: index, name: 'key' }], aggregates: [aggregate], having: [] },
      where: { not: { column: index, op: 'empty', values: [] } },
      sort: [{ column: 1, descending: true }],
      limit: most,
    });
    return { total, matched, first: rows.flatMap(({ values = [] }) => (values[0] == null ? [] : [values[0]])) };
  }

  /** The shortest unit that gives about `most` groups or fewer, and is no shorter than the steps between the dates. */
  async unitFor(column: ColumnInfo, most: number): Promise<Period> {
    const aggregates = (['min', 'max'] as const).map((op) => ({ op, name: op, column: this.#indexOf(column) }));
    const { rows } = await this.#ask({ grouping: { keys: [], aggregates, having: [] }, limit: 1 });
    const [first = 0, last = 0] = (rows[0]?.values ?? []).map((value) => clockOf(value) || 0);
    const clocks = [first, last, ...this.sampleOf(column).map((value) => clockOf(value))];
    const units = (Object.keys(UNIT_LENGTHS) as Period[]).slice(column.type === 'date' ? 1 : 0);
    const own = units.findLastIndex((unit) => clocks.every((clock) => UNITS[unit].keyOf(clock) === clock));
    return units.find((unit, at) => at >= own && last - first <= most * UNIT_LENGTHS[unit]) ?? 'year';
  }

  /** Nothing if the column has only one value. */
  binsFor(column: ColumnInfo): Promise<Binning | undefined> {
    return binningFor(this.#source, this.#among, this.#indexOf(column), { signal: this.#signal });
  }

  /** The first rows of a sorted table may all have one currency, so the table is asked for the others. */
  async #findCurrency(): Promise<ColumnInfo | undefined> {
    for (const column of this.#source.columns.filter(({ type }) => type === 'text')) {
      const texts = [...new Set(this.sampleOf(column))].map(String);
      if (texts.length > MAX_CURRENCIES || texts.filter(currencyIn).length < Math.max(1, texts.length / 2)) continue;
      const { first } = await this.ranking(column, { op: 'count' }, MAX_CURRENCIES);
      if (namesCurrencies(first.map(String))) return column;
    }
    return undefined;
  }

  #indexOf(column: ColumnInfo): number {
    return this.#source.columns.indexOf(column);
  }

  #ask(query: Partial<Query>): ReturnType<TableSource['query']> {
    const limit = Math.min(query.limit ?? 1, this.#source.live?.maxRows ?? Infinity);
    return this.#source.query({ ...this.#among, ...query, limit, withValues: true }, { signal: this.#signal });
  }
}

function isRun(values: Float64Array): boolean {
  const sorted = values.toSorted();
  return sorted.length >= LEAST_RUN && sorted.every((value, at) => value === Math.round(sorted[0] as number) + at);
}

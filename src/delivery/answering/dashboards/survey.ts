// Finds out what a table's columns are good for, and into which groups each falls. A sample tells what a column is, and
// the table itself is asked for whatever a person will read.
import type { Json } from '../../../base/json.ts';
import { readColumn } from '../../../data/arguments.ts';
import { type ColumnInfo, isTemporal, type Zones } from '../../../data/column-info.ts';
import { currencyIn, MAX_CURRENCIES, mayBeInRowCurrency, namesCurrencies } from '../../../data/currencies.ts';
import { figureText, withColumns } from '../../../data/figures.ts';
import { isPercent } from '../../../data/format.ts';
import type { Figure, GroupKey, Query, TimeUnit } from '../../../data/query.ts';
import type { AnswerRow, TableSource } from '../../../data/table-source.ts';
import { DAY, HOUR, UNITS, zoneNamed } from '../../../data/values/calendar.ts';
import { declaredAddsUp } from '../../../kinds/chart/adds-up.ts';
import { holdsYears, namesIds, namesPeriods, wordsOf } from '../../../kinds/chart/category-axis.ts';
import { clockOf } from '../../../kinds/chart/clock.ts';
import { startOfPeriod } from '../../../kinds/chart/gaps.ts';
import { periodsOf } from '../../../kinds/metrics/server/reach.ts';
import { MAX_TREND_POINTS, type PeriodUnit } from '../../../kinds/metrics/types.ts';
import { type Binning, binningFor } from '../../../kinds/table/distribution.ts';
import { isLongPeriod } from '../answer-table.ts';
import { type ChartQuestion, isPaged } from '../charts/chart-of-answer.ts';
import { type Coverage, coverageOf } from './coverage.ts';

const SAMPLED_CELLS = 40_000;
const SAMPLED_ROWS = 1_000;
/** So many different whole numbers in a row, with none missing, are taken for the numbers of the rows. */
const LEAST_RUN = 10;
/** Fewer numbers, or shorter ones, are often of one width by chance. */
const [LEAST_CODES, LEAST_CODE_WIDTH] = [8, 4];
/** So many different dates that are all whole weeks apart each stand for a week. */
const LEAST_WEEKS = 4;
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
 * such as a year, a `code` one such as an id, and neither is ever a figure. A `numeral` only looks like a code, so it is a
 * figure if one is asked for.
 */
export type Role = 'amount' | 'level' | 'period' | 'code' | 'numeral' | 'date' | 'name';

export const FIGURE_ROLES: readonly Role[] = ['amount', 'level', 'numeral'];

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
  /** Each row is a group of other rows. */
  readonly isGrouped: boolean;
  /** For a copy: the survey of the rows that it was made from, and the question that made it. */
  #origin: { rows: Survey; query: Query } | undefined;
  readonly #zones: Zones;
  readonly #source: TableSource;
  readonly #among: Query;
  readonly #sample: AnswerRow[];
  readonly #signal: AbortSignal;

  /** Of the rows and the columns that a question keeps, before it groups or pages them. */
  static async of(question: ChartQuestion, isGrouped: boolean = Boolean(question.sql?.keys.length)): Promise<Survey> {
    const { source, query, signal } = question;
    const among = rowsAmong(query);
    const limit = Math.min(
      SAMPLED_ROWS,
      Math.ceil(SAMPLED_CELLS / source.columns.length),
      source.live?.maxRows ?? Infinity,
    );
    const { rows } = await source.query({ ...among, withValues: true, limit }, { signal, pageOnly: true });
    const survey = new Survey(question, rows, isGrouped);
    survey.currency = await survey.#findCurrency();
    return survey;
  }

  /** Of a copy that has groups or a page of this survey's rows. */
  async ofCopy(copy: TableSource, question: ChartQuestion): Promise<Survey> {
    const { query } = question;
    const all = { ...question, source: copy, query: { offset: 0, limit: Infinity } };
    const survey = await Survey.of(all, this.isGrouped || query.grouping !== undefined);
    survey.#origin = { rows: this, query };
    survey.currency ??= this.currency;
    return survey;
  }

  private constructor({ source, query, key, zones, signal }: ChartQuestion, sample: AnswerRow[], isGrouped: boolean) {
    const columns = query.grouping ? undefined : query.columns;
    this.isGrouped = isGrouped;
    this.#zones = zones;
    this.columns = columns?.map((index) => source.columns[index] as ColumnInfo) ?? source.columns;
    this.key = key;
    this.#source = source;
    this.#among = rowsAmong(query);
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
    const key = this.groupKeyOf(column);
    if (isLongPeriod(key?.unit) || (column.type === 'number' && (key?.unit ?? key?.step))) return 'period';
    if (column.type !== 'number') return isTemporal(column) ? 'date' : 'name';
    if (key) return namesPeriods(column.name) ? 'period' : 'code';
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
    if (name === this.key || isRun(values)) return 'code';
    return looksLikeCodes(values) ? 'numeral' : 'level';
  }

  /** Whether a figure of the column may mix currencies. */
  isInRowCurrency(column: ColumnInfo): boolean {
    return this.currency !== undefined && mayBeInRowCurrency(column) && FIGURE_ROLES.includes(this.roleOf(column));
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
  async unitFor(column: ColumnInfo, most: number): Promise<Period | 'week'> {
    if (this.holdsWeeks(column)) return 'week';
    const aggregates = (['min', 'max'] as const).map((op) => ({ op, name: op, column: this.#indexOf(column) }));
    const { rows } = await this.#ask({ grouping: { keys: [], aggregates, having: [] }, limit: 1 });
    const [first = 0, last = 0] = (rows[0]?.values ?? []).map((value) => startOfPeriod(String(value)) || 0);
    const clocks = [first, last, ...this.sampleOf(column).map((value) => startOfPeriod(String(value)))];
    const units = (Object.keys(UNIT_LENGTHS) as Period[]).slice(column.type === 'date' ? 1 : 0);
    const own = units.findLastIndex((unit) => clocks.every((clock) => UNITS[unit].keyOf(clock) === clock));
    return units.find((unit, at) => at >= own && last - first <= most * UNIT_LENGTHS[unit]) ?? 'year';
  }

  /** How the question has grouped the rows by this column of its answer, if it has. */
  groupKeyOf({ name }: ColumnInfo): GroupKey | undefined {
    return this.#origin?.query.grouping?.keys.find((key) => key.name === name);
  }

  /** Whether the question has grouped by this column alone, so that each of its values is one row. */
  isOnlyKey(column: ColumnInfo): boolean {
    return this.#origin?.query.grouping?.keys.length === 1 && this.groupKeyOf(column) !== undefined;
  }

  /** The figure of the original rows that a column of groups has, unless the model has given it a name. */
  figureBehind({ name }: ColumnInfo): Figure<ColumnInfo> | undefined {
    if (!this.#origin) return undefined;
    const { rows, query } = this.#origin;
    const aggregate = query.grouping?.aggregates.find((each) => each.name === name);
    const figure = aggregate && withColumns(aggregate, (index) => rows.#source.columns[index] as ColumnInfo);
    return figure && figureText(withColumns(figure, (column) => column.name)) === name ? figure : undefined;
  }

  /** Whether each date stands for a week. A month has four of those or five, so they fit in no longer period. */
  holdsWeeks(column: ColumnInfo): boolean {
    const unit = this.groupKeyOf(column)?.unit;
    if (unit || column.type !== 'date') return unit === 'week';
    const [first = 0, ...others] = new Set(this.sampleOf(column).map((value) => clockOf(value)));
    const distances = others.map((clock) => Math.abs(clock - first) / (7 * DAY));
    return others.length + 1 >= LEAST_WEEKS && distances.every(Number.isInteger) && distances.includes(1);
  }

  /** Of the rows behind the drawing. Nothing where those cannot tell, as for the groups that SQL has made. */
  async coverage(column: ColumnInfo, unit: PeriodUnit): Promise<Coverage | undefined> {
    const key = this.groupKeyOf(column);
    if (key && this.#origin) {
      const { rows } = this.#origin;
      return rows.coverage(rows.#source.columns[key.column] as ColumnInfo, unit);
    }
    if (this.isGrouped) return undefined;
    const weekly = unit === 'week' && this.holdsWeeks(column);
    const periods = await periodsOf(this.#source, this.#indexOf(column), unit, this.#among, { signal: this.#signal });
    if (!periods || (weekly && periods.first !== periods.from)) return undefined;
    const rows = this.#origin?.rows ?? this;
    const filters = (rows.#among.filters ?? []).map(({ column: index, values, ...test }) => ({
      ...test,
      column: (rows.#source.columns[index] as ColumnInfo).name,
      value: values,
    }));
    return coverageOf(periods, filters, zoneNamed(this.#zones.timeZone).clockAt(Date.now()));
  }

  /** Whether the drawing's own rows show which periods are whole, which is all that a trend can go by. */
  async showsWholePeriods(column: ColumnInfo, unit: PeriodUnit): Promise<boolean> {
    const { ids, search } = this.#among;
    // A search with digits may have matched dates.
    const picksRows = ids !== undefined || /\d/.test(String(search ?? ''));
    if (this.isGrouped || picksRows || (this.#origin && isPaged(this.#origin.query))) return false;
    const coverage = await this.coverage(column, unit);
    if (!coverage) return false;
    const filled = coverage.cut.length > 0 ? await this.periodsWithRows(column, unit) : undefined;
    return !coverage.cut.some((start) => filled?.has(start));
  }

  /** Their starts. */
  async periodsWithRows(column: ColumnInfo, unit: PeriodUnit): Promise<Set<number>> {
    const keys = [{ column: this.#indexOf(column), name: 'period', ...(isTemporal(column) && { unit }) }];
    const { rows } = await this.#ask({ grouping: { keys, aggregates: [], having: [] }, limit: MAX_TREND_POINTS });
    return new Set(rows.map(({ cells: [label] }) => startOfPeriod(String(label))).filter(Number.isFinite));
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

function rowsAmong({ sort: _sort, columns: _columns, grouping: _grouping, ...among }: Query): Query {
  return { ...among, offset: 0, limit: Infinity };
}

/**
 * Ids and postcodes, in any language, are whole numbers of one width that are nearly all different or else come again and
 * again. Quantities of one width, such as salaries, are mostly round.
 */
function looksLikeCodes(values: Float64Array): boolean {
  const { length } = String(values[0]);
  const fits = (value: number): boolean => Number.isInteger(value) && value > 0 && String(value).length === length;
  if (values.length < LEAST_CODES || length < LEAST_CODE_WIDTH || !values.every(fits)) return false;
  const different = [...new Set(values)];
  const isRound = different.filter((value) => value % 10 === 0).length > 0.8 * different.length;
  return !isRound && (different.length >= 0.9 * values.length || different.length <= values.length / 2);
}

function isRun(values: Float64Array): boolean {
  const sorted = values.toSorted();
  return sorted.length >= LEAST_RUN && sorted.every((value, at) => value === Math.round(sorted[0] as number) + at);
}

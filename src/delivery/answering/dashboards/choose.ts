// Chooses a dashboard's metrics, charts and filters from a table's columns, in the form in which a model would ask for them.
import type { JsonObject } from '../../../base/json.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { isOfParent } from '../../../data/parent-fields.ts';
import { cellText } from '../../../data/values/text.ts';
import { wordsOf } from '../../../kinds/chart/category-axis.ts';
import { MAX_UNBINNED } from './linked-chart.ts';
import type { Role, Survey } from './survey.ts';

const MAX_METRICS = 4;
const MAX_CHARTS = 5;
const MAX_FILTERS = 4;
/** Each costs a query. */
const MAX_TRIED_CATEGORIES = 6;
/** A column with at most this many values is drawn whole at a glance, and so comes before those with more. */
const FEW_VALUES = 15;
/** Longer texts are sentences, and no names. */
const MAX_NAME_LENGTH = 60;
/** Fewer values have no shape for a histogram to show. */
const LEAST_SPREAD_ROWS = 20;
const MAIN_WORDS = ['revenue', 'sales', 'total', 'amount'];

export interface Chosen {
  metrics: JsonObject[];
  charts: JsonObject[];
  filters: string[];
}

export async function choose(survey: Survey): Promise<Chosen> {
  const withRole = (...roles: Role[]): ColumnInfo[] =>
    usableColumns(survey).filter((column) => roles.includes(survey.roleOf(column)));
  const isMain = ({ name }: ColumnInfo): number => Number(wordsOf(name).some((word) => MAIN_WORDS.includes(word)));
  const figures = (role: Role): ColumnInfo[] => withRole(role).filter((column) => !isOfParent(column));
  const [adding, others] = [figures('amount').sort((one, other) => isMain(other) - isMain(one)), figures('level')];
  const isInOneUnit = (column: ColumnInfo): boolean => !survey.isInRowCurrency(column);
  const [amounts, levels] = [adding.filter(isInOneUnit), others.filter(isInOneUnit)];
  const money = [...adding, ...others].find((column) => !isInOneUnit(column));
  const currency = money && survey.columns.find((column) => column === survey.currency);
  const [time] = [...withRole('date'), ...withRole('period')].filter(
    (column) => column.type !== 'number' || hasSeveral(column, survey),
  );
  // Beside dates, a year or a month most often repeats them.
  const periods = time?.type === 'number' ? withRole('period') : [];
  const { categories, labels } = await categoriesAmong(
    [
      ...withRole('name'),
      ...periods,
      ...withRole('numeral').filter((column) => repeats(column, survey, 0.5)),
      ...withRole('code').filter((column) => survey.groupKeyOf(column)),
    ].filter((column) => column !== time),
    survey,
  );

  const [main] = amounts;
  const sums = amounts.map(({ name }) => ({ op: 'sum', column: name }));
  // A mean of the figures of groups is no figure of their rows.
  const means = (survey.isGrouped ? [] : [...levels.filter((column) => !isGraded(column, survey)), ...amounts]).map(
    ({ name }) => ({ op: 'mean', column: name }),
  );
  const metrics = [{ op: 'count' }, ...sums.slice(0, 2), ...means].slice(0, MAX_METRICS);

  const bySize: JsonObject = main ? { y: main.name, op: 'sum' } : {};
  // Where each row has its own name or date, as in a table of totals, a count would be 1 for each.
  // The figure of each group has been asked for, whatever its currencies.
  const [measure = survey.isGrouped ? money : undefined] = [...amounts, ...levels];
  const byMeasure: JsonObject = measure ? { y: measure.name } : {};
  const along = (column: ColumnInfo): JsonObject => {
    if (!survey.isOnlyKey(column))
      return column.type === 'datetime' || repeats(column, survey, 0.8) ? bySize : byMeasure;
    // Figures that do not add up keep their own periods.
    return { ...byMeasure, ...(!main && isTemporal(column) && { unit: survey.groupKeyOf(column)?.unit ?? '' }) };
  };
  const overTime = time ? [{ mark: 'line', x: time.name, ...along(time) }] : [];
  const bars = categories.flatMap((column): JsonObject[] =>
    column === currency ? [] : [{ mark: 'bar', x: column.name, ...bySize }],
  );
  if (currency) bars.unshift({ mark: 'bar', x: currency.name, y: money.name });
  if (bars.length === 0 && labels[0] && measure) bars.push({ mark: 'bar', x: labels[0].name, ...byMeasure });
  const spreads = (survey.isGrouped ? [] : [...amounts.slice(0, 1), ...levels, ...amounts.slice(1)])
    .filter((column) => hasSeveral(column, survey) && survey.sampleOf(column).length >= LEAST_SPREAD_ROWS)
    .map(({ name }) => ({ mark: 'histogram', x: name }));
  const room = MAX_CHARTS - overTime.length;
  const drawnBars = bars.slice(0, room - Math.min(spreads.length, main ? 1 : 2));
  const charts = [...overTime, ...drawnBars, ...spreads].slice(0, MAX_CHARTS);

  const filters = [...(time ? [time] : []), ...categories].slice(0, MAX_FILTERS).map(({ name }) => name);
  return { metrics, charts, filters };
}

/** The first column of dates, along which metrics show their trends. */
export function mainDate(survey: Survey): ColumnInfo | undefined {
  return usableColumns(survey).find((column) => survey.roleOf(column) === 'date');
}

/** Numbers in several currencies give no figure that is right. */
function usableColumns(survey: Survey): ColumnInfo[] {
  return survey.columns.filter((column) => !column.hidden && !column.mixedUnits && survey.sampleOf(column).length > 0);
}

/** A few whole numbers that come again and again, such as priorities, are drawn as categories, and so get no mean. */
function isGraded(column: ColumnInfo, survey: Survey): boolean {
  const values = [...new Set(survey.sampleOf(column))];
  const isPlain = column.unit === undefined && column.format === undefined && column.addsUp === undefined;
  return isPlain && values.length <= MAX_UNBINNED && values.every(Number.isInteger) && repeats(column, survey, 0.25);
}

function hasSeveral(column: ColumnInfo, survey: Survey): boolean {
  return new Set(survey.sampleOf(column)).size > 1;
}

/** Whether the different values are at most this share of all. */
function repeats(column: ColumnInfo, survey: Survey, share: number): boolean {
  const sample = survey.sampleOf(column);
  return new Set(sample).size <= share * sample.length;
}

/** `categories` put rows together, and those with few values come first. `labels` may name one row each. */
async function categoriesAmong(
  columns: ColumnInfo[],
  survey: Survey,
): Promise<{ categories: ColumnInfo[]; labels: ColumnInfo[] }> {
  const isName = (text: string): boolean => text.length <= MAX_NAME_LENGTH && !/^([[{]|https?:)/.test(text);
  const named = columns.filter((column) => !column.link && survey.sampleOf(column).map(cellText).every(isName));
  const repeating = named.filter((column) => repeats(column, survey, 0.95));
  // The first rows of a sorted table may all have one value, so such a column is still tried, but last.
  const likely = repeating.toSorted(
    (one, other) => Number(hasSeveral(other, survey)) - Number(hasSeveral(one, survey)),
  );
  const [few, many]: [ColumnInfo[], ColumnInfo[]] = [[], []];
  for (const column of likely.slice(0, MAX_TRIED_CATEGORIES)) {
    const { total, matched } = await survey.ranking(column, { op: 'count' }, 1);
    if (total > 1 && total <= FEW_VALUES && column.type !== 'number') few.push(column);
    else if (total > 1 && total <= matched / 2) many.push(column);
  }
  const labels = named.filter((column) => hasSeveral(column, survey));
  return { categories: [...few, ...many], labels };
}

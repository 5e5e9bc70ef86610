// Makes the metrics of the model's dashboard, each with its trend if the table has dates.
import type { ColumnInfo } from '../../../data/column-info.ts';
import { isCount } from '../../../data/figures.ts';
import { plainFormat } from '../../../data/format.ts';
import type { TrendInput } from '../../../kinds/metrics/types.ts';
import { RichContent } from '../../../rich-content/rich-content.ts';
import { FIGURE_EXAMPLE, MAX_ITEMS, readFigure, readItems, titleOf } from './asked-items.ts';
import { mainDate } from './choose.ts';
import type { Survey } from './survey.ts';

const TREND_POINTS = 40;
/** Two decimals, or three digits for a small number. */
const ROUNDED = { maximumFractionDigits: 2, maximumSignificantDigits: 3, roundingPriority: 'morePrecision' } as const;

/** Nothing if none is named. */
export async function metricsOf(given: unknown, survey: Survey): Promise<RichContent | undefined> {
  const figures = await readItems('dashboard.metrics', given, MAX_ITEMS, FIGURE_EXAMPLE, (item) =>
    readFigure(item, survey),
  );
  if (figures.length === 0) return undefined;
  const date = mainDate(survey);
  const trend = date && (await trendAlong(date, survey));
  const items = figures.map(({ label, ...value }) => {
    const column = isCount(value.op) ? undefined : survey.find(value.column);
    const isQuotient = value.per !== undefined || value.op === 'mean' || value.op === 'stdev';
    return {
      label: label ?? titleOf(value, survey),
      value,
      ...((column?.type ?? 'number') === 'number' && { trend }),
      ...(isQuotient && !(column && plainFormat(column)) && { format: ROUNDED }),
    };
  });
  return RichContent.metrics(items);
}

/** A few months of days make a better line as weeks. Nothing where a part of a period could pass for a whole one. */
async function trendAlong(date: ColumnInfo, survey: Survey): Promise<TrendInput | undefined> {
  const unit = await survey.unitFor(date, TREND_POINTS);
  const hasFewWeeks = unit === 'month' && (await survey.unitFor(date, 7 * TREND_POINTS)) === 'day';
  const trend: TrendInput = { column: date.name, unit: hasFewWeeks ? 'week' : unit };
  return (await survey.showsWholePeriods(date, trend.unit)) ? trend : undefined;
}

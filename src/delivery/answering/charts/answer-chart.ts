// Makes the Vega-Lite for the chart that the model asks for, from records that have been fetched already.
import type { ColumnInfo } from '../../../data/column-info.ts';
import type { AskedChart } from './asked-chart.ts';
import type { Drawing, DrawnAnswer } from './drawn-answer.ts';
import { withEmptyGroups } from './empty-groups.ts';
import { gantt } from './gantt.ts';
import { plainChart } from './plain-marks.ts';
import { severalFigures } from './several-figures.ts';
import { candles, ranges } from './spans.ts';
import { funnel, waterfall } from './stages.ts';

/** The columns that a chart draws, each once. */
export function columnsOf({ x, y, x2, y2, color, size, facet, ys }: AskedChart): ColumnInfo[] {
  return [...new Set([x, y, x2, y2, color, size, facet, ...ys])].filter((column) => column !== undefined);
}

/** For a chart with a mark for each record. Histograms and box plots are in spreads.ts. */
export function answerChart(asked: AskedChart, given: DrawnAnswer): Drawing {
  const { sort, keys } = given;
  const sorted = columnsOf(asked).find(({ name }) => name === sort?.name);
  const namesMarks = sorted && (sorted.type !== 'number' || keys.includes(sorted.name) || sorted === asked.facet);
  const answer = { ...given, isRanked: sort !== undefined && !namesMarks };
  if (asked.mark === 'waterfall') return waterfall(asked, answer);
  if (asked.mark === 'funnel') return funnel(asked, answer);
  if (asked.mark === 'candlestick') return candles(asked, answer);
  if (asked.mark === 'gantt') return gantt(asked, answer);
  if (asked.x2 || asked.y2) return ranges(asked, answer);
  const filled = withEmptyGroups(asked, answer);
  const draw = asked.ys.length > 0 ? severalFigures : plainChart;
  const drawing = draw(asked, { ...answer, records: filled.records ?? answer.records });
  return { ...filled, ...drawing, doubts: [...(filled.doubts ?? []), ...(drawing.doubts ?? [])] };
}

// Works out each fact about a held chart once, for its summary, its view and the model's questions.
import { type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { heading, listWithin, messageOf, oneLine } from '../../../base/text.ts';
import type { PartAccess } from '../../../content/kind.ts';
import type { Grid } from '../../../data/table-source.ts';
import { everyPoint, type Series, seriesGrid } from '../chart-js/series.ts';
import { gridOfLayers, type Layer } from '../layers.ts';
import { caveatsOf } from '../seen.ts';
import { isChartJs, type PreparedChart, titleOf } from '../types.ts';
import { unitsOf } from '../vega/units.ts';
import { vegaLiteGrid } from './records.ts';
import { statedDoubts } from './remarks.ts';
import { seriesCaveats, seriesOverview, summarizeLayers, summarizeSeries } from './summary.ts';
import { hasManyLongTexts, isTooMuchWork } from './work-estimate.ts';

const MAX_CHART_JS_POINTS = 200_000;
const ASK_INSTEAD = 'Its records can still be questioned.';
const NO_FIGURES = `The view draws it, but it is too much work for the server, so there are no figures for its marks. ${ASK_INSTEAD}`;
const ANIMATED = `It is animated, so its marks change and there are no figures for them. ${ASK_INSTEAD}`;

/** What a chart draws, or why that is not known. */
type Drawn = { layers: Layer[] } | { series: Series[] } | { failure: string };

function prepared(spec: JsonObject, part: PartAccess): Promise<PreparedChart> {
  return part.once('prepared', async () =>
    isChartJs(spec)
      ? (await import('./chart-js.ts')).prepareChartJs(spec, part.zones)
      : (await import('./prepare/prepare.ts')).prepare(spec, part.zones),
  );
}

/** The prepared chart, with notes on what its marks turn out to be. */
export async function viewOf(spec: JsonObject, part: PartAccess): Promise<PreparedChart> {
  const [chart, found] = [await prepared(spec, part), await drawn(spec, part)];
  const counted = chart.countsBeyond && 'beyond';
  const caveats =
    'layers' in found ? caveatsOf(found.layers, counted) : 'series' in found ? seriesCaveats(found.series) : [];
  return caveats.length > 0 ? { ...chart, notes: [...(chart.notes ?? []), ...caveats] } : chart;
}

export async function summarize(spec: JsonObject, room: number, part: PartAccess): Promise<string> {
  const { problems = [], doubts = [], notes = [] } = await viewOf(spec, part);
  const about = typeof spec.description === 'string' ? ` ${oneLine(spec.description, 200)}` : '';
  const lead = (overview: string): string => {
    const first = `${heading('Chart', titleOf(spec))}${overview}.${about}`;
    return listWithin(first, [...doubts, ...problems, ...notes], Math.max(first.length, room / 2), String);
  };
  const found = await drawn(spec, part);
  if ('failure' in found) return `${lead('')}\n${found.failure}`;
  const panels = 'layers' in found && found.layers.length > 1 ? ` with ${found.layers.length} layers or panels` : '';
  const first = lead('series' in found ? `: ${seriesOverview(found.series)}` : panels);
  // Where there is no room for a doubt, there is none for its figures.
  if (!doubts.every((doubt) => first.includes(doubt))) return first;
  return 'series' in found ? summarizeSeries(first, found.series, room) : summarizeLayers(first, found.layers, room);
}

export async function recordsGrid(spec: JsonObject, part: PartAccess): Promise<Grid> {
  if (!isChartJs(spec)) return { ...vegaLiteGrid(spec), notes: statedDoubts(spec) };
  const chart = await prepared(spec, part);
  const all = await seriesOf(chart);
  return { ...seriesGrid(all.map((series) => ({ ...series, points: everyPoint(series) }))), notes: chart.doubts };
}

export async function drawnGrid(spec: JsonObject, part: PartAccess): Promise<Grid> {
  const found = await drawn(spec, part);
  if ('failure' in found) throw new RangeError(found.failure);
  const grid =
    'series' in found ? seriesGrid(found.series.filter(({ isHidden }) => !isHidden)) : gridOfLayers(found.layers);
  return { ...grid, notes: (await prepared(spec, part)).doubts };
}

function drawn(spec: JsonObject, part: PartAccess): Promise<Drawn> {
  return part.once('marks', async () =>
    draw(await prepared(spec, part)).catch((error: unknown) => ({
      failure: `It could not be drawn: ${oneLine(messageOf(error), 400)}`,
    })),
  );
}

async function draw(chart: PreparedChart): Promise<Drawn> {
  const { spec, zone } = chart;
  if (!spec) return { failure: ASK_INSTEAD };
  if (hasManyLongTexts(spec)) return { failure: NO_FIGURES };
  if (isChartJs(spec)) {
    const lengths = listOf(objectOf(spec.data).datasets).map(
      (dataset) => Object.keys(objectOf(dataset).data ?? {}).length,
    );
    return lengths.reduce((sum, each) => sum + each, 0) > MAX_CHART_JS_POINTS
      ? { failure: NO_FIGURES }
      : { series: await seriesOf(chart) };
  }
  if (unitsOf(spec).some(({ encoding }) => encoding.time)) return { failure: ANIMATED };
  return isTooMuchWork(spec)
    ? { failure: NO_FIGURES }
    : { layers: await (await import('./run-vega.ts')).drawLayers(spec, zone) };
}

async function seriesOf(chart: PreparedChart): Promise<Series[]> {
  return (await import('./chart-js.ts')).parseSeries(chart);
}

// Works out each fact about a held chart once, for its summary, its view and the model's questions. Vega and Chart.js
// are loaded at the first chart that needs them, so that a server starts without them.
import { type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { meantJson } from '../../../base/noise.ts';
import { heading, listWithin, messageOf, oneLine } from '../../../base/text.ts';
import type { AnyContent, PartAccess } from '../../../content/kind.ts';
import type { Grid } from '../../../data/table-source.ts';
import { formsOfSeries } from '../chart-js/form.ts';
import { everyPoint, type Series, seriesGrid } from '../chart-js/series.ts';
import { gridOfLayers, type Layer } from '../layers.ts';
import { caveatsOf } from '../seen.ts';
import { type ChartPayload, type FormChoices, isChartJs, type PreparedChart, titleOf } from '../types.ts';
import { formsOfLayers } from '../vega/form.ts';
import { unitsOf } from '../vega/units.ts';
import type { Basis } from './prepare/prepare.ts';
import { vegaLiteGrid } from './records.ts';
import { repeatedHourDoubts, rowsNotes, statedDoubts } from './remarks.ts';
import { seriesCaveats, seriesOverview, summarizeSeries } from './series-summary.ts';
import { summarizeLayers } from './summary.ts';
import { hasManyLongTexts, isTooMuchWork } from './work-estimate.ts';

const BASIS = 'basis';
/** The length of a list's last line, which says how many items are left out. */
const REST_LENGTH = 16;
const MAX_CHART_JS_POINTS = 200_000;
const ASK_INSTEAD = 'Its records can still be questioned.';
const NO_FIGURES = `The view draws it, but it is too much work for the server, so there are no figures for its marks. ${ASK_INSTEAD}`;
const ANIMATED = `It is animated, so its marks change and there are no figures for them. ${ASK_INSTEAD}`;

/** What a chart draws, or why that is not known. */
type Drawn = { layers: Layer[] } | { series: Series[] } | { failure: string };

export type HeldChart = ChartPayload<AnyContent & { facts?: JsonObject }>;

function prepared(held: HeldChart, part: PartAccess): Promise<PreparedChart> {
  return part.once('prepared', () => prepareAnew(held, part));
}

/** It is kept apart from the prepared chart, which for a table in a database lasts only as long as one request. */
export async function basisOf(held: HeldChart, part: PartAccess): Promise<Basis> {
  let basis = part.kept.get<Basis>(BASIS);
  if (!basis) await prepareAnew(held, part, (made) => (basis = made));
  if (basis) return basis;
  throw new RangeError('This chart draws no table that could be filtered.');
}

async function prepareAnew(
  { spec, data }: HeldChart,
  part: PartAccess,
  onBasis?: (basis: Basis) => void,
): Promise<PreparedChart> {
  if (isChartJs(spec)) return (await import('./chart-js.ts')).prepareChartJs(spec, part.zones);
  const { prepare } = await import('./prepare/prepare.ts');
  const table = await part.data?.table();
  const keep = (basis: Basis): void => {
    part.kept.set(BASIS, basis, 4 * basis.shape.length);
    onBasis?.(basis);
  };
  const isPooledAlways = await part.isFilteredByServer();
  const chart = await prepare(spec, part.zones, table && { table, isPooledAlways, keep });
  // A table's facts may say that its rows are one page of many. Its caution is among the chart's doubts.
  const { caution: _, ...facts } = data?.facts ?? {};
  if (Object.keys(facts).length === 0 || part.leavesFactsToAnother) return chart;
  const note = `The rows came with ${meantJson(JSON.stringify(facts))}.`;
  chart.linkable?.notes.unshift(note);
  return { ...chart, notes: [note, ...(chart.notes ?? [])] };
}

/** The prepared chart, with notes on what its marks turn out to be. */
async function remarked(held: HeldChart, part: PartAccess): Promise<PreparedChart> {
  const [chart, found] = [await prepared(held, part), await drawn(held, part)];
  const counted = chart.countsBeyond && 'beyond';
  const caveats =
    'layers' in found ? caveatsOf(found.layers, counted) : 'series' in found ? seriesCaveats(found.series) : [];
  const doubts = doubtsOf(chart, found);
  return {
    ...chart,
    ...(doubts.length > 0 && { doubts }),
    ...(caveats.length > 0 && { notes: [...(chart.notes ?? []), ...caveats] }),
  };
}

/** Only the view needs the forms that the marks can take. */
export async function viewOf(held: HeldChart, part: PartAccess): Promise<PreparedChart> {
  const forms = formsOf(await prepared(held, part), await drawn(held, part));
  return { ...(await remarked(held, part)), ...(forms && { forms }) };
}

function doubtsOf({ doubts = [], zone }: PreparedChart, found: Drawn): string[] {
  if (!zone || !('layers' in found)) return doubts;
  const times = found.layers.flatMap(({ columns, rows }) =>
    columns.flatMap(({ type }, at) => (type === 'datetime' ? rows.map((row) => row[at]) : [])),
  );
  return [...doubts, ...repeatedHourDoubts(times, zone)];
}

function formsOf(chart: PreparedChart, found: Drawn): FormChoices | undefined {
  if ('failure' in found) return undefined;
  return 'layers' in found ? formsOfLayers(chart, found.layers) : formsOfSeries(chart, found.series);
}

export async function summarize(held: HeldChart, room: number, part: PartAccess): Promise<string> {
  const { spec } = held;
  const { problems = [], doubts = [], notes = [] } = await remarked(held, part);
  const about = typeof spec.description === 'string' ? ` ${oneLine(spec.description, 200)}` : '';
  const lead = (overview: string): string => {
    const first = `${heading('Chart', titleOf(spec))}${overview}.${about}`;
    // No figure is given without the doubts, so those may take all of the room.
    const forDoubts = Math.min(room, [first, ...doubts].join('\n').length + REST_LENGTH);
    return listWithin(
      first,
      [...doubts, ...problems, ...notes],
      Math.max(first.length, doubts.length > 0 ? forDoubts : 0, room / 2),
      String,
    );
  };
  const found = await drawn(held, part);
  if ('failure' in found) return `${lead('')}\n${found.failure}`;
  const panels = 'layers' in found && found.layers.length > 1 ? ` with ${found.layers.length} layers or panels` : '';
  const first = lead('series' in found ? `: ${seriesOverview(found.series)}` : panels);
  // Where there is no room for a doubt, there is none for its figures.
  if (!doubts.every((doubt) => first.includes(doubt))) return first;
  return 'series' in found ? summarizeSeries(first, found.series, room) : summarizeLayers(first, found.layers, room);
}

export async function recordsGrid(held: HeldChart, part: PartAccess): Promise<Grid> {
  const { spec } = held;
  if (!isChartJs(spec)) return { ...vegaLiteGrid(spec), notes: [...rowsNotes(spec), ...statedDoubts(spec)] };
  const chart = await prepared(held, part);
  const all = await seriesOf(chart);
  return { ...seriesGrid(all.map((series) => ({ ...series, points: everyPoint(series) }))), notes: chart.doubts };
}

export async function drawnGrid(held: HeldChart, part: PartAccess): Promise<Grid> {
  const found = await drawn(held, part);
  if ('failure' in found) throw new RangeError(found.failure);
  const grid =
    'series' in found ? seriesGrid(found.series.filter(({ isHidden }) => !isHidden)) : gridOfLayers(found.layers);
  return { ...grid, notes: [...rowsNotes(held.spec), ...doubtsOf(await prepared(held, part), found)] };
}

function drawn(held: HeldChart, part: PartAccess): Promise<Drawn> {
  return part.once('marks', async () =>
    draw(await prepared(held, part)).catch((error: unknown) => ({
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

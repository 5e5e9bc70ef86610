// Fills in what a Chart.js configuration leaves open, from the page's look.

import { Chart, type ScriptableContext } from 'chart.js';
import { color as parseColor } from 'chart.js/helpers';
import { type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { MAX_ENTRIES_ON_TOP } from '../../labels.ts';
import { type Look, paletteOf } from '../../look.ts';
import { datasetsOf } from '../../types.ts';
import { settingsAt } from './settings.ts';

const ONE_COLOR_A_POINT = ['pie', 'doughnut', 'polarArea'];
const MAX_BAR_PIXELS = 72;
const DOT_RADIUS = 3.5;
/** Chart.js is slow to style each point of a longer line by itself. */
const MAX_STYLED_POINTS = 5_000;

/** Chart.js reads its defaults while it draws, so they are set before each drawing. */
export function setDefaults(look: Look, locale: string | undefined): void {
  const { defaults, overrides } = Chart;
  defaults.set({ locale, color: look.muted, borderColor: look.line, font: { family: look.font } });
  defaults.set('scale', {
    grid: { color: look.line, tickLength: 0 },
    ticks: { maxRotation: 0, padding: 6, backdropColor: look.surface },
  });
  defaults.set('scales.radialLinear', { ticks: { font: { size: 10 } }, pointLabels: { font: { size: 11 } } });
  defaults.set('layout.padding', { bottom: 4 });
  defaults.set('elements', { line: { borderWidth: 2, borderJoinStyle: 'round' }, bar: { borderRadius: 2 } });
  defaults.set('plugins', {
    title: { color: look.text, align: 'start', font: { size: 14, weight: 600 }, padding: { top: 4, bottom: 8 } },
    subtitle: { align: 'start', padding: { bottom: 8 } },
    legend: { align: 'start', labels: { boxWidth: 9, boxHeight: 9, useBorderRadius: true, borderRadius: 4.5 } },
    tooltip: {
      backgroundColor: look.surface,
      titleColor: look.text,
      bodyColor: look.text,
      multiKeyBackground: look.surface,
      borderColor: look.line,
      borderWidth: 1,
      padding: 8,
      boxPadding: 4,
    },
    colors: { enabled: false },
  });
  // A line has no dots to point at, so its tooltip follows the nearest point.
  Object.assign(overrides.line, { interaction: { intersect: false } });
}

/** Whether the legend lists slices, and not series. */
export function hasSlices({ type }: JsonObject): boolean {
  return ONE_COLOR_A_POINT.includes(String(type));
}

/** A copy in which our colours, marks and legend fill in for those that the author does not name. */
export function styled(spec: JsonObject, look: Look): JsonObject {
  const copy = structuredClone(spec);
  const [data, options] = [objectOf(copy.data), objectOf(copy.options)];
  const datasets = datasetsOf(copy);
  const palette = paletteOf(look, datasets.length);
  const plugins = objectOf(options.plugins);
  const entries = hasSlices(spec) ? listOf(data.labels) : datasets;
  const legend = plugins.legend !== false && {
    display: entries.length > 1 || hasSlices(spec) || Boolean(datasets[0]?.label),
    position: entries.length > MAX_ENTRIES_ON_TOP ? 'bottom' : 'top',
    // A legend at the side would otherwise run up beside the title, and under the menu's button.
    fullSize: !/left|right/.test(String(objectOf(plugins.legend).position)),
    ...objectOf(plugins.legend),
  };
  return {
    ...copy,
    data: { ...data, datasets: datasets.map((each, index) => withStyle(each, palette[index] as string, copy, look)) },
    options: { ...options, plugins: options.plugins !== false && { ...plugins, legend } },
  };
}

function withStyle(dataset: JsonObject, color: string, spec: JsonObject, look: Look): JsonObject {
  const type = String(dataset.type ?? spec.type);
  const isRound = hasSlices({ type });
  const element = isRound ? 'arc' : type === 'bar' ? 'bar' : /line|radar/.test(type) ? 'line' : 'point';
  // Colours at the top of the options are the chart's own, and would make all its series alike.
  const { backgroundColor: _fill, borderColor: _stroke, ...shared } = objectOf(spec.options);
  const scopes = [shared, settingsAt(shared, 'elements', element), settingsAt(shared, 'datasets', type)];
  const given: JsonObject = Object.assign({}, ...scopes, dataset);
  const isSet = (pattern: RegExp): boolean => Object.keys(given).some((key) => pattern.test(key));
  const { length } = Object.keys(dataset.data ?? {});

  const main = given.borderColor ?? given.backgroundColor ?? color;
  const opacity = type === 'bubble' ? 0.55 : type === 'scatter' ? 0.75 : given.fill || type === 'radar' ? 0.27 : 1;
  const hasPlainPoints = !isSet(/^(point|radius)/) && !settingsAt(spec.options, 'elements').point;
  const all = datasetsOf(spec);
  const mayBeCovered =
    all.some((each) => (each.type ?? spec.type) === 'bar') && all.every((each) => !('order' in each));
  const ours = {
    borderColor: isRound ? look.surface : main,
    backgroundColor: isRound ? paletteOf(look, length) : typeof main === 'string' ? faded(main, opacity) : main,
    ...(type === 'bar' && !isSet(/^(barThickness|(bar|category)Percentage)$/) && { maxBarThickness: MAX_BAR_PIXELS }),
    // A dataset of lower order is drawn later, so that bars hide no line.
    ...(type === 'line' && mayBeCovered && { order: -1 }),
    ...(type === 'line' &&
      hasPlainPoints && {
        pointRadius: given.showLine === false ? DOT_RADIUS : length > MAX_STYLED_POINTS ? 0 : radiusOnLine,
        pointBackgroundColor: main,
      }),
  };
  return {
    ...Object.fromEntries(Object.entries(ours).filter(([key]) => given[key] === undefined)),
    ...dataset,
  } as JsonObject;
}

/** No line is drawn to a point that has no neighbour, so only a dot can show it. */
function radiusOnLine({ chart, datasetIndex, dataIndex }: ScriptableContext<'line'>): number {
  const points = chart.getDatasetMeta(datasetIndex)._parsed as ({ x: number; y: number } | undefined)[];
  const isJoined = [points[dataIndex - 1], points[dataIndex + 1]].some(
    (point) => Number.isFinite(point?.x) && Number.isFinite(point?.y),
  );
  return isJoined ? 0 : DOT_RADIUS;
}

function faded(color: string, opacity: number): string {
  return opacity < 1 ? (parseColor(color).alpha(opacity).rgbString() ?? color) : color;
}

// Sizes a Chart.js chart for what it holds. Chart.js would keep the size of its canvas, and cut text or squeeze the plot.
import { Chart, type ChartType, type LayoutItem, type LegendItem, layouts, type Plugin, type Scale } from 'chart.js';
import { retinaScale, toPadding } from 'chart.js/helpers';
import type { JsonObject } from '../../../../base/json.ts';
import { styleAxis } from './axes.ts';
import { clearNames, fitNames, measurer, wrapped } from './names.ts';
import { givenFor, settingsAt } from './settings.ts';

const USUAL_HEIGHT = 280;
const LEAST_PLOT_HEIGHT = 200;
/** For the plot of a chart whose author has set its `aspectRatio`. */
const LEAST_GIVEN_HEIGHT = 40;
const LEAST_PLOT_WIDTH = 130;
/** A radar's names are inside its plot. In a narrow chart it is lower, which leaves them more of the width. */
const RADAR_HEIGHT = { most: 320, ofWidth: 0.8 };
const RADAR_GAP = 4;
/** Browsers refuse a canvas of more than twice this, which is what a saved picture takes. */
const MAX_PIXELS = 8_000;
/** The menu's button is in the top right corner. */
const MENU_PIXELS = 32;
/** What a legend's entry takes besides its text. */
const SWATCH_PIXELS = 36;
/** The most of the width that a legend beside the plot, or a radar's name, may take. */
const SIDE_SHARE = 0.28;
/** Chart.js leaves more room over a legend than between it and the plot. */
const LEGEND_LIFT = 5;
const MAX_LINES = 6;
/** An axis's numbers may get a little wider once the chart has its real height. */
const SPARE_PIXELS = 4;

export interface Room {
  width: number;
  /** The height to fill, if there is one. */
  height: number | undefined;
}

/** A title or a subtitle. */
type Heading = LayoutItem & { options: { text: unknown; font: unknown; align: string } };

/** Fits the chart before each of its layouts. `onCrowded` is called if its names would be better beside the plot. */
export function fitter(spec: JsonObject, room: Room, onCrowded?: () => void): Plugin {
  const headingTexts = new Map<Heading, unknown>();
  return {
    id: 'fit',
    beforeLayout(chart) {
      for (const heading of headingsOf(chart)) {
        if (!headingTexts.has(heading)) headingTexts.set(heading, heading.options.text);
        const length = heading.isHorizontal() ? room.width - MENU_PIXELS * marginsOf(heading) : LEAST_PLOT_HEIGHT;
        const measure = measurer(chart, heading.options.font);
        heading.options.text = wrapped(headingTexts.get(heading), length - paddingOf(chart), measure, MAX_LINES);
      }
      fitLegend(chart, spec, room.width);
      if (fitPlot(chart, spec, room)) onCrowded?.();
      retinaScale(chart, chart.currentDevicePixelRatio, true);
    },
    afterLayout(chart) {
      for (const heading of headingsOf(chart).filter((each) => each.isHorizontal())) {
        heading.left += MENU_PIXELS * (marginsOf(heading) - 1);
        heading.right -= chart.width - room.width + MENU_PIXELS;
      }
      // Chart.js indents a legend by the padding between its entries, out of line with the title.
      const { legend } = chart;
      if (legend?.isHorizontal() && legend.options.align === 'start') legend.left -= legend.options.labels.padding - 1;
      if (legend?.position === 'top') legend.top -= LEGEND_LIFT;
    },
  };
}

function headingsOf({ boxes }: Chart): Heading[] {
  return (boxes as Heading[]).filter(({ options }) => options?.text);
}

/** A heading in the middle stays there by leaving the menu's room on both sides. */
function marginsOf({ options }: Heading): number {
  return options.align === 'center' ? 2 : 1;
}

/** What the author keeps free at the two sides. */
function paddingOf({ options }: Chart): number {
  return toPadding(options.layout?.padding as number).width;
}

/** Wraps the legend's entries, and lets it grow as high as they need. */
function fitLegend(chart: Chart, spec: JsonObject, width: number): void {
  const { legend } = chart;
  if (!legend) return;
  const { maxWidth, maxHeight = MAX_PIXELS / 2 } = settingsAt(spec.options, 'plugins', 'legend');
  const across = width - paddingOf(chart) - (legend.position === 'top' ? MENU_PIXELS : 0);
  const limit = Number(maxWidth ?? (legend.isHorizontal() ? across : width * SIDE_SHARE + SWATCH_PIXELS));
  const measure = measurer(chart, legend.options.labels.font);
  const { generateLabels } =
    Chart.overrides[spec.type as ChartType]?.plugins?.legend?.labels ?? Chart.defaults.plugins.legend.labels;
  Object.assign(legend.options, { maxWidth: limit, maxHeight });
  legend.options.labels.generateLabels = () =>
    generateLabels(chart).map((item) => {
      const lines = wrapped(
        item.text ?? `Series ${Number(item.datasetIndex) + 1}`,
        limit - SWATCH_PIXELS,
        measure,
        MAX_LINES,
      );
      // A swatch would otherwise be as much larger as its line is thick.
      return {
        ...item,
        text: lines.length > 1 ? lines : lines[0],
        lineWidth: Math.min(item.lineWidth ?? 0, 1),
      } as LegendItem;
    });
}

/** Styles the axes, and sets the chart's size. Gives whether its names are crowded. */
function fitPlot(chart: Chart, spec: JsonObject, room: Room): boolean {
  const layOut = (width: number, height: number): void => {
    Object.assign(chart, { width, height });
    Reflect.apply(layouts.update, layouts, [chart, width, height, Reflect.get(chart, '_minPadding')]);
  };
  const scales = Object.values(chart.scales);
  const named = scales.filter((scale) => scale.type === 'category' && showsTicks(scale));
  const isRadar = scales.some(({ axis }) => axis === 'r');
  const ratio = Number(settingsAt(spec.options).aspectRatio);
  const usualPlot = isRadar ? Math.min(RADAR_HEIGHT.most, room.width * RADAR_HEIGHT.ofWidth) : LEAST_PLOT_HEIGHT;
  const leastPlot = ratio ? LEAST_GIVEN_HEIGHT : usualPlot;
  /** The height at which the plot has at least `plot`, and nothing around it is cut. */
  const heightFor = (width: number, plot: number): number => {
    layOut(width, MAX_PIXELS);
    const { legend, chartArea } = chart;
    const around = MAX_PIXELS - chartArea.height;
    const entries: { height: number }[] =
      legend && !legend.isHorizontal() ? (Reflect.get(legend, 'columnSizes') ?? []) : [];
    const sideLegend = (entries[0]?.height ?? 0) + around + SWATCH_PIXELS;
    // Chart.js gives an axis at most half of the height.
    const axes = scales.map((scale) => (scale.isHorizontal() ? 2 * scale.height + SWATCH_PIXELS : 0));
    return Math.min(
      Math.ceil(
        Math.max(room.height ?? (ratio ? room.width / ratio : USUAL_HEIGHT), around + plot, sideLegend, ...axes),
      ),
      MAX_PIXELS,
    );
  };

  for (const scale of scales) wrapAxisTexts(scale, spec, room.width);
  for (const scale of named) clearNames(scale);
  layOut(room.width, heightFor(room.width, leastPlot));
  for (const scale of scales) styleAxis(scale, spec);
  // Names beside the plot take their width first, and those under it share what is left.
  const rows = named.filter((scale) => !scale.isHorizontal()).map((scale) => fitNames(scale, spec, room.width).length);
  layOut(room.width - SPARE_PIXELS, chart.height);
  const columns = named.filter((scale) => scale.isHorizontal()).map((scale) => fitNames(scale, spec, room.width));
  const widenTo = (plot: number): void => {
    const width = Math.min(
      Math.max(room.width, Math.ceil(chart.width + plot - chart.chartArea.width) + SPARE_PIXELS),
      MAX_PIXELS,
    );
    layOut(width, chart.height);
  };
  widenTo(Math.max(0, ...columns.map(({ length }) => length)));
  // The names are in place now, and may have taken some of the plot.
  if (chart.chartArea.width < LEAST_PLOT_WIDTH) widenTo(LEAST_PLOT_WIDTH);
  Object.assign(chart, { height: heightFor(chart.width, Math.max(leastPlot, ...rows)) });
  return columns.some(({ isCrowded }) => isCrowded);
}

function showsTicks({ options }: Scale): boolean {
  return Boolean(options.display && Reflect.get(options, 'ticks').display);
}

/** Wraps an axis's title, or the names around a radar. */
function wrapAxisTexts(scale: Scale, spec: JsonObject, width: number): void {
  const options = Reflect.get(scale.options, scale.axis === 'r' ? 'pointLabels' : 'title');
  const measure = measurer(scale.chart, options.font);
  const { text } = givenFor(scale, spec, 'title');
  if (scale.axis === 'r') options.callback = (label: unknown) => wrapped(label, roomAround(scale), measure, MAX_LINES);
  else if (text) options.text = wrapped(text, scale.isHorizontal() ? width / 2 : LEAST_PLOT_HEIGHT, measure);
}

/** Chart.js shrinks a radar by at most half to make room for its names. */
function roomAround({ width, height }: Scale): number {
  return Math.min(width / 2 - Math.min(width, height) / 4 - RADAR_GAP, width * SIDE_SHARE);
}

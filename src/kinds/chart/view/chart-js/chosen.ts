// What is picked or dragged over in a Chart.js chart, how it is found again after a refresh, and which marks the
// keyboard can visit.
import type { Chart, Plugin, PointElement, Scale } from 'chart.js';
import { type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { DAY } from '../../../../data/values/calendar.ts';
import { clamp } from '../../../../ui/clamp.ts';
import { indexesByName, soleCounterparts } from '../../../../ui/counterparts.ts';
import { axisWriter, type Point, readSeries, type Series, writtenValue } from '../../chart-js/series.ts';
import { instantOf, rangeText } from '../../clock.ts';
import { rounded } from '../../layers.ts';
import type { Look } from '../../look.ts';
import { GIVEN } from '../../types.ts';
import type { AxisRange, Chosen, Memory, Stop } from '../drawing.ts';

const REACH_PIXELS = 12;
/** A line's first and last points lie on the ends of the axis, give or take a rounding error. */
const EDGE_PIXELS = 0.5;
const VEIL = 0.7;

interface SeenMark {
  series: Series;
  point: Point;
}

/** The memory's state is the range along the x axis. */
export function spanIn({ state }: Memory): AxisRange | undefined {
  return (state as { span?: AxisRange } | undefined)?.span;
}

/** The marks that are seen, which are all that can be chosen, by their ids. */
function seenMarks(chart: Chart, zone: string | undefined): Map<string, SeenMark> {
  const shown = readSeries(chart, zone).filter(({ isHidden }) => !isHidden);
  const marks = shown.flatMap((series) =>
    series.points.flatMap((point) => (point.value === null ? [] : { series, point })),
  );
  return new Map(marks.map((mark) => [`${mark.series.index} ${mark.point.index}`, mark]));
}

/** The mark under a click, or a point near it. */
export function markAt(chart: Chart, click: MouseEvent, zone: string | undefined): string | undefined {
  const [hit] = chart.getElementsAtEventForMode(click, 'nearest', { intersect: true }, false);
  const [near] = chart.getElementsAtEventForMode(click, 'nearest', { intersect: false, axis: 'xy' }, false);
  const { x = NaN, y = NaN } = (near?.element as PointElement | undefined)?.getCenterPoint() ?? {};
  const mark = hit ?? (Math.hypot(x - click.offsetX, y - click.offsetY) <= REACH_PIXELS ? near : undefined);
  const id = `${mark?.datasetIndex} ${mark?.index}`;
  return seenMarks(chart, zone).has(id) ? id : undefined;
}

/** Shades the range, and fades all but the picked marks. */
export function highlighter(memory: Memory, look: Look): Plugin {
  return {
    id: 'chosen',
    afterDatasetsDraw(chart) {
      const { ctx, chartArea: area } = chart;
      const span = spanIn(memory);
      ctx.save();
      Object.assign(ctx, { fillStyle: span ? look.muted : look.surface, globalAlpha: span ? 0.15 : VEIL });
      const [from, to] = span ? shadeOf(chart.scales.x, span) : [0, 1];
      if (span || memory.picked.size > 0)
        ctx.fillRect(area.left + from * area.width, area.top, (to - from) * area.width, area.height);
      ctx.restore();
      for (const [dataset = 0, index = 0] of [...memory.picked].map((id) => id.split(' ').map(Number))) {
        const element = chart.isDatasetVisible(dataset) ? chart.getDatasetMeta(dataset).data[index] : undefined;
        if (element)
          Reflect.get(element, 'draw').call(
            Object.create(element, {
              options: { value: { ...element.options, radius: Math.max(5, element.options.radius ?? 0) } },
            }),
            ctx,
            area,
          );
      }
    },
  };
}

/** The marks that are picked, or that the range covers, by their ids. */
function chosenMarks(chart: Chart, memory: Memory, zone: string | undefined): Map<string, SeenMark> {
  const span = spanIn(memory);
  // A series may be on another x axis, where the same stretch has other values.
  const ranges = chart.data.datasets.map((_, index) => {
    const { xScale } = chart.getDatasetMeta(index);
    return span && xScale && valuesIn(xScale, span);
  });
  const isCovered = ({ series, point }: SeenMark): boolean => {
    const [least = NaN, most = NaN] = ranges[series.index] ?? [];
    const place = (chart.getDatasetMeta(series.index)._parsed[point.index] as { x: number }).x;
    return place >= least && place <= most;
  };
  return new Map([...seenMarks(chart, zone)].filter(([id, mark]) => (span ? isCovered(mark) : memory.picked.has(id))));
}

export function chosenIn(chart: Chart, spec: JsonObject, memory: Memory, zone: string | undefined): Chosen | undefined {
  const [span, { x }] = [spanIn(memory), chart.scales];
  if (!span && memory.picked.size === 0) return undefined;
  const [from = 0, to = 0] = span && x ? valuesIn(x, span) : [];
  if (from > to) return undefined;
  const points = [...chosenMarks(chart, memory, zone).values()];
  if (!span && points.length === 0) return undefined;
  const marks = points.map(({ series, point: { label, value, radius } }) => ({
    series: series.name,
    label,
    value: writtenValue(series, value),
    ...(radius !== undefined && { r: radius }),
  }));
  const records = points.map(({ series, point }, at): Json => {
    const dataset = objectOf(listOf(objectOf(spec.data).datasets)[series.index]);
    const given = listOf(dataset[GIVEN] ?? dataset.data)[point.index];
    return objectOf(given) === given ? given : (marks[at] as JsonObject);
  });
  const [ends, readable] = span && x ? endsOf(chart, x, from, to, zone) : [];
  return { fields: ends ? { x: ends } : {}, readable: readable ? { x: readable } : {}, marks, records };
}

/**
 * A name for each mark, by its id, that is the same in a chart of other data. It is the mark's series and label, and
 * also its value where those do not say which mark it is.
 */
function markNames(chart: Chart, zone: string | undefined): Map<string, string> {
  const marks = readSeries(chart, zone).flatMap((series) => series.points.map((point) => ({ series, point })));
  const labels = marks.map(({ series, point }) => JSON.stringify([series.name, point.label]));
  const uses = indexesByName(labels);
  return new Map(
    marks.map(({ series, point }, at) => {
      const label = labels[at] as string;
      const isEnough = uses.get(label)?.length === 1 && series.type !== 'scatter' && series.type !== 'bubble';
      return [`${series.index} ${point.index}`, isEnough ? label : label + JSON.stringify(point.value)];
    }),
  );
}

/**
 * The least and the greatest value in a range. A category is in it if its middle is, or if the range lies within it.
 * If none is, the least is greater than the greatest.
 */
function valuesIn(scale: Scale, span: AxisRange): [from: number, to: number] {
  const pixels = span.map((end) => scale.left + end * scale.width);
  const [from = 0, to = 0] = pixels
    .map((pixel) => rounded(clamp(scale.getValueForPixel(pixel) ?? 0, scale.min, scale.max)))
    .sort((one, other) => one - other);
  if (scale.type !== 'category' || from === to) return [from, to];
  // Chart.js gives the category that is nearest to each end, whose middle may be outside the range.
  const [left = 0, right = 0] = pixels;
  const isCovered = (index: number): boolean => {
    const middle = scale.getPixelForValue(index);
    return middle >= left - EDGE_PIXELS && middle <= right + EDGE_PIXELS;
  };
  return [isCovered(from) ? from : from + 1, isCovered(to) ? to : to - 1];
}

/** Categories are selected whole, so they are shaded whole. */
function shadeOf(scale: Scale | undefined, span: AxisRange): AxisRange {
  if (scale?.type !== 'category') return span;
  const [from, to] = valuesIn(scale, span);
  if (from > to) return span;
  const ends = [from - 0.5, to + 0.5].map((value) => (scale.getPixelForValue(value) - scale.left) / scale.width);
  return [clamp(Math.min(...ends), 0, 1), clamp(Math.max(...ends), 0, 1)];
}

/** A range's ends in two forms: as a program takes them, and as a person reads them. */
function endsOf(
  chart: Chart,
  scale: Scale,
  from: number,
  to: number,
  zone: string | undefined,
): [JsonObject, JsonObject] {
  const both = (write: (value: number) => Json): JsonObject => ({ from: write(from), to: write(to) });
  if (!scale.type.startsWith('time')) return [both(axisWriter(scale, [], zone)), both(axisWriter(scale, [], zone))];
  const areDays = chart
    .getSortedVisibleDatasetMetas()
    .every(({ _parsed }) => (_parsed as { x: number }[]).every(({ x }) => x % DAY === 0));
  return [
    both((clock) => new Date(instantOf(Math.round(clock), zone)).toISOString()),
    rangeText(from, to, areDays, zone),
  ];
}

/**
 * Gives a function for the same choices in a chart of other data or another direction: marks by their names, and a
 * range by value. A sideways chart has no range, so there the marks in a range of categories are picked.
 */
export function carrierOf(
  chart: Chart,
  memory: Memory,
  zone: string | undefined,
): (other: Chart) => { picked: Set<string>; span: AxisRange | undefined } {
  const picked = new Set(memory.picked);
  const span = spanIn(memory);
  const covered = new Set(span && chart.scales.x?.type === 'category' ? chosenMarks(chart, memory, zone).keys() : []);
  const marksIn = (drawn: Chart): Map<string, string> =>
    picked.size + covered.size > 0 ? markNames(drawn, zone) : new Map();
  const before = marksIn(chart);
  const moveSpan = spanCarrier(chart, span);
  return (other) => {
    const isSideways = other.options.indexAxis === 'y';
    const kept = span && isSideways ? covered : picked;
    const after = marksIn(other);
    const [oldIds, newIds] = [[...before.keys()], [...after.keys()]];
    const moves = [...soleCounterparts([...before.values()], [...after.values()])];
    const found = moves.flatMap(([from, to]) => (kept.has(oldIds[from] as string) ? (newIds[to] as string) : []));
    return { picked: new Set(found), span: isSideways ? undefined : moveSpan(other) };
  };
}

/** On an axis of names, a range only means the same if the names are the same. */
function spanCarrier({ scales: { x } }: Chart, span: AxisRange | undefined): (other: Chart) => AxisRange | undefined {
  if (!x || !span) return () => undefined;
  const names = x.type === 'category' ? JSON.stringify(x.getLabels()) : undefined;
  const values = span.map((end) => x.getValueForPixel(x.left + end * x.width) ?? 0);
  return ({ scales: { x: to } }) => {
    if (to?.type !== x.type) return undefined;
    if (names) return names === JSON.stringify(to.getLabels()) ? span : undefined;
    const [start = 0, end = 0] = values.map((value) => clamp((to.getPixelForValue(value) - to.left) / to.width, 0, 1));
    return start < end ? [start, end] : undefined;
  };
}

/** The legend's entries, and then the marks. */
export function stopsOf(chart: Chart, zone: string | undefined): Stop[] {
  const { canvas: target, legend } = chart;
  const boxes: DOMRect[] = legend?.options.display ? Reflect.get(legend, 'legendHitBoxes') : [];
  const entries = boxes.map(({ left, top, height }, index) => ({
    x: left + height / 2,
    y: top + height / 2,
    target,
    label: () => `Legend: ${[legend?.legendItems?.[index]?.text].flat().join(' ')}`,
  }));
  const seen = seenMarks(chart, zone);
  const marks = chart.getSortedVisibleDatasetMetas().flatMap(({ data, controller, index: dataset }) =>
    (data as PointElement[]).flatMap((element, index) => {
      const label = (): string =>
        [
          controller.getDataset().label,
          ...Object.values(Reflect.get(controller, 'getLabelAndValue').call(controller, index)),
        ]
          .filter(Boolean)
          .join(', ');
      return seen.has(`${dataset} ${index}`) ? { ...element.getCenterPoint(), target, label } : [];
    }),
  );
  return [...entries, ...marks];
}

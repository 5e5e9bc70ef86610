// Reads what a running Chart.js chart draws from the values that it parsed.
import type { Chart, ChartMeta, Scale } from 'chart.js';
import type { Json } from '../../../base/json.ts';
import type { Grid } from '../../../data/table-source.ts';
import { timeWriter } from '../clock.ts';
import { isSeenDespite, type Loss, rounded } from '../layers.ts';

export interface Point {
  /** Its place in the dataset. */
  index: number;
  label: Json;
  /** For a bar that floats, both of its ends. */
  value: number | [number, number] | null;
  /** A bubble's `r`, if the author gave it one. */
  radius?: number | undefined;
  /** Absent if it is drawn in full. */
  loss?: Loss | undefined;
}

export interface Series {
  /** Its place among the datasets. */
  index: number;
  name: string;
  type: string;
  isHidden: boolean;
  /** Series with the same one are drawn on top of one another. */
  stack: string | undefined;
  /** Some of its bars are in one place. */
  overlaps: boolean;
  points: Point[];
  /** The points that its scales have no room for. */
  unseen: Point[];
  /** Set if its values are times, as a Gantt chart's are. It writes one as the model reads it. */
  writeTime: ((clock: number) => string) | undefined;
}

interface Parsed {
  [axis: string]: number | null | undefined | { start: number; end: number };
}

export function readSeries(chart: Chart, zone: string | undefined): Series[] {
  return chart.data.datasets.map(({ label }, index) => {
    const meta = chart.getDatasetMeta(index);
    const isStacked = meta.vScale && Reflect.get(meta, '_stacked');
    const places = meta.type === 'bar' ? (meta._parsed as Parsed[]).map((each) => each[String(meta.iScale?.axis)]) : [];
    const points = pointsOf(chart, meta, zone);
    const clocks = meta.vScale?.type.startsWith('time') ? points.flatMap(({ value }) => value ?? []) : undefined;
    return {
      index,
      name: String(label ?? `Series ${index + 1}`),
      type: meta.type,
      isHidden: !chart.isDatasetVisible(index),
      stack: isStacked ? `${meta.vScale?.id} ${meta.stack ?? meta.type}` : undefined,
      overlaps: new Set(places).size < places.length,
      points: points.filter(({ loss }) => isSeenDespite(loss)),
      unseen: points.filter(({ loss }) => !isSeenDespite(loss)),
      writeTime: clocks && timeWriter(clocks, zone),
    };
  });
}

/** Seen or not, in the dataset's order. */
export function everyPoint({ points, unseen }: Series): Point[] {
  return [...points, ...unseen].sort((one, other) => one.index - other.index);
}

/** A point's value as the person, the model and an action get it. */
export function writtenValue({ writeTime }: Series, value: Point['value']): Json {
  if (!writeTime || value === null) return value;
  return Array.isArray(value) ? value.map(writeTime) : writeTime(value);
}

export function seriesGrid(all: readonly Series[]): Grid & { rows: Json[][] } {
  const hasRadii = all.some(({ points }) => points.some(({ radius }) => radius !== undefined));
  const rows = all.flatMap((series) =>
    series.points.map(({ label, value, radius = null }) => {
      const row = [series.name, label, writtenValue(series, value)];
      return hasRadii ? [...row, radius] : row;
    }),
  );
  return { headers: ['series', 'label', 'value', ...(hasRadii ? ['r'] : [])], rows };
}

/** Writes values along an axis as the model reads them. `values` are all that will be written. */
export function axisWriter(scale: Scale, values: number[], zone: string | undefined): (value: number) => Json {
  if (scale.type === 'category') return (value) => labelText(scale.getLabelForValue(value));
  return scale.type.startsWith('time') ? timeWriter(values, zone) : (value) => value;
}

function pointsOf(chart: Chart, meta: ChartMeta, zone: string | undefined): Point[] {
  const { iScale, vScale } = meta;
  const all = meta._parsed as (Parsed | number)[];
  if (!iScale || !vScale || iScale === vScale) {
    const { labels = [] } = chart.data;
    // A radar has a spoke for each label, and a pie a slice for each value.
    return all.slice(0, meta.type === 'radar' ? labels.length : Infinity).flatMap((parsed, index) => {
      const value = amountOf(typeof parsed === 'object' ? parsed?.r : parsed);
      const loss = meta.rScale && value !== null ? radialLoss(meta, value) : undefined;
      return chart.getDataVisibility(index) ? { index, label: labelText(labels[index] ?? index), value, loss } : [];
    });
  }
  const places = all.map((parsed) => amountOf((parsed as Parsed)[iScale.axis]) ?? NaN);
  const write = axisWriter(iScale, places, zone);
  const [along, across] = [rangeOf(iScale), rangeOf(vScale)];
  return (all as Parsed[]).flatMap((parsed, index): Point[] => {
    const [place, ends] = [places[index] as number, parsed._custom];
    if (Number.isNaN(place)) return [];
    const floats = meta.type === 'bar' && ends && typeof ends === 'object';
    const value: Point['value'] = floats ? [ends.start, ends.end] : amountOf(parsed[vScale.axis]);
    const radius = meta.type === 'bubble' ? radiusOf(meta, index) : undefined;
    // A spread would make each of many points take several times the memory.
    const point = (loss: Loss | undefined, figure = value): Point[] => [
      { index, label: write(place), value: figure, radius, loss },
    ];
    if (place < along[0] || place > along[1]) return point('beyond');
    if (value === null) {
      const lost = lostOnLogScale(meta, index);
      return point(lost === null ? undefined : 'log', lost);
    }
    return point(lossOfSpan(typeof value === 'number' ? spanOf(meta, parsed, value, across) : value, across));
  });
}

/** Chart.js parses a bubble with no `r` as having the radius of its style, which is no figure. */
function radiusOf({ controller, _parsed }: ChartMeta, index: number): number | undefined {
  const given = Object(controller.getDataset().data[index]);
  const isGiven = (given.r ?? given[2] ?? null) !== null;
  return isGiven ? (amountOf((_parsed[index] as Parsed)._custom) ?? undefined) : undefined;
}

/** The ends that the author has given a scale. One that is open is infinite. */
function rangeOf(scale: Scale): [number, number] {
  const { min, max, minDefined, maxDefined } = scale.getUserBounds();
  return [minDefined ? min : -Infinity, maxDefined ? max : Infinity];
}

/** Where a mark starts and ends along its value's axis, on top of the series that it is stacked on. */
function spanOf(meta: ChartMeta, parsed: Parsed, value: number, [min, max]: [number, number]): [number, number] {
  const { controller, vScale, type } = meta;
  const isStacked = Reflect.get(meta, '_stacked');
  const end: number = isStacked
    ? Reflect.get(controller, 'applyStack').call(controller, vScale, parsed, isStacked)
    : value;
  if (type !== 'bar') return [end, end];
  // A bar whose axis starts above zero still shows where it ends.
  return [end === value ? Math.min(max, Math.max(min, 0)) : end - value, end];
}

function lossOfSpan(span: [number, number], [min, max]: [number, number]): Loss | undefined {
  const [from, to] = [rounded(Math.min(...span)), rounded(Math.max(...span))];
  if (from >= min && to <= max) return undefined;
  return to > min && from < max ? 'cut' : 'beyond';
}

/** A radial scale clips nothing. Only a slice that is under its least value is not drawn. */
function radialLoss({ rScale, type }: ChartMeta, value: number): Loss | undefined {
  const [min, max] = rangeOf(rScale as Scale);
  if (value >= min && value <= max) return undefined;
  return type === 'polarArea' && value < min ? 'beyond' : 'overflowing';
}

/** A log scale parses zero and less as no value, so the dataset's own value is read again as on a linear one. */
function lostOnLogScale({ controller, vScale }: ChartMeta, index: number): number | null {
  if (vScale?.type !== 'logarithmic') return null;
  const given = Object.values(controller.getDataset().data)[index];
  const inner = Array.isArray(given) ? given[Number(vScale.axis === 'y')] : Reflect.get(Object(given), vScale.axis);
  return amountOf(inner ?? given);
}

function amountOf(value: unknown): number | null {
  return Number.isFinite(value) ? (value as number) : null;
}

/** A label that is a list is drawn on several lines. */
function labelText(label: unknown): Json {
  return Array.isArray(label) ? label.join(' ') : (label as Json);
}

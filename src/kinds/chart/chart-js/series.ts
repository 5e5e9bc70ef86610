// Reads what a running Chart.js chart draws from the values that it parsed.
import type { Chart, ChartMeta, Scale } from 'chart.js';
import type { Json } from '../../../base/json.ts';
import type { Grid } from '../../../data/grid.ts';
import { timeWriter } from '../clock.ts';

export interface Point {
  /** Its place in the dataset. */
  index: number;
  label: Json;
  /** For a bar that floats, both of its ends. */
  value: number | [number, number] | null;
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
}

interface Parsed {
  [axis: string]: number | null | undefined | { start: number; end: number };
}

export function readSeries(chart: Chart, zone: string | undefined): Series[] {
  return chart.data.datasets.map(({ label }, index) => {
    const meta = chart.getDatasetMeta(index);
    const isStacked = meta.vScale && Reflect.get(meta, '_stacked');
    const places = meta.type === 'bar' ? (meta._parsed as Parsed[]).map((each) => each[String(meta.iScale?.axis)]) : [];
    return {
      index,
      name: String(label ?? `Series ${index + 1}`),
      type: meta.type,
      isHidden: !chart.isDatasetVisible(index),
      stack: isStacked ? `${meta.vScale?.id} ${meta.stack ?? meta.type}` : undefined,
      overlaps: new Set(places).size < places.length,
      points: pointsOf(chart, meta, zone),
    };
  });
}

export function seriesGrid(all: readonly Series[]): Grid & { rows: Json[][] } {
  const rows = all.flatMap(({ name, points }) => points.map(({ label, value }) => [name, label, value]));
  return { headers: ['series', 'label', 'value'], rows };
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
      return chart.getDataVisibility(index) ? { index, label: labelText(labels[index] ?? index), value } : [];
    });
  }
  const places = all.map((parsed) => amountOf((parsed as Parsed)[iScale.axis]) ?? NaN);
  const write = axisWriter(iScale, places, zone);
  const asked = iScale.getUserBounds();
  const [min, max] = [asked.minDefined ? asked.min : -Infinity, asked.maxDefined ? asked.max : Infinity];
  return (all as Parsed[]).flatMap(({ [vScale.axis]: value, _custom: ends }, index) => {
    const place = places[index] as number;
    if (!(place >= min && place <= max)) return [];
    const floats = meta.type === 'bar' && ends && typeof ends === 'object';
    return { index, label: write(place), value: floats ? [ends.start, ends.end] : amountOf(value) };
  });
}

function amountOf(value: unknown): number | null {
  return Number.isFinite(value) ? (value as number) : null;
}

/** A label that is a list is drawn on several lines. */
function labelText(label: unknown): Json {
  return Array.isArray(label) ? label.join(' ') : (label as Json);
}

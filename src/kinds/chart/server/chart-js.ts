// Chart.js on the server. A configuration's numbers and times are written so that Chart.js reads them as the data layer
// does, and it is then run with nothing to draw on, to learn what it would draw.

import { BasicPlatform, type ChartItem } from 'chart.js';
import { isObject, type Json, type JsonObject, listOf, objectOf, own, stringOf } from '../../../base/json.ts';
import type { ColumnInfo, Zones } from '../../../data/column-info.ts';
import { plainFormat } from '../../../data/format.ts';
import { runChartJs } from '../chart-js/run.ts';
import { readSeries, type Series } from '../chart-js/series.ts';
import { datasetsOf, FORMAT, GIVEN, type PreparedChart } from '../types.ts';
import { Dataset } from './dataset.ts';
import { MAX_GRID_COLUMNS, namesIn, valueAtPath } from './records.ts';
import {
  captionDoubts,
  doubtsAcross,
  finishRemarks,
  missingText,
  newRemarks,
  type Remarks,
  remarkOnCells,
  repeatedHourDoubts,
} from './remarks.ts';
import { listRecords, type Use } from './rows.ts';

const ROUND = /^(pie|doughnut|polarArea|radar)$/;
/** Where each value is in a point that is a list. */
const PLACES_IN_LIST: Record<string, number> = { x: 0, y: 1, r: 2 };
/** How a `Date` is written. */
const IN_UTC = /^[\d-]+T[\d:.]+Z$/;

/** Where one value is. */
type Slot = [holder: JsonObject | Json[], key: string | number];

/** Values that are typed together, such as one series's numbers. */
interface Column {
  name: string;
  slots: Slot[];
}

export async function prepareChartJs(given: JsonObject, zones: Zones): Promise<PreparedChart> {
  const spec = structuredClone(given);
  const [options, data, remarks] = [objectOf(spec.options), objectOf(spec.data), newRemarks()];
  const labels = listOf(data.labels);
  const times = new Map<JsonObject, Slot[]>();
  const unitsByAxis = new Map<string, (string | undefined)[]>();
  const datasets = datasetsOf(spec);
  const written = datasets.map((dataset) => JSON.stringify(dataset.data));
  const numbers: { field: Column; axis: string | undefined; of: JsonObject | undefined }[] = [];
  for (const [index, dataset] of datasets.entries()) {
    const type = String(dataset.type ?? spec.type);
    const along = (dataset.indexAxis ?? options.indexAxis) === 'y' ? 'y' : 'x';
    const hasRadii = type === 'bubble' && listOf(dataset.data).some((point) => objectOf(point).r !== undefined);
    for (const axis of ROUND.test(type) ? ['value'] : ['x', 'y', ...(hasRadii ? ['r'] : [])]) {
      const id = stringOf(dataset[`${axis}AxisID`]) ?? axis;
      const scale = objectOf(own(objectOf(options.scales), id));
      const keys = objectOf(dataset.parsing ?? options.parsing);
      const key = stringOf(axis === 'value' ? keys.key : keys[`${axis}AxisKey`]) ?? axis;
      const isTime = String(scale.type).startsWith('time');
      if (isTime && axis === along && isObject(dataset.data)) dataset.data = asPoints(dataset.data, along);
      const slots = slotsOf(
        dataset.data,
        key,
        axis === along,
        type === 'bar' ? undefined : (PLACES_IN_LIST[axis] ?? 0),
        remarks,
      );
      const isLinear = scale.type ? scale.type !== 'category' : axis !== along || /^(scatter|bubble)$/.test(type);
      if (isTime) {
        const first = axis === along ? [...labels.keys()].map((at): Slot => [labels, at]) : [];
        if (!objectOf(scale.time).parser) times.set(scale, (times.get(scale) ?? first).concat(slots));
      } else if (isLinear && slots.some((slot) => typeof read(slot) === 'string')) {
        const field = { name: stringOf(dataset.label) ?? `Series ${index + 1}`, slots };
        // Each ring of a pie is a whole of its own.
        const of = axis !== along && axis !== 'r' ? dataset : undefined;
        numbers.push({ field, axis: /^(pie|doughnut)$/.test(type) ? undefined : id, of });
      }
    }
  }
  for (let from = 0; from < numbers.length; from += MAX_GRID_COLUMNS) {
    const together = numbers.slice(from, from + MAX_GRID_COLUMNS);
    const infos = await rewrite(
      together.map(({ field }) => field),
      'number',
      zones,
      remarks,
    );
    for (const [at, { axis, of }] of together.entries()) {
      const info = infos[at];
      if (axis !== undefined) unitsByAxis.set(axis, [...(unitsByAxis.get(axis) ?? []), info?.unit]);
      if (of && info?.unit) of[FORMAT] = (plainFormat(info) ?? null) as Json;
    }
  }
  for (const [index, dataset] of datasets.entries()) {
    const before = written[index] as string;
    if (before !== JSON.stringify(dataset.data)) dataset[GIVEN] = JSON.parse(before);
  }
  for (const [scale, slots] of times) {
    const ends = ['min', 'max', 'suggestedMin', 'suggestedMax'].map((key): Slot => [scale, key]);
    const [info] = await rewrite([{ name: 'time', slots }], 'time', zones, remarks);
    for (const doubt of info?.zone ? repeatedHourDoubts(slots.map(read), info.zone) : []) remarks.doubts.add(doubt);
    for (const end of remarks.zone ? ends.filter(read) : [])
      await rewrite([{ name: 'time', slots: [end] }], 'time', zones, newRemarks());
  }
  if (times.size === 0 && labels.some((label) => IN_UTC.test(String(label)))) {
    const slots = [...labels.keys()].map((at): Slot => [labels, at]);
    await rewrite([{ name: 'label', slots }], 'label', zones, remarks);
  }
  for (const units of unitsByAxis.values())
    for (const doubt of doubtsAcross('An axis', units)) remarks.doubts.add(doubt);
  captionDoubts(spec, remarks.doubts);
  return { spec, ...finishRemarks(remarks) };
}

/** Chart.js makes the same points of an object. Its keys cannot be rewritten in place, since two may become one. */
function asPoints(data: JsonObject, along: 'x' | 'y'): JsonObject[] {
  return Object.entries(data).map(([place, value]) =>
    along === 'x' ? { x: place, y: value } : { x: value, y: place },
  );
}

/** The values that a dataset has for one axis. Of a pair, that is the one at `inPair`, or for a bar both ends. */
function slotsOf(
  data: Json | undefined,
  key: string,
  isAlong: boolean,
  inPair: number | undefined,
  remarks: Remarks,
): Slot[] {
  if (isObject(data)) return isAlong ? [] : Object.keys(data).flatMap((label) => withEnds([data, label]));
  const points = listOf(data);
  const steps = key.split(/(?<!\\)\./).map((step) => step.replaceAll('\\.', '.'));
  const records = points.filter(isObject);
  if (records.length > 0 && records.every((record) => valueAtPath(record, steps) === undefined)) {
    remarks.problems.add(
      `${missingText([key], namesIn(records))} Chart.js takes the fields to draw from options.parsing.`,
    );
  }
  return points.flatMap((point, index): Slot[] => {
    const holder = isObject(point) ? valueAtPath(point, steps.slice(0, -1)) : undefined;
    if (isObject(point)) return isObject(holder) ? withEnds([holder, steps.at(-1) as string]) : [];
    if (Array.isArray(point) && inPair !== undefined) return [[point, inPair]];
    return isAlong ? [] : withEnds([points, index]);
  });
}

/** A bar that floats has a pair of ends in place of its value. */
function withEnds(slot: Slot): Slot[] {
  const value = read(slot);
  return Array.isArray(value) ? [0, 1].map((end) => [value, end]) : [slot];
}

function read([holder, key]: Slot): Json | undefined {
  return valueAtPath(holder, [String(key)]);
}

/**
 * Rewrites the values in place, as columns of one table, so that they settle one another's decimal mark. Gives what
 * is known of each.
 */
async function rewrite(
  columns: Column[],
  use: Use,
  zones: Zones,
  remarks: Remarks,
): Promise<(ColumnInfo | undefined)[]> {
  const filled = columns.map(({ slots }) => slots.filter((slot) => read(slot) !== undefined));
  const records: JsonObject[] = [];
  for (const [at, slots] of filled.entries()) {
    for (const [row, slot] of slots.entries()) records[row] = Object.assign(records[row] ?? {}, { [at]: read(slot) });
  }
  const rows = await Dataset.ofRecords(records, zones).read(new Map(columns.map((_, at) => [String(at), use])));
  for (const [at, field] of rows.fields) field.info = { ...field.info, name: columns[Number(at)]?.name ?? at };
  await remarkOnCells(rows, remarks);
  const written = await listRecords(rows);
  return filled.map((slots, at) => {
    for (const [row, [holder, key]] of slots.entries()) Reflect.set(holder, key, written[row]?.[at]);
    return rows.fields.get(String(at))?.info;
  });
}

/** Has Chart.js read a configuration with nothing to draw on. Throws what the view would show. */
export function parseSeries({ spec = {}, zone }: PreparedChart): Series[] {
  // Every method of this context does nothing, except that text has a width.
  const context = new Proxy({}, { get: (_, key) => (key === 'canvas' ? canvas : () => ({ width: 0 })) });
  const canvas = { width: 640, height: 280, getContext: () => context };
  const options = { ...objectOf(spec.options), plugins: { legend: false, tooltip: false } };
  const config: JsonObject = structuredClone({ ...spec, options });
  const skip = (): false => false;
  const chart = runChartJs(
    canvas as unknown as ChartItem,
    config,
    [{ id: 'parse', beforeDatasetsUpdate: skip, beforeRender: skip }],
    BasicPlatform,
  );
  try {
    return readSeries(chart, zone);
  } finally {
    chart.destroy();
  }
}

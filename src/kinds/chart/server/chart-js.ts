// Writes a Chart.js configuration's numbers and times so that Chart.js reads them as the data layer does.

import { BasicPlatform, type ChartItem } from 'chart.js';
import { isObject, type Json, type JsonObject, listOf, objectOf, own, stringOf } from '../../../base/json.ts';
import type { Zones } from '../../../data/column-info.ts';
import { runChartJs } from '../chart-js/run.ts';
import { readSeries, type Series } from '../chart-js/series.ts';
import { GIVEN, type PreparedChart } from '../types.ts';
import { PlainRecords, Source } from './dataset.ts';
import type { Use } from './prepare/fields.ts';
import { namesIn, pathTo, valueAtPath } from './records.ts';
import { captionDoubts, doubtsAcross, finishRemarks, missingText, newRemarks, type Remarks } from './remarks.ts';

const ROUND = /^(pie|doughnut|polarArea|radar)$/;
/** How a `Date` is written. */
const IN_UTC = /^[\d-]+T[\d:.]+Z$/;

/** Where one value is. */
type Slot = [holder: JsonObject | Json[], key: string | number];

export async function prepareChartJs(given: JsonObject, zones: Zones): Promise<PreparedChart> {
  const spec = structuredClone(given);
  const [options, data, remarks] = [objectOf(spec.options), objectOf(spec.data), newRemarks()];
  const labels = listOf(data.labels);
  const times = new Map<JsonObject, Slot[]>();
  const unitsByAxis = new Map<string, (string | undefined)[]>();
  const datasets = listOf(data.datasets).map(objectOf);
  const written = datasets.map((dataset) => JSON.stringify(dataset.data));
  const numbers: { field: Field; axis: string | undefined }[] = [];
  for (const [index, dataset] of datasets.entries()) {
    const type = String(dataset.type ?? spec.type);
    const along = (dataset.indexAxis ?? options.indexAxis) === 'y' ? 'y' : 'x';
    for (const axis of ROUND.test(type) ? ['value'] : ['x', 'y']) {
      const id = stringOf(dataset[`${axis}AxisID`]) ?? axis;
      const scale = objectOf(own(objectOf(options.scales), id));
      const keys = objectOf(dataset.parsing ?? options.parsing);
      const key = stringOf(axis === 'value' ? keys.key : keys[`${axis}AxisKey`]) ?? axis;
      const slots = slotsOf(
        dataset.data,
        key,
        axis === along,
        type === 'bar' ? undefined : Number(axis === 'y'),
        remarks,
      );
      const isLinear = scale.type ? scale.type !== 'category' : axis !== along || /^(scatter|bubble)$/.test(type);
      if (String(scale.type).startsWith('time')) {
        const first = axis === along ? [...labels.keys()].map((at): Slot => [labels, at]) : [];
        if (!objectOf(scale.time).parser) times.set(scale, (times.get(scale) ?? first).concat(slots));
      } else if (isLinear && slots.some((slot) => typeof read(slot) === 'string')) {
        const field = fieldOf(slots, stringOf(dataset.label) ?? `Series ${index + 1}`, zones);
        // Each ring of a pie is a whole of its own.
        numbers.push({ field, axis: /^(pie|doughnut)$/.test(type) ? undefined : id });
      }
    }
  }
  Source.join(numbers.map(({ field }) => field.source));
  for (const { field, axis } of numbers) {
    const unit = await rewrite(field, 'number', remarks);
    if (axis !== undefined) unitsByAxis.set(axis, [...(unitsByAxis.get(axis) ?? []), unit]);
  }
  for (const [index, dataset] of datasets.entries()) {
    const before = written[index] as string;
    if (before !== JSON.stringify(dataset.data)) dataset[GIVEN] = JSON.parse(before);
  }
  for (const [scale, slots] of times) {
    const ends = ['min', 'max', 'suggestedMin', 'suggestedMax'].map((key): Slot => [scale, key]);
    await rewrite(fieldOf(slots, 'time', zones), 'time', remarks);
    for (const end of remarks.zone ? ends.filter(read) : [])
      await rewrite(fieldOf([end], 'time', zones), 'time', newRemarks());
  }
  if (times.size === 0 && labels.some((label) => IN_UTC.test(String(label)))) {
    const slots = [...labels.keys()].map((at): Slot => [labels, at]);
    await rewrite(fieldOf(slots, 'label', zones), 'label', remarks);
  }
  for (const units of unitsByAxis.values())
    for (const doubt of doubtsAcross('An axis', units)) remarks.doubts.add(doubt);
  captionDoubts(spec, remarks.doubts);
  return { spec, ...finishRemarks(remarks) };
}

/** The values that a dataset has for one axis. Of a pair, that is the one at `inPair`, or for a bar both ends. */
function slotsOf(
  data: Json | undefined,
  key: string,
  isAlong: boolean,
  inPair: number | undefined,
  remarks: Remarks,
): Slot[] {
  if (isObject(data)) return isAlong ? [] : Object.keys(data).map((label) => [data, label]);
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
    if (isObject(point)) return isObject(holder) ? [[holder, steps.at(-1) as string]] : [];
    if (Array.isArray(point) && inPair !== undefined) return [[point, inPair]];
    return isAlong
      ? []
      : Array.isArray(point)
        ? [
            [point, 0],
            [point, 1],
          ]
        : [[points, index]];
  });
}

function read([holder, key]: Slot): Json | undefined {
  return valueAtPath(holder, [String(key)]);
}

/** The slots that have a value, and those values as records with one field of this name. */
interface Field {
  name: string;
  filled: Slot[];
  source: Source;
}

function fieldOf(slots: Slot[], name: string, zones: Zones): Field {
  const filled = slots.filter((slot) => read(slot) !== undefined);
  const records = filled.map((slot) => ({ [name]: read(slot) ?? null }));
  return { name, filled, source: new Source(records, zones) };
}

/** Gives the unit that the values were written with, if they had just one. */
async function rewrite({ name, filled, source }: Field, use: Use, remarks: Remarks): Promise<string | undefined> {
  const uses = new Map([[pathTo(name), use]]);
  const plain = await PlainRecords.of(source, uses);
  await plain.remark(uses, remarks);
  for (const [row, [holder, key]] of filled.entries()) Reflect.set(holder, key, plain.value(pathTo(name), row));
  return plain.column(pathTo(name))?.info.unit;
}

/** Has Chart.js read a configuration with nothing to draw on. Throws what the view would show. */
export function parseSeries({ spec = {}, zone }: PreparedChart): Series[] {
  // Every method of this context does nothing, except that text has a width.
  const context = new Proxy({}, { get: (_, key) => (key === 'canvas' ? canvas : () => ({ width: 0 })) });
  const canvas = { width: 640, height: 280, getContext: () => context };
  const options = { ...objectOf(spec.options), plugins: { legend: false, tooltip: false, filler: false } };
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

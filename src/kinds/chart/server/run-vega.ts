import { changeset } from 'vega';
import { type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { runInSlices, Slices } from '../../../base/work.ts';
import { CellTableBuilder } from '../../../data/cells/cell-table.ts';
import { clockText } from '../../../data/values/calendar.ts';
import type { Layer } from '../layers.ts';
import { PLAIN_LOOK } from '../look.ts';
import { layersAsSeen } from '../seen.ts';
import { readLayers } from '../vega/marks.ts';
import type { Datum } from '../vega/scene.ts';
import { unescaped } from '../vega/units.ts';
import { type RunningChart, runChart, scopesOf } from '../vega/view.ts';
import type { PlainRecords } from './dataset.ts';
import { madeBy, mentionsIn, type Use } from './prepare/fields.ts';
import { PackedRecords, pathTo } from './records.ts';
import { isTooMuchWork } from './work-estimate.ts';

/** Runs a prepared chart through Vega, and reads the marks. */
export async function drawLayers(spec: JsonObject, zone: string | undefined): Promise<Layer[]> {
  const running = await runChart({ ...spec, config: { ...objectOf(spec.config), aria: false } }, PLAIN_LOOK, {
    // Axes and legends take most of a small chart's time, and change no mark's value.
    patch(compiled) {
      for (const scope of scopesOf(compiled)) Object.assign(scope, { axes: [], legends: [] });
    },
  });
  try {
    return layersAsSeen(readLayers(running, zone));
  } finally {
    running.view.finalize();
  }
}

// Has Vega run a chart's transforms alone, to learn what records come out of them.

const BATCH_LENGTH = 1_000;

/** Nothing if that is too much work, or fails: the drawing itself then says why. `spec` has no mark. */
export async function recordsAfter(spec: JsonObject): Promise<JsonObject[] | undefined> {
  const running = isTooMuchWork({ ...spec, mark: 'point' })
    ? undefined
    : await runTransforms(spec).catch(() => undefined);
  const records = running?.output().map(withoutDates);
  running?.view.finalize();
  return records as JsonObject[] | undefined;
}

/** For transforms that take one record at a time, and so can be run in batches, however many records there are. */
export async function streamThrough(
  plain: PlainRecords,
  transform: JsonObject[],
  params: JsonObject[],
  uses: ReadonlyMap<string, Use>,
): Promise<PackedRecords> {
  const made = madeBy(transform);
  // In the whole chart, these would be parsed before any transform.
  const times = mentionsIn(transform).filter(
    ({ field }) => uses.get(field) === 'time' && plain.column(field) && !made.includes(unescaped(field)),
  );
  const parse = Object.fromEntries(times.map(({ field }) => [field, 'date']));
  const { view, output } = await runTransforms({ data: { name: 'batch', format: { parse } }, transform, params });
  const headers = [...new Set([...plain.source.names, ...made])];
  const batchFrom = (row: number): JsonObject[] =>
    Array.from({ length: Math.min(BATCH_LENGTH, plain.length - row) }, (_, index) => plain.at(row + index));
  const builder = new CellTableBuilder(headers.length);
  const slices = new Slices();
  for (let row = 0; row < plain.length; row += BATCH_LENGTH) {
    const given = batchFrom(row);
    const batch = given.map((record, $place) => ({ ...record, $place }));
    await view
      .change(
        'batch',
        changeset()
          .remove(() => true)
          .insert(batch),
      )
      .runAsync();
    // Vega parses some fields in place, so only those that the transforms make are taken from its records.
    const cellOf = (datum: Datum, name: string): unknown => {
      if (!made.includes(name)) return given[datum.$place as number]?.[name];
      const isTime = typeof datum[name] === 'number' && uses.get(pathTo(name)) === 'time';
      return plainValue(isTime ? new Date(datum[name] as number) : datum[name]);
    };
    await runInSlices(builder.add(output().map((datum) => headers.map((name) => cellOf(datum, name))) as never));
    if (slices.due()) await slices.pause();
  }
  view.finalize();
  return new PackedRecords(headers, await runInSlices(builder.build()));
}

async function runTransforms(spec: JsonObject): Promise<RunningChart & { output(): Datum[] }> {
  let name = '';
  const params = listOf(spec.params).filter((param) => !objectOf(param).select);
  const running = await runChart({ ...spec, params, mark: 'point' }, PLAIN_LOOK, {
    patch(compiled) {
      name = String(Reflect.get(compiled.marks?.[0]?.from ?? {}, 'data'));
      compiled.marks = [];
    },
  });
  return { ...running, output: () => running.view.data(name) };
}

function withoutDates(datum: Datum): Datum {
  return Object.fromEntries(Object.entries(datum).map(([key, value]) => [key, plainValue(value)]));
}

function plainValue(value: unknown): unknown {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : clockText(value.getTime());
  return typeof value === 'number' && !Number.isFinite(value) ? null : (value ?? null);
}

// Runs Vega on the server: a whole chart to read its marks, or only its transforms to learn what records they make.

import { changeset } from 'vega';
import { isObject, type JsonObject, listOf, objectOf } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { Slices } from '../../../base/work.ts';
import { clockText } from '../../../data/values/calendar.ts';
import type { Layer } from '../layers.ts';
import { PLAIN_LOOK } from '../look.ts';
import { layersAsSeen } from '../seen.ts';
import { GIVEN } from '../types.ts';
import { readLayers } from '../vega/marks.ts';
import type { Datum } from '../vega/scene.ts';
import { unescaped } from '../vega/units.ts';
import { type RunningChart, runChart, scopesOf } from '../vega/view.ts';
import { madeBy, mentionsIn } from './prepare/fields.ts';
import { type PackedRecords, pathTo } from './records.ts';
import { packRecords, type Rows, type Use } from './rows.ts';
import { isTooMuchWork } from './work-estimate.ts';

const BATCH_LENGTH = 1_000;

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

/** Nothing if that is too much work, or fails: the drawing itself then says why. `spec` has no mark. */
export async function recordsAfter(spec: JsonObject): Promise<JsonObject[] | undefined> {
  const running = isTooMuchWork({ ...spec, mark: 'point' })
    ? undefined
    : await runTransforms(spec).catch(() => undefined);
  const records = running?.output().map(withoutDates);
  running?.view.finalize();
  return records as JsonObject[] | undefined;
}

/** A transform could not be run. The drawing fails in the same way, and says why. */
class TransformFailure extends Error {}

/**
 * For transforms that take one record at a time, and so can be run in batches, however many records there are. Nothing
 * if one of them fails.
 */
export async function streamThrough(
  rows: Rows,
  transform: JsonObject[],
  params: JsonObject[],
  uses: ReadonlyMap<string, Use>,
): Promise<PackedRecords | undefined> {
  const made = madeBy(transform);
  // In the whole chart, these would be parsed before any transform.
  const times = mentionsIn(transform).filter(
    ({ field }) => uses.get(field) === 'time' && rows.fields.has(field) && !made.includes(unescaped(field)),
  );
  const data = { name: 'batch', format: { parse: Object.fromEntries(times.map(({ field }) => [field, 'date'])) } };
  const running = await runTransforms({ data, transform, params }).catch(() => undefined);
  if (!running) return undefined;
  const { view, output, failures } = running;
  const madeCell = (datum: Datum, name: string): unknown => {
    const isTime = typeof datum[name] === 'number' && uses.get(pathTo(name)) === 'time';
    return plainValue(isTime ? new Date(datum[name] as number) : datum[name]);
  };
  const slices = new Slices();
  const apply = async (page: JsonObject[]): Promise<JsonObject[]> => {
    const records: JsonObject[] = [];
    for (let from = 0; from < page.length; from += BATCH_LENGTH) {
      const batch = page.slice(from, from + BATCH_LENGTH).map((record, at) => ({ ...record, $place: from + at }));
      const change = changeset().remove(() => true);
      await view.change('batch', change.insert(batch)).runAsync();
      if (failures.length > 0) throw new TransformFailure();
      // Vega parses some fields in place, so only those that the transforms make are taken from its records.
      for (const datum of output()) {
        const cells = made.map((name) => [name, madeCell(datum, name)]);
        records.push({ ...page[datum.$place as number], ...Object.fromEntries(cells) });
      }
      if (slices.due()) await slices.pause();
    }
    return records;
  };
  const reason = cannotDo(transform[0] ?? {});
  try {
    return await packRecords(rows, { reason }, { adds: made, apply });
  } catch (error) {
    if (error instanceof TransformFailure) return undefined;
    throw error;
  } finally {
    view.finalize();
  }
}

/** The reason why a chart with this transform needs the rows of its database. */
export function cannotDo(transform: JsonObject): string {
  return `the database cannot do the transform ${oneLine(transform[GIVEN] ?? transform, 120)}`;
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

/** A `joinaggregate` with `argmax` writes the chosen record into every record, including that one. */
function holdsItself(value: unknown): value is object {
  return isObject(value) && Object.values(value).includes(value);
}

function plainValue(value: unknown): unknown {
  if (holdsItself(value)) return Object.fromEntries(Object.entries(value).filter(([, inner]) => !holdsItself(inner)));
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : clockText(value.getTime());
  return typeof value === 'number' && !Number.isFinite(value) ? null : (value ?? null);
}

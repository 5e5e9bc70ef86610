// Splits records into the groups that Vega would make of them.
import { bin as chooseBins, type TimeUnit, utcFloor } from 'vega';
import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { runInSlices } from '../../../../base/work.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import { type Groups, oneGroup, splitByColumn } from '../../../../data/memory/groups.ts';
import { extremePlaces } from '../../../../data/memory/statistics.ts';
import type { Column } from '../../../../data/typing/column.ts';
import { zoneNamed } from '../../../../data/values/calendar.ts';
import { timeUnitOf } from '../../vega/units.ts';
import { canonicalPath } from './field-paths.ts';
import type { PlainRecords } from './plain-records.ts';

const UNIT_PARTS = /dayofyear|year|quarter|month|week|day|date|hours|minutes|milliseconds|seconds/g;
/** Vega's allowance for a value that is just under a bin's edge. */
const EPSILON = 1e-14;

export interface GroupKey {
  field: string;
  column: Column;
  keyOf?: (amount: number) => number;
}

/**
 * The key for a channel or a transform with a `field`, or nothing if only Vega can work it out. Bins get their extent
 * written into `def`, since the pooled records no longer have it.
 */
export async function keyFor(plain: PlainRecords, def: JsonObject, maxbins = 10): Promise<GroupKey | undefined> {
  const field = canonicalPath(String(def.field));
  const column = plain.column(field);
  if (!column) return undefined;
  const unit = timeUnitOf(def);
  if (def.timeUnit && !unit?.startsWith('binned')) {
    if (!unit || !isTemporal(column.info)) return undefined;
    const floor = utcFloor(unit.match(UNIT_PARTS) as TimeUnit[], Number(objectOf(def.timeUnit).step ?? 1));
    const zone = column.info.type === 'datetime' && column.info.zone ? zoneNamed(column.info.zone) : undefined;
    return { field, column, keyOf: (amount) => Number(floor(new Date(zone ? zone.clockAt(amount) : amount))) };
  }
  if (!def.bin || def.bin === 'binned' || objectOf(def.bin).binned) return { field, column };
  if (column.info.type !== 'number') return undefined;
  const settings = { maxbins, extent: await extentOf(column), ...objectOf(def.bin) };
  if (!(Array.isArray(settings.extent) && settings.extent.every(Number.isFinite)) || 'anchor' in settings)
    return undefined;
  def.bin = settings;
  const { start, stop: last, step } = chooseBins(settings);
  const stop = start + Math.ceil((last - start) / step) * step;
  const keyOf = (amount: number): number =>
    amount < start || amount > stop
      ? Infinity * (amount - start)
      : Math.floor(EPSILON + (Math.min(amount, stop - step) - start) / step);
  return { field, column, keyOf };
}

export async function groupsBy(keys: readonly GroupKey[], length: number, within?: Groups): Promise<Groups> {
  let groups = within;
  for (const { column, keyOf } of keys) groups = await runInSlices(splitByColumn(groups, { length }, column, keyOf));
  return groups ?? oneGroup({ length });
}

export async function extentOf({ amounts = new Float64Array() }: Column): Promise<[number, number]> {
  const all = oneGroup({ length: amounts.length });
  const end = async (sign: 1 | -1): Promise<number> =>
    amounts[(await runInSlices(extremePlaces(amounts, all, sign)))[0] as number] ?? NaN;
  return [await end(-1), await end(1)];
}

// Aggregates in the data layer, and leaves one record for each group. The chart still aggregates those, which changes
// nothing, so that Vega-Lite stacks, sorts and labels them as it would have.

import { bin as chooseBins, type TimeUnit, utcFloor } from 'vega';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { forEachIndex, runInSlices } from '../../../../base/work.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import { aggregate } from '../../../../data/memory/group-rows.ts';
import { type Groups, oneGroup, splitByColumn } from '../../../../data/memory/groups.ts';
import { Notes } from '../../../../data/memory/notes.ts';
import { extremePlaces } from '../../../../data/memory/statistics.ts';
import { AGGREGATE_OPERATORS, type AggregateOperator } from '../../../../data/query.ts';
import type { Column } from '../../../../data/typing/column.ts';
import { zoneNamed } from '../../../../data/values/calendar.ts';
import { POOLED } from '../../types.ts';
import { channelName } from '../../vega/readers.ts';
import { type Channel, channelsOf, sizeChannel, timeUnitOf, type Unit } from '../../vega/units.ts';
import type { PlainRecords } from '../dataset.ts';
import { canonicalPath, pathTo, stepsOf, withValue } from '../records.ts';
import { defaultTitle } from './fields.ts';

const ALIASES: Record<string, string> = { average: 'mean', valid: 'count' };
const MAX_GROUPS = 500_000;
/** An expression may read a mark's record by the name that Vega-Lite gives an aggregate. */
const READS_RECORD = /datum(?!\.(value|label|index)\b)[.[]|"test":\{/;

interface Figure {
  /** Where it goes in the pooled record. */
  field: string;
  op: AggregateOperator;
  column: Column | undefined;
  /** The keys that it is worked out over, if they are fewer than all. */
  over?: GroupKey[];
}

/** Pools for an aggregate transform, and changes `transforms` to suit. If it cannot, it gives and changes nothing. */
export async function poolByTransform(
  plain: PlainRecords,
  transforms: JsonObject[],
): Promise<JsonObject[] | undefined> {
  const at = transforms.findIndex((each) => each.aggregate);
  const [keyMakers, given] = [structuredClone(transforms.slice(0, at)), transforms[at] as JsonObject];
  if (!keyMakers.every(makesKey)) return undefined;
  const keys = await Promise.all(listOf(given.groupby).map((field) => keyThrough(keyMakers, plain, { field })));
  const measures = listOf(given.aggregate).map(objectOf);
  const figures = measures.map(({ op, field }, index) => figureOf(plain, op, field, `$${index}`));
  const records = await pooledRecords(plain, keys, figures);
  const overPooled = measures.map((each, index) => ({ ...each, op: identityFor(each.op), field: `$${index}` }));
  if (records) transforms.splice(0, at + 1, ...keyMakers, { ...given, aggregate: overPooled });
  return records;
}

/**
 * Pools for an encoding that aggregates or stacks. `keyMakers` are the transforms before it, which may only bin or cut
 * to a time unit. Both are changed to suit. If it cannot pool, it gives and changes nothing.
 */
export async function poolByEncoding(
  plain: PlainRecords,
  unit: Unit,
  keyMakers: JsonObject[],
): Promise<JsonObject[] | undefined> {
  const copy = structuredClone({ encoding: unit.encoding, keyMakers });
  const channels = channelsOf({ ...unit, encoding: copy.encoding });
  const aggregated = channels.filter(({ def }) => def.aggregate);
  const stacked = aggregated.length === 0 ? stackedChannels(unit, channels) : [];
  if (aggregated.length + stacked.length === 0 && channels.length > 0) return undefined;
  if (!keyMakers.every(makesKey) || READS_RECORD.test(JSON.stringify([unit.spec.mark, unit.encoding])))
    return undefined;
  if (unit.facets.some(({ def }) => objectOf(def.sort).field) || /^(boxplot|error)/.test(unit.mark)) return undefined;

  const keys: (GroupKey | undefined)[] = [];
  const figures: (Figure | undefined)[] = [];
  for (const channel of channels.filter((each) => !aggregated.includes(each) && !stacked.includes(each))) {
    const { name, def } = channel;
    const key = await keyThrough(
      copy.keyMakers,
      plain,
      def,
      /^(x|y|tooltip|text|theta|radius|detail)$/.test(name) ? 10 : 6,
    );
    keys.push(key);
    if (!isObject(def.sort) || def.sort.encoding || !(def.sort.field || def.sort.op)) continue;
    const figure = figureOf(
      plain,
      def.sort.op ?? (/bar|area|arc/.test(unit.mark) ? 'sum' : 'min'),
      def.sort.field,
      `$${figures.length}`,
    );
    figures.push(figure && key && { ...figure, over: [key] });
    def.sort = { ...def.sort, op: 'max', field: figure?.field ?? null };
  }
  const places = new Map<string, string>();
  for (const channel of aggregated) {
    const [{ def }, name] = [channel, channelName(channel)];
    if (!places.has(name)) {
      places.set(name, `$${figures.length}`);
      figures.push(
        def.timeUnit || def.bin ? undefined : figureOf(plain, def.aggregate, def.field, `$${figures.length}`),
      );
    }
    if (def.title === undefined) def.title = defaultTitle(def);
    Object.assign(def, { aggregate: identityFor(def.aggregate), field: places.get(name), [POOLED]: name });
  }
  if (stacked[0]) {
    const field = canonicalPath(String(stacked[0].def.field));
    const column = plain.column(field);
    figures.push(figureOf(plain, 'sum', field, field));
    // What is under zero is stacked downwards.
    keys.push(column && { field, column, keyOf: (amount) => Number(amount < 0) });
  }
  const records = await pooledRecords(plain, keys, figures);
  if (records) {
    unit.encoding = copy.encoding;
    keyMakers.splice(0, Infinity, ...copy.keyMakers);
  }
  return records;
}

/** The channels of a bar's or a slice's size, if marks that differ in nothing else are drawn end to end. */
function stackedChannels(unit: Unit, channels: Channel[]): Channel[] {
  const { mark, encoding } = unit;
  const size = sizeChannel(unit, channels);
  if (!size || !/^(bar|arc)$/.test(mark) || encoding.x2 || encoding.y2 || encoding.theta2) return [];
  const same = channels.filter(({ def }) => def.field === size.def.field);
  const isStacked =
    size.def.stack !== null &&
    size.def.stack !== false &&
    /^(undefined|linear)$/.test(String(objectOf(size.def.scale).type));
  return isStacked && same.every((each) => each === size || each.name === 'tooltip') ? [size, ...same] : [];
}

function makesKey({ bin, timeUnit }: JsonObject): boolean {
  return Boolean(bin || timeUnit);
}

/** A field that a transform bins or cuts to a time unit is grouped by the field that it comes from. */
function keyThrough(
  keyMakers: JsonObject[],
  plain: PlainRecords,
  def: JsonObject,
  maxbins?: number,
): Promise<GroupKey | undefined> {
  const names = ({ as }: JsonObject): Json[] => (Array.isArray(as) ? as : [String(as), `${as}_end`]);
  const maker = keyMakers.find((each) =>
    names(each).some((name) => pathTo(String(name)) === canonicalPath(String(def.field))),
  );
  return maker && makesKey(def) && def.bin !== 'binned'
    ? Promise.resolve(undefined)
    : keyFor(plain, maker ?? def, maker ? 10 : maxbins);
}

function figureOf(
  plain: PlainRecords,
  given: Json | undefined,
  of: Json | undefined,
  field: string,
): Figure | undefined {
  const op = AGGREGATE_OPERATORS.find((each) => each === (ALIASES[String(given)] ?? given));
  const column = given === 'count' ? undefined : plain.column(canonicalPath(String(of)));
  const fits = given === 'count' || column?.info.type === 'number' || (column && (op === 'count' || op === 'distinct'));
  return op && fits ? { field, op, column } : undefined;
}

/** The aggregate that Vega runs on pooled records in place of `op`. It must give a lone value back unchanged. */
function identityFor(op: Json | undefined): string {
  return /^(count|valid|distinct)$/.test(String(op)) ? 'sum' : op === 'stdev' ? 'mean' : String(op);
}

async function pooledRecords(
  plain: PlainRecords,
  keys: (GroupKey | undefined)[],
  figures: (Figure | undefined)[],
): Promise<JsonObject[] | undefined> {
  if (!(keys.every((key) => key !== undefined) && figures.every((figure) => figure !== undefined))) return undefined;
  const { length } = plain;
  const groups = await groupsBy(keys, length);
  if (groups.count > MAX_GROUPS) return undefined;
  const fields: [steps: string[], valueOf: (row: number) => Json][] = [];
  for (const { field } of keys) fields.push([stepsOf(field), (row) => plain.value(field, row)]);
  for (const { field, op, column, over } of figures) {
    const among: Groups = over ? await groupsBy(over, length) : groups;
    const figure = await runInSlices(aggregate({ op, name: field }, column, { length }, among, new Notes()));
    fields.push([stepsOf(field), (row) => figure.cell(among.ids[row] as number)]);
  }
  const records: JsonObject[] = [];
  const add = (group: number): void => {
    const row = groups.firsts[group] as number;
    records.push(
      fields.reduce((record, [steps, at]) => withValue(record, steps, at(row)) as JsonObject, {
        [POOLED]: true,
      } as JsonObject),
    );
  };
  await runInSlices(forEachIndex(length > 0 ? groups.count : 0, add));
  return records;
}

// Splits records into the groups that Vega would make of them.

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

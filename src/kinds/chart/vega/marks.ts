// Reads what a running chart draws from its scenegraph.
import type { Spec } from 'vega';
import { type Json, objectOf, stringOf } from '../../../base/json.ts';
import type { Format } from '../../../data/column-info.ts';
import { channelAddsUp } from '../adds-up.ts';
import type { DrawnColumn, Layer, Loss, Stack } from '../layers.ts';
import { asMeant } from '../meant.ts';
import { FORMAT, LABEL } from '../types.ts';
import { type ItemWithLoss, lossOf, unplacedIn } from './domains.ts';
import { channelName, type Reader, type Reading, readerOf } from './readers.ts';
import { type Datum, groupsAround, type Item, marksIn, rootOf } from './scene.ts';
import { type Channel, channelsOf, FACET_CHANNELS, nameIn, startOf, typeOf, type Unit, unitsOf } from './units.ts';
import { type RunningChart, scopesOf, transformsIn } from './view.ts';

const UNSEEN_CHANNELS = ['order', 'key', 'href', 'url', 'description'];
/** For each channel that can be stacked, those that say which stack a mark is in. */
const STACKED_BY: Record<string, string[]> = {
  x: ['y', 'yOffset'],
  y: ['x', 'xOffset'],
  theta: ['x', 'y', 'latitude', 'longitude'],
  radius: ['theta'],
};

/** A layer, with an item of the scenegraph and Vega's record for each row, and a reader for each column. */
export interface SceneLayer extends Layer {
  unit: Unit;
  items: Item[];
  records: Datum[];
  readers: Reader[];
}

export function readLayers(running: RunningChart, zone: string | undefined): SceneLayer[] {
  const { view, compiled, normalized } = running;
  const units = unitsOf(normalized);
  const times = units.flatMap(channelsOf).filter((each) => typeOf(each) === 'temporal' || each.def.timeUnit);
  const reading = { transforms: transformsIn(compiled), timeFields: new Set(times.map(({ def }) => def.field)), zone };
  const marks = marksIn(rootOf(view));
  return units.flatMap(asMeant).map((unit) => {
    const name = nameIn(unit.name, 'marks');
    const limits = running.limits.get(name) ?? { bounded: [], partial: [], paints: [] };
    const items = marks.flatMap((mark) => (mark.name === name ? mark.items.filter(isMark) : []));
    const placed = items.filter(isPlaced).map((item) => ({ item, loss: lossOf(item, limits) }));
    const adrift = items.filter((item) => !isPlaced(item)).map((item) => ({ item, loss: 'empty' as const }));
    const layer = layerOf(unit, placed, [...adrift, ...unplacedIn(marks, name, limits)], reading);
    const [, pieceOf] = /^(boxplot|errorbar|errorband)-(?!outliers)/.exec(String(objectOf(unit.spec.mark).style)) ?? [];
    return { ...layer, stack: stackOf(layer, compiled), pieceOf, panel: unit.layered };
  });
}

/** Vega also makes an item for a gap in a line. */
function isMark({ defined, datum }: Item): boolean {
  return defined !== false && datum !== undefined;
}

function isPlaced({ x = 0, y = 0 }: Item): boolean {
  return Number.isFinite(x + y);
}

function layerOf(unit: Unit, placed: ItemWithLoss[], unplaced: ItemWithLoss[], reading: Reading): SceneLayer {
  // A stacked area gets a zero wherever a series has no record.
  const asked = JSON.stringify([unit.encoding, unit.path.map(({ transform }) => transform)]).includes('"impute"');
  const withRecords = (all: ItemWithLoss[]): (ItemWithLoss & { record: Datum })[] =>
    all
      .filter(({ item }) => asked || !item.datum?._impute)
      .map(({ item, loss }) => ({ item, loss, record: recordOf(item, unit) }));
  const [found, missing] = [withRecords(placed), withRecords(unplaced)];
  const unsorted = [...found, ...missing].map(({ record }) => record);
  const named = new Map<string, Channel[]>();
  for (const channel of unsorted[0] ? shownChannels(unit, unsorted[0]) : []) {
    named.set(channelName(channel), [...(named.get(channelName(channel)) ?? []), channel]);
  }
  const readers = [...named.values()].map(([first]) => readerOf(first as Channel, unsorted, reading));
  const columns = [...named].map(([name, channels], index): DrawnColumn => {
    const { type, isMeasure, isOrdered, labelOrder } = readers[index] as Reader;
    const title = stringOf(channels[0]?.def.title ?? channels[0]?.def[LABEL]);
    const format = isMeasure ? (channels[0]?.def[FORMAT] as Format | undefined) : undefined;
    const addsUp = channelAddsUp((channels[0] as Channel).def, unit);
    const names = [...new Set(channels.map((each) => each.name))];
    return { name, channels: names, title, format, type, isMeasure, addsUp, isOrdered, labelOrder };
  });

  const ordered = readers.filter(({ isOrdered }) => isOrdered);
  const band = columns
    .flatMap(({ channels, isMeasure }) => (isMeasure ? [] : channels))
    .find((name) => /^[xy]$/.test(name));
  const keysOf = ({ item, record }: (typeof found)[number]): number[] =>
    ordered.length === 0 && band
      ? placeOf(item, band as 'x' | 'y')
      : ordered.map(({ value }) => Number(value(record)) || 0);
  const keyed = found.map((each) => ({ ...each, keys: keysOf(each) }));
  keyed.sort(({ keys: one }, { keys: other }) => one.map((key, at) => key - (other[at] as number)).find(Boolean) ?? 0);
  const records = keyed.map(({ record }) => record);
  const losses = new Map<Json[], Loss>();
  const allRows = [...keyed, ...missing].map(({ record, loss }) => {
    const row = readers.map(({ cell }) => cell(record));
    if (loss) losses.set(row, loss);
    return row;
  });
  const rows = allRows.slice(0, keyed.length);
  return { mark: unit.mark, columns, rows, losses, unit, items: keyed.map(({ item }) => item), records, readers };
}

/** Sorts marks as they are read: panel by panel, and then along the axis that names them. */
function placeOf(item: Item, axis: 'x' | 'y'): number[] {
  return [
    ...panelsAround(item).flatMap(({ x = 0, y = 0 }) => [y, x]),
    [item, ...groupsAround(item)].reduce((sum, each) => sum + (each[axis] ?? 0), 0),
  ];
}

function panelsAround(item: Item): Item[] {
  return groupsAround(item).filter(({ mark }) => mark.name?.endsWith('cell'));
}

/** A facet's value may be only in the record of the panel. */
function recordOf(item: Item, { facets }: Unit): Datum {
  const panels = facets.length > 0 ? panelsAround(item) : [];
  return panels.length > 0 ? Object.assign({}, ...panels.map(({ datum }) => datum), item.datum) : (item.datum as Datum);
}

function shownChannels(unit: Unit, sample: Datum): Channel[] {
  const all = channelsOf(unit).filter(({ name, def }) => !UNSEEN_CHANNELS.includes(name) && def.type !== 'geojson');
  const typed = all.map((channel) => {
    const { name, def } = channel;
    const start = startOf(channel, all);
    return { name, def: start ? { type: typeOf(start) ?? null, ...def } : def };
  });
  // A shape has no channel for its place, so its name or its id has to stand for one.
  const field = (sample.properties as Datum | undefined)?.name ? 'properties.name' : sample.id != null && 'id';
  const place = unit.mark === 'geoshape' && field ? [{ name: 'shape', def: { field } }] : [];
  const isTooltip = ({ name }: Channel): number => Number(name === 'tooltip');
  return [...typed, ...place].sort((one, other) => isTooltip(one) - isTooltip(other));
}

/** Layers share their records, so only the mark's own encoding tells whether it is the one that is stacked. */
function stackOf({ columns, readers, unit }: SceneLayer, compiled: Spec): Stack | undefined {
  const marks = scopesOf(compiled).flatMap(({ marks: inside = [] }) => inside);
  const encoding = JSON.stringify(marks.find(({ name }) => name === nameIn(unit.name, 'marks'))?.encode?.update ?? {});
  for (const [column, { channels, isMeasure }] of columns.entries()) {
    const by = channels.map((name) => STACKED_BY[name]).find(Boolean);
    const end = `${readers[column]?.key}_end`;
    const made = transformsIn(compiled).find((each) => each.type === 'stack' && (each.as as string[])[1] === end);
    const bare = (text: string): string => text.replace(/\W/g, '');
    if (!(by && isMeasure && made?.type === 'stack' && bare(encoding).includes(bare(end)))) continue;
    const isKey = ({ channels: names }: DrawnColumn): boolean =>
      names.some((name) => by.includes(name) || FACET_CHANNELS.includes(name));
    const keys = [...columns.keys()].filter((index) => index !== column && isKey(columns[index] as DrawnColumn));
    return { column, by: keys, asShares: made.offset === 'normalize' };
  }
  return undefined;
}

// Chooses the points of a line or a scatter that has more than can be seen. The extremes are always among them.
import { type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { count, withSeparators } from '../../../../base/text.ts';
import { forEachIndex, inBatches, runInSlices, type Work } from '../../../../base/work.ts';
import type { ColumnInfo } from '../../../../data/column-info.ts';
import { clockOf, instantOf } from '../../clock.ts';
import { LOSS_SENTENCES } from '../../layers.ts';
import { PATHS } from '../../vega/scene.ts';
import { type Channel, channelsOf, FACET_CHANNELS, markOf, typeOf, type Unit } from '../../vega/units.ts';
import { inMemory } from '../dataset.ts';
import { canonicalPath } from '../records.ts';
import { listRecords, numbersOf, type Rows } from '../rows.ts';

const MAX_POINTS = 20_000;
/** About one for each pixel across. */
const STRETCHES = 600;
const LEAST_STRETCHES = 20;
const MAX_CATEGORIES = 500;
const SCATTERED = /^(point|circle|square|tick)$/;
const SERIES = /^(color|fill|stroke|detail|opacity|strokeDash|shape)$/;
const SCALED = /^([xy](Offset)?|color|fill|stroke|size|angle|strokeWidth|opacity|(fill|stroke)Opacity)$/;
/** Its multiples fall evenly between whole numbers, and follow no period that the records may have. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
/** Where a point is in respect of the range of an axis. */
const [BEFORE, WITHIN, AFTER, NOWHERE] = [0, 1, 2, 3];
const SIDES = 4;

export interface Thinned {
  records: JsonObject[];
  /** Sentences on how many points are kept, and how many cannot be drawn at all. */
  notes: string[];
  /** How many of all the points are outside the range of an axis. */
  beyond: number;
}

interface Plotted extends Channel {
  /** For each point. Text has a code, and an empty cell NaN. */
  values: Float64Array;
  isText: boolean;
  /** The ends that the author has given its axis. One that is open is infinite. */
  range: [number, number];
}

interface Points {
  /** For each point, 1 if it has a place on its scales, even past their ends. */
  isDrawn: Uint8Array;
  /** Those of them that no axis's range leaves out. */
  inside: Uint32Array;
  /** How many of the others lack a value, and how many have one that a log scale has no room for. */
  empty: number;
  offLog: number;
}

/** Points sorted into numbered buckets, some of which may stay empty. */
interface Buckets {
  count: number;
  /** For each point. */
  ids: Uint32Array;
}

/** Nothing if the marks cannot be thinned, or need not be. `config` is the specification's. */
export async function thin(
  given: Rows,
  unit: Unit,
  isPooled: boolean,
  config: JsonObject,
): Promise<Thinned | undefined> {
  const isPath = PATHS.includes(unit.mark);
  if (!isPath && !(SCATTERED.test(unit.mark) && given.length > MAX_POINTS)) return undefined;
  if (!isPooled && channelsOf(unit).some(({ def }) => def.aggregate)) return undefined;
  const rows = await inMemory(given, 'each is a point of its own');
  const drawn = channelsOf(unit).flatMap((channel) => {
    const field = rows.fields.get(canonicalPath(String(channel.def.field)));
    return field ? { ...channel, ...field } : [];
  });
  const found = await numbersOf(rows, drawn);
  const channels = drawn.map(({ name, def, info }, at): Plotted => {
    const values = found.columns[at] as Float64Array;
    return { name, def, values, isText: info.type === 'text', range: rangeOf({ name, def }, info, unit) };
  });
  if (channels.some(({ range }) => range.some(Number.isNaN))) return undefined;

  // An area that ends past its axis is still seen, so only its place along the other axis can hide it.
  const placing = unit.mark === 'area' ? alongAndAcross(unit, channels).slice(0, 1) : channels;
  const needed = channels.filter((channel) => needsValue(channel, unit, config));
  const points = await runInSlices(sortPoints(placing, needed, rows.length));
  const { inside, isDrawn, empty, offLog } = points;
  const kept = new Set<number>();
  const how = await runInSlices(
    isPath ? thinPaths(unit, channels, rows.length, kept) : thinScatter(channels, rows.length, points, kept),
  );
  if (!how) return undefined;
  const ids = [...Uint32Array.from(kept).sort()].map((point) => found.ids?.[point] ?? point);
  const records = await listRecords({ ...rows, where: [] }, { query: { ids } });

  // A line keeps some of the points that it cannot draw, since those break it.
  const [shown, all] = [[...kept].filter((point) => isDrawn[point]).length, rows.length - empty - offLog];
  const notes = [
    shown < all && `Thinned to ${withSeparators(shown)} of ${withSeparators(all)} points: ${how}.`,
    empty > 0 && LOSS_SENTENCES.empty(count(empty, 'point')),
    offLog > 0 && LOSS_SENTENCES.log(count(offLog, 'point')),
  ];
  return { records, notes: notes.filter((note) => note !== false), beyond: all - inside.length };
}

/** Vega-Lite draws no point that lacks a value on a continuous scale, unless the author asks to be shown those. */
function needsValue(channel: Plotted, unit: Unit, config: JsonObject): boolean {
  const { invalid } = { ...objectOf(config.mark), ...objectOf(config[unit.mark]), ...markOf(unit) };
  const isContinuous = /^(quantitative|temporal)$/.test(String(typeOf(channel)));
  return isContinuous && SCALED.test(channel.name) && invalid !== null && invalid !== 'show';
}

/** NaN stands for an end that only Vega can work out. A clamped or unclipped mark is drawn whatever the range. */
function rangeOf({ name, def }: Channel, info: ColumnInfo, unit: Unit): [number, number] {
  const { domain, domainMin, domainMax, clamp } = objectOf(def.scale);
  const hasCategories = info.type === 'text' || /^(nom|ord)inal$/.test(String(def.type));
  if (!/^[xy]$/.test(name) || clamp || markOf(unit).clip === false || hasCategories) return [-Infinity, Infinity];
  const endAt = (end: Json | undefined, open: number): number => {
    if (end === undefined) return open;
    return info.type === 'number' ? Number(end) : instantOf(clockOf(end), info.zone);
  };
  const from = endAt(domainMin ?? listOf(domain)[0], -Infinity);
  const to = endAt(domainMax ?? listOf(domain).at(-1), Infinity);
  return [Math.min(from, to), Math.max(from, to)];
}

function sideOf({ values, range }: Plotted, point: number): number {
  const value = values[point] as number;
  if (Number.isNaN(value)) return NOWHERE;
  return value < range[0] ? BEFORE : value > range[1] ? AFTER : WITHIN;
}

/** `placing` are the channels whose range can hide a point, and `needed` those in which it must have a value. */
function* sortPoints(placing: (Plotted | undefined)[], needed: Plotted[], length: number): Work<Points> {
  const bounded = placing.filter((each) => each?.range.some(Number.isFinite)) as Plotted[];
  // A log scale is for the values below zero if there are none above.
  const logs = needed.filter(
    ({ name, def, values }) =>
      /^[xy]$/.test(name) && objectOf(def.scale).type === 'log' && values.some((value) => value > 0),
  );
  const [inside, isDrawn] = [new Uint32Array(length), new Uint8Array(length)];
  let [insideCount, empty, offLog] = [0, 0, 0];
  yield* inBatches(length, (from, to) => {
    for (let point = from; point < to; point++) {
      if (needed.some(({ values }) => Number.isNaN(values[point]))) empty++;
      else if (logs.some(({ values }) => (values[point] as number) <= 0)) offLog++;
      else {
        isDrawn[point] = 1;
        const isOutside = bounded.length > 0 && bounded.some((each) => [BEFORE, AFTER].includes(sideOf(each, point)));
        if (!isOutside) inside[insideCount++] = point;
      }
    }
  });
  return { inside: inside.subarray(0, insideCount), isDrawn, empty, offLog };
}

/** The axis that a line runs along, and the other. */
function alongAndAcross(unit: Unit, channels: Plotted[]): (Plotted | undefined)[] {
  const axes = ['x', 'y'].map((axis) => channels.find(({ name }) => name === axis));
  const runsUp = markOf(unit).orient === 'horizontal' || (axes[1] && typeOf(axes[1]) === 'temporal');
  return runsUp ? axes.toReversed() : axes;
}

function* thinPaths(unit: Unit, channels: Plotted[], length: number, kept: Set<number>): Work<string | undefined> {
  const [x, y] = alongAndAcross(unit, channels);
  if (!x || !y || x.isText || y.isText || unit.encoding.order) return undefined;
  const facets = channels.filter(({ name }) => FACET_CHANNELS.includes(name));
  const splits = [...facets, ...channels.filter(({ name }) => SERIES.test(name))];
  const series = yield* byValues(splits, length, MAX_POINTS / (4 * LEAST_STRETCHES));
  if (!series) return undefined;
  const stretches = Math.min(STRETCHES, Math.floor(MAX_POINTS / (4 * series.count)));
  const ends = (yield* extremesOf(x.values, oneBucket(length))).map((point) => x.values[point] as number);
  const from = Math.max(ends[0] ?? NaN, x.range[0]);
  const width = Math.min(ends[1] ?? NaN, x.range[1]) - from || 1;
  const byStretch = (buckets: Buckets): Work<Buckets> =>
    split(buckets, SIDES + stretches, (point) => {
      const side = sideOf(x, point);
      return side === WITHIN
        ? SIDES + Math.floor((((x.values[point] as number) - from) / width) * (stretches - 1))
        : side;
    });
  const keep = (points: number[]): void => {
    for (const point of points) kept.add(point);
  };

  const alongX = yield* bySide(series, x);
  keep(yield* extremesOf(x.values, alongX));
  const heights = channels.filter(({ name }) => name === y.name || name === `${y.name}2`);
  const stacksByDefault = unit.mark === 'area' && heights.length === 1;
  const isStacked = y.def.stack === undefined ? stacksByDefault : Boolean(y.def.stack);
  if (!isStacked || series.count === 1) {
    const parts = yield* bySide(yield* byStretch(series), y);
    for (const { values } of heights) keep(yield* extremesOf(values, parts));
    // A point with no value breaks the line.
    keep(yield* firstsOf(parts));
    return 'the lowest and highest of each short stretch';
  }

  // A stack needs all of its series at each place that is kept.
  const stacks = (yield* byValues([...facets, x], length, Infinity)) as Buckets;
  const sums = new Float64Array(stacks.count);
  yield* forEachIndex(length, (point) => {
    (sums[stacks.ids[point] as number] as number) += y.values[point] || 0;
  });
  const totals = new Float64Array(length).map((_, point) => sums[stacks.ids[point] as number] as number);
  const panels = (yield* byValues(facets, length, Infinity)) as Buckets;
  keep(yield* extremesOf(totals, yield* byStretch(panels)));
  keep(yield* extremesOf(y.values, alongX));
  const keptStacks = new Set([...kept].map((point) => stacks.ids[point]));
  yield* forEachIndex(length, (point) => keptStacks.has(stacks.ids[point]) && kept.add(point));
  return 'the lowest and highest totals of each short stretch';
}

function* thinScatter(
  channels: Plotted[],
  length: number,
  { inside, isDrawn }: Points,
  kept: Set<number>,
): Work<string> {
  const keep = (points: number[]): void => {
    for (const point of points) if (isDrawn[point]) kept.add(point);
  };
  // A record with no place is not drawn, so its other values are not the chart's extremes.
  let alike = yield* split(oneBucket(length), 2, (point) => isDrawn[point] as number);
  for (const channel of channels) {
    if (/^(x|y|l\w+tude)$/.test(channel.name) && !channel.isText) alike = yield* bySide(alike, channel);
  }
  for (const channel of channels) {
    const categories = channel.isText ? yield* byValues([channel], length, MAX_CATEGORIES) : undefined;
    if (categories) keep(yield* firstsOf(yield* split(categories, 2, (point) => isDrawn[point] as number)));
    if (!channel.isText) keep(yield* extremesOf(channel.values, alike));
  }
  if (inside.length <= MAX_POINTS) {
    for (const point of inside) kept.add(point);
    return 'all within the axes, and the extremes';
  }
  for (let turn = 1; kept.size < MAX_POINTS; turn++)
    kept.add(inside[Math.floor(((turn * GOLDEN_RATIO) % 1) * inside.length)] as number);
  return 'an even sample, and the extremes';
}

function oneBucket(length: number): Buckets {
  return { count: 1, ids: new Uint32Array(length) };
}

/** Splits each bucket in `size`. `partOf` gives a point's number among those. */
function* split({ count, ids }: Buckets, size: number, partOf: (point: number) => number): Work<Buckets> {
  const finer = new Uint32Array(ids.length);
  yield* inBatches(ids.length, (from, to) => {
    for (let point = from; point < to; point++) finer[point] = (ids[point] as number) * size + partOf(point);
  });
  return { count: count * size, ids: finer };
}

/** The points that are seen keep their own extremes, apart from those of the points past either end of the axis. */
function bySide(buckets: Buckets, channel: Plotted): Work<Buckets> {
  return split(buckets, SIDES, (point) => sideOf(channel, point));
}

/** A bucket for each combination of the channels' values. Nothing if there are more than `most`. */
function* byValues(channels: Plotted[], length: number, most: number): Work<Buckets | undefined> {
  const buckets = oneBucket(length);
  const { ids } = buckets;
  for (const { values } of channels) {
    const known = Array.from({ length: buckets.count }, () => new Map<number, number>());
    buckets.count = 0;
    yield* inBatches(length, (from, to) => {
      for (let point = from; point < to && buckets.count <= most; point++) {
        const byValue = known[ids[point] as number] as Map<number, number>;
        if (!byValue.has(values[point] as number)) byValue.set(values[point] as number, buckets.count++);
        ids[point] = byValue.get(values[point] as number) as number;
      }
    });
    if (buckets.count > most) return undefined;
  }
  return buckets;
}

/** The points with the lowest value of each bucket, and then those with the highest. */
function* extremesOf(values: Float64Array, { count, ids }: Buckets): Work<number[]> {
  const [lowest, highest] = [new Int32Array(count).fill(-1), new Int32Array(count).fill(-1)];
  yield* inBatches(ids.length, (from, to) => {
    for (let point = from; point < to; point++) {
      const value = values[point] as number;
      const id = ids[point] as number;
      if (Number.isNaN(value)) continue;
      const isFirst = lowest[id] === -1;
      if (isFirst || value < (values[lowest[id] as number] as number)) lowest[id] = point;
      if (isFirst || value > (values[highest[id] as number] as number)) highest[id] = point;
    }
  });
  return [...lowest, ...highest].filter((point) => point >= 0);
}

function* firstsOf({ count, ids }: Buckets): Work<number[]> {
  const firsts = new Int32Array(count).fill(-1);
  yield* inBatches(ids.length, (from, to) => {
    for (let point = from; point < to; point++)
      if (firsts[ids[point] as number] === -1) firsts[ids[point] as number] = point;
  });
  return [...firsts].filter((point) => point >= 0);
}

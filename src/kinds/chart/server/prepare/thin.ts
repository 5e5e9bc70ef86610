// Chooses the points of a line or a scatter that has more than can be seen. The extremes are always among them.
import { type Json, listOf, objectOf } from '../../../../base/json.ts';
import { runInSlices } from '../../../../base/work.ts';
import type { Groups } from '../../../../data/memory/groups.ts';
import { extremePlaces, sumsOf } from '../../../../data/memory/statistics.ts';
import type { Column } from '../../../../data/typing/column.ts';
import { clockOf, instantOf } from '../../clock.ts';
import { PATHS } from '../../vega/scene.ts';
import { type Channel, channelsOf, FACET_CHANNELS, markOf, typeOf, type Unit } from '../../vega/units.ts';
import type { PlainRecords } from '../dataset.ts';
import { extentOf, type GroupKey, groupsBy, keyFor } from './pool.ts';

const MAX_POINTS = 20_000;
/** About one for each pixel across. */
const STRETCHES = 600;
const LEAST_STRETCHES = 20;
const MAX_CATEGORIES = 500;
const SCATTERED = /^(point|circle|square|tick)$/;
const SERIES = /^(color|fill|stroke|detail|opacity|strokeDash|shape)$/;
/** Its multiples fall evenly between whole numbers, and follow no period that the records may have. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export interface Thinned {
  rows: Uint32Array;
  how: string;
  /** How many of all the points are outside the range of an axis. */
  beyond: number;
}

interface Plotted extends Channel {
  key: GroupKey;
  /** The ends that the author has given its axis. One that is open is infinite. */
  range: [number, number];
}

/** Nothing if the marks cannot be thinned, or need not be. */
export async function thin(plain: PlainRecords, unit: Unit, isPooled: boolean): Promise<Thinned | undefined> {
  const channels: Plotted[] = [];
  for (const channel of channelsOf(unit)) {
    const key = await keyFor(plain, { field: channel.def.field ?? null });
    if (channel.def.aggregate && !isPooled) return undefined;
    if (key) channels.push({ ...channel, key, range: rangeOf(channel, key.column, unit) });
  }
  if (channels.some(({ range }) => range.some(Number.isNaN))) return undefined;
  // An area that ends past its axis is still seen, so only its place along the other axis can hide it.
  const placing = unit.mark === 'area' ? alongAndAcross(unit, channels).slice(0, 1) : channels;
  const inside = Uint32Array.from({ length: plain.length }, (_, row) => row).filter((row) =>
    placing.every((each) => !each || sideOf(each, each.key.column.amounts?.[row] ?? NaN) === 0),
  );
  const kept = new Set<number>();
  const how = PATHS.includes(unit.mark)
    ? await thinPaths(unit, channels, plain.length, kept)
    : SCATTERED.test(unit.mark) &&
      plain.length > MAX_POINTS &&
      (await thinScatter(channels, plain.length, inside, kept));
  return how ? { rows: Uint32Array.from(kept).sort(), how, beyond: plain.length - inside.length } : undefined;
}

/** NaN stands for an end that only Vega can work out. A clamped or unclipped mark is drawn whatever the range. */
function rangeOf({ name, def }: Channel, { info }: Column, unit: Unit): [number, number] {
  const { domain, domainMin, domainMax, clamp } = objectOf(def.scale);
  if (!/^[xy]$/.test(name) || clamp || markOf(unit).clip === false || /^(nom|ord)inal$/.test(String(def.type)))
    return [-Infinity, Infinity];
  const amountOf = (end: Json | undefined, open: number): number => {
    if (end === undefined) return open;
    return info.type === 'number' ? Number(end) : instantOf(clockOf(end), info.zone);
  };
  const from = amountOf(domainMin ?? listOf(domain)[0], -Infinity);
  const to = amountOf(domainMax ?? listOf(domain).at(-1), Infinity);
  return [Math.min(from, to), Math.max(from, to)];
}

/** -1 before the range of a channel's axis, 1 after it, and else 0. */
function sideOf({ range: [from, to] }: Plotted, amount: number): number {
  return Number(amount > to) - Number(amount < from);
}

/** Groups the points by their side of the axis's range, so that those which are seen keep their own extremes. */
function sideKey(channel: Plotted): GroupKey {
  return { ...channel.key, keyOf: (amount) => sideOf(channel, amount) };
}

/** The axis that a line runs along, and the other. */
function alongAndAcross(unit: Unit, channels: Plotted[]): (Plotted | undefined)[] {
  const axes = ['x', 'y'].map((axis) => channels.find(({ name }) => name === axis));
  const runsUp = markOf(unit).orient === 'horizontal' || (axes[1] && typeOf(axes[1]) === 'temporal');
  return runsUp ? axes.toReversed() : axes;
}

async function thinPaths(
  unit: Unit,
  channels: Plotted[],
  length: number,
  kept: Set<number>,
): Promise<string | undefined> {
  const { mark, encoding } = unit;
  const [x, y] = alongAndAcross(unit, channels);
  if (!(x?.key.column.amounts && y?.key.column.amounts) || encoding.order) return undefined;
  const keysOf = (test: (name: string) => boolean): GroupKey[] =>
    channels.filter(({ name }) => test(name)).map(({ key }) => key);
  const panels = keysOf((name) => FACET_CHANNELS.includes(name));
  const series = await groupsBy([...panels, ...keysOf((name) => SERIES.test(name))], length);
  const stretches = Math.min(STRETCHES, Math.floor(MAX_POINTS / (4 * series.count)));
  if (stretches < LEAST_STRETCHES) return undefined;
  const [first, last] = await extentOf(x.key.column);
  const [from, to] = [Math.max(first, x.range[0]), Math.min(last, x.range[1])];
  const stretch = {
    ...x.key,
    keyOf: (amount: number) =>
      sideOf(x, amount) * stretches || Math.floor(((amount - from) / (to - from || 1)) * (stretches - 1)),
  };
  const ends = channels.filter(({ name }) => name === y.name || name === `${y.name}2`).map(({ key }) => key.column);

  await keepExtremes(x.key.column.amounts, await groupsBy([sideKey(x)], length, series), kept);
  const isStacked =
    mark === 'area' ? y.def.stack !== null && y.def.stack !== false && ends.length === 1 : Boolean(y.def.stack);
  if (!isStacked || series.count === 1) {
    const parts = await groupsBy([stretch, sideKey(y)], length, series);
    for (const end of ends) await keepExtremes(end.amounts, parts, kept);
    // A point with no value breaks the line.
    for (const row of (await groupsBy([sideKey(y)], length, parts)).firsts) kept.add(row);
    return 'the lowest and highest of each short stretch';
  }
  // A stack needs all of its series at each place that is kept.
  const stacks = await groupsBy([...panels, x.key], length);
  const { sums } = await runInSlices(sumsOf(y.key.column.amounts, stacks));
  await keepExtremes(
    Float64Array.from(stacks.ids, (stack) => sums[stack] as number),
    await groupsBy([...panels, stretch], length),
    kept,
  );
  await keepExtremes(y.key.column.amounts, await groupsBy([sideKey(x)], length, series), kept);
  const places = new Set([...kept].map((row) => stacks.ids[row]));
  for (const [row, stack] of stacks.ids.entries()) if (places.has(stack)) kept.add(row);
  return 'the lowest and highest totals of each short stretch';
}

async function thinScatter(
  channels: Plotted[],
  length: number,
  inside: Uint32Array,
  kept: Set<number>,
): Promise<string> {
  // A record with no place is not drawn, so its other values are not the chart's extremes.
  const places = channels.filter(({ name }) => /^(x|y|l\w+tude)$/.test(name)).map(sideKey);
  const alike = await groupsBy(
    places.filter(({ column }) => column.amounts),
    length,
  );
  for (const { key } of channels) {
    const values = key.column.amounts ? undefined : await groupsBy([key], length);
    if (values && values.count <= MAX_CATEGORIES) for (const row of values.firsts) kept.add(row);
    await keepExtremes(key.column.amounts, alike, kept);
  }
  if (inside.length <= MAX_POINTS) {
    for (const row of inside) kept.add(row);
    return 'all within the axes, and the extremes';
  }
  for (let turn = 1; kept.size < MAX_POINTS; turn++)
    kept.add(inside[Math.floor(((turn * GOLDEN_RATIO) % 1) * inside.length)] as number);
  return 'an even sample, and the extremes';
}

async function keepExtremes(amounts: Column['amounts'], groups: Groups, kept: Set<number>): Promise<void> {
  for (const sign of amounts ? ([-1, 1] as const) : []) {
    for (const row of await runInSlices(extremePlaces(amounts as Float64Array, groups, sign)))
      if (row >= 0) kept.add(row);
  }
}

// Finds the keys by which a running chart's marks filter other parts, and the steps that a brush keeps to along its axes.

import { bin as chooseBins, type Transforms, type View } from 'vega';
import { type Json, objectOf } from '../../../../base/json.ts';
import { repeats } from '../../../../data/narrowing.ts';
import type { GroupUnit, Operand } from '../../../../data/query.ts';
import { DAY, HOUR, UNITS } from '../../../../data/values/calendar.ts';
import { withoutNoise } from '../../../../data/values/numbers.ts';
import { clamp } from '../../../../ui/clamp.ts';
import { clockOf } from '../../clock.ts';
import type { Linkable, LinkedField } from '../../types.ts';
import { endsOf } from '../../vega/domains.ts';
import type { Reader } from '../../vega/readers.ts';
import { type Channel, channelsOf, sizeChannel, timeUnitOf, typeOf } from '../../vega/units.ts';
import { type RunningChart, transformsIn } from '../../vega/view.ts';
import type { Axis } from '../drawing.ts';
import { hasRanges, isSameKey, type LinkKey, stepAt, widthAt } from '../picks.ts';
import type { SeenLayer } from './marks.ts';

const KEY_CHANNELS = /^([xy](Offset)?|color|fill|stroke|shape|strokeDash|row|column|facet|detail)$/;
const SCATTERED = /^(point|circle|square|tick)$/;
/** A cube is asked for by no more keys than this. */
const MAX_KEYS = 4;
/** The most steps along a continuous axis. Where a range has two sides, their steps multiply. */
const MAX_STEPS = { numbers: 100, times: 800, inTwoAxes: 40 };

/** Vega's time units, as a query names them. */
const QUERY_UNITS: Record<string, GroupUnit> = {
  year: 'year',
  yearquarter: 'quarter',
  yearmonth: 'month',
  yearquartermonth: 'month',
  yearweek: 'sundayWeek',
  yearmonthdate: 'day',
  yeardayofyear: 'day',
  yearmonthdatehours: 'hour',
  quarter: 'quarterOfYear',
  month: 'monthOfYear',
  week: 'weekOfYear',
  date: 'dayOfMonth',
  dayofyear: 'dayOfYear',
  day: 'weekday',
  hours: 'hourOfDay',
};
/** About how long each period is, from the shortest. */
const LENGTHS = { hour: HOUR, day: DAY, sundayWeek: 7 * DAY, month: 30 * DAY, quarter: 91 * DAY, year: 365 * DAY };
type Period = keyof typeof LENGTHS;
/** The period that one step of a repeating unit takes on its axis. Any other takes a day. */
const PERIODS: Record<string, Period> = {
  hourOfDay: 'hour',
  weekOfYear: 'sundayWeek',
  monthOfYear: 'month',
  quarterOfYear: 'quarter',
};

/** A key as one of the chart's layers draws it. */
export interface DrawnKey {
  key: LinkKey;
  /** The index of the layer, and that of the key among the layer's readers. */
  layer: number;
  column: number;
  channels: string[];
  /** Its marks stand at the starts of their steps, and do not fill them. */
  isAtStarts: boolean;
  /** The step or the value of a mark, from what Vega has for it. Null if it has none that could be picked. */
  stepOf(value: unknown): Operand | null;
}

interface Scale {
  (value: unknown): number;
  domain(): unknown[];
  bandwidth?(): number;
  step?(): number;
}

export function drawnKeysOf(running: RunningChart, layers: SeenLayer[], fields: Linkable['fields']): DrawnKey[] {
  const all = layers.flatMap((layer, place) => {
    const channels = channelsOf(layer.unit);
    // A layer with data of its own may have a field of the same name.
    if (layer.unit.data !== running.normalized.data) return [];
    return layer.columns.flatMap(({ channels: names }, column): DrawnKey[] => {
      const channel = channels.find(({ name }) => KEY_CHANNELS.test(name) && names.includes(name));
      const { field, aggregate } = channel?.def ?? {};
      if (!channel || aggregate || !Object.hasOwn(fields, String(field))) return [];
      const linked = fields[String(field)] as LinkedField;
      const key = keyOf(channel, linked, layer, layer.readers[column] as Reader, running);
      if (!key) return [];
      const isOfDays = key.unit === 'day' && layer.columns[column]?.type === 'date';
      const fills = /^(bar|rect)$/.test(layer.mark) && Boolean(channel.def.timeUnit) && channel.def.bandPosition !== 0;
      const isAtStarts = (Boolean(channel.def.timeUnit) || isOfDays) && !fills;
      return [{ key, layer: place, column, channels: names, isAtStarts, stepOf: stepReader(key, linked.values) }];
    });
  });
  const keys = distinctKeys(all).slice(0, MAX_KEYS);
  return all.filter(({ key }) => keys.some((each) => isSameKey(each, key)));
}

export function distinctKeys(drawn: DrawnKey[]): LinkKey[] {
  return drawn.map(({ key }) => key).filter((key, at, all) => all.findIndex((each) => isSameKey(each, key)) === at);
}

function keyOf(
  channel: Channel,
  { column, isCut }: LinkedField,
  layer: SeenLayer,
  reader: Reader,
  { view, compiled }: RunningChart,
): LinkKey | undefined {
  const { name, def } = channel;
  const type = typeOf(channel);
  if (def.bin && def.bin !== 'binned' && !objectOf(def.bin).binned) {
    const isMaker = (each: Transforms): boolean => each.type === 'bin' && (each.as as string[])[0] === reader.key;
    const signal = (transformsIn(compiled).find(isMaker) as { signal?: string } | undefined)?.signal;
    const { start, stop, step } = signal && type !== 'temporal' ? view.signal(signal) : ({} as Record<string, number>);
    return Number.isFinite(start + stop + step)
      ? { column, step, bins: { start, stop, isCut: isCut === true } }
      : undefined;
  }
  const timeUnit = timeUnitOf(def)?.replace(/^(binned)?(utc)?/, '');
  const unit = Number(objectOf(def.timeUnit).step ?? 1) === 1 ? QUERY_UNITS[timeUnit ?? ''] : undefined;
  if (unit) return { column, unit };
  if (timeUnit && !/^year.*minutes/.test(timeUnit)) return undefined;
  if (type !== 'quantitative' && type !== 'temporal') return timeUnit ? undefined : { column };

  // What is left is a continuous field. It is a key only along an axis, and only if it is not the marks' own figure.
  const isScattered = SCATTERED.test(layer.mark);
  const channels = channelsOf(layer.unit);
  const isFigure =
    sizeChannel(layer.unit, channels)?.def === def || (type === 'quantitative' && name === 'y' && !isScattered);
  const scale = scaleNamed(view, name);
  if (!/^[xy]$/.test(name) || isFigure || !scale || layer.unit.encoding[`${name}2`] || def.bin) return undefined;
  const other = channels.find((each) => each.name === (name === 'x' ? 'y' : 'x') && !each.def.aggregate);
  const isInTwoAxes = isScattered && other !== undefined && /^(quantitative|temporal)$/.test(typeOf(other) ?? '');
  const [from, to] = endsOf(scale.domain());
  if (objectOf(def.scale).type === 'log')
    return from > 0 && type === 'quantitative' ? { column, step: 1, isLog: true } : undefined;
  if (type === 'quantitative') {
    const { step } = chooseBins({ extent: [from, to], maxbins: isInTwoAxes ? MAX_STEPS.inTwoAxes : MAX_STEPS.numbers });
    return Number.isFinite(step) ? { column, step } : undefined;
  }
  const periods = (Object.keys(LENGTHS) as Period[]).slice(reader.type === 'date' ? 1 : 0);
  const most = isInTwoAxes ? MAX_STEPS.inTwoAxes : MAX_STEPS.times;
  return { column, unit: periods.find((period) => (to - from) / LENGTHS[period] <= most) ?? 'year' };
}

export function stepReader(key: LinkKey, values: LinkedField['values'] = []): DrawnKey['stepOf'] {
  const spelled = new Map(values.map(([label, value]) => [JSON.stringify(label), value]));
  return (value) => {
    if (key.unit || key.step) {
      const number = key.unit ? clockOf(value ?? null) : Number(value ?? NaN);
      return Number.isFinite(number) ? stepAt(key, number) : null;
    }
    const own = spelled.get(JSON.stringify(value)) ?? (value as Json) ?? '';
    return typeof own === 'object' ? JSON.stringify(own) : own;
  };
}

/** Only the scales of a single plot have these names. */
function scaleNamed(view: View, name: string): Scale | undefined {
  return Reflect.get(view, '_runtime').scales[name]?.value;
}

/** One step along an axis, with its ends in pixels from the plot's corner, the lower first. */
export interface Slot {
  step: Operand;
  from: number;
  to: number;
}

/** Whether a range can be dragged along it. Names have no order that a range could mean. */
export function isOrdered({ key, layer, column }: DrawnKey, layers: SeenLayer[]): boolean {
  return hasRanges(key) || repeats(key.unit) || layers[layer]?.columns[column]?.type === 'number';
}

/** The steps along an axis, from the left or the top. */
export function slotsOf(view: View, axis: Axis, drawn: DrawnKey): Slot[] {
  const scale = scaleNamed(view, axis);
  if (!scale) return [];
  const length = axis === 'x' ? view.width() : view.height();
  const slots = (scale.bandwidth ? bandsOf(scale, drawn) : stretchesOf(scale, drawn)).flatMap(({ value, ends }) => {
    const step = drawn.stepOf(value);
    const [from = 0, to = 0] = ends.map((end) => clamp(end, 0, length)).sort((one, other) => one - other);
    return step !== null && Number.isFinite(from + to) ? { step, from, to } : [];
  });
  return slots.sort((one, other) => one.from - other.from || one.to - other.to);
}

type Stretch = { value: unknown; ends: number[] };

function bandsOf(scale: Scale, { key }: DrawnKey): Stretch[] {
  const [width, step] = [scale.bandwidth?.() ?? 0, scale.step?.() ?? 0];
  // A band of bins is known only by its label, so such bins are picked by clicks alone.
  return (key.bins ? [] : scale.domain()).map((value) => {
    const middle = scale(value) + width / 2;
    return { value, ends: [middle - step / 2, middle + step / 2] };
  });
}

/** The start of the next period, for a unit that does not repeat. */
export function periodAfter(unit: GroupUnit, start: number): number {
  return UNITS[unit].keyOf(start + 1.5 * LENGTHS[unit as Period]);
}

function stretchesOf(scale: Scale, { key, isAtStarts }: DrawnKey): Stretch[] {
  const [least, most] = endsOf(scale.domain());
  const { unit, step = 1, bins } = key;
  const period = unit && (repeats(unit) ? (PERIODS[unit] ?? 'day') : (unit as Period));
  const startOf = (value: number): number => (period ? UNITS[period].keyOf(value) : Number(stepAt(key, value)));
  const nextAfter = (start: number): number =>
    period
      ? periodAfter(period, start)
      : withoutNoise(start + widthAt(key, start), Math.abs(start) + widthAt(key, start));
  const stretches: Stretch[] = [];
  const last = Math.min(most, bins ? bins.stop - step / 2 : Infinity);
  for (let start = startOf(Math.max(least, bins?.start ?? least)); start <= last; start = nextAfter(start)) {
    const end = nextAfter(start);
    const half = (end - start) / 2;
    // An axis may be padded past its first and last marks, where a unit that repeats would begin again.
    const isPadding = repeats(unit) && (isAtStarts ? start < least : start + half < least || start + half > most);
    const ends = isAtStarts ? [start - half, start + half] : [start, end];
    if (!isPadding) stretches.push({ value: start + half, ends: ends.map((each) => scale(Math.max(least, each))) });
  }
  return stretches;
}

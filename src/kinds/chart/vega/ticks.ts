// Chooses how many ticks a continuous axis has, and where their labels stand.
import { type Axis, type TimeUnit, utcOffset } from 'vega';
import { objectOf } from '../../../base/json.ts';
import { DAY, HOUR } from '../../../data/values/calendar.ts';
import { clockOf, unitOfClocks } from '../clock.ts';
import { asGiven } from '../types.ts';
import { isAcross, type LayoutPass, labelText, setLabels } from './layout-pass.ts';
import { timeUnitOf, typeOf } from './units.ts';

/** The pixels that each tick gets. */
const TICK_ROOM = { across: 84, down: 46, timesDown: 32 };
const WEEK = 7 * DAY;
const UNIT_LENGTHS: Partial<Record<TimeUnit, number>> = {
  year: 365 * DAY,
  quarter: 90 * DAY,
  month: 28 * DAY,
  week: WEEK,
  day: DAY,
  date: DAY,
  hours: HOUR,
};

/** Gives the ticks room for their labels, and none between two days or two whole numbers. Returns the count's expression. */
export function setTickCount(pass: LayoutPass, axis: Axis, type: string): string {
  const scale = JSON.stringify(axis.scale);
  const channels = pass.channelsOn(axis.scale);
  const isLeftToUs = !pass.isSet('axis', axis.scale, 'tickCount', 'values') && !channels.some(({ def }) => def.bin);
  if (!isLeftToUs || !/^(linear|utc|pow|sqrt)$/.test(type)) return String(Number(axis.tickCount) || 6);
  const steps = channels.map((channel) => {
    const { aggregate = 'sum' } = asGiven(channel.def);
    if (/^(count|distinct|valid|missing)$/.test(String(aggregate))) return 1;
    if (channel.def.timeUnit) return lengthOfUnit(timeUnitOf(channel.def));
    const sample = pass.sampleOf(channel);
    if (sample.length === 0 || channel.def.stack === 'normalize' || !/^(sum|min|max)$/.test(String(aggregate)))
      return 0;
    if (typeOf(channel) !== 'temporal') return Number(sample.every(Number.isInteger));
    return lengthOfUnit(unitOfClocks(sample.map(clockOf)));
  });
  const step = Math.min(...steps);
  const room = isAcross(axis) ? TICK_ROOM.across : type === 'utc' ? TICK_ROOM.timesDown : TICK_ROOM.down;
  const count = (domain: number[], [from = 0, to = 0]: number[]): number => {
    const most = Math.abs(Number(domain.at(-1)) - Number(domain[0])) / step || Infinity;
    return Math.max(1, Math.min(most, 10, Math.max(type === 'utc' ? 4 : 3, Math.round(Math.abs(to - from) / room))));
  };
  const tickCount = pass.call(count, `domain(${scale})`, `range(${scale})`);
  axis.tickCount = tickCount;
  if (type === 'utc') followWeeks(pass, axis, tickCount.signal);
  return tickCount.signal;
}

/** Vega's weekly ticks are Sundays, which would misname the points of weeks that start on another day. */
function followWeeks(pass: LayoutPass, axis: Axis, count: string): void {
  const clocks = pass.channelsOn(axis.scale).flatMap((channel) => pass.sampleOf(channel).map(clockOf));
  const [start = 0] = clocks;
  const areWeeks = new Set(clocks).size > 1 && clocks.every((clock) => (clock - start) % WEEK === 0);
  if (!areWeeks || pass.channelsOn(axis.scale).some(({ def }) => def.timeUnit)) return;
  const ticksOf = ([from = 0, to = 0]: number[], most: number): number[] | undefined => {
    const step = Math.ceil((to - from) / most / WEEK) * WEEK;
    // Ticks that are further apart are months.
    if (!(step > 0 && step <= 2 * WEEK)) return undefined;
    const first = start + Math.ceil((from - start) / WEEK) * WEEK;
    return Array.from({ length: Math.floor((to - first) / step) + 1 }, (_, at) => first + at * step);
  };
  axis.values = pass.call(ticksOf, `domain(${JSON.stringify(axis.scale)})`, count);
}

function lengthOfUnit(name: string | undefined): number {
  return Object.entries(UNIT_LENGTHS).find(([unit]) => name?.endsWith(unit))?.[1] ?? 0;
}

/** A bar of a month reaches from its tick to the next, so its label goes between the two. The last tick has none. */
export function centreUnderBars(pass: LayoutPass, axis: Axis, units: TimeUnit[]): void {
  const channels = pass.channelsOn(axis.scale);
  const spansUnit = channels.some(({ unit, def }) => /^(bar|rect)$/.test(unit.mark) && def.bandPosition === undefined);
  const isSet = pass.isSet('axis', axis.scale, 'labelAlign', 'labelAngle', 'labelOffset', 'labelFlush', 'labelExpr');
  const isMoved = JSON.stringify(pass.given.config ?? null).includes('"timeUnitBandPosition"');
  if (!spansUnit || isSet || isMoved || channels.some(({ name }) => name.endsWith('2'))) return;
  const scale = JSON.stringify(axis.scale);
  const step = Number(objectOf(channels[0]?.def.timeUnit).step ?? 1);
  const next = pass.call((value: Date) => utcOffset(units.at(-1) as TimeUnit, value, step), 'datum.value').signal;
  axis.labelFlush = false;
  axis.ticks ??= false;
  setLabels(axis, {
    [isAcross(axis) ? 'dx' : 'dy']: {
      signal: `(scale(${scale}, ${next}) - scale(${scale}, datum.value)) / 2`,
    },
    text: { signal: `+datum.value < +domain(${scale})[1] ? (${labelText(axis)}) : ''` },
  });
}

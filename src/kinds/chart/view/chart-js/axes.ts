// Gives the axes of a running Chart.js chart their lines, and writes their numbers and times in the person's locale.
import type { Scale, TimeScale } from 'chart.js';
import type { JsonObject } from '../../../../base/json.ts';
import { DAY, HOUR, MINUTE } from '../../../../data/values/calendar.ts';
import { sharedFormat, tickWriter } from '../../labels.ts';
import { TimeLabels } from '../../time-labels.ts';
import { FORMAT } from '../../types.ts';
import { givenFor, suggest } from './settings.ts';

/** The room that each tick gets along an axis that runs across, and along one that runs down. */
const TICK_PIXELS = { across: 76, down: 36 };
/** The share of that room that two ticks of a log scale must keep between them. */
const LOG_CLOSENESS = 0.75;
/** The roundest is last. */
const ROUND_DIGITS = ['3', '2', '5', '1'];
/** An axis counts in the largest unit of which it holds this many. */
const LEAST_UNITS = 2.5;

interface TimeUnit {
  milliseconds: number;
  /** How many of the unit may lie between two ticks. */
  steps: number[];
}

const SIXTIETHS = [1, 2, 5, 10, 15, 30, 60];
const TENS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000];
const TIME_UNITS: Record<string, TimeUnit> = {
  year: { milliseconds: 365 * DAY, steps: TENS },
  month: { milliseconds: 30 * DAY, steps: [1, 2, 3, 6, 12] },
  day: { milliseconds: DAY, steps: [1, 2, 3, 7, 14, 21, 28] },
  hour: { milliseconds: HOUR, steps: [1, 2, 3, 6, 12, 24] },
  minute: { milliseconds: MINUTE, steps: SIXTIETHS },
  second: { milliseconds: 1_000, steps: SIXTIETHS },
  millisecond: { milliseconds: 1, steps: TENS },
};

/** Styles a scale that has been laid out once, so that it knows its ends and its length. */
export function styleAxis(scale: Scale, spec: JsonObject): void {
  const isOfTime = scale.type.startsWith('time');
  const isOfFigures = !isOfTime && scale.type !== 'category';
  if (isOfTime) writeTimes(scale as TimeScale, spec);
  if (isOfFigures) writeNumbers(scale, spec);
  // Slices would cover the numbers of a polar area.
  if (spec.type === 'polarArea') suggest(scale, spec, 'ticks', { z: 1 });
  if (scale.axis === 'r') return;
  // The lines of a second axis would run between those of the first.
  const isFirst = Object.values(scale.chart.scales).find(({ axis }) => axis === scale.axis) === scale;
  const hasGrid = (isOfFigures && isFirst) || givenFor(scale, spec).grid !== undefined;
  suggest(scale, spec, 'grid', { drawOnChartArea: hasGrid, tickLength: isOfTime ? 4 : 0 });
  suggest(scale, spec, 'border', { display: !isOfFigures || givenFor(scale, spec).border !== undefined });
  // A lone point would sit on the edge of the plot, and a name beside the plot would reach over its top.
  if (scale.type === 'category' && (scale.min === scale.max || !scale.isHorizontal()))
    suggest(scale, spec, undefined, { offset: true });
}

function tickCapacity(scale: Scale): number {
  const { across, down } = TICK_PIXELS;
  return Math.max(3, Math.floor(scale.isHorizontal() ? scale.width / across : scale.height / down));
}

function writeNumbers(scale: Scale, spec: JsonObject): void {
  const { format, stepSize, count } = givenFor(scale, spec, 'ticks');
  const { locale } = scale.chart.options;
  const isLog = scale.type === 'logarithmic';
  if (scale.isHorizontal()) suggest(scale, spec, 'ticks', { autoSkipPadding: 10 });
  if (!isLog && !stepSize && !count)
    suggest(scale, spec, 'ticks', { maxTicksLimit: scale.axis === 'r' ? 6 : Math.min(tickCapacity(scale) + 2, 11) });
  if (isLog) suggest(scale, spec, undefined, { afterBuildTicks: keepRoundestTicks });
  const formats = scale.chart.data.datasets.flatMap((dataset, index) =>
    scale.chart.getDatasetMeta(index).vScale === scale ? [Reflect.get(dataset, FORMAT)] : [],
  );
  const callback = (value: number): string =>
    tickWriter(isLog ? [0, value] : [scale.min, scale.max], locale, sharedFormat(formats))(value);
  if (!format) suggest(scale, spec, 'ticks', { callback });
}

/** A log scale's ticks are unevenly spaced, so each is kept only if no rounder one is close to it. */
function keepRoundestTicks(scale: Scale): void {
  const leastGap = (Math.log(scale.max / scale.min) / tickCapacity(scale)) * LOG_CLOSENESS;
  const rank = (value: number): number => {
    const digits = Number(value.toPrecision(6))
      .toExponential()
      .replace(/\.|e.*/g, '');
    return digits.length * 10 - ROUND_DIGITS.indexOf(digits);
  };
  const kept: number[] = [];
  for (const value of scale.ticks.map((tick) => tick.value).sort((one, other) => rank(one) - rank(other)))
    if (kept.every((other) => Math.abs(Math.log(value / other)) >= leastGap)) kept.push(value);
  scale.ticks = scale.ticks.filter(({ value }) => kept.includes(value));
}

function writeTimes(scale: TimeScale, spec: JsonObject): void {
  const { time = {}, ticks = {} } = givenFor(scale, spec) as Record<string, JsonObject | undefined>;
  const formats = givenFor(scale, spec, 'time', 'displayFormats');
  const times: number[] = Reflect.get(scale, 'getDataTimestamps').call(scale);
  const areDays = times.every((each) => each % DAY === 0);
  const areMonths = areDays && times.length > 1 && times.every((each) => new Date(each).getUTCDate() === 1);
  const least = time.minUnit ?? (areMonths ? 'month' : areDays ? 'day' : times.length > 1 ? 'millisecond' : 'minute');
  const fits = ([name, { milliseconds }]: [string, TimeUnit]): boolean =>
    name === least || scale.max - scale.min >= milliseconds * LEAST_UNITS;
  // An author's formats, steps or least unit are meant for the unit that Chart.js picks.
  const picksUnit = Object.keys(formats).length === 0 && !ticks.stepSize && String(least) in TIME_UNITS;
  if (picksUnit) suggest(scale, spec, 'time', { unit: Object.entries(TIME_UNITS).find(fits)?.[0] });
  const unitNow = (): string => Reflect.get(scale, '_unit');

  const labels = new TimeLabels(scale.chart.options.locale as string);
  const callback = (clock: number, index: number): string | string[] => {
    const unit = unitNow();
    const step = TIME_UNITS[unit === 'week' ? 'day' : unit]?.milliseconds;
    if (!step || formats[unit] || ticks.major) return Reflect.get(scale, 'format').call(scale, clock);
    return labels.ofTick(clock, step, index === 0);
  };
  suggest(scale, spec, 'ticks', { callback, autoSkipPadding: 10 });
  if (!time.tooltipFormat && !formats.datetime) scale.getLabelForValue = labels.whole(undefined);

  const picksTicks = scale.type === 'time' && !ticks.stepSize && !ticks.source && ticks.autoSkip !== false;
  const afterBuildTicks = (): void => {
    // Chart.js leaves room at the ends for half the step between ticks, but a bar is as wide as that between records.
    if (scale.type === 'time') Reflect.get(scale, 'initOffsets').call(scale, times);
    if (picksTicks) keepRoundTicks(scale, unitNow());
  };
  suggest(scale, spec, undefined, { afterBuildTicks });
}

/** Keeps as many ticks as have room, at round times such as every sixth hour. Days count from the first. */
function keepRoundTicks(scale: Scale, name: string): void {
  const unit = TIME_UNITS[name];
  const step = unit?.steps.find((each) => (scale.ticks.length - 1) / each <= tickCapacity(scale));
  if (!unit || !step) return;
  scale.ticks = scale.ticks.filter(({ value }, index) => {
    const date = new Date(value);
    const places: Record<string, number> = { year: date.getUTCFullYear(), month: date.getUTCMonth(), day: index };
    return (places[name] ?? value / unit.milliseconds) % step === 0;
  });
}

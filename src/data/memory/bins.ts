// The ways to put a column's numbers together: by month, say, or in steps of 30. A number's bin is found in two stages.
// Plain arithmetic gives its tick, such as its day. The calendar is slow, and is asked only for the bin of each tick.
import type { Json } from '../../base/json.ts';
import { type ColumnInfo, typeOfUnit } from '../column-info.ts';
import type { GroupKey } from '../query.ts';
import { DAY, HOUR, UNITS, type Zone, zoneNamed } from '../values/calendar.ts';
import { numberCell, withoutNoise } from '../values/numbers.ts';

export interface Bins {
  /** Describes the column of bins, if it differs from the column of values. */
  info?: ColumnInfo;
  /** Replaces each number by its tick. NaN stays NaN. */
  toTicks(numbers: Float64Array): void;
  /** A number that is the same for all ticks of one bin. */
  keyOf(tick: number): number;
  /** What a bin is compared and sorted by, if not its key. */
  numberOf?(key: number): number;
  label(number: number): Json;
}

/** Nothing for a key that groups by the values themselves. */
export function binsOf({ name, unit, step }: GroupKey, info: ColumnInfo): Bins | undefined {
  if (step) {
    return {
      toTicks: (numbers) => countSteps(numbers, step),
      keyOf: (steps) => steps,
      numberOf: (steps) => withoutNoise(steps * step),
      label: numberCell,
    };
  }
  if (!unit) return undefined;
  const { keyOf, label } = UNITS[unit];
  const period = unit.startsWith('hour') ? HOUR : DAY;
  const zone = info.type === 'datetime' && info.zone ? zoneNamed(info.zone) : undefined;
  return {
    info: { name, type: typeOfUnit(unit) },
    toTicks: (times) => countPeriods(times, period, zone),
    keyOf: (tick) => keyOf(tick * period),
    label,
  };
}

/** 0.3 / 0.1 is just under 3, and still belongs to the step that starts at 0.3. */
function countSteps(numbers: Float64Array, step: number): void {
  for (let at = 0; at < numbers.length; at++) {
    const steps = (numbers[at] as number) / step;
    // The sign is worked out without a branch, since a processor cannot foresee it.
    const sign = +(steps > 0) - +(steps < 0);
    numbers[at] = Math.floor(steps * (1 + sign * 2 * Number.EPSILON));
  }
}

/** The whole hours or days since 1970. With a zone the times are instants, and are counted by its clock. */
function countPeriods(times: Float64Array, period: number, zone: Zone | undefined): void {
  for (let at = 0; at < times.length; at++) {
    const time = times[at] as number;
    times[at] = Math.floor((zone ? zone.clockAt(time) : time) / period);
  }
}

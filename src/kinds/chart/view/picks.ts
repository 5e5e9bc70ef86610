// What the person has picked in a linked chart: for each of its keys, some values or a range of steps. Picks are plain
// JSON and name columns, so they hold for whatever data a refresh brings. From them come the filters for the other parts.

import type { Json } from '../../../base/json.ts';
import { oneLine, valueName } from '../../../base/text.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { plainFormat } from '../../../data/format.ts';
import { type NamedFilter, type NamedKey, repeats, spanFilters } from '../../../data/narrowing.ts';
import type { Operand } from '../../../data/query.ts';
import { UNITS } from '../../../data/values/calendar.ts';
import { withoutNoise } from '../../../data/values/numbers.ts';
import { valueWriter } from '../../../data/values/write.ts';

/** Vega's allowance for a value that is just under a bin's edge. */
const EPSILON = 1e-14;
const LISTED_VALUES = 3;

/** A column by which a chart's marks are told apart. */
export type LinkKey = NamedKey & {
  /** Where its bins start and stop. As in Vega, the last bin also has the value at which it stops. */
  bins?: { start: number; stop: number; isCut: boolean };
  /** Its steps are the numbers of one digit and its zeros, which lie about evenly along a log axis. `step` is then 1. */
  isLog?: true;
};

/** A value is named as in a grouped answer, but an empty cell by an empty text. A range has both of its end steps. */
export type Pick = { key: LinkKey; values: Operand[] } | { key: LinkKey; from: Operand; to: Operand };

/** Whether it has steps that follow one another, of which a range is picked. */
export function hasRanges({ step, unit }: NamedKey): boolean {
  return step !== undefined || (unit !== undefined && !repeats(unit));
}

export function isSameKey(one: LinkKey, other: LinkKey): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The width of the step that a number is in. */
export function widthAt({ step = 1, isLog }: LinkKey, value: number): number {
  return isLog && value > 0 ? Number(`1e${value.toExponential(14).split('e')[1]}`) : step;
}

/** The step that a number or a clock is in. */
export function stepAt(key: LinkKey, value: number): Operand {
  const { unit, bins } = key;
  // Vega draws the week before a year's first Sunday at the end of 2011.
  if (unit === 'weekOfYear' && new Date(value).getUTCFullYear() === 2011) return 0;
  if (unit) return UNITS[unit].label(UNITS[unit].keyOf(value));
  const step = widthAt(key, value);
  const { start = 0, stop = Infinity } = bins ?? {};
  const steps = Math.floor(EPSILON + ((value === stop ? value - step : value) - start) / step);
  return withoutNoise(start + steps * step, Math.abs(start) + Math.abs(steps * step));
}

/** Null stands for no step at all, as text has among numbers. The names of periods sort as the periods do. */
export function isPicked(pick: Pick, step: Json): boolean {
  if ('values' in pick) return pick.values.includes((step ?? '') as Operand);
  return step !== null && step >= pick.from && step <= pick.to;
}

function endsAtStop(pick: Pick): boolean {
  const { bins, step = 0 } = pick.key;
  return bins !== undefined && 'to' in pick && Number(pick.to) + 1.5 * step > bins.stop;
}

export function filtersOf(pick: Pick): NamedFilter[] {
  const { column, unit, bins } = pick.key;
  if ('values' in pick) {
    return [
      repeats(unit) ? { column, unit, op: 'in', value: pick.values } : { column, op: 'exactly', value: pick.values },
    ];
  }
  const filters = spanFilters(
    { ...pick.key, step: pick.key.step && widthAt(pick.key, Number(pick.to)) },
    pick.from,
    pick.to,
  );
  return bins && endsAtStop(pick) ? filters.with(1, { column, op: '<=', value: bins.stop }) : filters;
}

/** The keys as a cube is asked for by them. Nothing if a query's steps, which start at 0, cannot be those of the keys. */
export function cubeKeys(keys: LinkKey[]): NamedKey[] | undefined {
  const isOffZero = ({ bins, step = 1 }: LinkKey): boolean =>
    !Number.isInteger(withoutNoise((bins?.start ?? 0) / step));
  return keys.length === 0 || keys.some((key) => key.isLog || isOffZero(key))
    ? undefined
    : keys.map(({ bins: _, ...key }) => key);
}

/** Tells which steps of a cube by these keys the picks keep. Nothing if they may keep a part of a step. */
export function stepTest(picks: Pick[], keys: LinkKey[]): ((step: Json[]) => boolean) | undefined {
  const places = picks.map(({ key }) => keys.findIndex((each) => isSameKey(each, key)));
  if (places.includes(-1) || picks.some((pick) => endsAtStop(pick) && pick.key.bins?.isCut)) return undefined;
  // The values at which the last bin stops are in a step of their own.
  const widened = picks.map((pick) => (endsAtStop(pick) ? { ...pick, to: pick.key.bins?.stop as number } : pick));
  return (step) => widened.every((pick, at) => isPicked(pick, step[places[at] as number] ?? null));
}

const UNIT_WORDS: Record<string, string> = {
  hourOfDay: 'hour',
  dayOfMonth: 'day of the month',
  dayOfYear: 'day of the year',
  weekOfYear: 'week',
  monthOfYear: 'month',
  quarterOfYear: 'quarter',
  sundayWeek: 'week of',
};

/** Makes a function that writes a pick on one column, such as `Delay: 0 to under 40`. */
export function pickWriter(column: ColumnInfo, locale: string): (pick: Pick) => string {
  const format = isTemporal(column) ? undefined : plainFormat(column);
  const writeNumber = valueWriter({ type: 'number', format }, locale);
  const write = (value: Operand, { unit }: LinkKey): string => {
    if (unit === 'monthOfYear')
      return new Date(Date.UTC(2000, Number(value) - 1)).toLocaleString(locale, { month: 'long', timeZone: 'UTC' });
    if (typeof value === 'number' && !unit) return writeNumber(value);
    return valueName(String(value), 40);
  };
  return (pick) => {
    const { key } = pick;
    const unit = UNIT_WORDS[key.unit ?? ''];
    const name = `${oneLine(column.label ?? column.name, 40)}${unit ? `, ${unit}` : ''}`;
    if ('values' in pick) {
      const more = pick.values.length - LISTED_VALUES;
      const listed = pick.values.slice(0, LISTED_VALUES).map((value) => write(value, key));
      return `${name}: ${listed.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
    }
    const from = write(pick.from, key);
    if (!key.step) return `${name}: ${from}${pick.to === pick.from ? '' : ` to ${write(pick.to, key)}`}`;
    const { op, value } = filtersOf(pick)[1] as NamedFilter;
    return `${name}: ${from} to ${op === '<' ? 'under ' : ''}${write(value as number, key)}`;
  };
}

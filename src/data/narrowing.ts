// A narrowing says which of a table's rows count, in the arguments of the model's tool. Linked parts pass these to one
// another, so what the person has picked is always a question that the model can ask too.
import type { Fields } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { type FilterOperator, type GroupUnit, type Operand, REPEATING_UNITS, type RepeatingUnit } from './query.ts';
import { clockOfDay, DAY, HOUR, UNITS } from './values/calendar.ts';
import { withoutNoise } from './values/numbers.ts';

export type NamedFilter = { column: string; unit?: RepeatingUnit; op: FilterOperator; value?: Operand | Operand[] };

/** It has no key for what it does not use, so two that keep the same rows in the same way have the same JSON. */
export type Narrowing = { search?: string | string[]; filters?: NamedFilter[]; locale?: string };

/** A way to group rows by one column: by its values, by a unit of time, or in steps of some size. */
export type NamedKey = { column: string; unit?: GroupUnit; step?: number };

/** Keeps the rows that each of these keeps. */
export function joined(all: readonly Narrowing[]): Narrowing {
  const searches = all.flatMap(({ search = [] }) => search);
  const filters = all.flatMap((each) => each.filters ?? []);
  const locale = all.find((each) => each.locale)?.locale;
  return {
    ...(searches.length > 0 && { search: searches.length > 1 ? searches : searches[0] }),
    ...(filters.length > 0 && { filters }),
    ...(locale && { locale }),
  };
}

/** Whether it may leave rows out. */
export function narrows({ search, filters }: Narrowing | Fields): boolean {
  return Boolean(search || filters);
}

export function repeats(unit: GroupUnit | undefined): unit is RepeatingUnit {
  return REPEATING_UNITS.some((each) => each === unit);
}

/** Keeps just the rows of one group. `value` is its cell in a grouped answer, which is null for the empty cells. */
export function groupFilters(key: NamedKey, value: Json): NamedFilter[] {
  const { column, unit, step } = key;
  const operand = (value ?? '') as Operand;
  if (step && typeof value === 'number') return spanFilters(key, value, value);
  if (repeats(unit) && (typeof value === 'number' || isWeekday(unit, value)))
    return [{ column, unit, op: '=', value: operand }];
  // A cell such as TBD is a group of its own, whatever the step or the unit.
  const isPeriod = unit && !repeats(unit) && /^\d{4,5}(-Q\d|(-\d\d){1,2}( \d\d:00)?)?$/.test(String(value));
  return isPeriod ? spanFilters(key, operand, operand) : [{ column, op: 'exactly', value: [operand] }];
}

function isWeekday(unit: RepeatingUnit, value: Json): boolean {
  return unit === 'weekday' && [0, 1, 2, 3, 4, 5, 6].some((day) => UNITS.weekday.label(day) === value);
}

/** Keeps the rows of the steps or periods from `first` to `last`, which are named as a grouped answer names them. */
export function spanFilters({ column, unit, step }: NamedKey, first: Operand, last: Operand): NamedFilter[] {
  const until = step ? withoutNoise(Number(last) + step, Math.abs(Number(last)) + step) : nextPeriod(unit, last);
  // As a filter's value, the name of a year, a quarter, a month or a day stands for all of it.
  if (until === undefined && first === last) return [{ column, op: '=', value: first }];
  return [
    { column, op: '>=', value: first },
    until === undefined ? { column, op: '<=', value: last } : { column, op: '<', value: until },
  ];
}

/** A week and an hour are named by their starts, so they end where the next one starts. */
function nextPeriod(unit: GroupUnit | undefined, name: Operand): Operand | undefined {
  const length = unit === 'hour' ? HOUR : unit === 'week' || unit === 'sundayWeek' ? 7 * DAY : 0;
  if (!unit || !length) return undefined;
  const [year = NaN, month = NaN, day = NaN, hour = 0] = String(name).split(/\D/).map(Number);
  return UNITS[unit].label(clockOfDay(year, month, day) + hour * HOUR + length);
}

// Finds the periods that a column of dates has, and how much of the first and the last its rows reach over.
import type { Query, Term } from '../../../data/query.ts';
import type { Asking, TableSource } from '../../../data/table-source.ts';
import { DAY, HOUR, MINUTE, UNITS } from '../../../data/values/calendar.ts';
import { readDate } from '../../../data/values/dates.ts';
import { nextStart, startsOf } from '../periods.ts';
import type { Periods, PeriodUnit } from '../types.ts';

/** For each unit, the periods within it that a row may stand for. The longest comes first. */
const ROW_UNITS: Partial<Record<PeriodUnit, PeriodUnit[]>> = {
  year: ['year', 'quarter', 'month'],
  quarter: ['quarter', 'month'],
};

/** Of the rows that `among` keeps. Nothing if the column has no dates. */
export async function periodsOf(
  source: TableSource,
  column: number,
  unit: PeriodUnit,
  among: Partial<Query> = {},
  asking?: Asking,
): Promise<Periods | undefined> {
  const info = source.columns[column];
  if (!info) return undefined;
  const ask = async (...ops: Term['op'][]): Promise<unknown[]> => {
    const grouping = { keys: [], aggregates: ops.map((op) => ({ op, column, name: op })), having: [] };
    return (await source.query({ ...among, grouping, offset: 0, limit: 1 }, asking)).rows[0]?.shown ?? [];
  };
  const [earliest = NaN, latest = NaN] = (await ask('min', 'max')).map((cell) => readDate(String(cell))?.american);
  if (Number.isNaN(earliest + latest)) return undefined;
  const { keyOf } = UNITS[unit];
  // Data reaches the end of a month if it has a row on the last day, and the end of a day if it has one in the last hour.
  const grain = unit === 'hour' ? MINUTE : unit === 'day' && info.type === 'datetime' ? HOUR : DAY;
  const [from, until] = [Math.floor(earliest / grain) * grain, (Math.floor(latest / grain) + 1) * grain];
  const periods = { column: info, unit, first: keyOf(earliest), last: keyOf(latest), from, until };
  // Monthly figures are often dated the first or the last of their month, and then each row stands for all of that.
  for (const own of ROW_UNITS[unit] ?? [unit]) {
    const startOf = UNITS[own].keyOf;
    const isDated = (shift: number): boolean =>
      [earliest, latest].every((clock) => startOf(clock + shift) === clock + shift);
    if (!isDated(0) && !(isDated(DAY) && earliest < latest)) continue;
    const [first, last] = [startOf(earliest), startOf(latest)];
    if (Number((await ask('distinct'))[0]) > startsOf({ ...periods, unit: own, first, last }).length) break;
    if (own === unit || first < last) return { ...periods, from: first, until: nextStart(own, last) };
  }
  return periods;
}

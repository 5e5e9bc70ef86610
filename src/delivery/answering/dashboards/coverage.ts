// Tells how a question's rows cover the periods of a column of dates. A copy of those rows no longer shows where a filter
// has cut into a period, and a group does not show how much of its period it has.
import { commaList, count } from '../../../base/text.ts';
import type { NamedFilter } from '../../../data/narrowing.ts';
import { UNITS } from '../../../data/values/calendar.ts';
import { nextStart, startsOf, wholenessOf } from '../../../kinds/metrics/periods.ts';
import type { Periods } from '../../../kinds/metrics/types.ts';

const LISTED_PERIODS = 4;

/** The starts of periods that have rows, but not for all of their time. */
export interface Coverage {
  periods: Periods;
  /** The first or the last, if the rows start or end within it. */
  ends: number[];
  /** The others that a filter cuts into. */
  cut: number[];
}

/** `now` is a clock. A period that is still running is partial, whatever its rows are dated. */
export function coverageOf(periods: Periods, filters: NamedFilter[], now: number): Coverage {
  const { unit, first, last } = periods;
  const [isReached, isWhole] = [wholenessOf(periods, []), wholenessOf(periods, filters)];
  const isRunning = (start: number): boolean => start <= now && now < nextStart(unit, start);
  const ends = [...new Set([first, last])].filter((start) => !isReached(start) || isRunning(start));
  return { periods, ends, cut: startsOf(periods).filter((start) => !ends.includes(start) && !isWhole(start)) };
}

/** `drawn` has the starts of the periods that have a mark. */
export function periodDoubts({ periods, ends, cut }: Coverage, drawn: ReadonlySet<number>): string[] {
  const { unit, first, last } = periods;
  const noun = unit === 'sundayWeek' ? 'week' : unit;
  const named = (starts: number[]): string => {
    const names = starts.slice(0, LISTED_PERIODS).map((start) => String(UNITS[unit].label(start)));
    return commaList(names) + (starts.length > names.length ? ' and others' : '');
  };
  const placeOf = (start: number): string => (first === last ? '' : start === first ? 'first ' : 'last ');
  const [from = Infinity, ...later] = [...drawn].sort((one, other) => one - other);
  const empty = startsOf(periods).filter(
    (start) => start > from && start < (later.at(-1) ?? from) && !drawn.has(start),
  );
  const shortened = cut.filter((start) => drawn.has(start));
  return [
    ...ends.flatMap((start) =>
      drawn.has(start) ? `The ${placeOf(start)}${noun}, ${named([start])}, is partial.` : [],
    ),
    ...(shortened.length > 0
      ? [`The filters leave only a part of ${count(shortened.length, noun)}: ${named(shortened)}.`]
      : []),
    ...(empty.length > 0 ? [`There are no rows in ${count(empty.length, noun)}: ${named(empty)}.`] : []),
  ];
}

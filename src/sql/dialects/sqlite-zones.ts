// SQLite knows no time zones, so a zone's changes are written into the query.
import { DAY } from '../../data/values/calendar.ts';
import { Zone } from '../../data/values/zone.ts';
import { literal, type Sql, sql } from '../fragment.ts';

/** Outside these years, the offset at their nearer end holds. */
const [FIRST, LAST] = [Date.UTC(1900, 0), Date.UTC(2100, 0)];
/** No zone keeps an offset for less time than this. */
const STRIDE = 6 * DAY;

interface Period {
  from: number;
  offset: number;
}

const known = new Map<string, Period[]>();

export function offsetIn(timeZone: string, instant: Sql): Sql {
  if (!known.has(timeZone)) known.set(timeZone, periodsOf(new Zone(timeZone)));
  const choose = (periods: Period[]): Sql => {
    const half = periods.length >> 1;
    const { from, offset } = periods[half] as Period;
    if (half === 0) return literal(offset);
    const [before, after] = [choose(periods.slice(0, half)), choose(periods.slice(half))];
    return sql`case when ${instant} < ${literal(from)} then ${before} else ${after} end`;
  };
  return choose(known.get(timeZone) as Period[]);
}

function periodsOf(zone: Zone): Period[] {
  const periods = [{ from: FIRST, offset: zone.offsetAt(FIRST) }];
  for (let start = FIRST; start < LAST; start += STRIDE) {
    const offset = zone.offsetAt(start + STRIDE);
    if (offset === periods.at(-1)?.offset) continue;
    let [before, from] = [start, start + STRIDE];
    while (from - before > 1) {
      const middle = Math.floor((before + from) / 2);
      if (zone.offsetAt(middle) === offset) from = middle;
      else before = middle;
    }
    periods.push({ from, offset });
  }
  return periods;
}

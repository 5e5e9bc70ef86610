// Checks what a page shows under a brush against DuckDB's own figures.
import type { DuckDBConnection } from '@duckdb/node-api';
import { check } from '../measure.ts';
import { STEPS } from './side.ts';
import type { Reading } from './stopwatch.ts';

/** The keys of the charts that are not brushed, in the page's order. */
const OTHER_KEYS = [`floor(delay / ${STEPS.delay})`, 'epoch(date::date)', 'hour(date)'];
/** How far a bar may be out, as a share of the tallest. */
const BAR_TOLERANCE = 0.001;

/** A number for each distance, or for each distance and key. */
type ByDistance = [distance: number, flights: number, other: number][];
export type Miles = [from: number, to: number];

export class Truth {
  /** With the sum of the delays, in rising order of distance. */
  readonly #totals: ByDistance;
  readonly #byKey: ByDistance[];

  static async of(database: DuckDBConnection): Promise<Truth> {
    const rowsOf = async (other: string): Promise<ByDistance> => {
      const sql = `select distance::double, count(*)::double, ${other}::double from flights group by all order by 1`;
      return (await database.runAndReadAll(sql)).getRowsJS() as ByDistance;
    };
    const byKey: ByDistance[] = [];
    for (const key of OTHER_KEYS) byKey.push(await rowsOf(key));
    return new Truth(await rowsOf('sum(delay)'), byKey);
  }

  private constructor(totals: ByDistance, byKey: ByDistance[]) {
    this.#totals = totals;
    this.#byKey = byKey;
  }

  /** Throws unless the metrics and all bars are those of one range of distances, with its ends near those dragged over. */
  check({ figures: [flights = NaN, delay = NaN, miles = NaN], bars }: Reading, dragged: Miles): void {
    const range = this.#rangesNear(dragged).find(
      (each) => each.flights === flights && each.miles === miles && Math.abs(each.delay / flights - delay) < 0.001,
    );
    check(range !== undefined, `no range near ${dragged.join(' to ')} miles has ${flights} flights with those figures`);
    for (const [index, heights] of bars.entries()) {
      const drawn = sharesOfTallest(heights);
      const wanted = sharesOfTallest(countsIn(this.#byKey[index] as ByDistance, range?.ends as Miles));
      const isRight = (_: number, at: number): boolean =>
        Math.abs((drawn[at] ?? 0) - (wanted[at] ?? 0)) < BAR_TOLERANCE;
      check(drawn.every(isRight) && wanted.every(isRight), `the bars by ${OTHER_KEYS[index]} are wrong`);
    }
  }

  /** One library snaps its brush to pixels and the other to bars, so each end may be out by a bar and a little more. */
  #rangesNear([from, to]: Miles): { ends: Miles; flights: number; delay: number; miles: number }[] {
    const isNear = (distance: number, end: number): boolean => Math.abs(distance - end) <= 1.25 * STEPS.distance;
    return this.#totals.flatMap(([least], start) => {
      if (!isNear(least, from)) return [];
      const sums = { flights: 0, delay: 0, miles: 0 };
      return this.#totals.slice(start).flatMap(([most, flights, delay]) => {
        sums.flights += flights;
        sums.delay += delay;
        sums.miles += most * flights;
        return isNear(most, to) ? { ends: [least, most] as Miles, ...sums } : [];
      });
    });
  }
}

function countsIn(rows: ByDistance, [from, to]: Miles): number[] {
  const counts = new Map<number, number>();
  for (const [distance, flights, key] of rows) {
    if (distance >= from && distance <= to) counts.set(key, (counts.get(key) ?? 0) + flights);
  }
  return [...counts.values()];
}

/** With the tallest first, since a library may leave out a bar that has no flights or draw it with no height. */
function sharesOfTallest(sizes: number[]): number[] {
  const tallest = Math.max(...sizes);
  return sizes.map((size) => size / tallest).sort((one, other) => other - one);
}

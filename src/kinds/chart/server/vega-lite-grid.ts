import { type Json, type JsonObject, own } from '../../../base/json.ts';
import type { Grid } from '../../../data/grid.ts';
import { unitsOf } from '../vega/units.ts';

const MAX_GRID_COLUMNS = 100;

/** The chart's own records. Where it has several sets, a first column tells them apart. */
export function vegaLiteGrid(spec: JsonObject): Grid {
  const sets = [...new Set(unitsOf(spec).map(({ records }) => records))].filter((records) => records.length > 0);
  const keys = new Set<string>();
  for (const records of sets) for (const record of records) for (const key in record) keys.add(key);
  const headers = [...keys].slice(0, MAX_GRID_COLUMNS);
  const lead = (set: number): Json[] => (sets.length > 1 ? [set] : []);
  function* rows(): Generator<Json[]> {
    for (const [set, records] of sets.entries()) {
      for (const record of records) yield [...lead(set), ...headers.map((key) => own(record, key) ?? null)];
    }
  }
  return { headers: [...(sets.length > 1 ? ['data set'] : []), ...headers], rows: rows() };
}

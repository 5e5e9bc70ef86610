import { type Json, type JsonObject, own } from '../../../base/json.ts';
import type { ColumnDisplay } from '../../../data/column-info.ts';
import type { Grid } from '../../../data/table-source.ts';
import { originOf } from '../../../data/values/locale.ts';
import { ADDS_UP } from '../adds-up.ts';
import { channelsOf, unitsOf, valuesOf } from '../vega/units.ts';
import { delimiterOf, PackedRecords, type Records, recordsOf } from './records.ts';

export const MAX_GRID_COLUMNS = 100;

/** The chart's own records. Where it has several sets, a first column tells them apart. */
export function vegaLiteGrid(spec: JsonObject): Grid {
  const nodes = new Map(unitsOf(spec).map(({ data = {} }) => [valuesOf(data, spec), data]));
  const sets = [...nodes.values()].map((data) => recordsOf(data, spec) ?? []).filter(({ length }) => length > 0);
  const [first] = sets;
  if (sets.length === 1 && first instanceof PackedRecords) {
    return { headers: [...first.headers], rows: first.table, displays: displaysOf(spec, first.headers) };
  }

  const headers = [...new Set(sets.flatMap(namesIn))].slice(0, MAX_GRID_COLUMNS);
  const lead = (set: number): Json[] => (sets.length > 1 ? [set] : []);
  function* rows(): Generator<Json[]> {
    for (const [set, records] of sets.entries()) {
      for (let row = 0; row < records.length; row++) {
        const record = records.at(row) as JsonObject;
        yield [...lead(set), ...headers.map((key) => own(record, key) ?? null)];
      }
    }
  }
  const [delimiter] = [...nodes.values()].map(delimiterOf);
  const all = [...(sets.length > 1 ? ['data set'] : []), ...headers];
  return { headers: all, rows: rows(), displays: displaysOf(spec, all), ...originOf(delimiter) };
}

/** The records of a drawn answer may be drawn again, so they keep what is known of whether they add up. */
function displaysOf(spec: JsonObject, headers: readonly string[]): ColumnDisplay[] {
  const stating = unitsOf(spec)
    .flatMap(channelsOf)
    .filter(({ def }) => typeof def[ADDS_UP] === 'boolean');
  const stated = new Map(stating.map(({ def }) => [def.field, def[ADDS_UP] === true]));
  return headers.map((name) => ({ addsUp: stated.get(name) }));
}

/** The keys that any of the records has. */
export function namesIn(records: Records): string[] {
  if (records instanceof PackedRecords) return [...records.headers];
  const names = new Set<string>();
  for (const record of records) for (const key in record) names.add(key);
  return [...names];
}

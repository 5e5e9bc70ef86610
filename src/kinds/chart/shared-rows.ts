// A small linked table goes to the page once, with its dashboard. Its charts go without their records, which the page
// writes again from those rows.
import { type Json, type JsonObject, objectOf } from '../../base/json.ts';
import { GIVEN, type PreparedChart, recordsIn } from './types.ts';

export function withoutRows(chart: PreparedChart): PreparedChart {
  const { spec, linkable } = chart;
  if (!spec || !linkable?.isRowByRow) return chart;
  const records = recordsIn(spec);
  const keys = new Set(records.flatMap((record) => Object.keys(objectOf(record[GIVEN]))));
  const rewritten = Object.fromEntries([...keys].map((key) => [key, records.map((record) => record[key] ?? null)]));
  return { ...chart, spec: { ...spec, data: {} }, linkable: { ...linkable, rewritten } };
}

export function withRows(chart: PreparedChart, names: readonly string[], rows: readonly Json[][]): PreparedChart {
  const { spec, linkable } = chart;
  if (!spec || !linkable?.rewritten) return chart;
  const rewritten = Object.entries(linkable.rewritten);
  const values = rows.map((cells, row): JsonObject => {
    const given = Object.fromEntries(names.map((name, column) => [name, cells[column] ?? null]));
    if (rewritten.length === 0) return given;
    const before = Object.fromEntries(rewritten.map(([key]) => [key, given[key] ?? null]));
    const after = Object.fromEntries(rewritten.map(([key, column]) => [key, column[row] ?? null]));
    return { ...given, ...after, [GIVEN]: before };
  });
  return { ...chart, spec: { ...spec, data: { values } } };
}

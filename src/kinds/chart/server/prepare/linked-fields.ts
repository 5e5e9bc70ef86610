// Finds the fields of a chart by which it can filter other parts. Those are the table's columns, as the table reads them.
import { type Json, type JsonObject, objectOf } from '../../../../base/json.ts';
import type { AnswerRow, TableSource } from '../../../../data/table-source.ts';
import type { LinkedField } from '../../types.ts';
import { channelsOf, transformsOf, unitsOf } from '../../vega/units.ts';
import { canonicalPath, stepsOf } from '../records.ts';
import { ask, FEW_ROWS, type Field, isTyped, labelsFor, type Rows, sampleOf, writtenCell } from '../rows.ts';
import { madeBy } from './fields.ts';

export async function linkedFields(
  root: JsonObject,
  rows: Rows,
  table: TableSource,
): Promise<Record<string, LinkedField>> {
  const found = new Map<string, LinkedField>();
  const units = unitsOf(root).filter(({ data }) => data === root.data);
  const transforms = units.flatMap(transformsOf);
  const made = madeBy(transforms);
  const defs = units.flatMap(channelsOf).flatMap(({ def }) => (def.aggregate ? [] : [def]));
  for (const name of new Set(defs.flatMap(({ field }) => (typeof field === 'string' ? field : [])))) {
    const path = canonicalPath(name);
    const field = rows.fields.get(path);
    // A column that was converted for the chart has other values there than a filter would see.
    const isAsInTable = field !== undefined && field.info === table.columns[field.column];
    if (!isAsInTable || made.includes(stepsOf(path)[0] as string)) continue;
    const isCut = transforms.length > 0 || defs.some((def) => def.field === name && objectOf(def.bin).extent);
    const values = await spelledValues(rows, field);
    found.set(name, { column: field.info.name, ...(isCut && { isCut }), ...(values.length > 0 && { values }) });
  }
  return Object.fromEntries(found);
}

/** The labels that are not their values, as `$5.00` and `yes` are not. */
async function spelledValues(rows: Rows, field: Field): Promise<[label: Json, value: Json][]> {
  if (field.info.type === 'text' || isTyped(field.use)) return [];
  const valueIn = ({ values }: AnswerRow): Json => values?.[0] ?? null;
  const values = new Map((await sampleOf(rows, field)).map((row) => [writtenCell(field, row, 0), valueIn(row)]));
  const isSpelled = ([label, value]: [Json, Json]): boolean => value !== null && label !== value;
  if (![...values].some(isSpelled)) return [];
  if (rows.length > FEW_ROWS && !rows.table.live) {
    const grouping = { keys: [{ column: field.column, name: 'value' }], aggregates: [], having: [] };
    const all = (await ask(rows, { grouping, limit: FEW_ROWS })).rows.map(valueIn);
    const labelOf = await labelsFor(rows, field, all);
    for (const value of all) values.set(labelOf(value), value);
  }
  return [...values].filter(isSpelled);
}

// Finds the field of each channel among the records that reach its marks. It then has the channel's type filled in, takes
// over what a table says of the column, and names the fields that do not exist.
import { type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import type { ColumnInfo, Zones } from '../../../../data/column-info.ts';
import { plainFormat } from '../../../../data/format.ts';
import { ADDS_UP, declaredAddsUp } from '../../adds-up.ts';
import { FORMAT, GIVEN, LABEL } from '../../types.ts';
import { channelsOf, fieldsOf, transformsOf, typeOf, type Unit, unescaped, valuesOf } from '../../vega/units.ts';
import { Dataset } from '../dataset.ts';
import { canonicalPath, pathTo, stepsOf } from '../records.ts';
import { missingText, type Remarks } from '../remarks.ts';
import { FEW_ROWS, isTyped, listRecords, type Rows, sampleQuery, type Use } from '../rows.ts';
import { recordsAfter } from '../run-vega.ts';
import { orderCategories } from './categories.ts';
import { escapeNames, givenChannels, madeBy, mentionsIn } from './fields.ts';
import { agreeOnTypes, type FindField, fillTypes } from './fill-types.ts';
import { unstack } from './unstack.ts';

const SAMPLED = 2_000;
/** Of a longer dataset, fewer records show well enough what a `calculate` makes. */
const SAMPLED_FOR_CALCULATE = 300;
const LOSES_UNIT = /^(count|distinct|valid|missing|variancep?|product)$/;
const CSV_HINT =
  ' The first line of CSV must name the columns, and another separator needs a format such as { type: "dsv", delimiter: ";" }.';

/** What the steps of preparing one chart share. */
export interface Preparation {
  root: JsonObject;
  zones: Zones;
  /** By `data` node, for those that are records or a table. */
  datasets: ReadonlyMap<JsonObject, Dataset>;
  /** What the marks need of each field. */
  uses: ReadonlyMap<string, Use>;
  /** What is needed of the author's records. It differs where a transform makes a field anew under its own name. */
  givenUses: ReadonlyMap<string, Use>;
  remarks: Remarks;
}

export async function resolveFields(units: readonly Unit[], preparation: Preparation): Promise<void> {
  const { datasets, remarks } = preparation;
  // Layers share the view that their last transform is in, and so its records.
  const outputs = new Map<JsonObject | undefined, Dataset | undefined>();
  const rowsByUnit = new Map<Unit, Rows>();
  const finders = new Map<Unit, FindField>();
  const unsorted = new Set(units.flatMap(channelsOf).flatMap(({ def }) => (def.sort === undefined ? [def] : [])));
  const untyped = new Set(units.flatMap(channelsOf).flatMap((each) => (typeOf(each) ? [] : [each.def])));
  for (const unit of units) {
    const input = unit.data && datasets.get(unit.data);
    const origin = unit.path.findLast(({ transform }) => transform) ?? unit.data;
    if (!outputs.has(origin)) outputs.set(origin, await outputOf(unit, input, preparation));
    const output = outputs.get(origin);
    // A table has its columns even if it has no rows.
    if (!output || (output.length === 0 && !output.table)) continue;
    escapeNames(unit.spec, output.names);
    const encoded = channelsOf(unit).flatMap(({ def }) => fieldsOf(def, unit).map(canonicalPath));
    // No column is converted yet, but its labels must be those that the records will have.
    const asTyped = new Map(encoded.map((path) => [path, withoutConversion(preparation.givenUses.get(path))]));
    const made = madeBy(transformsOf(unit));
    const [given, reaching] = [await input?.read(asTyped), await output.read(asTyped)];
    const find: FindField = (name) => {
      const path = canonicalPath(name);
      const isGiven = !made.includes(stepsOf(path)[0] as string) && given?.fields.has(path) === true;
      const rows = isGiven ? (given as Rows) : reaching;
      const field = rows.fields.get(path);
      return field && { rows, field, isGiven };
    };
    await fillTypes(unit, find);
    rowsByUnit.set(unit, reaching);
    finders.set(unit, find);
    if (given) takeOverDisplays(unit, given, input?.table?.columns);
    for (const { def } of channelsOf(unit).filter(({ def }) => def.aggregate && String(def.field).includes('\\\\'))) {
      remarks.problems.add(`Vega-Lite cannot aggregate "${unescaped(String(def.field))}": its name has a backslash.`);
    }
    reportMissing(unit, { input, output, given, reaching }, remarks);
  }
  agreeOnTypes(units, untyped);
  await orderCategories(finders, untyped, unsorted);
  for (const unit of units) await unstack(unit, units, rowsByUnit.get(unit));
}

function withoutConversion(use: Use = 'label'): Use {
  return isTyped(use) ? 'computed' : use;
}

/** The records that reach a unit's marks, or a sample of them. Filters are skipped, since they may leave none. */
async function outputOf(
  unit: Unit,
  input: Dataset | undefined,
  preparation: Preparation,
): Promise<Dataset | undefined> {
  const transforms = transformsOf(unit).filter(({ filter, sample }) => filter === undefined && !sample);
  if (!unit.data || (input && transforms.length === 0)) return input;
  const transform: Json[] = [];
  for (const each of transforms) {
    const from = objectOf(each.from);
    if (from.param) return undefined;
    const data = from.data && (await sampledData(objectOf(from.data), Infinity, preparation));
    transform.push(data ? { ...each, from: { ...from, data } } : each);
  }
  const needsFew = input && input.length > FEW_ROWS && transforms.every(({ calculate }) => calculate);
  const data = await sampledData(unit.data, needsFew ? SAMPLED_FOR_CALCULATE : SAMPLED, preparation);
  const records = await recordsAfter({ data, transform, params: listOf(preparation.root.params) });
  return records && Dataset.ofRecords(records, preparation.zones);
}

async function sampledData(data: JsonObject, most: number, preparation: Preparation): Promise<JsonObject> {
  const { name: _, format, ...rest } = data;
  const dataset = preparation.datasets.get(data);
  const values = valuesOf(data, preparation.root);
  if (!dataset) return { ...rest, ...(format && { format }), ...(values !== undefined && { values }) };
  const rows = await dataset.read(preparation.givenUses);
  const { parse } = objectOf(format);
  return { values: await listRecords(rows, { query: sampleQuery(rows, most) }), ...(parse && { format: { parse } }) };
}

/**
 * A column's label and format, or the unit that its cells are written with, go with its channels. One that is said not
 * to add up is not stacked. `declared` are the columns of the chart's table, if it has one.
 */
function takeOverDisplays(unit: Unit, { fields }: Rows, declared: readonly ColumnInfo[] = []): void {
  for (const { def } of givenChannels(unit)) {
    const path = canonicalPath(String(def.field));
    const column = declared.find(({ name }) => pathTo(name) === path) ?? fields.get(path)?.info;
    if (!column) continue;
    const [label, format] = [column.label ?? column.sharedName, plainFormat(column)];
    if (label) def[LABEL] ??= label;
    if (format && !LOSES_UNIT.test(String(def.aggregate))) def[FORMAT] ??= format as JsonObject;
    if (declaredAddsUp(column) === false && (def.aggregate ?? 'sum') === 'sum') def[ADDS_UP] ??= false;
  }
}

/** A unit's records before and after its transforms, and their rows with the fields that it encodes. */
interface Flow {
  input: Dataset | undefined;
  output: Dataset;
  given: Rows | undefined;
  reaching: Rows;
}

function reportMissing(unit: Unit, { input, output, given, reaching }: Flow, remarks: Remarks): void {
  const transforms = transformsOf(unit);
  const isSample = input !== output && given !== undefined && Object.keys(sampleQuery(given, SAMPLED)).length > 0;
  // The fields that these make depend on the records, so a sample may lack some.
  const makesUnnamed = transforms.some(({ pivot, lookup }) => pivot || lookup);
  if (isSample && makesUnnamed) return;
  const report = (to: Set<string>, fields: string[], names: readonly string[]): void => {
    const hint = input?.wasCsv && input.names.length === 1 ? CSV_HINT : '';
    const authors = names.filter((name) => name !== GIVEN);
    if (fields.length > 0) to.add(missingText(fields.map(unescaped), authors) + hint);
  };
  // A table's rows all have the same columns, so its sample lacks none.
  const mayBeUnsampled = (path: string): boolean => isSample && !input?.table && given?.fields.has(path) === true;
  const unknown = channelsOf(unit)
    .flatMap(({ def }) => (def.aggregate === 'count' ? [] : fieldsOf(def, unit)))
    .filter((field) => !field.startsWith('__'))
    .filter((field) => !reaching.fields.has(canonicalPath(field)) && !mayBeUnsampled(canonicalPath(field)));
  report(remarks.problems, unknown, output.names);
  if (!input || makesUnnamed) return;
  const known = [...input.names, ...madeBy(transforms), ...output.names, 'value', 'density', 'prob'];
  const isKnown = (name: string): boolean => known.includes(name) || known.includes(name.replace(/_end$/, ''));
  const unmade = mentionsIn(transforms).flatMap(({ field }) => (isKnown(stepsOf(field)[0] ?? '') ? [] : field));
  // A transform may only be testing for a field that some records could have. No row of a table could.
  report(input.table ? remarks.problems : remarks.notes, unmade, input.names);
}

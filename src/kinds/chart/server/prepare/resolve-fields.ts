import { type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import type { Zones } from '../../../../data/column-info.ts';
import { GIVEN } from '../../types.ts';
import { channelsOf, fieldsOf, transformsOf, typeOf, type Unit, unescaped, valuesOf } from '../../vega/units.ts';
import { PlainRecords, Source } from '../dataset.ts';
import { stepsOf } from '../records.ts';
import { missingText, type Remarks } from '../remarks.ts';
import { recordsAfter } from '../run-vega.ts';
import { escapeNames, madeBy, mentionsIn, type Use } from './fields.ts';
import { agreeOnTypes, type FindColumn, fillTypes } from './fill-types.ts';
import { unstack } from './unstack.ts';

const SAMPLED = 2_000;
const CSV_HINT =
  ' The first line of CSV must name the columns, and another separator needs a format such as { type: "dsv", delimiter: ";" }.';

/** What the steps of preparing one chart share. */
export interface Setting {
  root: JsonObject;
  zones: Zones;
  /** By `data` node, for those that are records. */
  sources: ReadonlyMap<JsonObject, Source>;
  /** What the marks need of each field. */
  uses: ReadonlyMap<string, Use>;
  /** What is needed of the author's records. It differs where a transform makes a field anew under its own name. */
  givenUses: ReadonlyMap<string, Use>;
  remarks: Remarks;
}

/** Finds each unit's fields, fills in their types, names those that do not exist, and stacks only what can be. */
export async function resolveFields(units: readonly Unit[], setting: Setting): Promise<void> {
  // Layers share the view that their last transform is in, and so its records.
  const outputs = new Map<JsonObject | undefined, Source | undefined>();
  const untyped = new Set(units.flatMap(channelsOf).flatMap((each) => (typeOf(each) ? [] : [each.def])));
  const originOf = (unit: Unit): JsonObject | undefined =>
    unit.path.findLast(({ transform }) => transform) ?? unit.data;
  for (const unit of units) {
    const source = unit.data && setting.sources.get(unit.data);
    const last = originOf(unit);
    if (!outputs.has(last)) outputs.set(last, await outputOf(unit, source, setting));
    const output = outputs.get(last);
    if (!output || output.records.length === 0) continue;
    escapeNames(unit.spec, output.names);
    const made = madeBy(transformsOf(unit));
    const find: FindColumn = async (field) => {
      const isGiven = !made.includes(stepsOf(field)[0] as string) && (await source?.has(field)) === true;
      const holder = isGiven ? (source as Source) : output;
      return (await holder.has(field))
        ? { column: await holder.column(field), length: holder.records.length, isGiven }
        : undefined;
    };
    await fillTypes(unit, find);
    for (const { def } of channelsOf(unit).filter(({ def }) => def.aggregate && String(def.field).includes('\\\\'))) {
      setting.remarks.problems.add(
        `Vega-Lite cannot aggregate "${unescaped(String(def.field))}": its name has a backslash.`,
      );
    }
    await findMissing(unit, source, output, setting.remarks);
  }
  agreeOnTypes(units, untyped);
  for (const unit of units) await unstack(unit, units, outputs.get(originOf(unit)));
}

/** The records that reach a unit's marks, or a sample of them. Filters are skipped, since they may leave none. */
async function outputOf(unit: Unit, source: Source | undefined, setting: Setting): Promise<Source | undefined> {
  const transforms = transformsOf(unit).filter(({ filter, sample }) => filter === undefined && !sample);
  if (!unit.data || (source && transforms.length === 0)) return source;
  const transform: Json[] = [];
  for (const each of transforms) {
    const from = objectOf(each.from);
    if (from.param) return undefined;
    transform.push(
      from.data ? { ...each, from: { ...from, data: await sampleOf(objectOf(from.data), Infinity, setting) } } : each,
    );
  }
  const data = await sampleOf(unit.data, SAMPLED, setting);
  const records = await recordsAfter({ data, transform, params: listOf(setting.root.params) });
  return records && new Source(records, setting.zones);
}

async function sampleOf(data: JsonObject, most: number, { root, sources, givenUses }: Setting): Promise<JsonObject> {
  const { name: _, format, ...rest } = data;
  const source = sources.get(data);
  const values = valuesOf(data, root);
  if (!source) return { ...rest, ...(format && { format }), ...(values !== undefined && { values }) };
  const { length } = source.records;
  const rows = Array.from({ length: Math.min(most, length) }, (_, index) =>
    Math.floor((index * length) / Math.min(most, length)),
  );
  const { parse } = objectOf(format);
  return { values: await (await PlainRecords.of(source, givenUses)).list(rows), ...(parse && { format: { parse } }) };
}

async function findMissing(unit: Unit, source: Source | undefined, output: Source, remarks: Remarks): Promise<void> {
  const transforms = transformsOf(unit);
  const isSample = source !== output && (source?.records.length ?? 0) > SAMPLED;
  // The fields that these make depend on the records, so a sample may lack some.
  const makesUnnamed = transforms.some(({ pivot, lookup }) => pivot || lookup);
  if (isSample && makesUnnamed) return;
  const report = (to: Set<string>, fields: string[], names: readonly string[]): void => {
    const hint = source?.isText && source.names.length === 1 ? CSV_HINT : '';
    const given = names.filter((name) => name !== GIVEN);
    if (fields.length > 0) to.add(missingText(fields.map(unescaped), given) + hint);
  };
  const encoded = channelsOf(unit).flatMap(({ def }) => (def.aggregate === 'count' ? [] : fieldsOf(def, unit)));
  const unknown: string[] = [];
  for (const field of encoded) {
    const isKnown = (await output.has(field)) || (isSample && (await source?.has(field))) || field.startsWith('__');
    if (!isKnown) unknown.push(field);
  }
  report(remarks.problems, unknown, output.names);
  if (!source || makesUnnamed) return;
  const known = [...source.names, ...madeBy(transforms), ...output.names, 'value', 'density', 'prob'];
  const isMade = (name: string): boolean => known.includes(name) || known.includes(name.replace(/_end$/, ''));
  const unmade = mentionsIn(transforms).flatMap(({ field }) => (isMade(stepsOf(field)[0] ?? '') ? [] : field));
  // A transform may only be testing for a field that some records could have.
  report(remarks.notes, unmade, source.names);
}

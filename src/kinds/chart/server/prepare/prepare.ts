// The one step between an author's Vega-Lite and any drawing of it. What comes out is still Vega-Lite.
import { normalize, type TopLevelSpec } from 'vega-lite';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { jsonLength } from '../../../../base/json-length.ts';
import { MAX_WHOLE_PART_BYTES } from '../../../../base/limits.ts';
import { Packed, unpack } from '../../../../base/packed.ts';
import { count } from '../../../../base/text.ts';
import type { Zones } from '../../../../data/column-info.ts';
import type { PreparedChart } from '../../types.ts';
import { allViews, channelsOf, transformsOf, unitsOf, valuesOf } from '../../vega/units.ts';
import { PlainRecords, Source } from '../dataset.ts';
import { canonicalPath, dataNodes, delimiterOf, isDelimited, pathTo, recordsOf } from '../records.ts';
import { captionDoubts, doubtsAcross, finishRemarks, newRemarks, statedDoubts } from '../remarks.ts';
import { compareAsTimes, readAsWritten, usesUtc, writeLiteralsInZone } from './expressions.ts';
import { escapeNames, givenChannels, keepTitle, madeBy, usesOf } from './fields.ts';
import { MAX_WHOLE_INTERACTIVE, reduce } from './reduce.ts';
import { resolveFields, type Setting } from './resolve-fields.ts';

/** Never rejects for a fault in the specification: the drawing says what that is. Preparing twice changes nothing. */
export async function prepare(given: JsonObject, asked: Zones): Promise<PreparedChart> {
  let root = copyOutsideData(given) as JsonObject;
  const zones = usesUtc(root) ? { timeZone: 'UTC', processTimeZone: asked.processTimeZone ?? asked.timeZone } : asked;
  const sources = new Sources(zones);
  const isLarge = [...sources.of(root).values()].some(({ records }) => records.length > MAX_WHOLE_INTERACTIVE);
  const remarks = newRemarks();
  const settingOf = (): Setting => {
    const found = sources.of(root);
    const [units, nodes] = [unitsOf(root), [...found.keys()]];
    const [uses, givenUses] = [usesOf(units, nodes), usesOf(units, nodes, givenChannels)];
    return { root, zones, remarks, sources: found, uses, givenUses };
  };

  const names = [...sources.of(root).values()].flatMap((source) => source.names);
  escapeNames(root, [...names, ...madeBy(unitsOf(root).flatMap(transformsOf))]);
  // Each unit gets its own channels, so that a change to one is a change to no other.
  for (const { spec, encoding } of unitsOf(root))
    if (Object.keys(encoding).length > 0) spec.encoding = structuredClone(encoding);
  for (const view of allViews(root)) if (view.layer) delete view.encoding;
  await resolveFields(unitsOf(root), settingOf());
  // Each repeat of a large chart is reduced by itself.
  if (isLarge && allViews(root).some(({ repeat }) => repeat)) root = withoutRepeats(root);
  for (const channel of unitsOf(root).flatMap(channelsOf)) keepTitle(channel);

  const tooLarge = await writeRecords(settingOf());
  if (tooLarge) return { problems: [tooLarge, ...remarks.problems] };
  for (const doubt of statedDoubts(root)) remarks.doubts.add(doubt);
  captionDoubts(root, remarks.doubts);
  return { spec: root, ...finishRemarks(remarks) };
}

/** Reads each set of records once, however many views name it. */
class Sources {
  readonly #zones: Zones;
  readonly #byValues = new Map<unknown, Source | undefined>();

  constructor(zones: Zones) {
    this.#zones = zones;
  }

  of(root: JsonObject): Map<JsonObject, Source> {
    const { views, lookups } = dataNodes(root);
    const found = new Map<JsonObject, Source>();
    for (const data of [...views, ...lookups]) {
      const values = valuesOf(data, root);
      if (!this.#byValues.has(values)) {
        const records = recordsOf(data, root);
        this.#byValues.set(values, records && new Source(records, this.#zones, delimiterOf(data)));
      }
      const source = this.#byValues.get(values);
      if (source) found.set(data, source);
    }
    return found;
  }
}

/** Puts plain records in each `data`. Gives the reason if they are too many to send. */
async function writeRecords(setting: Setting): Promise<string | undefined> {
  const { root, sources, uses, givenUses, remarks } = setting;
  const datasets = objectOf(root.datasets);
  const all = await Promise.all([...new Set(sources.values())].map((source) => PlainRecords.of(source, givenUses)));
  for (const plain of all) await plain.remark(givenUses, remarks);
  for (const doubt of all.flatMap((plain) => doubtsAcrossFields(root, plain))) remarks.doubts.add(doubt);
  if (remarks.zone) writeLiteralsInZone(root, remarks.zone);
  compareAsTimes(root, uses);
  const made = madeBy(unitsOf(root).flatMap(transformsOf)).map(pathTo);
  const written = readAsWritten(root, (field) => !made.includes(field) && all.some((plain) => plain.rewrites(field)));
  // Vega parses times in place, so their text is lost even where we have not rewritten it.
  for (const plain of all) plain.keepWritten([...written].filter((field) => uses.get(field) === 'time'));
  for (const plain of all) {
    const { source } = plain;
    const nodes = [...sources.keys()].filter((data) => sources.get(data) === source);
    const reduced = await reduce(plain, nodes, setting);
    if (!reduced && isOverLimit(source)) {
      return `This chart has ${count(plain.length, 'record')}, which is too many to draw with these marks and transforms. Filter or aggregate them first.`;
    }
    if (reduced) remarks.isReduced = true;
    const values = reduced ?? (await plain.list());
    for (const data of nodes) {
      if (data.values === undefined) datasets[String(data.name)] = values;
      else data.values = values;
      const { parse } = objectOf(data.format);
      if (isDelimited(data)) data.format = parse === undefined ? {} : { parse };
    }
  }
  // What is still packed is not read by any view.
  for (const [name, values] of Object.entries(datasets)) if (values instanceof Packed) datasets[name] = [];
  for (const data of Object.values(dataNodes(root)).flat())
    if (data.values instanceof Packed) data.values = unpack(data.values);
  return undefined;
}

/** A fold makes one field of several, whose units may differ. */
function doubtsAcrossFields(root: JsonObject, plain: PlainRecords): string[] {
  return unitsOf(root)
    .flatMap(transformsOf)
    .flatMap(({ fold }) => {
      const units = listOf(fold).map((field) => plain.column(canonicalPath(String(field)))?.info.unit);
      return doubtsAcross('A folded field', units);
    });
}

function isOverLimit({ records }: Source): boolean {
  return (
    (records instanceof Packed ? records.unpackedBytes : jsonLength(records, MAX_WHOLE_PART_BYTES)) >
    MAX_WHOLE_PART_BYTES
  );
}

function copyOutsideData(value: Json, key?: string): Json {
  if (Array.isArray(value)) return value.map((item) => copyOutsideData(item));
  if (!isObject(value)) return value;
  if (key === 'data' || key === 'datasets') return { ...value };
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copyOutsideData(item, name)]));
}

function withoutRepeats(root: JsonObject): JsonObject {
  try {
    return copyOutsideData(normalize(root as unknown as TopLevelSpec) as unknown as JsonObject) as JsonObject;
  } catch {
    // The drawing reports the same fault.
    return root;
  }
}

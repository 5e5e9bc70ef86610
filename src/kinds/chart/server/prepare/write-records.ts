import { type JsonObject, objectOf } from '../../../../base/json.ts';
import { jsonLength } from '../../../../base/json-length.ts';
import { MAX_WHOLE_PART_BYTES } from '../../../../base/limits.ts';
import { Packed, unpack } from '../../../../base/packed.ts';
import { count } from '../../../../base/text.ts';
import type { Zones } from '../../../../data/column-info.ts';
import { GIVEN } from '../../types.ts';
import { transformsOf, unitsOf, valuesOf } from '../../vega/units.ts';
import { Dataset } from '../dataset.ts';
import { dataNodes, delimiterOf, isDelimited, pathTo, recordsOf, stepsOf } from '../records.ts';
import type { Remarks } from '../remarks.ts';
import { fetchLimit, listRecords, type Rows, sampleQuery, TooManyRows } from '../rows.ts';
import { readAsGiven } from './expressions.ts';
import { givenChannels, madeBy, usesOf } from './fields.ts';
import { reduce } from './reduce.ts';
import type { Preparation } from './resolve-fields.ts';
import { readAsTimes, writeLiteralsInZone } from './times.ts';

/** The name of the `data` that stands for the chart's table until its records are written there. */
export const TABLE_DATA = '$table';
const MEASURED_ROWS = 200;

export function preparationOf(
  root: JsonObject,
  zones: Zones,
  remarks: Remarks,
  datasetsOf: DatasetFinder,
): Preparation {
  const datasets = datasetsOf(root);
  const [units, nodes] = [unitsOf(root), [...datasets.keys()]];
  return { root, zones, remarks, datasets, uses: usesOf(units, nodes), givenUses: usesOf(units, nodes, givenChannels) };
}

type DatasetFinder = (root: JsonObject) => Map<JsonObject, Dataset>;

/** Gives the dataset of each `data` node. Each set of records is read once, however many views name it. */
export function datasetFinder(zones: Zones, ofTable: Dataset | undefined): DatasetFinder {
  const byValues = new Map<unknown, Dataset | undefined>();
  const datasetOf = (data: JsonObject, root: JsonObject): Dataset | undefined => {
    if (data.name === TABLE_DATA) return ofTable;
    const values = valuesOf(data, root);
    if (!byValues.has(values)) {
      const records = recordsOf(data, root);
      byValues.set(values, records && Dataset.ofRecords(records, zones, delimiterOf(data)));
    }
    return byValues.get(values);
  };
  return (root) => {
    const found = new Map<JsonObject, Dataset>();
    for (const data of Object.values(dataNodes(root)).flat()) {
      const dataset = datasetOf(data, root);
      if (dataset) found.set(data, dataset);
    }
    return found;
  };
}

export async function readAll({ datasets, givenUses }: Preparation): Promise<Map<Dataset, Rows>> {
  const all = new Map<Dataset, Rows>();
  for (const dataset of new Set(datasets.values())) all.set(dataset, await dataset.read(givenUses));
  return all;
}

/** Puts plain records in each `data`. `own` is the chart's table, and the answer says whether that was reduced. */
export async function writeRecords(
  preparation: Preparation,
  all: ReadonlyMap<Dataset, Rows>,
  { own, reduces }: { own: Dataset | undefined; reduces: 'always' | 'if large' | 'never' },
): Promise<boolean> {
  const { root, datasets, remarks } = preparation;
  const named = objectOf(root.datasets);
  const keptAsGiven = rewriteExpressions(preparation, [...all.values()]);
  let isReduced = false;

  for (const [dataset, read] of all) {
    const rows = { ...read, keptAsGiven };
    const nodes = [...datasets.keys()].filter((data) => datasets.get(data) === dataset);
    const when = dataset === own ? reduces : 'if large';
    const reduced = when === 'never' ? undefined : await reduce(rows, nodes, preparation, when === 'always');
    if (reduced) remarks.isReduced = true;
    if (reduced && dataset === own) isReduced = true;
    const values = reduced ?? (await allRecords(rows));
    for (const data of nodes) {
      if (data.name === TABLE_DATA) delete data.name;
      if (data.values === undefined && data.name !== undefined) named[String(data.name)] = values;
      else data.values = values;
      const { parse } = objectOf(data.format);
      if (isDelimited(data)) data.format = parse === undefined ? {} : { parse };
    }
  }
  // What is still packed is not read by any view.
  for (const [name, values] of Object.entries(named)) if (values instanceof Packed) named[name] = [];
  for (const data of Object.values(dataNodes(root)).flat())
    if (data.values instanceof Packed) data.values = unpack(data.values);
  return isReduced;
}

/** Makes the expressions suit the records that Vega will have. Gives the keys whose cells those must keep as given. */
function rewriteExpressions({ root, uses, remarks }: Preparation, datasets: Rows[]): string[] {
  const transforms = unitsOf(root).flatMap(transformsOf);
  const originals = new Map(
    transforms.filter(({ filter, calculate }) => filter ?? calculate).map((each) => [each, JSON.stringify(each)]),
  );
  if (remarks.zone) writeLiteralsInZone(root, remarks.zone);
  const { instants, notes } = readAsTimes(root, datasets, uses);
  for (const note of notes) remarks.notes.add(note);
  const made = madeBy(transforms).map(pathTo);
  const takenForText = readAsGiven(root, (path) =>
    made.includes(path) ? [] : datasets.flatMap(({ fields }) => fields.get(path) ?? []),
  );
  // A message about a transform quotes the author's own.
  for (const [transform, text] of originals) if (JSON.stringify(transform) !== text) transform[GIVEN] ??= text;
  // Vega parses times in place, so their text is lost even where we have not rewritten it.
  const parsed = [...takenForText].filter((path) => uses.get(path) === 'time');
  return [...new Set([...parsed, ...instants])]
    .filter((path) => !made.includes(path))
    .flatMap((path) => stepsOf(path).slice(0, 1));
}

async function allRecords(rows: Rows): Promise<JsonObject[]> {
  if (rows.length > fetchLimit(rows) || (await sizeOf(rows)) <= MAX_WHOLE_PART_BYTES) return listRecords(rows);
  throw new TooManyRows(
    `This chart has ${count(rows.length, 'record')}, which is too many to draw with these marks and transforms. Filter or aggregate them first.`,
  );
}

/** That of a table is judged from a sample, so that too large a one is refused without being read. */
async function sizeOf(rows: Rows): Promise<number> {
  const { records, length } = rows;
  if (records) return records instanceof Packed ? records.unpackedBytes : jsonLength(records, MAX_WHOLE_PART_BYTES);
  if (length <= MEASURED_ROWS) return 0;
  const sample = await listRecords(rows, { query: sampleQuery(rows, MEASURED_ROWS) });
  return (jsonLength(sample, MAX_WHOLE_PART_BYTES) * length) / (sample.length || 1);
}

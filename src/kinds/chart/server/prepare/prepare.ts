// The one step between an author's Vega-Lite and any drawing of it. What comes out is still Vega-Lite, with its data inline.
import { normalize, type TopLevelSpec } from 'vega-lite';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { jsonLength } from '../../../../base/json-length.ts';
import { MAX_WHOLE_PART_BYTES } from '../../../../base/limits.ts';
import { Packed, unpack } from '../../../../base/packed.ts';
import { count, oneLine } from '../../../../base/text.ts';
import type { Zones } from '../../../../data/column-info.ts';
import type { Among } from '../../../../data/read-linked.ts';
import type { TableSource } from '../../../../data/table-source.ts';
import { type FilteredChart, GIVEN, type PreparedChart, recordsIn } from '../../types.ts';
import { allViews, transformsOf, unitsOf, valuesOf } from '../../vega/units.ts';
import { Dataset } from '../dataset.ts';
import {
  canonicalPath,
  dataNodes,
  delimiterOf,
  isDelimited,
  pathTo,
  recordsOf,
  remoteImageIn,
  stepsOf,
} from '../records.ts';
import {
  captionDoubts,
  doubtsAcross,
  finishRemarks,
  newRemarks,
  type Remarks,
  remarkOnCells,
  statedDoubts,
} from '../remarks.ts';
import { type Cubing, fetchLimit, listRecords, type Rows, sampleQuery, TooManyRows } from '../rows.ts';
import { readAsGiven } from './expressions.ts';
import { escapeNames, givenChannels, madeBy, usesOf } from './fields.ts';
import { linkedFields } from './linked-fields.ts';
import { MAX_WHOLE_INTERACTIVE, reduce } from './reduce.ts';
import { type Preparation, resolveFields } from './resolve-fields.ts';
import { readAsTimes, usesUtc, writeLiteralsInZone } from './times.ts';

/** The name of the `data` that stands for the chart's table until its records are written there. */
const TABLE_DATA = '$table';
const MEASURED_ROWS = 200;

/** The table that a specification draws if it has no data. */
export interface ChartTable {
  table: TableSource;
  /** It is pooled however few its rows, so that a cube can give its figures while another chart is brushed. */
  isPooledAlways?: boolean;
  /** Gets what `prepareAmong` needs. */
  keep?(basis: Basis): void;
}

/** What was settled from all of a table's rows, and stays so under any filter: types, orders, bins and the like. */
export interface Basis {
  /** The specification before its records were written. */
  root: JsonObject;
  /** The same after that, as JSON and without the records. */
  shape: string;
  zones: Zones;
  zone: string | undefined;
  length: number;
  extents: Map<string, Json[]>;
  isReduced: boolean;
  hasCube: boolean;
}

/**
 * It rejects only if the table cannot be asked: a fault in the specification is told by `problems` or by the drawing.
 * Preparing twice changes nothing.
 */
export async function prepare(given: JsonObject, asked: Zones, of?: ChartTable): Promise<PreparedChart> {
  const { table, isPooledAlways = false } = of ?? {};
  let root = copyOutsideData(table ? { ...given, data: { name: TABLE_DATA } } : given) as JsonObject;
  const zones = usesUtc(root) ? { timeZone: 'UTC', processTimeZone: asked.processTimeZone ?? asked.timeZone } : asked;
  const linking = { extents: new Map<string, Json[]>(), cubing: { runs: [], records: 0 } };
  const own = table && Dataset.ofTable(table, await table.count(), zones, linking);
  const datasetsOf = datasetFinder(zones, own);
  const remarks = newRemarks();

  const all = [...datasetsOf(root).values()];
  escapeNames(root, [...all.flatMap(({ names }) => names), ...madeBy(unitsOf(root).flatMap(transformsOf))]);
  // Each unit gets its own channels, so that a change to one is a change to no other.
  for (const { spec, encoding } of unitsOf(root))
    if (Object.keys(encoding).length > 0) spec.encoding = structuredClone(encoding);
  for (const view of allViews(root)) if (view.layer) delete view.encoding;
  try {
    await resolveFields(unitsOf(root), preparationOf(root, zones, remarks, datasetsOf));
    // No rows are fetched for a chart that asks for what its table lacks.
    if (table && remarks.problems.size > 0) return { problems: [...remarks.problems] };
    // Each repeat of a large chart is reduced by itself.
    const isLarge = all.some(
      ({ length }) => length > Math.min(MAX_WHOLE_INTERACTIVE, table?.live?.maxRows ?? Infinity),
    );
    if ((isLarge || isPooledAlways) && allViews(root).some(({ repeat }) => repeat)) root = withoutRepeats(root);
    const resolved = own && (copyOutsideData(root) as JsonObject);
    const preparation = preparationOf(root, zones, remarks, datasetsOf);
    const read = await readAll(preparation);
    const lasting = [...remarks.notes];
    for (const rows of read.values()) {
      await remarkOnCells(rows, remarks, root);
      for (const doubt of doubtsAcrossFolds(root, rows)) remarks.doubts.add(doubt);
    }
    const counted = [...remarks.notes].slice(lasting.length);
    const rows = own && read.get(own);
    const fields = rows && table && (await linkedFields(root, rows, table));
    const isReduced = await writeRecords(preparation, read, { own, reduces: isPooledAlways ? 'always' : 'if large' });

    const image = table && remoteImageIn(root);
    if (image) remarks.problems.add(`The chart loads "${oneLine(image, 100)}", but a view has no network.`);
    for (const doubt of [...(table?.cautions ?? []), ...statedDoubts(root)]) remarks.doubts.add(doubt);
    const shape = own && shapeOf(root);
    captionDoubts(root, remarks.doubts);
    const chart = { spec: root, ...finishRemarks(remarks) };
    if (!own || !resolved || !shape || !fields) return chart;

    const { zone } = remarks;
    const hasCube = isReduced && linking.cubing.records === recordsIn(root).length;
    of?.keep?.({
      root: resolved,
      shape,
      zones,
      zone,
      length: own.length,
      extents: linking.extents,
      isReduced,
      hasCube,
    });
    const { notes = [] } = finishRemarks({ ...remarks, notes: new Set([...lasting, ...counted.map(ofAllRows)]) });
    return { ...chart, linkable: { fields, notes, hasCube, isRowByRow: !isReduced && !table?.live } };
  } catch (error) {
    if (error instanceof TooManyRows) return { problems: [error.message, ...remarks.problems] };
    throw error;
  }
}

function ofAllRows(note: string): string {
  return `Before filtering: ${note.charAt(0).toLowerCase()}${note.slice(1)}`;
}

/** The records that a chart draws from among some of its table's rows. With `cubing`, they have no figures. */
export async function prepareAmong(
  { shape, zones, zone, length, extents, isReduced, ...basis }: Basis,
  table: TableSource,
  among: Among,
  cubing?: Cubing,
): Promise<FilteredChart> {
  const root = copyOutsideData(basis.root) as JsonObject;
  const own = Dataset.ofTable(table, length, zones, { among, extents, cubing });
  const remarks = { ...newRemarks(), zone };
  const preparation = preparationOf(root, zones, remarks, datasetFinder(zones, own));
  await writeRecords(preparation, await readAll(preparation), { own, reduces: isReduced ? 'always' : 'never' });
  return { records: recordsIn(root), notes: [...remarks.notes], ...(shapeOf(root) !== shape && { spec: root }) };
}

function shapeOf({ data: _, ...spec }: JsonObject): string {
  return JSON.stringify(spec);
}

function preparationOf(root: JsonObject, zones: Zones, remarks: Remarks, datasetsOf: DatasetFinder): Preparation {
  const datasets = datasetsOf(root);
  const [units, nodes] = [unitsOf(root), [...datasets.keys()]];
  return { root, zones, remarks, datasets, uses: usesOf(units, nodes), givenUses: usesOf(units, nodes, givenChannels) };
}

type DatasetFinder = (root: JsonObject) => Map<JsonObject, Dataset>;

/** Gives the dataset of each `data` node. Each set of records is read once, however many views name it. */
function datasetFinder(zones: Zones, ofTable: Dataset | undefined): DatasetFinder {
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

async function readAll({ datasets, givenUses }: Preparation): Promise<Map<Dataset, Rows>> {
  const all = new Map<Dataset, Rows>();
  for (const dataset of new Set(datasets.values())) all.set(dataset, await dataset.read(givenUses));
  return all;
}

/** Puts plain records in each `data`. `own` is the chart's table, and the answer says whether that was reduced. */
async function writeRecords(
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

/** A fold makes one field of several, whose units may differ. */
function doubtsAcrossFolds(root: JsonObject, { fields }: Rows): string[] {
  return unitsOf(root)
    .flatMap(transformsOf)
    .flatMap(({ fold }) => {
      const units = listOf(fold).map((field) => fields.get(canonicalPath(String(field)))?.info.unit);
      return doubtsAcross('A folded field', units);
    });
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

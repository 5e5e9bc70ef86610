// The one step between an author's Vega-Lite and any drawing of it. What comes out is still Vega-Lite, with its data inline.
import { normalize, type TopLevelSpec } from 'vega-lite';
import { isObject, type Json, type JsonObject, listOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import type { Zones } from '../../../../data/column-info.ts';
import type { Among } from '../../../../data/read-linked.ts';
import type { TableSource } from '../../../../data/table-source.ts';
import { type FilteredChart, type PreparedChart, recordsIn } from '../../types.ts';
import { allViews, transformsOf, unitsOf } from '../../vega/units.ts';
import { Dataset } from '../dataset.ts';
import { canonicalPath, remoteImageIn } from '../records.ts';
import { captionDoubts, doubtsAcross, finishRemarks, newRemarks, remarkOnCells, statedDoubts } from '../remarks.ts';
import { type Cubing, type Rows, TooManyRows } from '../rows.ts';
import { cutBinNotes } from './cut-bins.ts';
import { escapeNames, madeBy } from './fields.ts';
import { linkedFields } from './linked-fields.ts';
import { lookalikeNotes } from './lookalikes.ts';
import { MAX_WHOLE_INTERACTIVE } from './reduce.ts';
import { resolveFields } from './resolve-fields.ts';
import { usesUtc } from './times.ts';
import { datasetFinder, preparationOf, readAll, TABLE_DATA, writeRecords } from './write-records.ts';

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
    const earlier = [...remarks.notes];
    for (const rows of read.values()) {
      await remarkOnCells(rows, remarks, root);
      for (const doubt of doubtsAcrossFolds(root, rows)) remarks.doubts.add(doubt);
    }
    for (const note of await cutBinNotes(preparation, read)) remarks.notes.add(note);
    const counted = [...remarks.notes].slice(earlier.length);
    const rows = own && read.get(own);
    const fields = rows && table && (await linkedFields(root, rows, table));
    const isReduced = await writeRecords(preparation, read, { own, reduces: isPooledAlways ? 'always' : 'if large' });
    // A table says this of the groups that it makes, so it is left to say only where Vega makes them.
    if (!remarks.isReduced) for (const note of await lookalikeNotes(preparation, read)) remarks.notes.add(note);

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
    // What reducing has to say is said anew under each filter.
    const lasting = isReduced ? earlier : [...remarks.notes].filter((note) => !counted.includes(note));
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

/** A fold makes one field of several, whose units may differ. */
function doubtsAcrossFolds(root: JsonObject, { fields }: Rows): string[] {
  return unitsOf(root)
    .flatMap(transformsOf)
    .flatMap(({ fold }) => {
      const units = listOf(fold).map((field) => fields.get(canonicalPath(String(field)))?.info.unit);
      return doubtsAcross('A folded field', units);
    });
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

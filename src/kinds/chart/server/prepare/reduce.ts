// Sends the view what a large chart draws in place of its records. The table filters, computes and groups what it can.
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import { LOSS_SENTENCES } from '../../layers.ts';
import { POOLED } from '../../types.ts';
import { allViews, transformsOf, type Unit, unitsOf } from '../../vega/units.ts';
import { Dataset } from '../dataset.ts';
import { dataNodes, stepsOf } from '../records.ts';
import { counted, FEW_ROWS, fetchLimit, listRecords, type Rows, TooManyRows } from '../rows.ts';
import { streamThrough } from '../run-vega.ts';
import { compileTransforms } from './compile.ts';
import { eachObject, fieldRead, isDatum, nodesIn } from './expressions.ts';
import { usesOf } from './fields.ts';
import { poolByEncoding, poolByTransform, type Reason } from './pool.ts';
import type { Preparation } from './resolve-fields.ts';
import { thin } from './thin.ts';

/** A chart with parameters may zoom in or filter, so it keeps its records for longer. */
export const MAX_WHOLE_INTERACTIVE = 50_000;
const UNIT_KEY = '$unit';

/** What one unit draws from, and how it must change to do so. */
interface Reduced {
  records: JsonObject[];
  mark: Json;
  encoding: JsonObject;
  transform: JsonObject[];
  notes: string[];
  /** How many points are outside the axes, if thinning has counted them. */
  beyond?: number;
}

/** The rows after the transforms that take one record at a time. */
interface Transformed {
  rows: Rows;
  notes: string[];
}

/**
 * The records for all views of one dataset, which are changed to suit. Nothing if the dataset must go whole. With
 * `isWanted` it is reduced wherever it can be, however few its rows.
 */
export async function reduce(
  given: Rows,
  nodes: JsonObject[],
  preparation: Preparation,
  isWanted: boolean,
): Promise<JsonObject[] | undefined> {
  // If a database has more rows than it may give, the listing fails with the reason.
  const whole = (reason: Reason): Promise<JsonObject[]> | undefined =>
    given.length > fetchLimit(given) ? listRecords(given, { reason }) : undefined;
  const { root, remarks } = preparation;
  const params = allViews(root).flatMap((view) => listOf(view.params).filter(isObject));
  const mostWhole = Math.min(params.length > 0 ? MAX_WHOLE_INTERACTIVE : FEW_ROWS, fetchLimit(given));
  if (given.length <= mostWhole && !isWanted) return undefined;
  const isParsed = nodes.some(({ format }) => /"(date|utc):/.test(JSON.stringify(format ?? null)));
  if (isParsed) return whole('it parses dates by a pattern');
  if (dataNodes(root).lookups.some((data) => nodes.includes(data))) return whole('a lookup reads them');

  const rows = { ...given, names: namesInUse(given, root) };
  const units = unitsOf(root).filter(({ data }) => data && nodes.includes(data));
  const all: Reduced[] = [];
  // Layers often share their transforms.
  const byTransforms = new Map<string, Transformed | undefined>();
  for (const original of units) {
    const unit = { ...original, encoding: structuredClone(original.encoding) };
    const transforms = structuredClone(transformsOf(unit));
    if (dependsOnPerson(transforms, params)) return whole('a transform reads a selection or a control');
    if (Object.keys(unit.repeats).length > 0) return whole('its repeat is not valid');
    const firstOther = transforms.findIndex(({ filter, calculate, fold }) => !(filter || calculate || fold));
    const early = transforms.splice(0, firstOther < 0 ? Infinity : firstOther);
    const key = JSON.stringify(early);
    if (!byTransforms.has(key)) byTransforms.set(key, await transformed(rows, early, params, preparation));
    const before = byTransforms.get(key);
    if (!before) return whole(`one of the transforms ${oneLine(early, 120)} fails`);
    const reduced = await reduceUnit(unit, before.rows, transforms, objectOf(root.config));
    if (!reduced) return undefined;
    all.push({ ...reduced, notes: [...before.notes, ...reduced.notes] });
  }
  const total = all.reduce((sum, { records }) => sum + records.length, 0);
  const isPooled = isWanted && all.every(({ records }) => records.every((record) => record[POOLED]));
  if (total >= rows.length && rows.length <= fetchLimit(rows) && !isPooled) return undefined;

  for (const view of units.flatMap(({ path }) => path)) delete view.transform;
  return all.flatMap(({ records, mark, encoding, transform, notes, beyond }, index) => {
    const own = all.length > 1 ? [{ filter: { field: UNIT_KEY, equal: index } }] : [];
    Object.assign((units[index] as Unit).spec, { mark, encoding, transform: [...own, ...transform] });
    for (const note of notes) remarks.notes.add(note);
    if (beyond) {
      remarks.notes.add(LOSS_SENTENCES.beyond(count(beyond, 'point')));
      remarks.countsBeyond = true;
    }
    return all.length > 1 ? records.map((record) => ({ ...record, [UNIT_KEY]: index })) : records;
  });
}

/** Vega runs what a query cannot. Nothing if a transform fails, since the drawing then says why. */
async function transformed(
  given: Rows,
  transforms: JsonObject[],
  params: JsonObject[],
  { uses }: Preparation,
): Promise<Transformed | undefined> {
  if (transforms.length === 0) return { rows: given, notes: [] };
  const { rows, rest, notes } = await compileTransforms(given, transforms, uses);
  if (rest.length === 0) return { rows, notes };
  const records = await streamThrough(await counted(rows), rest, params, uses);
  return (
    records && { rows: { ...(await Dataset.ofRecords(records, rows.zones).read(uses)), extents: rows.extents }, notes }
  );
}

/** Changes the unit's encoding and `transforms` to suit what it gives. */
async function reduceUnit(
  unit: Unit,
  given: Rows,
  transforms: JsonObject[],
  config: JsonObject,
): Promise<Reduced | undefined> {
  const outcome = transforms.some(({ aggregate }) => aggregate)
    ? await poolByTransform(given, unit, transforms)
    : await poolByEncoding(given, unit, transforms);
  const [pooled, reason] = typeof outcome === 'string' ? [undefined, outcome] : [outcome, undefined];
  const result = {
    mark: unit.spec.mark ?? null,
    encoding: unit.encoding,
    transform: transforms,
    notes: pooled?.notes ?? [],
  };
  if (!pooled && given.cubing?.by) throw new TooManyRows('The cube has too many cells.');
  if (pooled && (pooled.records.length <= FEW_ROWS || transforms.length > 0))
    return { ...result, records: pooled.records };

  const rows = pooled
    ? await Dataset.ofRecords(pooled.records, given.zones).read(usesOf([{ ...unit, path: [] }], []))
    : await counted(given);
  const canThin = rows.length > FEW_ROWS && transforms.length === 0;
  const thinned = canThin ? await thin(rows, unit, Boolean(pooled), config) : undefined;
  if (!thinned) {
    const fits = rows.length <= MAX_WHOLE_INTERACTIVE || given.table.live;
    return fits ? { ...result, records: pooled?.records ?? (await listRecords(rows, { reason })) } : undefined;
  }
  return { ...result, ...thinned, notes: [...result.notes, ...thinned.notes] };
}

/** The keys that the specification may read, so that no other column is fetched or copied. */
function namesInUse({ names, fields }: Rows, root: JsonObject): readonly string[] {
  const texts: string[] = [];
  let hasSelection = false;
  eachObject(root, (object) => {
    hasSelection ||= object.select !== undefined;
    for (const value of Object.values(object).flat()) if (typeof value === 'string') texts.push(value);
  });
  const readsAnyKey = nodesIn(root).some(({ node, parent }) => isDatum(node) && fieldRead(parent) === undefined);
  // A tooltip whose `content` is "data", a shape on a map and a point selection each take the whole record.
  if (readsAnyKey || texts.some((text) => text === 'data' || text === 'geoshape') || hasSelection) return names;
  const used = new Set([...fields.keys()].map((path) => stepsOf(path)[0]));
  return names.filter((name) => used.has(name) || texts.some((text) => text.includes(name)));
}

/** Whether the transforms read a selection or a control, and so must run in the view. */
function dependsOnPerson(transforms: JsonObject[], params: JsonObject[]): boolean {
  const names = nodesIn(transforms).flatMap(({ node }) => (node.type === 'Identifier' ? node.name : []));
  eachObject(transforms, ({ param, signal }) => names.push(...String(param ?? signal).split(/\W+/)));
  return params.some(({ name, select, bind, expr }) => (select || bind || expr) && names.includes(String(name)));
}

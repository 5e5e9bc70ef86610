// Sends the view what a large chart draws in place of its records.
import { isObject, type JsonObject, listOf } from '../../../../base/json.ts';
import { count, withSeparators } from '../../../../base/text.ts';
import { LOSS_SENTENCES } from '../../layers.ts';
import { allViews, transformsOf, type Unit, unitsOf } from '../../vega/units.ts';
import { PlainRecords, Source } from '../dataset.ts';
import { dataNodes } from '../records.ts';
import { streamThrough } from '../run-vega.ts';
import { eachObject, usesOf } from './fields.ts';
import { poolByEncoding, poolByTransform } from './pool.ts';
import type { Setting } from './resolve-fields.ts';
import { thin } from './thin.ts';

const MAX_WHOLE = 5_000;
/** A chart with parameters may zoom in or filter, so it keeps its records for longer. */
export const MAX_WHOLE_INTERACTIVE = 50_000;
const UNIT_KEY = '$unit';

/** What one unit draws from, and how it must change to do so. */
interface Reduced {
  records: JsonObject[];
  encoding: JsonObject;
  transform: JsonObject[];
  note?: string | undefined;
  /** How many points are outside the axes, if thinning has counted them. */
  beyond?: number;
}

/** The records for all views of one source, which are changed to suit. Nothing if the source must go whole. */
export async function reduce(
  plain: PlainRecords,
  nodes: JsonObject[],
  setting: Setting,
): Promise<JsonObject[] | undefined> {
  const { root, remarks } = setting;
  const params = allViews(root).flatMap((view) => listOf(view.params).filter(isObject));
  if (plain.length <= (params.length > 0 ? MAX_WHOLE_INTERACTIVE : MAX_WHOLE)) return undefined;
  const isParsed = nodes.some(({ format }) => /"(date|utc):/.test(JSON.stringify(format ?? null)));
  if (isParsed || dataNodes(root).lookups.some((data) => nodes.includes(data))) return undefined;

  const units = unitsOf(root).filter(({ data }) => data && nodes.includes(data));
  const all: Reduced[] = [];
  const streamed = new Map<string, Promise<PlainRecords>>();
  for (const unit of units) {
    // A transform that fails does so in the drawing too, which says why.
    const reduced = await reduceUnit(unit, plain, params, setting, streamed).catch(() => undefined);
    if (!reduced) return undefined;
    all.push(reduced);
  }
  if (all.reduce((sum, { records }) => sum + records.length, 0) >= plain.length) return undefined;

  for (const view of units.flatMap(({ path }) => path)) delete view.transform;
  return all.flatMap(({ records, encoding, transform, note, beyond }, index) => {
    const own = all.length > 1 ? [{ filter: { field: UNIT_KEY, equal: index } }] : [];
    Object.assign((units[index] as Unit).spec, { encoding, transform: [...own, ...transform] });
    if (note) remarks.notes.add(note);
    if (beyond) {
      remarks.notes.add(LOSS_SENTENCES.beyond(count(beyond, 'point')));
      remarks.countsBeyond = true;
    }
    return all.length > 1 ? records.map((record) => ({ ...record, [UNIT_KEY]: index })) : records;
  });
}

async function reduceUnit(
  given: Unit,
  source: PlainRecords,
  params: JsonObject[],
  { uses, zones }: Setting,
  streamed: Map<string, Promise<PlainRecords>>,
): Promise<Reduced | undefined> {
  const unit = { ...given, encoding: structuredClone(given.encoding) };
  const transforms = structuredClone(transformsOf(unit));
  if (dependsOnPerson(transforms, params) || Object.keys(unit.repeats).length > 0) return undefined;
  const plainOf = (records: Source['records'], needed = uses): Promise<PlainRecords> =>
    PlainRecords.of(new Source(records, zones), needed);

  const firstOther = transforms.findIndex(({ filter, calculate, fold }) => !(filter || calculate || fold));
  const early = transforms.splice(0, firstOther < 0 ? Infinity : firstOther);
  const key = JSON.stringify(early);
  if (early.length > 0 && !streamed.has(key))
    streamed.set(key, streamThrough(source, early, params, uses).then(plainOf));
  let plain = (await streamed.get(key)) ?? source;

  const pooled = transforms.some(({ aggregate }) => aggregate)
    ? await poolByTransform(plain, transforms)
    : await poolByEncoding(plain, unit, transforms);
  if (pooled) plain = await plainOf(pooled, usesOf([{ ...unit, path: [] }], []));
  const result = { encoding: unit.encoding, transform: transforms };
  if (plain.length <= MAX_WHOLE || (pooled && transforms.length > 0)) return { ...result, records: await plain.list() };

  const thinned = transforms.length === 0 ? await thin(plain, unit, Boolean(pooled)) : undefined;
  if (!thinned) return plain.length <= MAX_WHOLE_INTERACTIVE ? { ...result, records: await plain.list() } : undefined;
  const note = `Thinned to ${withSeparators(thinned.rows.length)} of ${withSeparators(plain.length)} points: ${thinned.how}.`;
  return { ...result, records: await plain.list(thinned.rows), note, beyond: thinned.beyond };
}

/** Whether the transforms read a selection or a control, and so must run in the view. */
function dependsOnPerson(transforms: JsonObject[], params: JsonObject[]): boolean {
  const words = new Set<string>();
  eachObject(transforms, (object) => {
    for (const text of Object.values(object).flat()) {
      if (typeof text === 'string') for (const word of text.split(/\W+/)) words.add(word);
    }
  });
  return params.some(({ name, select, bind, expr }) => (select || bind || expr) && words.has(String(name)));
}

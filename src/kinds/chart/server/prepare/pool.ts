// Compiles a chart's aggregates, bins and time units to a grouping, and leaves one record for each group. The chart still
// aggregates those, which changes nothing, so that Vega-Lite stacks, sorts and labels them as it would have.
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import { typeNoun } from '../../../../data/column-info.ts';
import { type CubeCell, cubeOf, piecesOf } from '../../../../data/cube.ts';
import { AGGREGATE_OPERATORS } from '../../../../data/query.ts';
import { GIVEN, POOLED } from '../../types.ts';
import { maxBinsOn } from '../../vega/bins.ts';
import { channelName } from '../../vega/readers.ts';
import { PATHS } from '../../vega/scene.ts';
import { type Channel, channelsOf, markOf, sizeChannel, type Unit, unescaped } from '../../vega/units.ts';
import { canonicalPath, pathTo, stepsOf, withValue } from '../records.ts';
import type { Rows } from '../rows.ts';
import { cannotDo } from '../run-vega.ts';
import { fieldRead, isDatum, nodesIn } from './expressions.ts';
import { type Figure, type Group, type Groups, groupsOf, type Key, keyFor, signKey } from './groups.ts';

const ALIASES: Record<string, string> = { average: 'mean', valid: 'count' };
/** The transforms whose result is the same in whatever order their records come. */
const ORDERLESS = ['filter', 'calculate', 'bin', 'timeUnit', 'fold', 'lookup', 'extent', 'aggregate', 'joinaggregate'];
const FIELD_READ = /\bdatum(?:\.([\w$]+)|\[(['"])(.*?)\2\])/g;
const WHOLE_RECORD = 'datum';
const TOO_MANY_GROUPS = 'it has too many groups';

/** Why a chart needs the rows themselves, in words that follow "since". */
export type Reason = string;

/** What follows the order of the rows, if anything does. Under a linked part's filters, names keep the order that they had. */
type Order = 'of marks' | 'of names' | false;

interface Pooled {
  records: JsonObject[];
  notes: string[];
}

/** A figure with its place in the pooled record. */
interface PlacedFigure extends Figure {
  path: string;
  /** The one key that it is worked out over, if that is not all of them. */
  over?: Key;
}

/** Pools for an aggregate transform, and changes `transforms` to suit. If it cannot, it changes nothing. */
export async function poolByTransform(rows: Rows, unit: Unit, transforms: JsonObject[]): Promise<Pooled | Reason> {
  const at = transforms.findIndex((each) => each.aggregate);
  const [keyMakers, given] = [structuredClone(transforms.slice(0, at)), transforms[at] as JsonObject];
  const other = keyMakers.find((each) => !makesKey(each));
  if (other) return cannotDo(other);
  const keys: (Key | Reason)[] = [];
  for (const field of listOf(given.groupby)) keys.push(await keyThrough(keyMakers, rows, { field }));
  const measures = listOf(given.aggregate).map(objectOf);
  const figures = measures.map(({ op, field }, index) => figureOf(rows, op, field, `$${index}`));
  const needsOrder = drawsInOrder(unit) || transforms.slice(at + 1).some((each) => readsOrder(each, given));
  const pooled = await pool(rows, keys, figures, needsOrder && 'of marks');
  const overPooled = measures.map((each, index) => ({ ...each, op: identityFor(each.op), field: `$${index}` }));
  if (typeof pooled !== 'string') transforms.splice(0, at + 1, ...keyMakers, { ...given, aggregate: overPooled });
  return pooled;
}

/**
 * Pools for an encoding that aggregates or stacks. `keyMakers` are the transforms before it, which may only bin or cut
 * to a time unit. Both are changed to suit. If it cannot pool, it changes nothing.
 */
export async function poolByEncoding(rows: Rows, unit: Unit, keyMakers: JsonObject[]): Promise<Pooled | Reason> {
  const other = keyMakers.find((each) => !makesKey(each));
  if (other) return cannotDo(other);
  if (/^(boxplot|error)/.test(unit.mark)) return `the database cannot work out ${unit.mark} marks`;
  const copy = structuredClone({ mark: unit.spec.mark ?? null, encoding: unit.encoding, keyMakers });
  const channels = channelsOf({ ...unit, encoding: copy.encoding });
  const aggregated = channels.filter(({ def }) => def.aggregate);
  const stacked = aggregated.length === 0 ? stackedChannels(unit, channels) : [];
  // Marks that encode nothing all look the same, except for shapes on a map.
  const areAlike = channels.length === 0 && unit.mark !== 'geoshape';
  if (aggregated.length + stacked.length === 0 && !areAlike) return 'each is a mark of its own';
  if (unit.facets.some(({ def }) => objectOf(def.sort).field)) return 'its facets are sorted by a field';

  const keys: (Key | Reason)[] = [];
  const figures: (PlacedFigure | Reason)[] = [];
  const nextPath = (): string => `$${figures.length}`;
  const keyChannels = channels.filter((each) => !aggregated.includes(each) && !stacked.includes(each));
  for (const { name, def } of keyChannels) {
    const key = await keyThrough(copy.keyMakers, rows, def, maxBinsOn(name));
    keys.push(key);
    if (!isObject(def.sort) || def.sort.encoding || !(def.sort.field || def.sort.op)) continue;
    const op = def.sort.op ?? (/bar|area|arc/.test(unit.mark) ? 'sum' : 'min');
    const figure = figureOf(rows, op, def.sort.field, nextPath());
    if (typeof figure === 'string') return figure;
    if (typeof key === 'string') return key;
    figures.push({ ...figure, over: key });
    def.sort = { ...def.sort, op: 'max', field: figure.path };
  }
  const paths = new Map<string, string>();
  const renamed = new Map<string, string>();
  for (const channel of aggregated) {
    const [{ def }, name] = [channel, channelName(channel)];
    if (!paths.has(name)) {
      paths.set(name, nextPath());
      figures.push(makesKey(def) ? cannotGroup(def) : figureOf(rows, def.aggregate, def.field, nextPath()));
    }
    def[GIVEN] ??= { aggregate: def.aggregate ?? null, field: def.field ?? null };
    const before = nameInRecord(def);
    Object.assign(def, { aggregate: identityFor(def.aggregate), field: paths.get(name), [POOLED]: name });
    renamed.set(before, nameInRecord(def));
  }
  // Vega's aggregate leaves a mark only its keys and its figures, whether or not the records were pooled. But the name
  // of a bin has its extent in it, which pooling writes out.
  const plainKeys = keyChannels.filter(({ def }) => !makesKey(def)).map(({ def }) => canonicalPath(String(def.field)));
  const isKept = (path: string): boolean =>
    aggregated.length > 0
      ? path !== WHOLE_RECORD && !path.startsWith('bin_') && !renamed.has(unescaped(path))
      : plainKeys.includes(path);
  const lacking = redirectReads([copy.mark, copy.encoding], renamed, isKept);
  if (lacking)
    return `a condition or an expression reads "${oneLine(unescaped(lacking), 60)}", which it is not grouped by`;
  if (stacked[0]) {
    const path = canonicalPath(String(stacked[0].def.field));
    figures.push(figureOf(rows, 'sum', path, path));
    // What is under zero is stacked downwards.
    keys.push((await signKey(rows, path)) ?? cannotGroup(stacked[0].def));
  }
  const pooled = await pool(
    rows,
    keys,
    figures,
    drawsInOrder(unit) && (PATHS.includes(unit.mark) ? 'of marks' : 'of names'),
  );
  if (typeof pooled === 'string') return pooled;
  unit.spec = { ...unit.spec, mark: copy.mark };
  unit.encoding = copy.encoding;
  keyMakers.splice(0, Infinity, ...copy.keyMakers);
  return pooled;
}

/** Whether categories, or the points of a line, are drawn in the order of their records. */
function drawsInOrder(unit: Unit): boolean {
  const orders = [markOf(unit).order, objectOf(unit.encoding.order).value];
  const sorts = channelsOf(unit).map(({ def }) => def.sort);
  return [...orders, ...sorts].some((each) => each === null || each === false);
}

/** Whether a transform's result depends on the order of the groups that an aggregate transform has made. */
function readsOrder(transform: JsonObject, aggregate: JsonObject): boolean {
  // Among records that tie, `argmin` and `argmax` take the first.
  const figures = listOf(transform.aggregate ?? transform.joinaggregate);
  if (figures.some((each) => /^(argm..|values)$/.test(String(objectOf(each).op)))) return true;
  if (!transform.window) return !ORDERLESS.some((key) => key in transform);
  const sorted = listOf(transform.sort).map((each) => objectOf(each).field);
  const areRanks = listOf(transform.window).every((each) => /rank$|^cume_dist$/.test(String(objectOf(each).op)));
  const leavesNoTies = listOf(aggregate.groupby).every((key) =>
    [...sorted, ...listOf(transform.groupby)].includes(key),
  );
  return sorted.length === 0 || !(areRanks || leavesNoTies);
}

/**
 * Makes the tests and expressions in `parts` read each figure under the name that Vega-Lite gives it once it is pooled.
 * `renamed` goes from the old names to the new. Gives what they read and the pooled records lack, if there is any.
 */
function redirectReads(
  parts: Json,
  renamed: Map<string, string>,
  isKept: (path: string) => boolean,
): string | undefined {
  const read: string[] = [];
  const redirected = (text: string): string =>
    text.replace(FIELD_READ, (whole, dotted, _, quoted) => {
      const name = renamed.get(dotted ?? quoted);
      return name ? `datum[${JSON.stringify(name)}]` : whole;
    });
  const redirectTest = (test: Json): Json => {
    if (Array.isArray(test)) return test.map(redirectTest);
    if (typeof test === 'string') {
      const expr = redirected(test);
      for (const { node, parent } of nodesIn({ expr }))
        if (isDatum(node) && parent?.type !== 'ConditionalExpression') read.push(fieldRead(parent) ?? WHOLE_RECORD);
      return expr;
    }
    if (!isObject(test)) return test;
    for (const key of ['and', 'or', 'not']) if (test[key] !== undefined) test[key] = redirectTest(test[key]);
    if (test.field === undefined && !test.aggregate) return test;
    const { aggregate: _, ...bare } = test;
    const name = renamed.get(nameInRecord(test));
    read.push(name ?? canonicalPath(nameInRecord(test)));
    return name ? { ...bare, field: name } : test;
  };
  const visit = (value: Json): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (!isObject(value)) return;
    for (const [key, inner] of Object.entries(value)) {
      if (key === 'test' || key === 'expr') value[key] = redirectTest(inner);
      // In these, `datum` is a tick or a label.
      else if (!/^(axis|legend|header)$/.test(key)) visit(inner);
    }
  };
  visit(parts);
  return read.find((path) => !isKept(path) && ![...renamed.values()].includes(path));
}

/** Such as `sum_sales`, where Vega-Lite puts the figure of a channel that aggregates. */
function nameInRecord({ aggregate, field }: JsonObject): string {
  if (aggregate === 'count') return '__count';
  return (aggregate ? `${aggregate}_` : '') + unescaped(String(field));
}

/** The channels of a bar's or a slice's size, if marks that differ in nothing else are drawn end to end. */
function stackedChannels(unit: Unit, channels: Channel[]): Channel[] {
  const { mark, encoding } = unit;
  const size = sizeChannel(unit, channels);
  if (!size || !/^(bar|arc)$/.test(mark) || encoding.x2 || encoding.y2 || encoding.theta2) return [];
  const same = channels.filter(({ def }) => def.field === size.def.field);
  const isLinear = (objectOf(size.def.scale).type ?? 'linear') === 'linear';
  const isStacked = size.def.stack !== null && size.def.stack !== false && isLinear;
  return isStacked && same.every((each) => each === size || each.name === 'tooltip') ? [size, ...same] : [];
}

function makesKey({ bin, timeUnit }: JsonObject): boolean {
  return Boolean(bin || timeUnit);
}

/** A field that a transform bins or cuts to a time unit is grouped by the field that it comes from. */
async function keyThrough(keyMakers: JsonObject[], rows: Rows, def: JsonObject, maxbins = 10): Promise<Key | Reason> {
  const names = ({ as }: JsonObject): Json[] => (Array.isArray(as) ? as : [String(as), `${as}_end`]);
  const path = canonicalPath(String(def.field));
  const maker = keyMakers.find((each) => names(each).some((name) => pathTo(String(name)) === path));
  if (maker && makesKey(def) && def.bin !== 'binned') return cannotGroup(def);
  return (await keyFor(rows, maker ?? def, maker ? 10 : maxbins)) ?? cannotGroup(maker ?? def);
}

function cannotGroup({ field, bin, timeUnit }: JsonObject): Reason {
  return `the database cannot group by ${oneLine(JSON.stringify({ field, bin, timeUnit }), 120)}`;
}

/** A query lacks some aggregates, and gives a chart figures only of numbers. */
function figureOf(rows: Rows, given: Json | undefined, of: Json | undefined, path: string): PlacedFigure | Reason {
  if (given === 'count') return { path, op: 'count' };
  const op = AGGREGATE_OPERATORS.find((each) => each === (ALIASES[String(given)] ?? given));
  const field = rows.fields.get(canonicalPath(String(of)));
  const fits = field && (field.info.type === 'number' || op === 'count' || op === 'distinct');
  if (op && fits) return { path, op, of: canonicalPath(String(of)) };
  const name = Object.keys(objectOf(given))[0] ?? String(given);
  const type = op && field ? `, which is ${typeNoun(field.info.type)}` : '';
  return `the database cannot work out "${oneLine(name, 30)}" of "${oneLine(unescaped(String(of)), 60)}"${type}`;
}

/** The aggregate that Vega runs on pooled records in place of `op`. It must give a lone value back unchanged. */
function identityFor(op: Json | undefined): string {
  return /^(count|valid|distinct)$/.test(String(op)) ? 'sum' : op === 'stdev' ? 'mean' : String(op);
}

/** Adds a cube of the figures to those of `rows.cubing`, and gives its groups with no figures of their own. */
async function cubedGroups(rows: Rows, keys: Key[], figures: PlacedFigure[]): Promise<Groups | undefined> {
  const pieces = figures.flatMap(({ op, of }) => piecesOf({ op })?.map((piece) => ({ op: piece.op, of })) ?? []);
  const found = await groupsOf(rows, keys, [{ op: 'count' }, ...pieces]);
  if (!found) return undefined;
  const indexes = new Map<string, number>();
  const groups: Group[] = [];
  const cells = found.groups.map(({ step = [], figures: [count, ...own], ...group }): CubeCell => {
    const name = JSON.stringify(group.places);
    if (!indexes.has(name)) indexes.set(name, groups.push({ ...group, figures: [] }) - 1);
    return { group: indexes.get(name) as number, step, rows: count as number, pieces: own };
  });
  const cube = cubeOf(figures, groups.length, cells);
  rows.cubing?.runs.push({ keys: figures.map(({ path }) => stepsOf(path)[0] as string), cube });
  return { groups, notes: found.notes };
}

async function pool(
  rows: Rows,
  askedKeys: (Key | Reason)[],
  askedFigures: (PlacedFigure | Reason)[],
  order: Order,
): Promise<Pooled | Reason> {
  const reason = [...askedKeys, ...askedFigures].find((each) => typeof each === 'string');
  if (reason) return reason;
  const [keys, figures] = [askedKeys as Key[], askedFigures as PlacedFigure[]];
  const overAll = figures.filter(({ over }) => !over);
  const found = rows.cubing?.by
    ? await cubedGroups(rows, keys, overAll)
    : await groupsOf(rows, keys, overAll, order !== false);
  if (!found) return TOO_MANY_GROUPS;
  // A cube gives its figures under plain keys, and keeps no order of rows.
  const hasCube = overAll.every(({ op, path }) => piecesOf({ op }) && stepsOf(path).length === 1);
  if (rows.cubing && hasCube && order !== 'of marks') rows.cubing.records += found.groups.length;
  const paths = [...keys, ...overAll].map(({ path }) => stepsOf(path));
  const records = found.groups.map((group) => {
    let record: Json = { [POOLED]: true };
    for (const [at, value] of [...group.values, ...group.figures].entries())
      record = withValue(record, paths[at] as string[], value);
    return record as JsonObject;
  });

  for (const { over, ...figure } of figures) {
    // Under a linked part's filters, the marks stay in the order that they have among all rows.
    if (!over || rows.among) continue;
    const wider = await groupsOf(rows, [over], [figure]);
    if (!wider) return TOO_MANY_GROUPS;
    const byPlace = new Map(wider.groups.map(({ places, figures: [value] }) => [places[0], value]));
    for (const [at, { places }] of found.groups.entries())
      (records[at] as JsonObject)[figure.path] = byPlace.get(places[keys.indexOf(over)]) ?? null;
  }
  return { records, notes: found.notes };
}

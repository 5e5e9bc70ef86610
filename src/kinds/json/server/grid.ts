// Makes a grid of the values at a path. Each row also gets its key, and the fields of the records around it.
import { isObject, type Json, pathTo, type Step } from '../../../base/json.ts';
import { forEachIndex, type Work } from '../../../base/work.ts';
import { CellTable } from '../../../data/cells/cell-table.ts';
import { type Cells, CellsBuilder, cellAt } from '../../../data/cells/cells.ts';
import {
  batched,
  checkTableSize,
  headersOf,
  type NamedCells,
  type RecordColumn,
  recordColumns,
  TooLargeTable,
} from '../../../data/reader/json/record-columns.ts';
import { cautionOnPart } from '../../../data/reader/partial-rows.ts';
import type { Grid } from '../../../data/table-source.ts';
import { eachOf, type HeldJson, isContainer, type Place, wayTo } from '../held-json.ts';
import { find, isNoList, isPlural, itemsOfAll, loneAmong, parsePath } from '../paths.ts';
import { describeValue, pathForModel } from '../sketch.ts';

/** Rows that are arrays of up to this length have a column for each item. */
const MAX_TUPLE_LENGTH = 100;
const LISTS_PER_STEP = 64;
const CUT_KEY = /^(is_?)?truncated$|^has_?(more|next)|^page_?info$/i;

export interface Rows {
  places: Place[];
  /** Each is a member of an object, under a key that is data. */
  areKeyed: boolean;
  /** The depths of the values around a row that the path picked with `[*]`. */
  outer: number[];
}

/**
 * A path to one array or object gives its members. A path to many arrays gives all their items, and one to many other
 * values gives those values.
 */
export function* rowsAt(held: HeldJson, path: string): Work<Rows> {
  const selectors = parsePath(path);
  const found = yield* find(held, selectors);
  const [first] = found;
  const isSingle = !isPlural(selectors);
  if (isSingle && first && !isContainer(first.value)) {
    if (!first.parent) return { places: found, areKeyed: false, outer: [] };
    const what = `${pathForModel(first)} is ${describeValue(held, first.value)}`;
    throw new TypeError(`${what}, so it has no rows. Pass the path of an array or an object.`);
  }
  const endsInEvery = !isSingle && selectors.at(-1)?.name === undefined;
  // If one value of a key is an array, the others are lists of one. The members that `[*]` picks may be unrelated.
  const areLists =
    found.some(({ value }) => Array.isArray(value)) && !(endsInEvery && found.some(({ value }) => isNoList(value)));
  // The items of `prices[*]` are rows even if each is an array, as those of `prices` are.
  const areItems = endsInEvery && typeof first?.step === 'number';
  const spreads = isSingle || (areLists && !areItems);
  const places: Place[] = spreads ? [] : found;
  if (spreads) {
    const isLone = isSingle ? undefined : ((yield* loneAmong(held, found)) ?? isNoList);
    yield* eachOf(itemsOfAll(held, found, isLone), (place) => places.push(place));
  }

  const everyAt = selectors.flatMap(({ name }, depth) => (name === undefined ? [depth] : []));
  const outer = everyAt.filter((depth) => spreads || depth < selectors.length - 1);
  return {
    places,
    areKeyed: (spreads || endsInEvery) && places.some(({ step }) => typeof step === 'string'),
    outer: selectors.some(({ isDeep }) => isDeep) ? [] : outer,
  };
}

export function* gridOf(rows: Rows): Work<Grid & { rows: CellTable }> {
  const { places, areKeyed, outer } = rows;
  const { length } = places;
  const columns = yield* ownColumns(places);
  if (areKeyed) {
    columns.unshift({
      name: 'key',
      otherName: '$key',
      cells: yield* cellsBy(length, (row) => (places[row] as Place).step),
    });
  }
  for (const depth of length > 0 ? outer : []) columns.push(...(yield* outerColumns(rows, depth, columns.length)));
  checkTableSize(length, columns.length);
  const caution = yield* cautionOn(places);
  return {
    headers: headersOf(columns),
    rows: new CellTable(
      columns.map(({ cells }) => cells),
      length,
    ),
    notes: caution ? [caution] : [],
  };
}

/** What stands beside any list on the way to any of the rows may say that it is only a part. */
function* cautionOn(places: Place[]): Work<string | undefined> {
  const seen = new Set<Json>();
  let caution: string | undefined;
  const visit = (row: number): void => {
    for (let each = places[row]?.parent; each && !caution && !seen.has(each.value); each = each.parent) {
      if (!Array.isArray(each.value)) continue;
      seen.add(each.value);
      caution = cautionOnList(each, each.value.length);
    }
  };
  yield* forEachIndex(places.length, visit, LISTS_PER_STEP);
  return caution;
}

function cautionOnList(list: Place, length: number): string | undefined {
  const way = wayTo(list);
  const name = String(way.findLast(({ step }) => typeof step === 'string')?.step ?? '');
  const around = way.map(({ parent }) => parent?.value).reverse();
  const many = around.findIndex((value) => Array.isArray(value) && value.length > 1);
  if (many < 0) return cautionOnPart(around, { name, length });
  // One record among many has fields of its own, such as an order's total, which say nothing of a list in it.
  const record = around[many - 1];
  if (!isObject(record)) return undefined;
  const own = Object.keys(record).filter((key) => key !== name && (key.includes(name) || CUT_KEY.test(key)));
  const beside = [...around.slice(0, many - 1), Object.fromEntries(own.map((key) => [key, record[key]]))];
  const caution = cautionOnPart(beside, { name, length });
  return caution && `${caution} That is said of ${pathForModel(list)}, and may hold for others.`;
}

function* ownColumns(places: Place[]): Work<NamedCells[]> {
  const values: Json[] = [];
  let width = 0;
  yield* eachOf(places, ({ value }) => {
    values.push(value);
    width = Math.max(width, Array.isArray(value) ? value.length : Infinity);
  });
  if (width === 0 || width > MAX_TUPLE_LENGTH) return (yield* recordColumns(batched(values))).columns;
  checkTableSize(values.length, width);
  const columns: NamedCells[] = [];
  for (let index = 0; index < width; index++) {
    const name = pathTo('', index);
    const cells = yield* cellsBy(values.length, (row) => (values[row] as Json[])[index] ?? null);
    columns.push({ name, otherName: name, cells });
  }
  return columns;
}

/**
 * For the rows of `orders[*].lines`: `orders[*]`, which is the order's index, and its fields that are in no list, such as
 * `orders[*].customer.name`.
 */
function* outerColumns({ places, outer }: Rows, depth: number, width: number): Work<NamedCells[]> {
  const steps = wayTo(places[0] as Place, 'path').map(({ step }) => step);
  const name = steps
    .slice(0, depth + 1)
    .reduce<string>((path, step, at) => (outer.includes(at) ? `${path}[*]` : pathTo(path, step)), '');
  const parents: Place[] = [];
  const parentOfRow = new Uint32Array(places.length);
  yield* forEachIndex(places.length, (row) => {
    const parent = wayTo(places[row] as Place, 'path')[depth] as Place;
    if (parent !== parents.at(-1)) parents.push(parent);
    parentOfRow[row] = parents.length - 1;
  });
  const column = function* (path: string, cell: (parent: number) => Json): Work<NamedCells> {
    const cells = yield* cellsBy(places.length, (row) => cell(parentOfRow[row] as number));
    return { name: path, otherName: `$.${path}`, cells };
  };
  const columns = [yield* column(name, (parent) => (parents[parent] as Place).step)];
  const fields = yield* fieldsOf(parents, steps.slice(depth + 1), (count) =>
    checkTableSize(places.length, width + count),
  );
  for (const { keys, cells } of fields) {
    columns.push(yield* column(keys.reduce(pathTo, name), (parent) => cellAt(cells, parent)));
  }
  return columns;
}

/**
 * The fields of the records around the rows, but for the one that leads to the rows. If they are too many for a table,
 * it gives only those that are not nested, or else none.
 */
function* fieldsOf(parents: Place[], wayToRows: Step[], check: (columns: number) => void): Work<RecordColumn[]> {
  const records: Json[] = [];
  yield* eachOf(parents, ({ value }) => records.push(isObject(value) ? value : null));
  const isBeside = ({ keys }: RecordColumn): boolean =>
    keys.length > 0 && !wayToRows.every((step, at) => step === keys[at]);
  for (const depth of [Infinity, 1]) {
    try {
      const fields = (yield* recordColumns(batched(records), { depth, withoutLists: true })).columns.filter(isBeside);
      check(fields.length + 1);
      return fields;
    } catch (error) {
      if (!(error instanceof TooLargeTable)) throw error;
    }
  }
  return [];
}

function* cellsBy(length: number, cellOf: (row: number) => Json): Work<Cells> {
  const builder = new CellsBuilder(length);
  yield* forEachIndex(length, (row) => builder.set(row, cellOf(row)));
  return builder.build(length);
}

// Rows as a grid, with the keys and the fields of the records around them.
import { isObject, type Json } from '../../../base/json.ts';
import { pathTo, type Step } from '../../../base/json-path.ts';
import { forEachIndex, type Work } from '../../../base/work.ts';
import type { Grid } from '../../../data/grid.ts';
import { CellTable } from '../../../data/memory/cell-table.ts';
import { type Cells, CellsBuilder, cellAt } from '../../../data/memory/cells.ts';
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
import { eachOf } from './each-of.ts';
import { type Place, wayTo } from './held-json.ts';
import type { Rows } from './rows.ts';

/** Rows that are arrays of up to this length have a column for each item. */
const MAX_TUPLE_LENGTH = 100;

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
  const caution = cautionOn(rows);
  return {
    headers: headersOf(columns),
    rows: new CellTable(
      columns.map(({ cells }) => cells),
      length,
    ),
    notes: caution ? [caution] : [],
  };
}

/** What stands beside the outermost list on the way to the rows may say that it is only a part. */
function cautionOn({ places: [first] }: Rows): string | undefined {
  const lists = (first ? wayTo(first) : []).flatMap(({ parent, step }) =>
    typeof step === 'number' ? [parent as Place] : [],
  );
  const cautions = lists.map((list) => {
    const way = wayTo(list);
    const around = way.map(({ parent }) => parent?.value).reverse();
    // The fields of one record among many say nothing of the list of them all.
    const isInOneOfMany = around.some((value) => Array.isArray(value) && value.length > 1);
    const name = String(way.findLast(({ step }) => typeof step === 'string')?.step ?? '');
    return isInOneOfMany ? undefined : cautionOnPart(around, { name, length: (list.value as Json[]).length });
  });
  return cautions.findLast(Boolean);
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

/** Those off the way to the rows. If they are too many for a table, only those at the top, or else none. */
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

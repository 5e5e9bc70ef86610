// Rows as a grid. Records inside a row become dotted columns, and arrays and maps stay whole in one cell.
import { isObject, type Json, own } from '../../../base/json.ts';
import { pathTo } from '../../../base/json-path.ts';
import { count } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import type { Grid } from '../../../data/grid.ts';
import { eachOf } from './each-of.ts';
import { type HeldJson, isContainer, type Place, wayTo } from './held-json.ts';
import type { Rows } from './rows.ts';
import { MAX_FIELDS, type Shape, shapeOf } from './shape.ts';

const MAX_CELLS = 50_000_000;
/** Rows that are arrays of up to this length have a column for each item. */
const MAX_TUPLE_LENGTH = 100;

interface Column {
  name: string;
  /** For when another column has that name. */
  otherName: string;
  cell(row: Place, way: Place[]): Json;
}

export function* gridOf(held: HeldJson, { places, areKeyed, outer }: Rows): Work<Grid> {
  const fields = yield* ownColumns(held, places);
  const columns = areKeyed ? [{ name: 'key', otherName: '$key', cell: ({ step }: Place) => step }, ...fields] : fields;
  for (const depth of places.length > 0 ? outer : [])
    columns.push(...(yield* outerColumns(held, places, depth, outer)));
  if (columns.length > 2 * MAX_FIELDS || columns.length * places.length > MAX_CELLS) {
    const size = `${count(places.length, 'row')} of ${count(columns.length, 'column')}`;
    throw new RangeError(`That is too large a table: ${size}. Pass a path to a part of each row, as in items[*].user.`);
  }
  const uses = new Map<string, number>();
  for (const { name } of columns) uses.set(name, (uses.get(name) ?? 0) + 1);
  function* rows(): Generator<Json[]> {
    for (const place of places) {
      const way = outer.length > 0 ? wayTo(place, 'path') : [];
      yield columns.map(({ cell }) => cell(place, way));
    }
  }
  return { headers: columns.map(({ name, otherName }) => (uses.get(name) === 1 ? name : otherName)), rows: rows() };
}

function* ownColumns(held: HeldJson, places: Place[]): Work<Column[]> {
  const shape = yield* shapeOf(held, [places.map(({ value }) => value)], 'rows');
  if (shape.entries) {
    const fault = `These objects have over ${count(MAX_FIELDS, 'key')} between them, which is too many for columns.`;
    throw new RangeError(`${fault} For a row for each key, end the path with one more [*].`);
  }
  const width = shape.items?.most ?? 0;
  if (shape.types.get('array') === shape.count && width > 0 && width <= MAX_TUPLE_LENGTH) {
    return Array.from({ length: width }, (_, index) => {
      const name = pathTo('', index);
      return { name, otherName: name, cell: ({ value }) => (value as Json[])[index] ?? null };
    });
  }
  return fieldColumns(shape, []);
}

function fieldColumns({ types, fields, count: values }: Shape, keys: string[]): Column[] {
  const inner = [...(fields ?? [])].flatMap(([key, field]) => fieldColumns(field, [...keys, key]));
  const isSpread = inner.length > 0;
  if (values === 0 || (isSpread && [...types.keys()].every((type) => type === 'object' || type === 'null')))
    return inner;
  const cell = (row: Place): Json => {
    let value = row.value;
    for (const key of keys) value = isObject(value) ? (own(value, key) ?? null) : null;
    return isSpread && isObject(value) ? null : value;
  };
  const names =
    keys.length > 0
      ? { name: keys.join('.'), otherName: keys.reduce(pathTo, '') }
      : { name: 'value', otherName: '$value' };
  return [{ ...names, cell }, ...inner];
}

/** For the rows of `orders[*].lines`: `orders[*]`, which is the order's index, and its scalars, such as `orders[*].id`. */
function* outerColumns(held: HeldJson, places: Place[], depth: number, outer: number[]): Work<Column[]> {
  const around = (way: Place[]): Place => way[depth] as Place;
  const name = wayTo(places[0] as Place, 'path')
    .slice(0, depth + 1)
    .reduce((path, { step }, at) => (outer.includes(at) ? `${path}[*]` : pathTo(path, step)), '');
  const values: Json[] = [];
  yield* eachOf(places, (place) => {
    const { value } = around(wayTo(place, 'path'));
    if (isContainer(value) && value !== values.at(-1)) values.push(value);
  });
  const { fields = new Map<string, Shape>() } = yield* shapeOf(held, [values], 'cells');
  const scalars = [...fields].filter(([, { types }]) => !types.has('array') && !types.has('object'));
  const column = (path: string, cell: (place: Place) => Json): Column => ({
    name: path,
    otherName: `$.${path}`,
    cell: (_, way) => cell(around(way)),
  });
  return [
    column(name, ({ step }) => step),
    ...scalars.map(([key]) =>
      column(pathTo(name, key), ({ value }) => (isObject(value) ? (own(value, key) ?? null) : null)),
    ),
  ];
}

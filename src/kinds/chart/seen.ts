// Vega draws some things that a person sees as one mark in several pieces: a stack, a box plot, a labelled bar.

import type { Json } from '../../base/json.ts';
import { distinct, TextMap } from '../../base/text-map.ts';
import {
  type DrawnColumn,
  isSeenDespite,
  keyAsSeen,
  type Layer,
  type Loss,
  lossCaveats,
  NEGATIVE_SHARES,
  rowsAsSeen,
  stackKey,
} from './layers.ts';

const FIGURE_NAMES: Record<string, string> = {
  lower_whisker: 'lower whisker',
  upper_whisker: 'upper whisker',
  lower_box: 'q1',
  upper_box: 'q3',
  mid_box: 'median',
  lower: 'lower end',
  upper: 'upper end',
  center: 'centre',
  min: 'min',
  max: 'max',
};
const FIGURE = new RegExp(`^(${Object.keys(FIGURE_NAMES).join('|')})_`);

/** Plain layers with a row for each thing that is seen. */
export function layersAsSeen(layers: readonly Layer[]): Layer[] {
  const seen: Layer[] = [];
  for (const [index, layer] of layers.entries()) {
    const { mark, columns, stack, pieceOf, panel } = layer;
    const named = pieceOf ? columns.map(withFigureName) : columns;
    const whole = withShares({ mark: pieceOf ?? mark, columns: named, rows: rowsAsSeen(layer), stack });
    const next = withoutUnseen(whole, pieceOf ? withLossesOfWhole(layer, layers) : layer);
    const both = panel && layers[index - 1]?.panel === panel ? joined(seen.at(-1) as Layer, next) : undefined;
    seen.splice(both ? -1 : seen.length, 1, both ?? next);
  }
  return seen;
}

/** Sentences on where the drawing does not show what its figures say. `counted` is a loss that has its own note. */
export function caveatsOf(layers: readonly Layer[], counted?: Loss): string[] {
  const losses = layers.flatMap((layer) => [...(layer.losses?.values() ?? [])]);
  const flips = ({ mark, rows, stack }: Layer): boolean =>
    stack !== undefined &&
    (stack.asShares || mark.startsWith('arc')) &&
    rows.some((row) => Number(row[stack.column]) < 0);
  return [
    ...(layers.some(flips) ? [NEGATIVE_SHARES] : []),
    ...(layers.some(hasNoWhole) ? ['The figures of the slices do not add up, so they are not shares of a whole.'] : []),
    ...lossCaveats(losses.filter((loss) => loss !== counted)),
  ];
}

/** Slices cannot be unstacked, so a pie of means is drawn as its author asks. */
export function hasNoWhole({ mark, columns, stack }: Layer): boolean {
  return mark.startsWith('arc') && stack !== undefined && columns[stack.column]?.addsUp === false;
}

/** A box plot with one whisker out of sight is cut off, and is still one mark with all of its figures. */
function withLossesOfWhole(piece: Layer, layers: readonly Layer[]): Layer {
  const pieces = layers.filter(({ pieceOf, panel }) => pieceOf === piece.pieceOf && panel === piece.panel);
  if (pieces.every(({ losses }) => !losses?.size)) return piece;
  const keyOf = ({ columns }: Layer, row: Json[]): string =>
    String(columns.flatMap(({ name }, at) => (FIGURE.test(name) ? [] : JSON.stringify([name, row[at]]))).sort());
  const wholes = new Map<string, Loss | undefined>();
  for (const layer of pieces) {
    for (const row of layer.rows) {
      const [key, loss] = [keyOf(layer, row), layer.losses?.get(row)];
      wholes.set(key, wholes.has(key) && wholes.get(key) !== loss ? 'cut' : loss);
    }
  }
  const losses = new Map(piece.losses);
  for (const row of piece.rows) if (wholes.get(keyOf(piece, row)) === 'cut') losses.set(row, 'cut');
  return { ...piece, losses };
}

/** Gives a test for whether a row of `layer` is a piece of a mark that is seen. `layers` are all of its chart's. */
export function seenTest(layer: Layer, layers: readonly Layer[]): (row: Json[]) => boolean {
  if (!layer.losses?.size) return () => true;
  const { lossOf } = lossesOfMarks(layer.pieceOf ? withLossesOfWhole(layer, layers) : layer);
  return (row) => isSeenDespite(lossOf(row));
}

/** Takes out of `whole` the marks of which no piece is seen. `pieces` is the layer that it was made from. */
function withoutUnseen(whole: Layer, pieces: Layer): Layer {
  if (!pieces.losses?.size) return whole;
  const { lossOf, losses } = lossesOfMarks(pieces);
  return {
    ...whole,
    rows: whole.rows.filter((row) => isSeenDespite(lossOf(row))),
    stack: pieces.stack && { ...pieces.stack, beyond: whole.rows.filter((row) => lossOf(row) === 'beyond') },
    losses,
  };
}

/** A mark is only cut off while any piece of it is seen. `losses` has one row for each mark that has a loss. */
function lossesOfMarks(pieces: Layer): { lossOf(row: Json[]): Loss | undefined; losses: Map<Json[], Loss> } {
  const { stack, columns, losses: lostPieces = new Map<Json[], Loss>() } = pieces;
  const markOf = (row: Json[]): unknown =>
    stack ? JSON.stringify(keyAsSeen(stack, row.slice(0, columns.length))) : row;
  const hasWholePiece = new Set(pieces.rows.filter((row) => !lostPieces.has(row)).map(markOf));
  const lost = new Map<unknown, [Json[], Loss]>();
  for (const [row, loss] of lostPieces) {
    const mark = markOf(row);
    const isPartlySeen = hasWholePiece.has(mark) || lost.get(mark)?.[1] === 'cut';
    lost.set(mark, [row, isPartlySeen ? 'cut' : loss]);
  }
  return { lossOf: (row) => lost.get(markOf(row))?.[1], losses: new Map(lost.values()) };
}

/** A stack that is drawn at one size shows percentages. */
function withShares(layer: Layer): Layer {
  const { columns, rows, stack } = layer;
  if (!stack?.asShares) return layer;
  const keyOf = (row: Json[]): string => JSON.stringify(stackKey(stack, row));
  const sizeOf = (row: Json[]): number => Math.abs(Number(row[stack.column]));
  const totals = new TextMap<number>();
  for (const row of rows) totals.set(keyOf(row), (totals.get(keyOf(row)) ?? 0) + sizeOf(row));
  const share = (row: Json[]): number => Math.round((1e4 * sizeOf(row)) / (totals.get(keyOf(row)) || 1)) / 100;
  const column = {
    ...(columns[stack.column] as DrawnColumn),
    name: 'percent of its stack',
    title: undefined,
    format: undefined,
    addsUp: undefined,
  };
  return { ...layer, columns: [...columns, column], rows: rows.map((row) => [...row, share(row)]) };
}

function withFigureName(column: DrawnColumn): DrawnColumn {
  const name = column.name.replace(FIGURE, (_, figure: string) => `${FIGURE_NAMES[figure]} of `);
  return name === column.name ? column : { ...column, name, title: undefined };
}

/** Two layers as one, with the columns of both. Nothing unless their rows match one to one. */
function joined(one: Layer, other: Layer): Layer | undefined {
  const names = one.columns.map(({ name }) => name).filter((name) => other.columns.some((each) => each.name === name));
  const isUnshared = ({ name, isMeasure }: DrawnColumn): boolean => !isMeasure && !names.includes(name);
  const stacked = other.stack && other.columns[other.stack.column];
  const losesStack = stacked && !(one.stack && names.includes(stacked.name)) && other.rows.length > stacksIn(other);
  if (names.length === 0 || losesStack || (one.columns.some(isUnshared) && other.columns.some(isUnshared)))
    return undefined;
  const keysOf = ({ columns, rows }: Layer): string[] => {
    const places = names.map((name) => columns.findIndex((column) => column.name === name));
    return rows.map((row) => JSON.stringify(places.map((at) => row[at])));
  };
  const keys = distinct(keysOf(one));
  const seconds = new TextMap<Json[]>();
  for (const [index, key] of keysOf(other).entries()) seconds.set(key, other.rows[index] as Json[]);
  const sizes = new Set([one.rows.length, other.rows.length, keys.length, seconds.size]);
  if (sizes.size > 1 || keys.some((key) => !seconds.has(key))) return undefined;
  const isNew = other.columns.map(({ name }) => !one.columns.some((column) => column.name === name));
  return {
    ...one,
    mark: [...new Set([...one.mark.split(' and '), other.mark])].join(' and '),
    columns: [...one.columns, ...other.columns.filter((_, at) => isNew[at])],
    rows: keys.map((key, index) => [
      ...(one.rows[index] as Json[]),
      ...(seconds.get(key) as Json[]).filter((_, at) => isNew[at]),
    ]),
  };
}

function stacksIn({ rows, stack }: Layer): number {
  return distinct(rows.map((row) => JSON.stringify(stack && stackKey(stack, row)))).length;
}

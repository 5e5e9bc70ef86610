// Vega draws some things that a person sees as one mark in several pieces: the parts of a stack, and of a box plot.
import type { Json } from '../../base/json.ts';
import { type DrawnColumn, type Layer, rowsAsSeen } from './layers.ts';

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
  for (const layer of layers) {
    const { mark, columns, stack, pieceOf } = layer;
    const next = { mark: pieceOf ?? mark, columns: pieceOf ? columns.map(renamed) : columns, rows: rowsAsSeen(layer) };
    const both = pieceOf && seen.at(-1)?.mark === pieceOf && joined(seen.at(-1) as Layer, next);
    seen.splice(both ? -1 : seen.length, 1, both || { ...next, stack });
  }
  return seen;
}

function renamed(column: DrawnColumn): DrawnColumn {
  const name = column.name.replace(FIGURE, (_, figure: string) => `${FIGURE_NAMES[figure]} of `);
  return name === column.name ? column : { ...column, name, title: undefined };
}

/** Nothing unless both have one row for each of the same things. */
function joined(one: Layer, other: Layer): Layer | undefined {
  const names = one.columns.filter(({ isMeasure }) => !isMeasure).map(({ name }) => name);
  const byKey = ({ columns, rows }: Layer): Map<string, Json[]> => {
    const places = names.map((name) => columns.findIndex((column) => column.name === name));
    return new Map(rows.map((row) => [JSON.stringify(places.map((at) => row[at])), row]));
  };
  const [firsts, seconds] = [byKey(one), byKey(other)];
  const sizes = new Set([one.rows.length, other.rows.length, firsts.size, seconds.size]);
  if (sizes.size > 1 || [...firsts.keys()].some((key) => !seconds.has(key))) return undefined;
  const isNew = other.columns.map(({ name }) => !one.columns.some((column) => column.name === name));
  return {
    mark: one.mark,
    columns: [...one.columns, ...other.columns.filter((_, at) => isNew[at])],
    rows: [...firsts].map(([key, row]) => [...row, ...(seconds.get(key) as Json[]).filter((_, at) => isNew[at])]),
  };
}

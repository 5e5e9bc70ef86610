// A cube has a part's figures for each step of the chart that the person is brushing. From it the page works out the
// figures for any range of those steps, with no round trip. Only figures that can be put together from their pieces have
// one: counts, sums, means, the least, the greatest, and ratios of those.
import type { Json } from '../base/json.ts';
import type { AggregateOperator, Figure, Term } from './query.ts';
import { withoutNoise } from './values/numbers.ts';

/** A cube with more cells than this would take longer to fetch and add up than a plain question takes. */
export const MAX_CUBE_CELLS = 40_000;

type Cell = number | null;

export interface Cube {
  /** Each step's value for each of the brushed chart's keys, as a grouped answer names it. */
  steps: Json[][];
  /** The figures, without their columns. */
  figures: Figure<never>[];
  /**
   * For each of the part's own groups, its cells end to end. A cell is the index of a step, the number of its rows, and
   * then the `piecesOf` each figure.
   */
  groups: Cell[][];
}

export interface GroupFigures {
  rows: number;
  figures: Cell[];
}

/** What a figure is put together from. Nothing if that cannot be done, as for a median. */
export function piecesOf<Column>({ op, column, per }: Figure<Column>): Term<Column>[] | undefined {
  const ops = PIECES[op];
  const divisor = per ? piecesOf(per) : [];
  return ops && divisor && [...ops.map((each) => ({ op: each, ...(column !== undefined && { column }) })), ...divisor];
}

const PIECES: Partial<Record<AggregateOperator, AggregateOperator[]>> = {
  count: ['count'],
  sum: ['sum'],
  mean: ['sum', 'count'],
  min: ['min'],
  max: ['max'],
};

/** The rows of one of the part's groups that fall in one step. */
export interface CubeCell {
  group: number;
  step: Json[];
  rows: number;
  pieces: Cell[];
}

export function cubeOf(figures: readonly Figure<unknown>[], groupCount: number, cells: Iterable<CubeCell>): Cube {
  const indexes = new Map<string, number>();
  const steps: Json[][] = [];
  const groups = Array.from({ length: groupCount }, (): Cell[] => []);
  for (const { group, step, rows, pieces } of cells) {
    const name = JSON.stringify(step);
    if (!indexes.has(name)) indexes.set(name, steps.push(step) - 1);
    groups[group]?.push(indexes.get(name) as number, rows, ...pieces);
  }
  return { steps, groups, figures: figures.map(({ op, per }) => ({ op, ...(per && { per: { op: per.op } }) })) };
}

/** Each group's figures over the steps that pass the test. */
export function figuresIn({ steps, figures, groups }: Cube, isChosen: (step: Json[]) => boolean): GroupFigures[] {
  const chosen = steps.map(isChosen);
  const ops = ['count', ...figures.flatMap((figure) => piecesOf(figure) ?? []).map(({ op }) => op)];
  return groups.map((cells) => {
    const [rows, ...pieces] = ops.map((op, at) => {
      const values: number[] = [];
      for (let start = 0; start < cells.length; start += ops.length + 1) {
        const value = cells[start + 1 + at] as Cell;
        if (value !== null && chosen[cells[start] as number]) values.push(value);
      }
      return together(op, values);
    });
    const take = (op: AggregateOperator): number => {
      const first = pieces.shift() as number;
      return op === 'mean' ? first / (pieces.shift() as number) : first;
    };
    const values = figures.map(({ op, per }) => (per ? take(op) / take(per.op) : take(op)));
    const round = (value: number, at: number): number => (isPicked(figures[at]) ? value : withoutNoise(value));
    return {
      rows: rows as number,
      figures: values.map((value, at) => (Number.isFinite(value) ? round(value, at) : null)),
    };
  });
}

/** The least and the greatest are cells of the table, and keep all of their digits. */
function isPicked(figure: Figure<never> | undefined): boolean {
  return !figure?.per && (figure?.op === 'min' || figure?.op === 'max');
}

/** NaN where there is no value to give a figure. */
function together(op: string, values: number[]): number {
  if (values.length === 0) return op === 'count' ? 0 : NaN;
  if (op === 'min' || op === 'max') return values.reduce((best, value) => Math[op](best, value));
  const sum = values.reduce((total, value) => total + value);
  return withoutNoise(
    sum,
    values.reduce((size, value) => size + Math.abs(value), 0),
  );
}

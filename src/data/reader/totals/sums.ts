// Checks whether one row's numbers add up others, before the table's columns have types. So a cell such as `1.250` is
// tried under both conventions.
import { inBatches, type Work } from '../../../base/work.ts';
import type { CellTable } from '../../cells/cell-table.ts';
import { type Cells, cellAt } from '../../cells/cells.ts';
import { readNumber } from '../../values/numbers.ts';
import { cellText } from '../../values/text.ts';

const SAMPLE = 100;
/** A table's rows may be added up this many times in all, so that the search takes time in step with its size. */
const MAX_PASSES = 8;
const LEAST_BUDGET = 2_000_000;
/** Each number may have been rounded after it was added, but never by more than this share of the sum. */
const MAX_ROUNDING = 5e-4;
/** Shares that should come to 100% often miss it by a little more. */
const LOOSE_ROUNDING = 0.01;
const LAST_ROWS = 4;
const LEAST_UNNAMED_ROWS = 3;
const LEAST_UNNAMED_SUM = 100;
const MAX_RUNNING_COLUMNS = 10;
const CONVENTIONS = ['american', 'european'] as const;

type Convention = (typeof CONVENTIONS)[number];

export class Sums {
  /** The columns of numbers, but for those that only count the rows. */
  readonly columns: number[];
  readonly #table: CellTable;
  readonly #sample: number[];
  #budget: number;

  constructor(table: CellTable) {
    const { length, columns } = table;
    this.#table = table;
    this.#sample = sampleOf(0, length);
    this.#budget = Math.max(LEAST_BUDGET, MAX_PASSES * length);
    this.columns = [...columns.keys()].filter((column) => this.#hasFigures(columns[column] as Cells));
  }

  get isExhausted(): boolean {
    return this.#budget < 0;
  }

  spend(rows: number): void {
    this.#budget -= rows;
  }

  hasNumber(row: number): boolean {
    return this.columns.some((column) => isNumber(this.#table.columns[column] as Cells, row));
  }

  /** A quick test on a sample of the rows from `from` up to `until`, without those that `isAside`. */
  mayAddUp(row: number, from: number, until: number, isAside: (row: number) => unknown): boolean {
    const others = sampleOf(from, until).filter((other) => !isAside(other));
    this.spend(others.length);
    return this.columns.some((column) => mayBeSum(this.#table.columns[column] as Cells, row, others));
  }

  /**
   * Whether some row is a sum with nothing in its label to show it, as `World` or `Net`: the last or the first row, of
   * all the others, or an early or late row, of those before it. A small sum among the rows is taken for chance.
   */
  *hasUnnamedSum(aside: Uint8Array): Work<boolean> {
    const isAside = (row: number): boolean => aside[row] === 1;
    const [first, last] = [aside.indexOf(0), aside.lastIndexOf(0)];
    const trials: [row: number, from: number, until: number][] = [
      [first, first + 1, last + 1],
      [last, 0, last],
    ];
    if (last > SAMPLE) for (let row = last - LAST_ROWS; row < last; row++) trials.push([row, 0, row]);
    for (const column of this.columns.slice(0, MAX_RUNNING_COLUMNS)) {
      const cells = this.#table.columns[column] as Cells;
      const convention = Number.isNaN(numberAt(cells, first, 'american')) ? 'european' : 'american';
      for (let row = 0, sum = 0; row < Math.min(last, SAMPLE); row++) {
        const number = isAside(row) ? 0 : numberAt(cells, row, convention) || 0;
        const isSmall = Number.isInteger(number) && Math.abs(number) < LEAST_UNNAMED_SUM;
        const isSum = !isSmall && Math.abs(number - sum) < 1e-6;
        if (isSum && !isInEvenSeries(cells, row, convention)) trials.push([row, 0, row]);
        sum += number;
      }
    }
    for (const [row, from, until] of trials) {
      if (
        until - from < LEAST_UNNAMED_ROWS ||
        !this.#standsOut(row, from, until, isAside) ||
        !this.mayAddUp(row, from, until, isAside)
      )
        continue;
      const rows = new Uint32Array(until - from).map((_, place) => from + place);
      if (yield* this.summedColumns(row, aside.includes(1) ? rows.filter((other) => !isAside(other)) : rows))
        return true;
    }
    return false;
  }

  /** Whether one of the row's numbers is larger than any in a sample of the others, so that it is no sum by chance. */
  #standsOut(row: number, from: number, until: number, isAside: (row: number) => boolean): boolean {
    const others = sampleOf(from, until).filter((other) => !isAside(other));
    return this.columns.some((column) => {
      const cells = this.#table.columns[column] as Cells;
      return conventionsOf(cells).some((convention) => {
        const size = Math.abs(numberAt(cells, row, convention));
        return size > 0 && !others.some((other) => Math.abs(numberAt(cells, other, convention)) >= size);
      });
    });
  }

  /** How many of the row's numbers are sums of those rows. None if another is neither a sum nor within their range. */
  *summedColumns(row: number, rows: Uint32Array): Work<number> {
    this.spend(rows.length);
    const sample = sampleOf(0, rows.length).map((place) => rows[place] as number);
    const numbered = this.columns
      .map((column) => this.#table.columns[column] as Cells)
      .filter((cells) => isNumber(cells, row));
    const likely = numbered.filter((cells) => mayBeSum(cells, row, sample));
    let summed = 0;
    for (const cells of new Set([...likely, ...numbered])) {
      if (summed === 0 && !likely.includes(cells)) break;
      const relation = yield* relationTo(cells, row, rows);
      if (relation === 'outside') return 0;
      if (relation === 'sum') summed++;
    }
    return summed;
  }

  #hasFigures(cells: Cells): boolean {
    if (cells.shape) return false;
    const filled = this.#sample.filter((row) => /[\p{L}\d]/u.test(cellText(cellAt(cells, row)).slice(0, 20)));
    if (filled.filter((row) => isNumber(cells, row)).length < Math.max(1, filled.length / 2)) return false;
    const counted = Math.min(cells.length, SAMPLE);
    const counts = (row: number): boolean => numberAt(cells, row, 'american') === numberAt(cells, 0, 'american') + row;
    const isFirst = cells === this.#table.columns[0] && this.#table.columns.length > 1;
    return !((isFirst || counted > 3) && Array.from({ length: counted }, (_, row) => row).every(counts));
  }
}

/** Where the numbers have one sign, a sum of all is no smaller than that of a sample. */
function mayBeSum(cells: Cells, row: number, sample: number[]): boolean {
  return conventionsOf(cells).some((convention) => {
    const size = Math.abs(numberAt(cells, row, convention));
    if (!(size > 0)) return false;
    const numbers = sample.map((other) => numberAt(cells, other, convention) || 0);
    if (numbers.some((number) => number < 0) && numbers.some((number) => number > 0)) return true;
    return size >= Math.abs(numbers.reduce((sofar, number) => sofar + number, 0)) / 2;
  });
}

/** How the row's number stands to those of the other rows. */
function* relationTo(cells: Cells, row: number, rows: Uint32Array): Work<'sum' | 'within' | 'outside'> {
  const decimals = /[.,](\d+)\D*$/.exec(cellText(cellAt(cells, row)))?.[1]?.length ?? 0;
  const half = 0.5 * 10 ** -decimals;
  let isWithin = false;
  for (const convention of conventionsOf(cells)) {
    const stated = numberAt(cells, row, convention);
    if (Number.isNaN(stated)) continue;
    const { sum, least, most, filled } = yield* figuresOf(cells, rows, convention);
    const [gap, size] = [Math.abs(sum - stated), Math.abs(stated)];
    const rounding = Math.min(half * filled, MAX_ROUNDING * size);
    if (stated !== 0 && gap <= Math.max(rounding, 1e-9 * size)) return 'sum';
    const isNear = gap <= Math.min(half * (filled + 1), LOOSE_ROUNDING * size);
    isWithin ||= isNear || filled === 0 || (stated >= least - half && stated <= most + half);
  }
  return isWithin ? 'within' : 'outside';
}

interface Figures {
  sum: number;
  least: number;
  most: number;
  filled: number;
}

function* figuresOf(cells: Cells, rows: Uint32Array, convention: Convention): Work<Figures> {
  const figures = { sum: 0, least: Infinity, most: -Infinity, filled: 0 };
  const add = (from: number, to: number): void => {
    for (let place = from; place < to; place++) {
      const number = numberAt(cells, rows[place] as number, convention);
      if (Number.isNaN(number)) continue;
      figures.sum += number;
      figures.least = Math.min(figures.least, number);
      figures.most = Math.max(figures.most, number);
      figures.filled++;
    }
  };
  yield* inBatches(rows.length, add, 1_024);
  return figures;
}

function sampleOf(from: number, until: number): number[] {
  const size = Math.max(0, Math.min(SAMPLE, until - from));
  return Array.from({ length: size }, (_, turn) => from + Math.floor((turn * (until - from)) / size));
}

function conventionsOf({ dictionary, numerals }: Cells): readonly Convention[] {
  return dictionary?.texts.longest || numerals?.ambiguous.cells ? CONVENTIONS : ['american'];
}

function isNumber(cells: Cells, row: number): boolean {
  return CONVENTIONS.some((convention) => !Number.isNaN(numberAt(cells, row, convention)));
}

function numberAt(cells: Cells, row: number, convention: Convention): number {
  const held = cells.numbers?.[row] ?? NaN;
  const isAsHeld = !cells.numerals?.ambiguous.cells || cells.numerals.hasComma === (convention === 'european');
  if (!Number.isNaN(held) && isAsHeld) return held;
  const cell = cellAt(cells, row);
  if (cell === '') return NaN;
  if (typeof cell === 'number') return cell;
  return typeof cell === 'string' ? (readNumber(cell.replace(/^[*_]+|[*_]+$/g, ''))?.[convention] ?? NaN) : NaN;
}

/** In a series that rises by even steps from zero, the fourth number is always the sum of those before it. */
function isInEvenSeries(cells: Cells, row: number, convention: Parameters<typeof numberAt>[2]): boolean {
  const at = (step: number): number => numberAt(cells, row + step, convention);
  return Math.abs(at(-1) + at(1) - 2 * at(0)) < 1e-6;
}

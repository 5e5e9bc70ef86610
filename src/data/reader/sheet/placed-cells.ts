// Holds the cells of a sheet or an HTML table until all are known, and then gives them as rows.
import type { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { count } from '../../../base/text.ts';
import { readNumber } from '../../values/numbers.ts';

/** A cell that covers several rows or columns. All four bounds are inside it. */
export interface MergedCell {
  top: number;
  left: number;
  bottom: number;
  right: number;
  /** It is known to name its rows, even if it is a number. */
  isLabel?: boolean;
}

/** Turns the two numbers that were kept for a cell into the cell. */
export type CellReader = (value: number, type: number, column: number) => Json;

const BLOCK_LENGTH = 1_024;
const MAX_SPANS = 1_000_000;

/** Outside the heap, since a sheet may have ten million cells. */
class Block {
  length = 0;
  readonly values = new Float64Array(BLOCK_LENGTH);
  readonly rows = new Uint32Array(BLOCK_LENGTH);
  readonly columns = new Uint16Array(BLOCK_LENGTH);
  readonly types = new Uint16Array(BLOCK_LENGTH);
}

/** The room that it takes goes by the cells that are filled, however far apart they are. */
export class PlacedCells {
  readonly spans: MergedCell[] = [];
  /** Once the rows are read: whether a number spans rows, and so is in only the first of them. */
  hasSpannedFigure = false;
  readonly #intake: Intake;
  readonly #blocks: Block[] = [];
  readonly #columns = new Set<number>();

  constructor(intake: Intake) {
    this.#intake = intake;
  }

  get isEmpty(): boolean {
    return this.#blocks.length === 0;
  }

  /** Those that the rows have, in order. */
  get columns(): number[] {
    return [...this.#columns].sort((one, other) => one - other);
  }

  /** Gives the rows this column, even if no cell is in it. */
  keepColumn(column: number): void {
    this.#columns.add(column);
  }

  /** Rows must come in order. `column` and `type` are under 65,536. */
  add(row: number, column: number, value: number, type = 0): void {
    let block = this.#blocks.at(-1);
    if (!block || block.length === BLOCK_LENGTH) {
      block = new Block();
      this.#blocks.push(block);
    }
    const index = block.length++;
    block.values[index] = value;
    block.rows[index] = row;
    block.columns[index] = column;
    block.types[index] = type;
    this.#columns.add(column);
  }

  addSpan(span: MergedCell): void {
    if (this.spans.push(span) > MAX_SPANS)
      this.#intake.fail(`it has more than the limit of ${count(MAX_SPANS, 'merged cell')}`);
  }

  /**
   * Gives the rows once. Empty rows in a run become one, and so do empty columns if `keepsGaps`, since a gap may part
   * two tables. A label is repeated in each row that it spans, and a figure is not, so that it counts once.
   */
  *rows(read: CellReader, keepsGaps: boolean): Generator<Json[]> {
    const { columns } = this;
    const places: number[] = [];
    let [width, before] = [0, columns[0] as number];
    for (const column of columns) {
      if (keepsGaps && column > before + 1) width++;
      places[column] = width++;
      before = column;
    }
    const spans = this.spans.sort((one, other) => one.top - other.top).reverse();
    /** For each place in a row, the last span that covered it, and what that gives its lower rows. */
    const covers: { span: MergedCell; below: Json }[] = [];
    let [lastRow, lastCovered] = [Infinity, -1];
    for (const [row, cells] of this.#filledRows(read, places)) {
      if (row > Math.max(lastRow, lastCovered) + 1) yield [];
      lastRow = row;
      while ((spans.at(-1)?.top ?? Infinity) <= row) {
        const span = spans.pop() as MergedCell;
        lastCovered = Math.max(lastCovered, span.bottom);
        for (let column = span.left; column <= span.right && column < places.length; column++) {
          const place = places[column];
          if (place === undefined) continue;
          const isFirst = column === span.left && span.top === row && span.bottom > row;
          covers[place] = { span, below: isFirst ? this.#repeated(cells[place] ?? null, span, place) : null };
        }
      }
      for (let place = 0; row <= lastCovered && place < covers.length; place++) {
        const cover = covers[place];
        if (!cover || row > cover.span.bottom || (row === cover.span.top && place === places[cover.span.left]))
          continue;
        // A workbook may keep values under a merged cell, which nobody sees.
        if (cover.below !== null || place < cells.length) put(cells, place, cover.below);
      }
      yield cells;
    }
  }

  *#filledRows(read: CellReader, places: number[]): Generator<[number, Json[]]> {
    let row = -1;
    let cells: Json[] = [];
    for (let block = this.#blocks.shift(); block; block = this.#blocks.shift()) {
      for (let index = 0; index < block.length; index++) {
        if (block.rows[index] !== row) {
          if (cells.length > 0) yield [row, cells];
          row = block.rows[index] as number;
          cells = [];
        }
        const column = block.columns[index] as number;
        put(cells, places[column] as number, read(block.values[index] as number, block.types[index] as number, column));
      }
    }
    if (cells.length > 0) yield [row, cells];
  }

  #repeated(cell: Json, { isLabel }: MergedCell, place: number): Json {
    const isNumber = typeof cell === 'number' || (typeof cell === 'string' && readNumber(cell) !== undefined);
    const isCodeOrYear = /^0\d/.test(String(cell)) || (place === 0 && /^(19|20)\d\d$/.test(String(cell)));
    if (!isNumber || isLabel || isCodeOrYear) return cell;
    this.hasSpannedFigure = true;
    return null;
  }
}

export const SPANNED_FIGURE = 'A number that spans several rows is only in the first of them, so that it counts once.';

function put(cells: Json[], place: number, cell: Json): void {
  while (cells.length < place) cells.push(null);
  cells[place] = cell;
}

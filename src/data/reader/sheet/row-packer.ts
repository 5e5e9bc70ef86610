// Fits a table's rows to its columns, and packs them as they come.
import { type Intake, SLOT_BYTES } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { CellTable, PackedRows } from '../../cells/cell-table.ts';
import { type Cells, CellsBuilder, cellAt } from '../../cells/cells.ts';
import { checkTableSize, checkTextBytes, MAX_ROWS } from '../../cells/rows-reader.ts';
import { cellText } from '../../values/text.ts';
import { type TableShape, withCaution } from '../shape.ts';
import { fullLength, type Layout, nameAt } from './layout.ts';
import { isFilled, kindOf, type Lines } from './lines.ts';

const MANY_CELLS = 50_000;
/** Room is taken for at most this many times the rows so far, since the rest of a text may be other tables. */
const MAX_GROWTH = 30;

export class RowPacker {
  readonly #lines: Lines;
  readonly #layout: Layout;
  readonly #intake: Intake;
  readonly #sizeBefore: number;
  readonly #width: number;
  readonly #length: number;
  readonly #builders: CellsBuilder[];
  /** What rows have beyond the last column. */
  #beyond: CellsBuilder | undefined;
  #waiting: Json[][] = [];
  #packed = 0;
  #unevenRows = 0;
  #firstUnevenRow = '';

  constructor(lines: Lines, layout: Layout, intake: Intake) {
    checkTableSize(0, layout.names.length, intake);
    this.#lines = lines;
    this.#layout = layout;
    this.#intake = intake;
    this.#sizeBefore = intake.size;
    this.#width = layout.names.length;
    this.#length = fullLength(layout);
    this.#builders = layout.names.map(() => new CellsBuilder(0));
  }

  /** The row waits for the next `pack`. */
  add(given: Json[]): void {
    this.#waiting.push(given.length === this.#width ? given : this.#fitted(given));
  }

  /** A column at a time, since its cells take the same way through the builder and find its texts in the cache. */
  pack(): void {
    const [rows, first, intake] = [this.#waiting, this.#packed, this.#intake];
    this.#waiting = [];
    this.#packed += rows.length;
    checkTableSize(this.#packed, this.#width, intake);
    // A table that is this long most likely takes the rest of its text.
    const expected =
      this.#packed * this.#width > MANY_CELLS
        ? Math.min(this.#packed * MAX_GROWTH, MAX_ROWS, this.#packed + Math.ceil(1.02 * this.#lines.rowsLeft))
        : 0;
    let textBytes = 0;
    for (const [column, builder] of this.#builders.entries()) {
      builder.expect(expected);
      intake.spend(packColumn(rows, column, builder, first, this.#lines) + SLOT_BYTES * rows.length);
      textBytes += builder.textBytes;
    }
    checkTextBytes(textBytes, intake);
  }

  /** One table, unless several stand side by side. A column with neither a name nor a cell is left out. */
  *build(): Work<TableShape[]> {
    const { names } = this.#layout;
    const groups: Column[][] = [[]];
    for (let column = 0; column <= this.#width; column++) {
      const cells = (this.#builders[column] ?? this.#beyond)?.build(this.#packed);
      if (cells && (names[column] || !isEmpty(cells))) groups.at(-1)?.push({ header: nameAt(names, column), cells });
      else groups.push([]);
      yield;
    }
    const filled = groups.filter((group) => group.length > 0);
    const tables = yield* sideBySide(filled, this.#packed, this.#intake.size - this.#sizeBefore);
    if (this.#unevenRows === 0) return tables;
    const rows = `${count(this.#unevenRows, 'row has', 'rows have')} more or fewer cells than the header`;
    return tables.map((table) =>
      withCaution(table, `${rows}, so some may be in the wrong column (${this.#firstUnevenRow}).`),
    );
  }

  #noteUneven(row: Json[]): void {
    if (this.#unevenRows++ === 0) this.#firstUnevenRow = oneLine(row.join(this.#lines.delimiter).trim(), 40);
  }

  /** The row with a cell for each column. A short one that starts with words in place of a figure may be half a row. */
  #fitted(given: Json[]): Json[] {
    const [width, { delimiter }] = [this.#width, this.#lines];
    let row = given;
    if (
      delimiter &&
      row.length > 1 &&
      row.length < width &&
      this.#layout.figures[0] &&
      kindOf(String(row[0]).trim()) === 'word'
    ) {
      this.#noteUneven(row);
    }
    if (row.length > width && row.findLastIndex(isFilled) >= width) {
      if (delimiter && row.length > this.#length) {
        this.#noteUneven(row);
        row = rejoined(row as string[], row.length - this.#length, delimiter, this.#layout.figures);
      }
      const beyond = row.slice(width).filter(isFilled);
      if (beyond.length > 0) {
        const text = beyond.map((cell) => cellText(cell).trim()).join(', ');
        this.#intake.spend(text.length);
        this.#beyond ??= new CellsBuilder(0);
        this.#beyond.setText(this.#packed + this.#waiting.length, text);
      }
    }
    const fitted = row.slice(0, width);
    while (fitted.length < width) fitted.push(delimiter ? '' : null);
    return fitted;
  }
}

/** Gives the characters of the column's texts. This runs for tens of millions of cells. */
function packColumn(rows: Json[][], column: number, builder: CellsBuilder, first: number, lines: Lines): number {
  let characters = 0;
  for (let index = 0; index < rows.length; index++) {
    const cell = (rows[index] as Json[])[column] ?? null;
    if (typeof cell === 'string') {
      builder.setText(first + index, lines.trimmed(cell));
      characters += cell.length;
    } else builder.set(first + index, cell);
  }
  return characters;
}

/**
 * A row that has too many cells most often has a delimiter inside one of them that was not quoted. That cell is put
 * together again if the figures then stand in their columns. Otherwise the row stays as it is.
 */
function rejoined(row: string[], excess: number, delimiter: string, figures: boolean[]): string[] {
  const misfits = (cells: string[]): number =>
    figures.filter((isFigure, column) => isFigure && kindOf(cells[column]?.trim() ?? '') === 'word').length;
  let [best, bestScore] = [row, -2 * misfits(row)];
  for (let column = 0; column < Math.min(figures.length, 100); column++) {
    const pieces = row.slice(column, column + excess + 1);
    const cell = pieces.join(delimiter);
    const readsWell = figures[column]
      ? /^\D{0,4}\d{1,3}(,\d{3})+(\.\d+)?\D{0,4}$/.test(cell)
      : pieces.slice(1).every((piece) => /^ \D/.test(piece));
    if (figures[column] && !readsWell) continue;
    const joined = row.toSpliced(column, excess + 1, cell);
    const score = -2 * misfits(joined) + (readsWell ? 1 : 0);
    if (score > bestScore) [best, bestScore] = [joined, score];
  }
  return best;
}

function isEmpty({ held, dictionary }: Cells): boolean {
  return held === 0 && (dictionary?.texts.longest ?? 0) === 0;
}

export interface Column {
  header: string;
  cells: Cells;
}

/** Further up than this, the end of a group of columns is not looked for. */
const MAX_EMPTY_CELLS = 200_000;

/**
 * Groups of columns with empty ones between them are tables of their own if each has its own labels, and they end at
 * different rows. Otherwise the empty columns only space one table out.
 */
function* sideBySide(groups: Column[][], length: number, size: number): Work<TableShape[]> {
  const tableOf = (columns: Column[], cells: CellTable, share: number): TableShape => ({
    kind: 'table',
    headers: columns.map(({ header }) => header),
    rows: new PackedRows(cells, Math.ceil(size * share)),
  });
  const cellsOf = (columns: Column[]): CellTable =>
    new CellTable(
      columns.map(({ cells }) => cells),
      length,
    );
  const hasLabels = (group: Column[], index: number): boolean =>
    group.length > 1 &&
    (index === 0 || group.some(({ cells }) => cells.shape || kindOf(cellText(cellAt(cells, 0))) === 'word'));
  const ends = groups.length > 1 && groups.every(hasLabels) ? groups.map((group) => endOf(group, length)) : [];
  if (new Set(ends).size < 2) return [tableOf(groups.flat(), cellsOf(groups.flat()), 1)];
  const tables: TableShape[] = [];
  for (const [index, group] of groups.entries()) {
    tables.push(tableOf(group, yield* cellsOf(group).only((row) => row < (ends[index] as number)), 1 / groups.length));
  }
  return tables;
}

function endOf(group: Column[], length: number): number {
  let end = length;
  const least = Math.max(0, length - MAX_EMPTY_CELLS / group.length);
  while (end > least && group.every(({ cells }) => cellText(cellAt(cells, end - 1)) === '')) end--;
  return end;
}

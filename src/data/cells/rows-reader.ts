// Takes in an author's rows or records, within the limits on a table's size.
import { type Fields, type Intake, isRecord, jsonForm, SLOT_BYTES } from '../../base/intake.ts';
import type { Json } from '../../base/json.ts';
import { lazy } from '../../base/kept.ts';
import { MAX_RESULT_BYTES, MIB } from '../../base/limits.ts';
import { heapLimit } from '../../base/memory.ts';
import { count } from '../../base/text.ts';
import { TextMap } from '../../base/text-map.ts';
import { CellTable } from './cell-table.ts';
import { CellsBuilder } from './cells.ts';

export const MAX_ROWS = 5_000_000;
export const MAX_COLUMNS = 16_384;
const DATE_LENGTH = 24;

/** JavaScript lists keys such as 2023 first, wherever they were written. They nearly always follow a name. */
export function byKeyOrder(key: string, other: string): number {
  const rank = (each: string): number => Number(/^(0|[1-9]\d{0,8})$/.test(each));
  return rank(key) - rank(other) || (rank(key) && Number(key) - Number(other));
}

/** Checks an author's rows and packs them by column. It runs for millions of cells, so plain ones skip the intake. */
export class RowsReader {
  readonly headers: string[] = [];
  readonly #intake: Intake;
  readonly #expected: number;
  readonly #builders: CellsBuilder[] = [];
  readonly #columns = new TextMap<number>();
  #length = 0;

  /** `expected` is the number of rows, or 0 if that is not known. */
  constructor(headers: readonly string[], expected: number, intake: Intake) {
    this.#intake = intake;
    this.#expected = expected;
    checkTableSize(expected, headers.length, this.#intake);
    for (const header of headers) this.#addColumn(header);
  }

  get length(): number {
    return this.#length;
  }

  /** What the texts so far take on the heap. */
  get textBytes(): number {
    return this.#builders.reduce((sum, { textBytes }) => sum + textBytes, 0);
  }

  /** An array, or an object that is read by the headers as long as that loses nothing. */
  addRow(given: unknown): void {
    const row = jsonForm(given, this.#length);
    const cells = Array.isArray(row) && row.length === this.headers.length ? row : this.#otherRow(row);
    let size = 0;
    for (let column = 0; column < cells.length; column++) size += this.#addCell(column, cells[column], column);
    this.#endRow(size);
  }

  /** A key that is new adds a column. As in `JSON.stringify`, only own enumerable keys count. */
  addRecord(given: unknown): void {
    const index = this.#length;
    const record = jsonForm(given, index);
    if (!isRecord(record)) {
      this.#intake.at(index, () => this.#intake.expected(`row ${index + 1} to be an object`, record));
    }
    let [size, column] = [0, 0];
    for (const key in record as Fields) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 compiles this form away inside for-in, and not Object.hasOwn.
      if (!Object.prototype.hasOwnProperty.call(record, key)) continue;
      if (this.headers[column] !== key) column = this.#columns.get(key) ?? this.#addColumn(key);
      size += this.#addCell(column++, (record as Fields)[key], key);
    }
    this.#endRow(size);
  }

  /** The columns at these indexes, in this order. */
  build(order: readonly number[] = [...this.headers.keys()]): CellTable {
    const columns = order.map((index) => (this.#builders[index] as CellsBuilder).build(this.#length));
    return new CellTable(columns, this.#length);
  }

  buildFromRecords(): { headers: string[]; rows: CellTable } {
    const { headers } = this;
    const order = [...headers.keys()].sort((one, other) =>
      byKeyOrder(headers[one] as string, headers[other] as string),
    );
    return { headers: order.map((index) => headers[index] as string), rows: this.build(order) };
  }

  #addColumn(header: string): number {
    checkTableSize(Math.max(this.#expected, this.#length + 1), this.headers.length + 1, this.#intake);
    this.#intake.spend(SLOT_BYTES * this.#length);
    this.#columns.set(header, this.headers.length);
    this.#builders.push(new CellsBuilder(this.#expected));
    return this.headers.push(header) - 1;
  }

  /** Gives the characters that the cell counts for, unless the intake has counted them. */
  #addCell(column: number, cell: unknown, place: string | number): number {
    const builder = this.#builders[column] as CellsBuilder;
    const row = this.#length;
    if (typeof cell === 'string') {
      builder.setText(row, cell);
      return cell.length;
    }
    if (Number.isFinite(cell) || typeof cell === 'boolean') builder.set(row, cell as number | boolean);
    else if (typeof cell === 'bigint' && Number.isSafeInteger(Number(cell))) builder.set(row, Number(cell));
    else if (cell instanceof Date && cell.toJSON === Date.prototype.toJSON && !Number.isNaN(cell.getTime())) {
      builder.setDate(row, cell);
      return DATE_LENGTH;
    } else if (cell != null) builder.set(row, this.#otherCell(column, cell, place));
    return 0;
  }

  #otherCell(column: number, cell: unknown, place: string | number): Json {
    const intake = this.#intake;
    // A cell's key is its header. A date is left to the intake, which refuses an invalid one.
    const form = cell instanceof Date ? cell : jsonForm(cell, this.headers[column]);
    return intake.at(this.#length, () => intake.at(place, () => intake.json(form)));
  }

  #otherRow(row: unknown): unknown[] {
    const [intake, { headers }, number] = [this.#intake, this, this.#length + 1];
    return intake.at(this.#length, () => {
      if (Array.isArray(row))
        return intake.fail(`row ${number} has ${count(row.length, 'cell')}, not ${headers.length}`);
      if (!isRecord(row)) return intake.expected(`row ${number} to be an array`, row);
      const unknown = Object.keys(row).find((key) => !this.#columns.has(key));
      if (unknown !== undefined) intake.at(unknown, () => intake.fail(`row ${number} has a key that is not a header`));
      return headers.map((key) => (Object.prototype.propertyIsEnumerable.call(row, key) ? row[key] : null));
    });
  }

  #endRow(characters: number): void {
    checkTableSize(++this.#length, this.headers.length, this.#intake);
    this.#intake.spend(characters + SLOT_BYTES * this.headers.length);
  }
}

export function checkTableSize(rows: number, columns: number, intake: Intake): void {
  if (rows > MAX_ROWS) intake.fail(`it has more than the limit of ${count(MAX_ROWS, 'row')}`);
  if (columns > MAX_COLUMNS) intake.fail(`it has more than the limit of ${count(MAX_COLUMNS, 'column')}`);
  if (rows * columns * SLOT_BYTES > MAX_RESULT_BYTES) intake.spend(Infinity);
}

const textRoom = lazy(() => heapLimit() / 3);

/** Unlike an array, a cursor or a file can be larger than the heap. */
export function checkTextBytes(bytes: number, intake: Intake): void {
  const room = textRoom();
  if (bytes > room) intake.fail(`its text takes over ${Math.round(room / MIB)} MiB, a third of the heap`);
}

import type { Json } from '../../base/json.ts';
import { TextIndex } from './text-index.ts';
import { TextList } from './text-list.ts';
import { TimeShape } from './time-shape.ts';

/** A typed array with its buffer, besides its items. */
export const ARRAY_BYTES = 200;
const CELLS_BYTES = 100;
const SHAPE_BYTES = 600;
const TRIED_ROWS = 64;
/** The instants that `toISOString` writes with a year of four digits. */
const [FIRST_INSTANT, LAST_INSTANT] = [-62_167_219_200_000, 253_402_300_799_999];

/** Each distinct text once, and for each row the code of its text. Code 0 is for a row that has none. */
export interface Dictionary {
  codes: Uint32Array;
  texts: TextList;
  /** The codes whose text is the JSON of a cell that is not a string. */
  jsonCodes: Uint8Array;
}

/** One column's cells, exactly as they were given, before anything is worked out about them. */
export interface Cells {
  length: number;
  /** The cells that are numbers or, with a `shape`, the clocks of those that are times of that shape. Else NaN. */
  numbers: Float64Array | undefined;
  shape: TimeShape | undefined;
  /** How many of `numbers` are not NaN. */
  held: number;
  /** All other cells but null. */
  dictionary: Dictionary | undefined;
  bytes: number;
  /** What the cells take as items of rows. */
  unpackedBytes: number;
}

export function cellAt({ numbers, shape, dictionary }: Cells, row: number): Json {
  const code = dictionary?.codes[row];
  if (dictionary && code) return entryAt(dictionary, code);
  const number = numbers?.[row] ?? NaN;
  if (Number.isNaN(number)) return null;
  return shape ? shape.write(number) : number;
}

function entryAt({ texts, jsonCodes }: Dictionary, code: number): Json {
  const text = texts.at(code);
  return jsonCodes[code] ? JSON.parse(text) : text;
}

/** How many of a dictionary's texts can be worked on in one step. */
export function textsPerStep({ texts }: Dictionary): number {
  return Math.max(1, Math.min(256, Math.floor(50_000 / texts.longest)));
}

/** Gathers a column's cells in the order of their rows. A row that gets no cell is null. */
export class CellsBuilder {
  readonly #expected: number;
  #numbers: Float64Array | undefined;
  #shape: TimeShape | undefined;
  #codes: Uint32Array | undefined;
  #texts: TextList | undefined;
  #strings: TextIndex | undefined;
  #others: TextIndex | undefined;
  readonly #jsonCodes: number[] = [];
  #held = 0;
  /** How many cells would be a time's text or a boxed number in rows. */
  #boxed = 0;
  /** What the cells that are objects would take in rows. */
  #objectBytes = 0;

  constructor(expectedRows: number) {
    this.#expected = expectedRows;
  }

  /** What the texts so far take on the heap. */
  get textBytes(): number {
    return this.#texts?.heapBytes ?? 0;
  }

  set(row: number, cell: Json): void {
    if (typeof cell === 'string') this.setText(row, cell);
    else if (typeof cell === 'number' && !this.#shape) this.#setNumber(row, cell);
    else if (typeof cell === 'boolean') this.#setJson(row, cell ? 'true' : 'false');
    else if (cell !== null) this.#setJson(row, JSON.stringify(cell));
  }

  setText(row: number, text: string): void {
    // Only a column's first cells are tried for a shape.
    if (!this.#numbers && (!this.#codes || row < TRIED_ROWS)) this.#shape = TimeShape.of(text);
    const clock = this.#shape ? this.#shape.read(text) : NaN;
    if (Number.isNaN(clock)) this.setEntry(row, text);
    else this.#setNumber(row, clock);
  }

  /** As the ISO text of a valid date. */
  setDate(row: number, date: Date): void {
    const instant = date.getTime();
    if (this.#shape?.fitsDates && instant >= FIRST_INSTANT && instant <= LAST_INSTANT) this.#setNumber(row, instant);
    else this.setText(row, date.toISOString());
  }

  /** Puts text in the dictionary, whatever it looks like. */
  setEntry(row: number, text: string): void {
    this.#strings ??= this.#newIndex();
    this.#setCode(row, this.#strings.indexOf(text));
  }

  build(length: number): Cells {
    const [shape, texts] = [this.#shape, this.#texts?.close()];
    const numbers = this.#numbers && withLength(this.#numbers, length);
    const jsonCodes = new Uint8Array(texts?.length ?? 0);
    for (const code of this.#jsonCodes) jsonCodes[code] = 1;
    const dictionary = texts && { codes: withLength(this.#codes as Uint32Array, length), texts, jsonCodes };
    const bytes =
      CELLS_BYTES +
      (shape ? SHAPE_BYTES : 0) +
      (numbers ? ARRAY_BYTES + 8 * length : 0) +
      (texts ? 4 * ARRAY_BYTES + 4 * length + 5 * texts.length + texts.heapBytes : 0);
    const loose =
      (shape ? 40 : 16) * this.#boxed + this.#objectBytes + (texts ? 20 * (texts.length - 1) + texts.heapBytes : 0);
    return { length, numbers, shape, held: this.#held, dictionary, bytes, unpackedBytes: 8 * length + loose };
  }

  #newIndex(): TextIndex {
    this.#texts ??= new TextList();
    if (this.#texts.length === 0) this.#texts.add('');
    return new TextIndex(this.#texts);
  }

  #setJson(row: number, json: string): void {
    this.#others ??= this.#newIndex();
    const known = this.#texts?.length ?? 0;
    const code = this.#others.indexOf(json);
    if (code >= known) this.#jsonCodes.push(code);
    if (json.length > 'false'.length) this.#objectBytes += 24 + 2 * json.length;
    this.#setCode(row, code);
  }

  #setNumber(row: number, number: number): void {
    if (!this.#numbers || row >= this.#numbers.length) {
      this.#numbers = withLength(this.#numbers ?? new Float64Array(), this.#lengthFor(row));
    }
    this.#numbers[row] = number;
    this.#held++;
    if ((number | 0) !== number) this.#boxed++;
  }

  #setCode(row: number, code: number): void {
    if (!this.#codes || row >= this.#codes.length) {
      this.#codes = withLength(this.#codes ?? new Uint32Array(), this.#lengthFor(row));
    }
    this.#codes[row] = code;
  }

  #lengthFor(row: number): number {
    return row < this.#expected ? this.#expected : 2 * row + 2;
  }
}

/** Cut, or filled up with what stands for no cell. */
function withLength<Items extends Float64Array | Uint32Array>(items: Items, length: number): Items {
  if (items.length >= length) return (items.length === length ? items : items.slice(0, length)) as Items;
  const longer = items instanceof Float64Array ? new Float64Array(length).fill(NaN) : new Uint32Array(length);
  longer.set(items);
  return longer as Items;
}

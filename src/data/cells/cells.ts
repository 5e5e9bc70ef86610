// Packs one column's cells into typed arrays, from which each comes back exactly as it was given. Numbers go into one
// array. So does text that can be written again from a number, such as `12.50` or an ISO time. Every other distinct
// cell goes once into a dictionary.
import type { Json } from '../../base/json.ts';
import { keepCompiled } from '../../base/packed.ts';
import { forEachIndex, type Work } from '../../base/work.ts';
import { isBlank } from '../values/text.ts';
import { NumeralShape } from './numeral-shape.ts';
import { TextIndex } from './text-index.ts';
import { TextList } from './text-list.ts';
import { TimeShape } from './time-shape.ts';

/** A typed array with its buffer, besides its items. */
export const ARRAY_BYTES = 200;
const CELLS_BYTES = 100;
const SHAPE_BYTES = 600;
/** A column with more distinct texts than this before its first time or numeral keeps those in its dictionary too. */
const MAX_TEXTS_BEFORE_SHAPE = 16;
/** Within so many rows, so many distinct texts beside few numerals show that a column is not one of numerals. */
const [EARLY_ROWS, MANY_TEXTS] = [4_096, 256];
/** The instants that `toISOString` writes with a year of four digits. */
const [FIRST_INSTANT, LAST_INSTANT] = [-62_167_219_200_000, 253_402_300_799_999];

const NINE = 57;
const LEADING_ZERO = /^0\d+$/;
const NO_NUMBERS = new Float64Array();
const NO_CODES = new Uint32Array();

/** Each distinct text once, and for each row the code of its text. Code 0 is for a row that has none. */
export interface Dictionary {
  codes: Uint32Array;
  texts: TextList;
  /** The codes whose text is the JSON of a cell that is not a string. */
  jsonCodes: Uint8Array;
  /** The codes whose text is empty in a column of any type. */
  blankCodes: readonly number[];
}

/** One column's cells, exactly as they were given, before anything is worked out about them. */
export interface Cells {
  length: number;
  /**
   * The cells that are numbers. With a `shape` it has the clocks of the times of that shape instead, and with `numerals`
   * the numbers that are text of that shape. NaN for any other cell.
   */
  numbers: Float64Array | undefined;
  shape: TimeShape | undefined;
  numerals: NumeralShape | undefined;
  /** How many of `numbers` are not NaN. */
  held: number;
  /** All other cells but null. */
  dictionary: Dictionary | undefined;
  bytes: number;
  /** What the cells take as items of rows. */
  unpackedBytes: number;
}

export function cellAt({ numbers, shape, numerals, dictionary }: Cells, row: number): Json {
  const code = dictionary?.codes[row];
  if (dictionary && code) return entryAt(dictionary, code);
  const number = numbers?.[row] ?? NaN;
  if (Number.isNaN(number)) return null;
  return (shape ?? numerals)?.write(number) ?? number;
}

function entryAt({ texts, jsonCodes }: Dictionary, code: number): Json {
  const text = texts.at(code);
  return jsonCodes[code] ? JSON.parse(text) : text;
}

/**
 * The same cells with all of them in the dictionary, as text. With `keepsJson`, a cell that is no string is still known
 * for that, so that no convention is applied to a number.
 */
export function* asDictionary(cells: Cells, keepsJson: boolean): Work<Cells> {
  const builder = new CellsBuilder(cells.length);
  const { dictionary } = cells;
  yield* forEachIndex(cells.length, (row) => {
    const code = dictionary?.codes[row];
    const cell = code ? dictionary.texts.at(code) : cellAt(cells, row);
    const isJson = code ? dictionary.jsonCodes[code] === 1 : typeof cell === 'number';
    if (isJson && keepsJson) builder.setJson(row, String(cell));
    else if (cell !== null) builder.setEntry(row, String(cell));
  });
  return builder.build(cells.length);
}

/** How many of a dictionary's texts can be worked on in one step. */
export function textsPerStep({ texts }: Dictionary): number {
  return Math.max(1, Math.min(256, Math.floor(50_000 / texts.longest)));
}

/** Gathers a column's cells in the order of their rows. A row that gets no cell is null. */
export class CellsBuilder {
  #expected: number;
  #numbers = NO_NUMBERS;
  #shape: TimeShape | undefined;
  #numerals: NumeralShape | undefined;
  #codes = NO_CODES;
  /** The code of the empty string, or 0 until a cell has it. */
  #emptyCode = 0;
  #texts: TextList | undefined;
  #strings: TextIndex | undefined;
  #others: TextIndex | undefined;
  readonly #jsonCodes: number[] = [];
  #mayHaveShape = true;
  /** The texts that turned out to have no shape. */
  readonly #tried = new Set<string>();
  readonly #blankCodes: number[] = [];
  /** The highest code that a string has had. */
  #lastCode = 0;
  #held = 0;
  /** How many cells would be a boxed number in rows. */
  #boxed = 0;
  /** What the cells that are objects would take in rows. */
  #objectBytes = 0;

  constructor(expectedRows: number) {
    this.#expected = expectedRows;
  }

  /** Room for this many rows is taken at once when the cells next outgrow theirs. */
  expect(rows: number): void {
    this.#expected = rows;
  }

  /** What the texts so far take on the heap. */
  get textBytes(): number {
    return this.#texts?.heapBytes ?? 0;
  }

  set(row: number, cell: Json): void {
    if (typeof cell === 'string') this.setText(row, cell);
    else if (typeof cell === 'number' && !this.#shape && !this.#numerals) this.#setNumber(row, cell);
    else if (typeof cell === 'boolean') this.setJson(row, cell ? 'true' : 'false');
    else if (cell !== null) this.setJson(row, JSON.stringify(cell));
  }

  /** This runs for tens of millions of cells. */
  setText(row: number, text: string): void {
    if (text.length === 0 && this.#emptyCode !== 0) this.#setCode(row, this.#emptyCode);
    else if (this.#held > 0) {
      const number = this.#numerals ? this.#numerals.read(text) : this.#shape ? this.#shape.read(text) : NaN;
      if (Number.isNaN(number)) this.setEntry(row, text);
      else this.#setNumber(row, number);
    } else if (this.#mayHaveShape && text.charCodeAt(0) <= NINE) this.#setFirstText(row, text);
    else this.setEntry(row, text);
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
    const code = this.#strings.indexOf(text);
    if (code > this.#lastCode) {
      this.#lastCode = code;
      if (code > MAX_TEXTS_BEFORE_SHAPE) this.#mayHaveShape = false;
      if (isBlank(text)) this.#blankCodes.push(code);
      if (text.length === 0) this.#emptyCode = code;
      if (this.#numerals && row < EARLY_ROWS && !this.#others) {
        if (code > MANY_TEXTS + 4 * this.#held || LEADING_ZERO.test(text)) this.#releaseNumerals(this.#numerals);
      }
    }
    this.#setCode(row, code);
  }

  /** Puts the JSON of a cell that is not a string in the dictionary. */
  setJson(row: number, json: string): void {
    this.#others ??= this.#newIndex();
    const known = this.#texts?.length ?? 0;
    const code = this.#others.indexOf(json);
    if (code >= known) this.#jsonCodes.push(code);
    if (json.length > 'false'.length) this.#objectBytes += 24 + 2 * json.length;
    this.#setCode(row, code);
  }

  build(length: number): Cells {
    const [shape, texts] = [this.#shape, this.#texts?.close()];
    const numerals = this.#numerals;
    const numbers = this.#held > 0 ? withLength(this.#numbers, length) : undefined;
    const jsonCodes = new Uint8Array(texts?.length ?? 0);
    for (const code of this.#jsonCodes) jsonCodes[code] = 1;
    const dictionary = texts && {
      codes: withLength(this.#codes, length),
      texts,
      jsonCodes,
      blankCodes: this.#blankCodes,
    };
    const bytes =
      CELLS_BYTES +
      (shape || numerals ? SHAPE_BYTES : 0) +
      (numbers ? ARRAY_BYTES + 8 * length : 0) +
      (texts ? 4 * ARRAY_BYTES + 4 * length + 5 * texts.length + texts.heapBytes : 0);
    const heldBytes = shape ? 40 * this.#held : numerals ? 24 * this.#held : 16 * this.#boxed;
    const loose = heldBytes + this.#objectBytes + (texts ? 20 * (texts.length - 1) + texts.heapBytes : 0);
    return { length, numbers, shape, numerals, held: this.#held, dictionary, bytes, unpackedBytes: 8 * length + loose };
  }

  /** Until the column holds a number, each text that is new to it is tried as a numeral and as a time. */
  #setFirstText(row: number, text: string): void {
    if (!this.#tried.has(text)) {
      const numerals = new NumeralShape();
      const number = numerals.read(text);
      if (Number.isNaN(number)) this.#shape = TimeShape.of(text);
      else this.#numerals = numerals;
      const held = this.#shape?.read(text) ?? number;
      if (!Number.isNaN(held)) {
        this.#setNumber(row, held);
        return;
      }
      this.#shape = undefined;
      this.#tried.add(text);
    }
    this.setEntry(row, text);
  }

  /**
   * A column that starts with many other texts, or with a code such as 02134, will most likely be text. Its numerals
   * then belong in the dictionary, and it is cheaper to put them there now than to pack the whole column again.
   */
  #releaseNumerals(numerals: NumeralShape): void {
    const numbers = this.#numbers.subarray(0, EARLY_ROWS);
    [this.#numbers, this.#numerals, this.#held, this.#mayHaveShape] = [NO_NUMBERS, undefined, 0, false];
    for (const [row, number] of numbers.entries())
      if (!Number.isNaN(number)) this.setEntry(row, numerals.write(number));
  }

  #newIndex(): TextIndex {
    this.#texts ??= new TextList();
    if (this.#texts.length === 0) this.#texts.add('');
    return new TextIndex(this.#texts);
  }

  #setNumber(row: number, number: number): void {
    if (row >= this.#numbers.length) this.#numbers = withLength(this.#numbers, this.#lengthFor(row));
    this.#numbers[row] = number;
    this.#held++;
    if ((number | 0) !== number) this.#boxed++;
  }

  #setCode(row: number, code: number): void {
    if (row >= this.#codes.length) this.#codes = withLength(this.#codes, this.#lengthFor(row));
    this.#codes[row] = code;
  }

  #lengthFor(row: number): number {
    return row < this.#expected ? this.#expected : 2 * row + 16;
  }
}

keepCompiled(
  new CellsBuilder(0),
  new TextIndex(new TextList()),
  new NumeralShape(),
  TimeShape.of('2000-01-01') as TimeShape,
);

/** Cut, or filled up with what stands for no cell. */
function withLength<Items extends Float64Array | Uint32Array>(items: Items, length: number): Items {
  if (items.length === length) return items;
  // A little spare room costs less than a copy.
  if (items.length > length)
    return (items.length < 1.03 * length ? items.subarray(0, length) : items.slice(0, length)) as Items;
  const longer =
    items instanceof Float64Array ? new Float64Array(length).fill(NaN, items.length) : new Uint32Array(length);
  longer.set(items);
  return longer as Items;
}

const MAX_TRIED = 1_000;

/** The JSON of a column's first distinct cell that is an array or an object, and starts as the pattern says. */
export function firstNested({ dictionary }: Pick<Cells, 'dictionary'>, start: RegExp = /^[[{]/): string | undefined {
  if (!dictionary) return undefined;
  const { jsonCodes, texts } = dictionary;
  for (let code = jsonCodes.indexOf(1), tried = 0; code >= 0 && tried < MAX_TRIED; tried++) {
    if (start.test(texts.at(code))) return texts.at(code);
    code = jsonCodes.indexOf(1, code + 1);
  }
  return undefined;
}

import type { Json } from '../../base/json.ts';
import { oneLine } from '../../base/text.ts';
import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import type { Reading } from '../values/reading.ts';
import { isBlank, isPlaceholder } from '../values/text.ts';
import { type Cells, textsPerStep } from './cells.ts';

const FEW_WORDS = 1_000;

/** By code, how many rows have it. */
export type Uses = Uint32Array;

export function* usesOf({ length, dictionary }: Cells): Work<Uses> {
  const uses = new Uint32Array(dictionary?.texts.length ?? 1);
  if (dictionary) yield* inBatches(length, (from, to) => countCodes(dictionary.codes, from, to, uses));
  return uses;
}

function countCodes(codes: Uint32Array, from: number, to: number, uses: Uint32Array): void {
  for (let row = from; row < to; row++) (uses[codes[row] as number] as number)++;
}

function* distinctUpTo(numbers: Float64Array | undefined, most: number): Work<number> {
  const seen = new Set<number>();
  yield* inBatches(numbers?.length ?? 0, (from, to) => {
    for (let row = from; row < to && seen.size < most; row++) {
      if (!Number.isNaN(numbers?.[row])) seen.add(numbers?.[row] as number);
    }
  });
  return seen.size;
}

/** Some of a column's cells: how many, how many distinct, and the first as an example. */
export class Tally {
  cells = 0;
  distinct = 0;
  example = '';

  add(text: string, uses: number): void {
    if (this.distinct++ === 0) this.example = oneLine(text.trim(), 30);
    this.cells += uses;
  }
}

/** What a column's distinct texts are when each is read as one type. The arrays are by code. */
export class Survey<Read extends Reading = Reading> {
  readonly usual: Float64Array;
  readonly other: Float64Array;
  readonly values: Tally = new Tally();
  readonly words: Tally = new Tally();
  readonly onlyUsual: Tally = new Tally();
  readonly onlyOther: Tally = new Tally();
  /** Those that mean one thing under each convention. */
  readonly ambiguous: Tally = new Tally();
  /** The first, with its cell. */
  doubt: string | undefined;
  readonly #cells: Cells;
  readonly #uses: Uses;
  readonly #read: (cell: Json, code: number) => Read | undefined;

  constructor(cells: Cells, uses: Uses, read: (cell: Json, code: number) => Read | undefined) {
    this.#cells = cells;
    this.#uses = uses;
    this.#read = read;
    this.usual = new Float64Array(uses.length);
    this.other = new Float64Array(uses.length);
  }

  /** `heldFit` says whether the cells held as numbers are of this type. Unless `whole`, it stops at a clear no. */
  *run(heldFit: boolean, whole: boolean): Work<this> {
    const { dictionary, held } = this.#cells;
    const uses = this.#uses;
    this.usual[0] = this.other[0] = NaN;
    const heldAs = heldFit ? this.values : this.words;
    heldAs.cells = heldAs.distinct = held;
    if (heldFit) this.#noteNumerals();
    if (!dictionary) return this;
    const { texts, jsonCodes } = dictionary;
    const visit = (code: number): void => {
      const text = texts.at(code);
      this.usual[code] = this.other[code] = NaN;
      if (isBlank(text)) return;
      this.#note(code, text, this.#read(jsonCodes[code] && /^[-\d]/.test(text) ? Number(text) : text, code));
    };
    for (const _ of forEachIndex(uses.length, visit, textsPerStep(dictionary))) {
      if (!whole && this.#hasManyWords) break;
      yield;
    }
    // The count matters only where words fill most rows.
    if (heldFit && this.values.cells <= this.words.cells) {
      heldAs.distinct += (yield* distinctUpTo(this.#cells.numbers, this.words.distinct)) - held;
    }
    return this;
  }

  /** A few words among values leave the column's type alone, and so does one word in many rows. */
  get mostlyValues(): boolean {
    const { values, words } = this;
    return values.cells > 0 && !this.#hasManyWords && (values.cells > words.cells || values.distinct >= words.distinct);
  }

  /** Why no one convention reads every cell. */
  get conflict(): string | undefined {
    const { onlyUsual, onlyOther } = this;
    if (onlyUsual.cells === 0 || onlyOther.cells === 0) return undefined;
    return `${onlyUsual.example} and ${onlyOther.example} follow different conventions`;
  }

  /** So many make a column text whatever else it has, and the rest need not be read. */
  get #hasManyWords(): boolean {
    return this.words.distinct > Math.max(FEW_WORDS, (this.#uses.length + this.#cells.held) / 50);
  }

  #noteNumerals(): void {
    const { numerals } = this.#cells;
    if (!numerals) return;
    const { decimal, ambiguous, hasComma } = numerals;
    if (decimal.cells > 0)
      (hasComma ? this.onlyOther : this.onlyUsual).add(numerals.write(decimal.first), decimal.cells);
    if (ambiguous.cells > 0) this.ambiguous.add(numerals.write(ambiguous.first), ambiguous.cells);
  }

  #note(code: number, text: string, reading: Read | undefined): void {
    const uses = this.#uses[code] as number;
    if (!reading) {
      if (!isPlaceholder(text)) this.words.add(text, uses);
      return;
    }
    const { usual, other, doubt } = reading;
    this.usual[code] = usual;
    this.other[code] = other;
    this.values.add(text, uses);
    if (doubt) this.doubt ??= `${oneLine(text.trim(), 30)} ${doubt}`;
    if (Object.is(usual, other)) return;
    (Number.isNaN(other) ? this.onlyUsual : Number.isNaN(usual) ? this.onlyOther : this.ambiguous).add(text, uses);
  }
}

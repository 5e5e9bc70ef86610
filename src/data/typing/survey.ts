// The first step of typing a column: each distinct text is read as one type, under both conventions, and the outcomes
// are counted. The types that the later steps pass on are here too.
import { oneLine } from '../../base/text.ts';
import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { type Cells, textsPerStep } from '../cells/cells.ts';
import type { ColumnInfo, Zones } from '../column-info.ts';
import type { Reading } from '../values/reading.ts';
import { isBlank, isPlaceholder } from '../values/text.ts';
import type { Column } from './column.ts';

const FEW_INVALID = 1_000;

/** For each code of a dictionary, how many rows have it. */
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

/** A column with more distinct invalid texts than this is text, whatever else it has. */
export function mostInvalid({ dictionary, held }: Cells): number {
  return Math.max(FEW_INVALID, ((dictionary?.texts.length ?? 1) + held) / 50);
}

/**
 * What a column's cells are when each is read as one type. `american` and `european` have each code's number, or NaN.
 * `values` counts the cells that could be read, and `invalid` those that are neither that nor empty.
 */
export class Survey {
  readonly cells: Cells;
  readonly uses: Uses;
  readonly american: Float64Array;
  readonly european: Float64Array;
  readonly values: Tally = new Tally();
  readonly invalid: Tally = new Tally();
  readonly onlyAmerican: Tally = new Tally();
  readonly onlyEuropean: Tally = new Tally();
  /** The cells that can be read under both conventions, with a different meaning under each. */
  readonly ambiguous: Tally = new Tally();
  /** The cells that may not be what they look like, by the reason. */
  readonly doubts: Map<string, Tally> = new Map();

  constructor(cells: Cells, uses: Uses) {
    this.cells = cells;
    this.uses = uses;
    this.american = new Float64Array(uses.length);
    this.european = new Float64Array(uses.length);
  }

  /**
   * Reads the cells. `heldFit` says whether those that are packed as numbers are of the type being tried. Unless
   * `whole` is set, it stops as soon as the column clearly is not of that type.
   */
  *run(
    read: (cell: string | number, code: number) => Reading | undefined,
    heldFit: boolean,
    whole: boolean,
  ): Work<this> {
    const { dictionary, held, numbers } = this.cells;
    const { values, invalid } = this;
    const limit = mostInvalid(this.cells);
    this.american[0] = this.european[0] = NaN;
    if (heldFit) this.#noteNumerals();
    if (dictionary) {
      const { texts, jsonCodes } = dictionary;
      const visit = (code: number): void => {
        const text = texts.at(code);
        this.american[code] = this.european[code] = NaN;
        if (isBlank(text)) return;
        this.#note(code, text, read(jsonCodes[code] && /^[-\d]/.test(text) ? Number(text) : text, code));
      };
      for (const _ of forEachIndex(texts.length, visit, textsPerStep(dictionary))) {
        if (!whole && invalid.distinct > limit) return this;
        yield;
      }
    }
    // Distinct values among the packed numbers are counted only as far as `mostlyValues` depends on them.
    (heldFit ? values : invalid).cells += held;
    if (heldFit && values.cells <= invalid.cells) values.distinct += yield* distinctUpTo(numbers, invalid.distinct);
    if (!heldFit && values.cells > 0) invalid.distinct += yield* distinctUpTo(numbers, limit + 1);
    return this;
  }

  /**
   * Whether the column can have this type. A few invalid cells do not rule that out, and nor does one such text in many
   * rows.
   */
  get mostlyValues(): boolean {
    const { values, invalid } = this;
    if (values.cells === 0 || invalid.distinct > mostInvalid(this.cells)) return false;
    return values.cells > invalid.cells || values.distinct >= invalid.distinct;
  }

  /** The first doubt that is not `excused`, with its cell. */
  firstDoubt(excused: (doubt: string, cells: number) => boolean): string | undefined {
    const found = [...this.doubts].find(([doubt, { cells }]) => !excused(doubt, cells));
    return found && `${found[1].example} ${found[0]}`;
  }

  #noteNumerals(): void {
    const { numerals } = this.cells;
    if (!numerals) return;
    const { decimal, ambiguous, hasComma } = numerals;
    const proving = hasComma ? this.onlyEuropean : this.onlyAmerican;
    if (decimal.cells > 0) proving.add(numerals.write(decimal.first), decimal.cells);
    if (ambiguous.cells > 0) this.ambiguous.add(numerals.write(ambiguous.first), ambiguous.cells);
  }

  #note(code: number, text: string, reading: Reading | undefined): void {
    const uses = this.uses[code] as number;
    if (!reading) {
      if (!isPlaceholder(text)) this.invalid.add(text, uses);
      return;
    }
    const { american, european, doubt } = reading;
    this.american[code] = american;
    this.european[code] = european;
    this.values.add(text, uses);
    if (doubt) {
      if (!this.doubts.has(doubt)) this.doubts.set(doubt, new Tally());
      this.doubts.get(doubt)?.add(text, uses);
    }
    if (Object.is(american, european)) return;
    (Number.isNaN(european) ? this.onlyAmerican : Number.isNaN(american) ? this.onlyEuropean : this.ambiguous).add(
      text,
      uses,
    );
  }
}

/** One of the two ways to write numbers and dates, as values/reading.ts describes them. */
export type Convention = 'american' | 'european';

/** The convention of one column. */
export interface Choice {
  /** This is undefined for dates in which nothing shows the order of day and month. */
  convention: Convention | undefined;
  /**
   * - `settled`: the locale says it, or cells prove it.
   * - `likely`: it is the American one, and the delimiter or other columns bear it out, but they prove nothing.
   * - `default`: nothing speaks for it or against it.
   * - `guessed`: it rests on a hint, or something speaks against it.
   */
  basis: 'settled' | 'likely' | 'default' | 'guessed';
  /** Why no one convention reads the column. `convention` is then the commoner. */
  conflict?: string;
}

/** A column's cells as they read under one type, before the table has settled their convention. */
export interface Candidate {
  family: 'number' | 'date' | 'boolean';
  survey: Survey;
  /** Why the cells are not of this type, though they look it. A declared type has no such reason. */
  refusal?: string | undefined;
  read(choice: Choice, zones: Zones): Work<Values | Refusal>;
}

/** A column's cells as one type. */
export interface Values {
  info: Omit<ColumnInfo, 'name'>;
  numbers: Float64Array;
  /** The number of each of the dictionary's texts, or NaN. */
  byCode: Float64Array;
  mayBeNames?: Column['mayBeNames'];
  shown?: Column['shown'];
  /** The memory that `shown` holds on to. */
  bytes?: number;
}

/** The column is not of the type that was tried. With a `doubt`, it nearly is. */
export interface Refusal {
  doubt?: string | undefined;
}

/** Several doubts as one, or nothing if there is none. */
export function joinDoubts(...doubts: (string | false | undefined)[]): { doubt?: string } {
  const doubt = doubts.filter(Boolean).join('; ');
  return doubt ? { doubt } : {};
}

/**
 * Gives each row's number. `fromHeld` converts those that are packed as numbers, whose array is shared where it can be.
 */
export function* numbersByRow(
  { length, numbers: held, dictionary }: Cells,
  byCode: Float64Array,
  fromHeld?: (number: number) => number,
): Work<Float64Array> {
  if (held && !fromHeld && byCode.every(Number.isNaN)) return held;
  const numbers = new Float64Array(length);
  const fill = (from: number, to: number): void => {
    for (let row = from; row < to; row++) {
      const number = held ? (held[row] as number) : NaN;
      if (Number.isNaN(number)) numbers[row] = byCode[dictionary ? (dictionary.codes[row] as number) : 0] as number;
      else numbers[row] = fromHeld ? fromHeld(number) : number;
    }
  };
  yield* inBatches(length, fill, fromHeld && 512);
  return numbers;
}

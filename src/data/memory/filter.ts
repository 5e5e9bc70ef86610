// Executes resolved filters on columns in memory. What a filter means is decided in data/filters.ts.
import type { Work } from '../../base/work.ts';
import type { DoubtfulRows } from '../figures.ts';
import {
  and,
  type CellTest,
  type Comparator,
  type Range,
  type ResolvedFilters,
  type RowPredicate,
} from '../filters.ts';
import { type Column, hasNumberAt, isTextAt, type TypedDictionary } from '../typing/column.ts';
import { UNITS, zoneNamed } from '../values/calendar.ts';
import { EMPTY_JSON, isPlaceholder, matchKey, numeralKey } from '../values/text.ts';
import { shownNumber } from '../values/write.ts';
import type { Notes } from './notes.ts';
import { byCode, byRange, keepRows, NO_ROWS, type Rows, type RowTest, rowByRow, rowsBesides } from './rows.ts';
import { clueTo, codesWhere, rowsWithText } from './search.ts';
import { comparerTo } from './text-order.ts';

/** Rounding a number as it is drawn, or finding a part of a date, takes up to a microsecond. */
const DRAWN_BATCH = 1_024;

/** Whether a comparison holds, given a number that is negative if the cell comes first and positive if it comes last. */
const HOLDS: Record<Comparator, (order: number) => boolean> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** Finds rows among some columns of one length, and adds what it comes upon to an answer's notes. */
export class RowFinder {
  readonly #columns: readonly Column[];
  readonly #all: Rows;
  readonly #notes: Notes;
  readonly #locale: string | undefined;

  constructor(columns: readonly Column[], length: number, notes: Notes, locale?: string) {
    this.#columns = columns;
    this.#all = { length };
    this.#notes = notes;
    this.#locale = locale;
  }

  /** Those of `rows` that pass the filters. */
  *filter(rows: Rows, { requirements, passing, possible, skipped, notes }: ResolvedFilters): Work<Rows> {
    for (const { needs, given, error } of requirements) {
      if ((yield* this.#where(needs, this.#all)).length > 0) continue;
      if (!given || (yield* this.#where(given, this.#all)).length > 0) throw error;
    }
    for (const note of notes) this.#notes.add(note);
    const kept = yield* this.#where(passing, rows);
    for (const { column, cells, note } of skipped) {
      const found = yield* this.#where(and([cells, possible]), rows);
      yield* this.#notes.countTexts(this.#columns[column] as Column, found, note);
    }
    return kept;
  }

  /** Tells of those of `rows` that are in doubt, if there are any. */
  *noteDoubtful(rows: Rows, doubts: readonly DoubtfulRows[]): Work {
    for (const doubt of doubts) {
      const { length } = yield* this.#where(doubt.rows, rows);
      if (length > 0) this.#notes.add(doubt.note(length));
    }
  }

  *#where(predicate: RowPredicate, rows: Rows): Work<Rows> {
    if (rows.length === 0) return rows;
    switch (predicate.kind) {
      case 'and': {
        let kept = rows;
        for (const part of predicate.parts) kept = yield* this.#where(part, kept);
        return kept;
      }
      case 'or':
        return yield* this.#whereAny(predicate.parts, rows);
      case 'not':
        return yield* rowsBesides(rows, yield* this.#where(predicate.part, rows));
      case 'search': {
        const { columns, text } = predicate;
        const parts = columns.map((column): CellTest => ({ kind: 'match', column, match: 'contains', text }));
        return yield* this.#whereAny(parts, rows);
      }
      default:
        return yield* this.#whereCell(predicate, rows);
    }
  }

  /** Each part tests only the rows that those before it have not found. Most often one part finds them all. */
  *#whereAny(parts: readonly RowPredicate[], rows: Rows): Work<Rows> {
    const finds: Rows[] = [];
    let others = rows;
    for (const [index, part] of parts.entries()) {
      const found = yield* this.#where(part, others);
      if (found.length === 0) continue;
      if (finds.push(found) === 1 && index === parts.length - 1) break;
      others = yield* rowsBesides(others, found);
    }
    return finds.length > 1 ? yield* rowsBesides(rows, others) : (finds[0] ?? NO_ROWS);
  }

  *#whereCell(test: CellTest, rows: Rows): Work<Rows> {
    const column = this.#columns[test.column] as Column;
    const { numbers, dictionary } = column;
    switch (test.kind) {
      case 'match':
        return yield* rowsWithText(column, rows, test.text, test.match, this.#locale);
      case 'empty':
        return yield* keepRows(
          rows,
          rowByRow((row) => !hasNumberAt(column, row) && !isTextAt(column, row)),
        );
      case 'ranges':
        if (test.isEquality) yield* this.#notes.findOtherSpelling(column, rows, test.ranges);
        return numbers ? yield* keepRows(rows, byRanges(numbers, test.ranges)) : NO_ROWS;
      case 'in unit': {
        const [wanted, { keyOf }] = [new Set(test.keys), UNITS[test.unit]];
        const zone = zoneNamed((column.info.type === 'datetime' && column.info.zone) || 'UTC');
        const isInUnit = (row: number): boolean =>
          hasNumberAt(column, row) && wanted.has(keyOf(zone.clockAt(numbers?.[row] as number)));
        return yield* keepRows(rows, rowByRow(isInUnit), DRAWN_BATCH);
      }
      case 'drawn as': {
        const wanted = new Set(test.numbers);
        const isDrawnSo = rowByRow((row) => wanted.has(shownNumber(numbers?.[row] ?? NaN)));
        return yield* keepRows(rows, isDrawnSo, DRAWN_BATCH);
      }
      default: {
        const passing = dictionary && (yield* passingCodes(column, dictionary, test, rows));
        return dictionary && passing?.includes(1) ? yield* keepRows(rows, byCode(dictionary.codes, passing)) : NO_ROWS;
      }
    }
  }
}

type TextTest = Exclude<CellTest, { kind: 'match' | 'empty' | 'ranges' | 'in unit' | 'drawn as' }>;

/** By code, 1 for each text that passes. Nothing if none can. */
function* passingCodes(
  column: Column,
  dictionary: TypedDictionary,
  test: TextTest,
  rows: Rows,
): Work<Uint8Array | undefined> {
  const { isText, placeholderCodes } = dictionary;
  const findsPlaceholders = test.kind === 'one of' && !test.isExact && placeholderCodes.length > 0;
  if (dictionary.textRows === 0 && !findsPlaceholders) return undefined;
  if (test.kind === 'text') return isText;
  const passes = codeTest(column, dictionary, test);
  const clue = test.kind === 'one of' ? clueTo(test.texts.map(matchKey)) : undefined;
  const passing = yield* codesWhere(dictionary, rows, (code) => isText[code] === 1 && passes(code), clue);
  if (findsPlaceholders) for (const code of placeholderCodes) passing[code] = Number(passes(code));
  return passing;
}

function codeTest(
  column: Column,
  { texts }: TypedDictionary,
  test: Exclude<TextTest, { kind: 'text' }>,
): (code: number) => boolean {
  const isNumeral = (code: number): boolean => numeralKey(texts.at(code).trim()) !== undefined;
  switch (test.kind) {
    case 'numeral':
      return isNumeral;
    case 'placeholder':
      return (code) => EMPTY_JSON.includes(texts.at(code)) || isPlaceholder(texts.at(code));
    case 'one of': {
      const keyOf = test.isExact ? String : matchKey;
      const wanted = new Set(test.texts.map(keyOf));
      return (code) => wanted.has(keyOf(texts.at(code)));
    }
    case 'order': {
      const { order, op } = test;
      const isNatural = order === 'natural' || (order === 'sorted' && column.hasNaturalOrder);
      const compare = comparerTo(test.text, texts, isNatural);
      return (code) => (order !== 'numerals' || isNumeral(code)) && HOLDS[op](compare(code));
    }
  }
}

function byRanges(numbers: Float64Array, ranges: readonly Range[]): RowTest {
  const closed = ranges.map(closedRange).filter(([least, most]) => least <= most);
  if (closed.length === 1) return byRange(numbers, ...(closed[0] as [number, number]));
  closed.sort(([one], [other]) => one - other);
  const starts = Float64Array.from(closed, ([least]) => least);
  // A month may lie inside a year, so each entry says how far its range or any before it reaches.
  let reach = -Infinity;
  const reaches = Float64Array.from(closed, ([, most]) => {
    reach = Math.max(reach, most);
    return reach;
  });
  return rowByRow((row) => {
    const number = numbers[row] as number;
    let low = 0;
    for (let high = starts.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= number) low = middle + 1;
      else high = middle;
    }
    return low > 0 && number <= (reaches[low - 1] as number);
  });
}

/** The least and the greatest double in a range. */
function closedRange({ from, to }: Range): [least: number, most: number] {
  let [least, most] = [from?.value ?? -Infinity, to?.value ?? Infinity];
  if (from && !from.isIncluded) least = nextDouble(least, 1);
  if (to && !to.isIncluded) most = nextDouble(most, -1);
  return [least, most];
}

/** The nearest double above or below, or NaN if there is none. */
function nextDouble(number: number, direction: 1 | -1): number {
  if (number === 0) return direction * Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(number).buffer);
  bits[0] = (bits[0] as bigint) + BigInt(direction * Math.sign(number));
  return new Float64Array(bits.buffer)[0] as number;
}

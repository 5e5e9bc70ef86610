// Gathers what an answer from memory has to say about itself, and looks through the cells for reasons to say it.
import type { Json } from '../../base/json.ts';
import { forEachIndex, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import type { ColumnInfo } from '../column-info.ts';
import { currencyIn, MAX_CURRENCIES, namesCurrencies } from '../currencies.ts';
import type { Range, SkippedCells } from '../filters.ts';
import { currenciesNote, doubtNotes, lookalikeNote, sameNumberNote, skippedNote } from '../messages.ts';
import { type Column, hasNumberAt } from '../typing/column.ts';
import { isSameUnit, SURE_DIGITS } from '../values/numbers.ts';
import { Spellings } from '../values/text.ts';
import type { Groups } from './groups.ts';
import { byCode, keepRows, type Rows, rowAt } from './rows.ts';

/** No more texts than this are searched for two that look alike. */
export const MAX_COMPARED_TEXTS = 10_000;
/** A number with no unit, separator or padding before it, which may as well be a version or a code. */
const BARE_NUMERAL = /^(0|[1-9]\d*)(\.\d+|e\d+)?$/i;

export class Notes {
  readonly #sentences = new Set<string>();

  add(sentence: string): void {
    this.#sentences.add(sentence);
  }

  /** Tells of any doubt about a column whose numbers or order the answer rests on. */
  addDoubt(info: ColumnInfo): void {
    for (const note of doubtNotes(info)) this.add(note);
  }

  /** Says how many of these rows have a cell that is text, if any do. By default it tells of them as invalid. */
  *countTexts({ info, dictionary }: Column, rows: Rows, note?: SkippedCells['note']): Work {
    if (!dictionary?.textRows) return;
    const found = yield* keepRows(rows, byCode(dictionary.codes, dictionary.isText));
    if (found.length === 0) return;
    const example = dictionary.texts.at(dictionary.codes[rowAt(found, 0)] as number);
    this.add(note ? note(found.length, example) : skippedNote(info, found.length, example));
  }

  /** Says if two groups have keys that a filter would take for the same. */
  *findLookalikes({ info, dictionary }: Column): Work {
    if (!dictionary || dictionary.codes.length > MAX_COMPARED_TEXTS) return;
    const codes = [...new Set(dictionary.codes)].filter((code) => dictionary.isText[code]);
    const spellings = new Spellings();
    const visit = (index: number): void => spellings.add(dictionary.texts.at(codes[index] as number));
    yield* forEachIndex(codes.length, visit, textsPerStep(dictionary));
    if (spellings.pair) this.add(lookalikeNote(info, spellings.pair));
  }

  /** Says if a filter for these values, such as `3.10`, also finds one of them written in another way, such as `3.1`. */
  *findOtherSpelling(column: Column, rows: Rows, values: readonly Range[]): Work {
    if (!column.mayBeNames) return;
    const texts = new Set(values.flatMap(({ from }) => bareNumeral(from?.written ?? '') ?? []));
    const asked = new Map([...texts].map((text) => [Number(text), text]));
    let pair: string[] | undefined;
    yield* forEachIndex(rows.length, (place) => {
      const row = rowAt(rows, place);
      const value = !pair && asked.get(column.numbers?.[row] as number);
      const written = value && bareNumeral(column.cell(row));
      if (written && !texts.has(written)) pair = [value, written];
    });
    if (pair) this.add(sameNumberNote(column.info, pair));
  }

  /**
   * Says if one of the groups that were split by this column has its number written in several ways. Gives 1 for each
   * such group.
   */
  *findMergedSpellings(column: Column, rows: Rows, { count, ids, firsts }: Groups): Work<Uint8Array> {
    const isMerged = new Uint8Array(count);
    const codes = column.dictionary?.codes;
    // A number that was packed as a number has one spelling, so a second one can only be in the dictionary.
    if (!codes) return isMerged;
    let pair: string[] | undefined;
    yield* forEachIndex(rows.length, (place) => {
      const [row, group] = [rowAt(rows, place), ids[place] as number];
      const first = firsts[group] as number;
      if (isMerged[group] || codes[row] === codes[first] || !hasNumberAt(column, row)) return;
      const [one, other] = [first, row].map((each) => bareNumeral(column.cell(each)));
      if (!one || !other || one === other) return;
      isMerged[group] = 1;
      pair ??= [one, other];
    });
    if (pair) this.add(sameNumberNote(column.info, pair));
    return isMerged;
  }

  /** Says if the column names each row's currency, and one of the groups has several. */
  *findMixedCurrencies({ info, dictionary }: Column, rows: Rows, { count, ids }: Groups): Work {
    if (info.type !== 'text' || !dictionary || dictionary.texts.length > MAX_CURRENCIES) return;
    const texts = Array.from({ length: dictionary.texts.length }, (_, code) => dictionary.texts.at(code));
    if (!namesCurrencies(texts.filter((_, code) => dictionary.isText[code]))) return;
    const currencies = texts.map(currencyIn);
    const firsts = new Array<string | undefined>(count);
    let isMixed = false;
    yield* forEachIndex(rows.length, (place) => {
      const [currency, group] = [currencies[dictionary.codes[rowAt(rows, place)] as number], ids[place] as number];
      if (isMixed || !currency) return;
      firsts[group] ??= currency;
      isMixed = !isSameUnit(firsts[group], currency);
    });
    if (isMixed) this.add(currenciesNote(info));
  }

  list(): string[] {
    return [...this.#sentences];
  }
}

/** The cell's text, unless it is plainly a quantity or has too many digits to be a name. */
function bareNumeral(cell: Json): string | undefined {
  const text = String(cell).trim();
  return text.length <= SURE_DIGITS && BARE_NUMERAL.test(text) ? text : undefined;
}

/** How a row's number was written, if its plain value would misname it, as 3.1 does `3.10`. */
export function ownSpelling(column: Column, row: number): string | undefined {
  const text = hasNumberAt(column, row) ? bareNumeral(column.cell(row)) : undefined;
  return text === String(column.numbers?.[row]) ? undefined : text;
}

import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { isTemporal } from '../column-info.ts';
import { asDrawn, foldText } from '../values/text.ts';
import { amountTest, type Match } from './amount-search.ts';
import { textsPerStep } from './cells.ts';
import { type Column, hasAmountAt, type Words } from './column.ts';
import { byCode, keepRows, type Rows, rowAt, rowByRow } from './rows.ts';

/** A row may have to be written out to be tested, which takes about a microsecond. */
const WRITTEN_BATCH = 512;

/** By code, 1 for each text that passes. Each distinct text is tested once, however many rows have it. */
export function* codesWhere(words: Words, passes: (text: string, code: number) => boolean): Work<Uint8Array> {
  const passing = new Uint8Array(words.texts.length);
  const test = (code: number): void => {
    passing[code] = Number(passes(words.texts.at(code), code));
  };
  yield* forEachIndex(passing.length, test, textsPerStep(words));
  return passing;
}

/** The rows whose cell, as it is shown, has this text in it or at its start, whatever the case and the accents. */
export function* rowsWithText(column: Column, rows: Rows, text: string, match: Match, locale?: string): Work<Rows> {
  // Most searches are one word, and can leave the cells' spaces and quotes alone.
  const fold = /[\s'"‘’“”]/.test(text) ? (each: string) => asDrawn(foldText(each)) : foldText;
  const wanted = fold(text);
  const { words } = column;
  const has = (cell: string): boolean =>
    cell[match](wanted) || (match === 'startsWith' && cell.trim().startsWith(wanted));
  const codes = words && (yield* codesWhere(words, (each) => has(fold(each))));
  const asShown = amountTest(column, wanted, match, locale);
  // Numerals that are held as numbers are not among the words, and are found as they were written too.
  const asWritten = (row: number): boolean => has(String(column.cell(row))) || (asShown?.(row) ?? false);
  const byAmount = column.hasNumerals && /^[-\d.,]+$/.test(wanted) ? asWritten : asShown;
  // The person does not see how an instant, or a time under a format, was written.
  const isRewritten = column.shown || (locale && column.info.format && isTemporal(column.info));
  if (!byAmount && !isRewritten) {
    if (words && codes?.includes(1)) return yield* keepRows(rows, byCode(words.codes, codes));
    return wanted === '' ? rows : { length: 0 };
  }
  const passes = (row: number): boolean => {
    const written = codes?.[words?.codes[row] as number] === 1;
    if (!hasAmountAt(column, row)) return written;
    return isRewritten ? (byAmount?.(row) ?? false) : written || (byAmount?.(row) ?? false);
  };
  return yield* keepRows(rows, rowByRow(passes), WRITTEN_BATCH);
}

/** The rows that have this text in some cell. */
export function* searchRows(
  columns: readonly Column[],
  rows: Rows,
  text: string,
  tableLength: number,
  locale?: string,
): Work<Rows> {
  const found = new Uint8Array(tableLength);
  for (const column of columns) {
    if (locale && column.info.hidden) continue;
    const matching = yield* rowsWithText(column, rows, text, 'includes', locale);
    yield* inBatches(matching.length, (from, to) => {
      for (let place = from; place < to; place++) found[rowAt(matching, place)] = 1;
    });
  }
  return yield* keepRows(
    rows,
    rowByRow((row) => found[row] === 1),
  );
}

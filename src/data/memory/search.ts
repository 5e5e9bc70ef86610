import { forEachIndex, inBatches, type Work } from '../../base/work.ts';
import { isTemporal } from '../column-info.ts';
import { foldText } from '../values/text.ts';
import { textsPerStep } from './cells.ts';
import { type Column, hasAmountAt, shownAt, valueAt, type Words } from './column.ts';
import { byCode, keepRows, type Rows, rowAt, rowByRow } from './rows.ts';

/** A row may have to be written out to be tested, which takes about a microsecond. */
const WRITTEN_BATCH = 512;

type Match = 'includes' | 'startsWith';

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
export function* rowsWithText(column: Column, rows: Rows, text: string, match: Match): Work<Rows> {
  const wanted = foldText(text);
  const { words } = column;
  const has = (cell: string): boolean =>
    cell[match](wanted) || (match === 'startsWith' && cell.trim().startsWith(wanted));
  const codes = words && (yield* codesWhere(words, (each) => has(foldText(each))));
  const byAmount = amountTest(column, wanted, match);
  if (!byAmount && !column.shown) {
    if (words && codes?.includes(1)) return yield* keepRows(rows, byCode(words.codes, codes));
    return wanted === '' ? rows : { length: 0 };
  }
  const passes = (row: number): boolean => {
    const written = codes?.[words?.codes[row] as number] === 1;
    if (!hasAmountAt(column, row)) return written;
    return column.shown ? (byAmount?.(row) ?? false) : written || (byAmount?.(row) ?? false);
  };
  return yield* keepRows(rows, rowByRow(passes), WRITTEN_BATCH);
}

/** Tests a row that has an amount. Nothing if the text is one that no number or machine-written time can have. */
function amountTest(column: Column, wanted: string, match: Match): ((row: number) => boolean) | undefined {
  const { info, amounts } = column;
  if (info.type === 'number' && /^[-+\d.,e]+$/.test(wanted)) {
    // The view writes separators, so a number is found with them too.
    const digits = wanted.replace(/(?<=\d),(?=\d{3})/g, '');
    return (row) => String(amounts?.[row])[match](digits);
  }
  if (!isTemporal(info) || !(/^[-+\d.:/ tzuc]+$/.test(wanted) || (column.shown && column.words))) return undefined;
  // Summaries and groups give a date with its year first, so it is found that way too.
  const read = /^\d{4}-\d/.test(wanted) ? valueAt : shownAt;
  let [lastAmount, lastCode, passed] = [NaN, 0, false];
  return (row) => {
    const [amount, code] = [amounts?.[row] as number, column.words?.codes[row] ?? 0];
    if (amount !== lastAmount || code !== lastCode) passed = String(read(column, row)).toLowerCase()[match](wanted);
    [lastAmount, lastCode] = [amount, code];
    return passed;
  };
}

/** The rows that have this text in some cell. */
export function* searchRows(columns: readonly Column[], rows: Rows, text: string, tableLength: number): Work<Rows> {
  const found = new Uint8Array(tableLength);
  for (const column of columns) {
    const matching = yield* rowsWithText(column, rows, text, 'includes');
    yield* inBatches(matching.length, (from, to) => {
      for (let place = from; place < to; place++) found[rowAt(matching, place)] = 1;
    });
  }
  return yield* keepRows(
    rows,
    rowByRow((row) => found[row] === 1),
  );
}

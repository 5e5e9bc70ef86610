// Looks for text in cells as they are drawn. Numbers and dates have to be written out for that, so most of the work here
// is to rule them out first.
import { inBatches, type Work } from '../../base/work.ts';
import { textsPerStep } from '../cells/cells.ts';
import { isTemporal } from '../column-info.ts';
import type { TextMatch } from '../filters.ts';
import { type Column, hasNumberAt, shownAt, type TypedDictionary, valueAt } from '../typing/column.ts';
import { DAY, HOUR, MINUTE } from '../values/calendar.ts';
import { asDrawn, comparableNumber, foldText, withPlainSigns } from '../values/text.ts';
import { MODELS_LOCALE, separatorsOf, signsOf, valueWriter, YEAR_FIRST } from '../values/write.ts';
import { byCode, keepRows, NO_ROWS, type Rows, rowAt, rowByRow } from './rows.ts';

/** A row may have to be written out to be tested, which takes about a microsecond. */
const WRITTEN_BATCH = 512;
/** A clue is looked for in hundreds of texts at once, which would be too long a step if they were longer than this. */
const MAX_SCANNED_LENGTH = 2_000;
const MAX_CLUES = 8;
const MAX_REMEMBERED = 50_000;
/** Every month, weekday and hour, and every size and plural of a number. */
const SAMPLE_TIMES = Array.from({ length: 168 }, (_, step) => Date.UTC(2024, 0, 1) + step * (15 * DAY + HOUR));
const SAMPLE_NUMBERS = Array.from({ length: 16 }, (_, power) => [1, 2, -5, 1.5].map((n) => n * 10 ** power)).flat();

type Match = 'includes' | 'startsWith';
type Test = (row: number) => boolean;

/**
 * By code, 1 for each text that passes. Each distinct text is tested once, however many rows have it, and one that none
 * of `rows` has may go untested. So may one in which the `clue` is not found.
 */
export function* codesWhere(
  dictionary: TypedDictionary,
  rows: Rows,
  passes: (code: number) => boolean,
  clue?: RegExp,
): Work<Uint8Array> {
  const passing = new Uint8Array(dictionary.texts.length);
  const isTested = 2 * rows.length < passing.length ? new Uint8Array(passing.length) : undefined;
  if (clue && !isTested && dictionary.texts.longest <= MAX_SCANNED_LENGTH) {
    yield* dictionary.texts.visitNear(clue, (code) => {
      passing[code] = Number(passes(code));
    });
    return passing;
  }
  const test = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const code = isTested ? (dictionary.codes[rowAt(rows, at)] as number) : at;
      if (isTested?.[code]) continue;
      if (isTested) isTested[code] = 1;
      if (passes(code)) passing[code] = 1;
    }
  };
  yield* inBatches(isTested ? rows.length : passing.length, test, textsPerStep(dictionary));
  return passing;
}

/**
 * A pattern that is found in every text that has one of these once it is folded. Such a text has it in some case, or
 * else has a character that is not ASCII.
 */
export function clueTo(folded: readonly string[]): RegExp | undefined {
  // A cell may have other spaces than those that are drawn, so the clue is the longest piece between them.
  const pieces = folded.map((text) =>
    text.split(' ').reduce((one, other) => (other.length > one.length ? other : one)),
  );
  if (pieces.includes('') || pieces.length > MAX_CLUES) return undefined;
  const escaped = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(['[^\\0-\\x7f]', ...escaped].join('|'), 'i');
}

/** The rows whose cell, as it is shown, has this text in it or at its start, whatever the case and the accents. */
export function* rowsWithText(column: Column, rows: Rows, text: string, where: TextMatch, locale?: string): Work<Rows> {
  const match = where === 'contains' ? 'includes' : 'startsWith';
  // Most searches are one word, and can leave the cells' spaces and quotes alone.
  const fold = /[\s'"‘’“”]/.test(text) ? (each: string) => asDrawn(foldText(each)) : foldText;
  const wanted = fold(text);
  const { dictionary } = column;
  const has = (cell: string): boolean =>
    cell[match](wanted) || (match === 'startsWith' && cell.trim().startsWith(wanted));
  const codes =
    dictionary &&
    (yield* codesWhere(dictionary, rows, (code) => has(fold(dictionary.texts.at(code))), clueTo([wanted])));
  const asShown = valueTest(column, wanted, match, locale);
  // Numerals that are packed as numbers are not in the dictionary, and must be found as they were written too.
  const asWritten = (row: number): boolean => has(String(column.cell(row))) || (asShown?.(row) ?? false);
  const byValue = column.hasNumerals && /^[-\d.,]+$/.test(wanted) ? asWritten : asShown;
  // The person does not see how an instant, or a time under a format, was written.
  const isRewritten = column.shown || (locale && column.info.format && isTemporal(column.info));
  if (!byValue && !isRewritten) {
    if (dictionary && codes?.includes(1)) return yield* keepRows(rows, byCode(dictionary.codes, codes));
    return wanted === '' ? rows : NO_ROWS;
  }
  const passes = (row: number): boolean => {
    const written = codes?.[dictionary?.codes[row] as number] === 1;
    if (!hasNumberAt(column, row)) return written;
    return isRewritten ? (byValue?.(row) ?? false) : written || (byValue?.(row) ?? false);
  };
  return yield* keepRows(rows, rowByRow(passes), WRITTEN_BATCH);
}

/**
 * Makes a test for the rows that have a number. Gives nothing if no number can be drawn with this text, which is
 * already folded.
 */
function valueTest(column: Column, wanted: string, match: Match, locale: string | undefined): Test | undefined {
  if (column.info.type === 'number') return numberTest(column, withPlainSigns(wanted), match, locale);
  if (!isTemporal(column.info)) return undefined;
  // Under a format the person does not see what was written, and must not get rows for its seconds.
  const isCovered = column.info.format && locale && !YEAR_FIRST.test(wanted);
  const written = isCovered ? undefined : writtenTimeTest(column, wanted, match);
  const formatted = column.info.format && formattedTimeTest(column, wanted, match, locale ?? MODELS_LOCALE);
  return written && formatted ? (row) => written(row) || formatted(row) : (written ?? formatted);
}

function numberTest({ info, numbers }: Column, wanted: string, match: Match, locale?: string): Test | undefined {
  if (!/\p{Nd}/u.test(wanted)) return undefined;
  const write = valueWriter(info, locale ?? MODELS_LOCALE);
  if (info.format ? lacksWords(wanted, `0e ${SAMPLE_NUMBERS.map(write).join(' ')}`) : /[^\P{L}e]/u.test(wanted)) {
    return undefined;
  }
  const group = comparableNumber(signsOf(locale ?? MODELS_LOCALE, info.format).group);
  const separator = separatorsOf(group);
  // A number is found with or without its separators, whichever way it is shown.
  const bare = wanted.replace(separator, '');
  if (!info.format && !info.decimals) return (row) => String(numbers?.[row])[match](bare);

  const isShown = remembering((number) => {
    const shown = comparableNumber(write(number));
    return shown[match](wanted) || (shown.includes(group) && shown.replace(separator, '')[match](bare));
  });
  const mayBeShown = digitsTest(wanted, info.format);
  const pasted = Number(bare);
  return (row) => {
    const number = numbers?.[row] as number;
    const plain = String(number);
    // The model reads every digit. The person may paste a whole number from elsewhere.
    return (locale ? number === pasted : plain[match](bare)) || (mayBeShown(plain) && isShown(number));
  };
}

/**
 * Rules out most numbers before they are written. Padding only adds zeros at the ends, and rounding only raises the last
 * other digit by one, so the digits of a search must be nearly those of the plain number.
 */
function digitsTest(wanted: string, format: Intl.NumberFormatOptions = {}): (plain: string) => boolean {
  const digits = [...wanted.replace(/\D/g, '').replace(/^0+|0+$/g, '')];
  const last = Number(digits.pop());
  if (!last || /\de/.test(wanted) || 'roundingIncrement' in format || 'notation' in format) return () => true;
  // A lone 1 may have been carried from nines.
  const before = last === 1 && digits.length === 0 ? '09' : last - 1;
  const pattern = new RegExp([...digits, `[${before}${last}]`].join('\\.?'));
  return (plain) => pattern.test(plain);
}

function writtenTimeTest(column: Column, wanted: string, match: Match): Test | undefined {
  if (!(/^[-+\d.:/ tzuc]+$/.test(wanted) || (column.shown && column.dictionary))) return undefined;
  // Summaries and groups give a date with its year first, so it is found that way too.
  const read = YEAR_FIRST.test(wanted) ? valueAt : shownAt;
  let [lastNumber, lastCode, passed] = [NaN, 0, false];
  return (row) => {
    const [number, code] = [column.numbers?.[row] as number, column.dictionary?.codes[row] ?? 0];
    if (number !== lastNumber || code !== lastCode) passed = String(read(column, row)).toLowerCase()[match](wanted);
    [lastNumber, lastCode] = [number, code];
    return passed;
  };
}

function formattedTimeTest({ info, numbers }: Column, wanted: string, match: Match, locale: string): Test | undefined {
  const write = valueWriter(info, locale);
  if (lacksWords(wanted, SAMPLE_TIMES.map(write).join(' '))) return undefined;
  const isShown = remembering((number) => foldText(write(number))[match](wanted));
  const grain = grainOf(info.format ?? {});
  return (row) => isShown(Math.floor((numbers?.[row] as number) / grain) * grain);
}

/** A format writes all the times in one such span alike, since today's zones differ by quarters of an hour. */
function grainOf({ timeStyle, minute, second, fractionalSecondDigits }: Intl.DateTimeFormatOptions): number {
  if (second || fractionalSecondDigits || (timeStyle && timeStyle !== 'short')) return 1;
  return timeStyle || minute ? MINUTE : 15 * MINUTE;
}

/** Whether the text has a word that a format never writes. Most searches do, and then no cell need be written. */
function lacksWords(wanted: string, samples: string): boolean {
  const shapeOf = (text: string): string => text.replace(/\p{Nd}+/gu, '0');
  const known = shapeOf(foldText(samples));
  return (shapeOf(wanted).match(/[\p{L}0]+/gu) ?? []).some((word) => !known.includes(word));
}

/** Prices and days come again and again, and writing one is slow. */
function remembering(test: (number: number) => boolean): (number: number) => boolean {
  const known = new Map<number, boolean>();
  return (number) => {
    if (known.has(number)) return known.get(number) as boolean;
    const passed = test(number);
    if (known.size < MAX_REMEMBERED) known.set(number, passed);
    return passed;
  };
}

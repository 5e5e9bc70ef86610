// Looks for text in numbers and dates, which have to be written out first.
import { isTemporal } from '../column-info.ts';
import { DAY, HOUR } from '../values/calendar.ts';
import { foldText } from '../values/text.ts';
import { amountWriter } from '../values/write-amount.ts';
import { type AmountWriter, signsOf } from '../values/write-number.ts';
import { type Column, shownAt, valueAt } from './column.ts';

const MODELS_LOCALE = 'en-US';
const MAX_REMEMBERED = 10_000;

export type Match = 'includes' | 'startsWith';

type Test = (row: number) => boolean;

/** Tests a row that has an amount. Nothing if no amount can have the text, which is already folded. */
export function amountTest(column: Column, wanted: string, match: Match, locale: string | undefined): Test | undefined {
  if (column.info.type === 'number') return numberTest(column, withPlainSigns(wanted), match, locale);
  if (!isTemporal(column.info)) return undefined;
  const written = writtenTimeTest(column, wanted, match);
  const formatted = column.info.format && formattedTimeTest(column, wanted, match, locale ?? MODELS_LOCALE);
  return written && formatted ? (row) => written(row) || formatted(row) : (written ?? formatted);
}

function numberTest({ info, amounts }: Column, wanted: string, match: Match, locale?: string): Test | undefined {
  if (!/\p{Nd}/u.test(wanted) || (!info.format && /[^\P{L}e]/u.test(wanted))) return undefined;
  const amountAt = (row: number): number => amounts?.[row] as number;
  const group = comparable(signsOf(locale ?? MODELS_LOCALE).group);
  const separator = new RegExp(`(?<=\\d)[${group}](?=\\d{3})`, 'g');
  // A number is found with or without its separators, whichever way it is shown.
  const bare = wanted.replace(separator, '');
  if (!info.format && !info.decimals) return (row) => String(amountAt(row))[match](bare);

  const write = amountWriter(info, locale ?? MODELS_LOCALE);
  const hasText = remembering((amount) => {
    const shown = comparable(write(amount));
    return shown[match](wanted) || (shown.includes(group) && shown.replace(separator, '')[match](bare));
  });
  // The model reads every digit. The person may paste a whole number from elsewhere.
  if (!locale) return (row) => String(amountAt(row))[match](bare) || hasText(amountAt(row));
  const pasted = Number(bare);
  return (row) => amountAt(row) === pasted || hasText(amountAt(row));
}

function writtenTimeTest(column: Column, wanted: string, match: Match): Test | undefined {
  if (!(/^[-+\d.:/ tzuc]+$/.test(wanted) || (column.shown && column.words))) return undefined;
  // Summaries and groups give a date with its year first, so it is found that way too.
  const read = /^\d{4}-\d/.test(wanted) ? valueAt : shownAt;
  let [lastAmount, lastCode, passed] = [NaN, 0, false];
  return (row) => {
    const [amount, code] = [column.amounts?.[row] as number, column.words?.codes[row] ?? 0];
    if (amount !== lastAmount || code !== lastCode) passed = String(read(column, row)).toLowerCase()[match](wanted);
    [lastAmount, lastCode] = [amount, code];
    return passed;
  };
}

function formattedTimeTest({ info, amounts }: Column, wanted: string, match: Match, locale: string): Test | undefined {
  const write = amountWriter(info, locale);
  const vocabulary = vocabularyOf(write);
  if (wanted.match(/\p{L}+/gu)?.some((word) => !vocabulary.includes(word))) return undefined;
  const hasText = remembering((amount) => foldText(write(amount))[match](wanted));
  return (row) => hasText(amounts?.[row] as number);
}

/** Every month, weekday and hour as a format writes it. Most searches have other words, and so cost nothing. */
function vocabularyOf(write: AmountWriter): string {
  const start = Date.UTC(2024, 0, 1);
  return foldText(Array.from({ length: 24 }, (_, step) => write(start + step * (15 * DAY + HOUR))).join(' '));
}

/** Prices and days come again and again, and writing one is slow. */
function remembering(test: (amount: number) => boolean): (amount: number) => boolean {
  const known = new Map<number, boolean>();
  return (amount) => {
    const passed = known.get(amount) ?? test(amount);
    if (known.size < MAX_REMEMBERED) known.set(amount, passed);
    return passed;
  };
}

function comparable(shown: string): string {
  return /^[-\d.,]*$/.test(shown) ? shown : withPlainSigns(foldText(shown));
}

/** With the minus and the apostrophe of a keyboard, and without marks of direction. */
function withPlainSigns(text: string): string {
  return text
    .replaceAll('−', '-')
    .replaceAll('’', "'")
    .replace(/\p{Cf}/gu, '');
}

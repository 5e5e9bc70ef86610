// Tells quantities from names that look like them. As quantities, 3.10 and 3.1 are one value. As versions they are two.
import { forEachIndex, type Work } from '../../base/work.ts';
import { cellAt, textsPerStep } from '../cells/cells.ts';
import type { Survey } from './survey.ts';

const SAMPLED_VALUES = 500;
/** What no version or part number has: a sign, a unit, a comma, a gap, a scientist's exponent, or `.125`. */
const QUANTITY_SIGN = /[^\d.e+]|\.\d*e|e\+|\.\d{3}/i;
/** Prices have such cents. So have the versions of a few programs, but those keep one whole number. */
const CENTS = /\.([23]5|[4-9]\d)$/;
/**
 * Prices have such cents too. So have versions that keep one whole number and are not all padded, as in 2.05 and 2.1.
 */
const LOW_CENTS = /\.0[1-9]$/;
/** Only such a spelling can stand for another name than the plain one. `3.0` is `3` even as a version. */
const UNUSUAL = /\.\d*[1-9]0+\s*$|\d[eE]\d/;

export const SPELLING_DOUBT = 'may be versions or codes';

/** Whether a tenth of the column's first values show that they are quantities. */
export function looksLikeQuantities({ cells, american, european }: Survey): boolean {
  const wholeParts = new Set<string>();
  let [seen, signs, cents, lowCents, hasTenths] = [0, 0, 0, 0, false];
  for (let row = 0; row < cells.length && seen < SAMPLED_VALUES; row++) {
    const code = cells.dictionary?.codes[row];
    const isValue = code
      ? !Number.isNaN(american[code]) || !Number.isNaN(european[code])
      : !Number.isNaN(cells.numbers?.[row] ?? NaN);
    if (!isValue) continue;
    const text = String(cellAt(cells, row)).trim();
    seen++;
    wholeParts.add(text.replace(/\..*/, ''));
    if (QUANTITY_SIGN.test(text)) signs++;
    else if (CENTS.test(text)) cents++;
    else if (LOW_CENTS.test(text)) lowCents++;
    else hasTenths ||= /\.\d$/.test(text);
  }
  const keepsOneVersion = wholeParts.size === 1 && !wholeParts.has('0');
  if (!keepsOneVersion) signs += cents;
  if (!keepsOneVersion || !hasTenths) signs += lowCents;
  return seen > 0 && signs >= seen / 10;
}

/**
 * Says why the column is text, if reading it as numbers would merge or misname cells that are not plainly quantities.
 */
export function* spellingDoubt(survey: Survey): Work<string | undefined> {
  const { cells, american } = survey;
  const { dictionary, numbers, numerals } = cells;
  // A number that was packed as a number has one spelling, so a second one can only be in the dictionary.
  if (!dictionary || survey.values.cells === cells.held || looksLikeQuantities(survey)) return undefined;
  const eachText = (visit: (text: string, number: number) => void): Work =>
    forEachIndex(
      american.length,
      (code) => Number.isNaN(american[code]) || visit(dictionary.texts.at(code).trim(), american[code] as number),
      textsPerStep(dictionary),
    );
  let hasUnusual = Boolean(numerals?.padding);
  yield* eachText((text) => {
    hasUnusual ||= UNUSUAL.test(text);
  });
  if (!hasUnusual) return undefined;

  const spellings = new Map<number, string>();
  let pair: string[] | undefined;
  const note = (text: string, number: number): void => {
    const known = spellings.get(number);
    if (known === undefined) spellings.set(number, text);
    else if (known !== text && (UNUSUAL.test(known) || UNUSUAL.test(text))) pair ??= [known, text];
  };
  yield* forEachIndex(numbers?.length ?? 0, (row) => {
    const number = numbers?.[row] as number;
    if (!Number.isNaN(number) && !spellings.has(number)) note(String(cellAt(cells, row)), number);
  });
  yield* eachText(note);
  // Quantities are padded in all cells or in none, so 3.10 beside 3.9 is the version that follows it.
  for (const text of spellings.values()) {
    const before = text.endsWith('.10') ? text.replace(/10$/, '9') : undefined;
    if (before && spellings.get(Number(before)) === before) pair ??= [before, text];
  }
  return pair && `${pair.join(' and ')} ${SPELLING_DOUBT}`;
}

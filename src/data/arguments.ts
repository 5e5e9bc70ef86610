// Reads the arguments of a request from outside: counts, lists, choices, column names and row numbers. Each error shows
// the right form, so that a model can mend its call.
import { describe, type Fields, isRecord } from '../base/intake.ts';
import { commaList, count, oneLine } from '../base/text.ts';
import { shownName, withoutPlace } from './column-info.ts';
import { foldText } from './values/text.ts';

const MAX_TEXT_LENGTH = 500;
const LISTED_COLUMNS = 50;

/** Stands for no choice, for a model that has to fill in every argument. */
export const NO_CHOICE = 'none';

export function readCount(name: string, value: unknown, fallback: number): number {
  if (value == null) return fallback;
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw new TypeError(`${name} must be a whole number from 0 up.`);
}

/** A missing list is an empty one. */
export function readList(name: string, value: unknown, most: number, example: string): unknown[] {
  if (value == null) return [];
  if (!Array.isArray(value)) throw new TypeError(`${name} must be a list, such as ${example}.`);
  if (value.length > most) throw new RangeError(`${name} may have at most ${most} items.`);
  return Array.from(value);
}

export function readObject(name: string, value: unknown, keys: readonly string[], example: string): Fields {
  if (!isRecord(value)) throw new TypeError(`${name} must be an object, such as ${example}.`);
  const unknown = unknownKey(value, keys);
  if (unknown === undefined) return value;
  throw new TypeError(`${name} has no key "${unknown}". Its keys are ${keys.join(', ')}, as in ${example}.`);
}

/** The first key that has a value and is not among `keys`, cut short for a message. */
export function unknownKey(fields: Fields, keys: readonly string[]): string | undefined {
  const key = Object.keys(fields).find((each) => fields[each] != null && !keys.includes(each));
  return key === undefined ? key : oneLine(key, 60);
}

export function readChoice<Choice extends string>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  const fault = value == null ? 'is missing. It' : `cannot be ${describe(value)}. It`;
  throw new TypeError(`${name} ${fault} must be one of: ${choices.join(', ')}.`);
}

export function readText(name: string, value: unknown): string {
  const text = ['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : undefined;
  if (text !== undefined && text.length <= MAX_TEXT_LENGTH) return text;
  throw new TypeError(`${name} must be text of at most ${MAX_TEXT_LENGTH} characters, or a number.`);
}

/**
 * A column's index, from its index or its name. A name need not match in case, accents or spaces if only one column
 * then fits. `whose` names the list of columns in the error.
 */
export function readColumn(column: unknown, names: readonly string[], whose = 'The'): number {
  if (typeof column === 'number' && names[column] !== undefined) return column;
  const name = typeof column === 'string' || typeof column === 'number' ? String(column) : undefined;
  const loose = (text: string): string => foldText(text).replace(/\s+/g, ' ').trim();
  const exact = name === undefined ? -1 : names.indexOf(name);
  if (exact >= 0) return exact;
  const wanted = name === undefined ? name : loose(name);
  // A long name is shown on one line and cut short, and may be asked for as it was shown.
  const fits = (each: string): boolean =>
    loose(each) === wanted || (/…$|\\n/.test(name ?? '') && shownName(each, name?.length ?? 0) === name);
  const near = [...names.keys()].filter((index) => fits(names[index] as string));
  if (near.length === 1) return near[0] as number;
  // The rows of `[*].labels` have their parent's `user.login` as `[*].user.login`.
  const [inParent, inOther] = name?.includes('.') ? names.filter((each) => each.endsWith(`[*].${name}`)) : [];
  if (inParent !== undefined && inOther === undefined) return names.indexOf(inParent);
  const sharing = names.filter((each) => wanted !== undefined && loose(withoutPlace(each) ?? each) === wanted);
  if (sharing.length > 1) {
    const choices = sharing.slice(0, LISTED_COLUMNS).map((each) => `"${shownName(each, 60)}"`);
    throw new RangeError(
      `${sharing.length} columns are named "${oneLine(name ?? '', 60)}". Ask for ${choices.join(' or ')}.`,
    );
  }
  const fault =
    name === undefined ? 'column must be the name of a column' : `There is no column "${oneLine(name, 60)}"`;
  const listed = names.slice(0, LISTED_COLUMNS).map((each) => shownName(each, 60));
  const more = names.length > LISTED_COLUMNS ? ` and ${names.length - LISTED_COLUMNS} more` : '';
  if (names.length === 0) throw new RangeError(`${fault}. There are no columns.`);
  throw new RangeError(`${fault}. ${whose} columns are: ${commaList(listed)}${more}.`);
}

export const MAX_SELECTED = 1_000;
const MAX_LENGTH = 16 * MAX_SELECTED;

/** Writes some rows of a table short, as `3-20,45`. They count from 1, in the table's own order. */
export function rowNumbers(ids: readonly number[]): string {
  const runs: [first: number, last: number][] = [];
  for (const id of ids.toSorted((one, other) => one - other)) {
    const run = runs.at(-1);
    if (run?.[1] === id) run[1]++;
    else runs.push([id + 1, id + 1]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}

/** Reads what `rowNumbers` writes, or a number, or a list of numbers. Gives each id once, in rising order. */
export function readRowNumbers(given: unknown): number[] {
  const text = typeof given === 'string' || typeof given === 'number' || Array.isArray(given) ? String(given) : '';
  const tooMany = new RangeError(`rows may name at most ${count(MAX_SELECTED, 'row')}.`);
  if (text.length > MAX_LENGTH) throw tooMany;
  const ids = new Set<number>();
  for (const run of text.split(',')) {
    const [, from, to = from] = /^(\d{1,9})(?: ?- ?(\d{1,9}))?$/.exec(run.trim()) ?? [];
    const [first, last] = [Number(from), Number(to)];
    if (!(first >= 1 && last >= first)) throw new TypeError('rows must be row numbers from 1, such as "3-20,45".');
    for (let row = first; row <= last; row++) if (ids.add(row - 1).size > MAX_SELECTED) throw tooMany;
  }
  return [...ids].sort((one, other) => one - other);
}

/** Throws unless a table of this length has all these rows. `ids` must be in rising order. */
export function requireRows(ids: readonly number[] | undefined, length: number): void {
  const last = ids?.at(-1) ?? -1;
  if (last >= length) throw new RangeError(`There is no row ${last + 1}: the table has ${count(length, 'row')}.`);
}

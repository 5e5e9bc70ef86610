// Some rows of a table, written short: `3-20,45`. They count from 1, in the table's own order.
import { count } from '../base/text.ts';

export const MAX_SELECTED = 1_000;
const MAX_LENGTH = 16 * MAX_SELECTED;

export function rowNumbers(ids: readonly number[]): string {
  const runs: [first: number, last: number][] = [];
  for (const id of ids.toSorted((one, other) => one - other)) {
    const run = runs.at(-1);
    if (run?.[1] === id) run[1]++;
    else runs.push([id + 1, id + 1]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}

/** The ids, each once and in rising order. A number or a list of numbers is taken too. */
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

/** `ids` are in rising order. */
export function requireRows(ids: readonly number[] | undefined, length: number): void {
  const last = ids?.at(-1) ?? -1;
  if (last >= length) throw new RangeError(`There is no row ${last + 1}: the table has ${count(length, 'row')}.`);
}

// Rows in a database move, so a row is known by its key, or failing that by all its cells.
import { digestOf } from '../base/digest.ts';
import type { Json } from '../base/json.ts';
import { oneLine } from '../base/text.ts';
import { cellText, isBlank } from '../data/values/text.ts';

/** Equal rows are told apart by their order. */
export function idsByCells(rows: readonly Json[][]): number[] {
  const seen = new Map<number, number>();
  return rows.map((cells) => {
    const id = digestOf(JSON.stringify(cells));
    seen.set(id, (seen.get(id) ?? -1) + 1);
    return id + (seen.get(id) as number);
  });
}

/** An action must never reach two rows by one key, so a page that shows this is refused. */
export function idsByKey(keys: readonly Json[], name: string): number[] {
  const seen = new Set<string>();
  return keys.map((key) => {
    const text = cellText(key);
    const fault = isBlank(text)
      ? 'is empty in some row'
      : seen.has(text) && `repeats ${oneLine(JSON.stringify(key), 60)}`;
    if (fault) throw new TypeError(`The key "${oneLine(name, 60)}" ${fault}.`);
    seen.add(text);
    return digestOf(text);
  });
}

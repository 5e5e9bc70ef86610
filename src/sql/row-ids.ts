// Rows in a database move, so a row is known by its key. With no key, it is known by all its cells and by which copy
// of them it is. A search or a filter keeps all equal rows or none, and a sort leaves them in their order, so a row has
// one id on whichever page it comes.

import { digestOf } from '../base/hashes.ts';
import type { Fields } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { oneLine } from '../base/text.ts';
import { TextMap } from '../base/text-map.ts';
import { cellText, isBlank } from '../data/values/text.ts';
import { MAX_CELL_LENGTH } from '../kinds/table/types.ts';
import type { Dialect } from './dialects/dialect.ts';
import { type Field, valueIn } from './field.ts';
import type { Sql } from './fragment.ts';

/** What two rows have in common exactly when the database writes their cells alike. */
export function likenessOf(fields: readonly Field[], dialect: Dialect): Sql[] {
  const exactly = (text: Sql): Sql => dialect.exact?.(text) ?? text;
  return fields.flatMap((field) => {
    if (field.info.type === 'text') return exactly(field.plain);
    return field.given ? [valueIn(field), exactly(field.given)] : valueIn(field);
  });
}

/** A record's `vitrine_copy` says which copy it is, from 1. Records that lack it are counted from the first. */
export function idsByCells(records: readonly Fields[]): number[] {
  const copies = new Map<number, number>();
  return records.map(({ vitrine_copy: given, ...written }) => {
    const digest = digestOf(JSON.stringify(Object.values(written).map((cell) => (cell == null ? null : `${cell}`))));
    const copy = given === undefined ? (copies.get(digest) ?? 0) + 1 : Number(given);
    copies.set(digest, copy);
    return digest + copy;
  });
}

/** An action must never reach two rows by one key, so a page that shows this is refused. */
export function idsByKey(rows: readonly Json[][], column: number, name: string): number[] {
  const seen = new TextMap<true>();
  return rows.map((cells) => {
    const key = cells[column] as Json;
    const text = cellText(key);
    if (isBlank(text) || seen.has(text)) throw keyError(name, key);
    seen.set(text, true);
    // The view gets only the start of so long a key, and so cannot ask whether another row has it.
    return digestOf(text.length < MAX_CELL_LENGTH ? text : JSON.stringify(cells));
  });
}

/** For a key that is empty, or that two rows have. */
export function keyError(name: string, key: Json): TypeError {
  const fault = isBlank(cellText(key)) ? 'is empty in some row' : `repeats ${oneLine(JSON.stringify(key), 60)}`;
  return new TypeError(`The key "${oneLine(name, 60)}" ${fault}.`);
}

import type { JsonObject } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';

interface Found {
  title?: string | undefined;
}

/** `facts` has all that stood around the rows. */
export type TableShape = Found & { kind: 'table'; facts?: JsonObject | undefined } & (
    | { records: readonly object[] }
    | { headers: string[]; rows: readonly (readonly unknown[])[] }
  );

/** What some data turns out to be. No shape drops any of it. */
export type Shape =
  | TableShape
  | (Found & { kind: 'json'; value: unknown })
  | (Found & { kind: 'code'; text: string; language?: string | undefined });

/** The model is told all of a table's facts, so data with more than this many characters of them is no table. */
export const MAX_FACTS_LENGTH = 700;

/** A summary gives a title of up to this length whole. */
export const MAX_TITLE_LENGTH = 120;

/** Nothing if there are too many. */
export function withFacts(table: TableShape, facts: JsonObject): TableShape | undefined {
  if (jsonLength(facts, MAX_FACTS_LENGTH) > MAX_FACTS_LENGTH) return undefined;
  return Object.keys(facts).length > 0 ? { ...table, facts } : table;
}

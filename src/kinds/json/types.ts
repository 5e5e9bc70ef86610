// The payload of JSON, and what passes between the server and its view.
import type { Json, Step } from '../../base/json.ts';
import type { OutlineNode, OutlineTop } from '../../protocol/outline.ts';

export interface JsonPayload {
  value: Json;
  title?: string;
  /** The locale in which the numbers and dates in its strings were written. */
  locale?: string;
}

/** JSON that stands for a table's records also has the doubts about them, which every answer gives. */
export interface AskedJson extends JsonPayload {
  notes?: string[];
}

export type JsonType = 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object';

/** How many characters of JSON an action may get. */
export const MAX_SELECTED_LENGTH = 1_000_000;
export const SELECTION_TOO_LONG = 'The selection is over 1,000,000 characters of JSON. Select less.';

/**
 * How a member is known again after a refresh. An object's is known by its key, and by its id if it has one. An array's
 * item is known by its id, else by its whole value, if no other item has the same. Failing both, it is known by its
 * index for as long as the whole array is unchanged.
 */
export type TrailStep =
  | [basis: 'key', idDigest: number, key: string]
  | [basis: 'id' | 'value', digest: number, none?: undefined]
  | [basis: 'index', arrayDigest: number, index: number];

/** The steps from the top down to a value. */
export type Trail = TrailStep[];

/** What the view is told of one value. */
export interface JsonFacts {
  /** Its key or index. */
  step: Step;
  type: JsonType;
  /** A string itself, or the JSON of anything else. */
  text: string;
  /** The text is only a part of it. */
  cut?: true;
  /** The characters of a string that is cut. */
  length?: number;
  /** Only a match has it, since no parent leads there. */
  path?: string;
}

export type JsonNode = JsonFacts & OutlineNode;

/** The value itself, which has no row, and its first members. */
export interface JsonTop {
  root: JsonFacts;
  top: OutlineTop<JsonNode>;
}

/** A value that fits comes `whole`. That is text, so that a reply never nests deeply. */
export type JsonViewData = { title?: string } & ({ whole: string } | JsonTop);

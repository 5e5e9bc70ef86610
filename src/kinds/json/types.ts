import type { Json } from '../../base/json.ts';
import type { Step } from './path.ts';

export interface JsonPayload {
  value: Json;
  title?: string;
}

export type JsonType = 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object';

/** How many members or matches one page of the view has. A page starts at a multiple of this. */
export const PAGE_NODES = 100;

/** How many paths one request of the view may name. */
export const MAX_PATHS = 10_000;

/** One value, as the view draws it. */
export interface JsonNode {
  /** Its key or index. */
  step: Step;
  /** Its place among its siblings, or among the matches of a search, from 0. */
  at: number;
  type: JsonType;
  /** A string itself, or the JSON of anything else. */
  text: string;
  /** The text is only a part of it. */
  cut?: true;
  /** The members of an array or an object, or the characters of a string that is cut. */
  size?: number;
  /** Only a match has it, since no parent leads there. */
  path?: string;
  /** Its first members, if they came with it. */
  members?: JsonNode[];
}

export interface JsonViewData {
  root: JsonNode;
  title?: string;
}

export interface MatchPage {
  total: number;
  nodes: JsonNode[];
}

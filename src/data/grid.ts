import type { Json } from '../base/json.ts';

/** Rows under headers: a table, or any other kind as the model reads it. */
export interface Grid {
  headers: string[];
  rows: Json[][];
}

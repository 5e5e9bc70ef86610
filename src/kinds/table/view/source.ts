import type { JsonObject } from '../../../base/json.ts';

/** Answers the requests of pages.ts. */
export interface Source {
  <Answer>(request: JsonObject, signal?: AbortSignal): Promise<Answer>;
  /** For rows in a database that have no key: the requests for the pages on which they last came. */
  pagesWith?(ids: number[]): JsonObject[];
}

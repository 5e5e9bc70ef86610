import type { JsonObject } from '../../../base/json.ts';

/** Answers the requests of pages.ts. */
export type Source = <Answer>(request: JsonObject, signal?: AbortSignal) => Promise<Answer>;

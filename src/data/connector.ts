// What the root entry knows of a database. The entry that speaks to it does all the rest.

import type { JsonObject } from '../base/json.ts';
import type { User } from '../base/turns.ts';
import type { Zones } from './column-info.ts';
import type { Grid, TableSource } from './table-source.ts';

/** The request on whose behalf a database is asked. */
export interface Asker {
  ctx: unknown;
  /** Whose turns its queries take. */
  user: User;
  signal: AbortSignal | undefined;
  /** Gets the errors that only the author may see. */
  report(error: unknown): void;
}

/** What the author said of a table's columns. */
export interface Declared extends Pick<Grid, 'types' | 'displays'> {
  /** Gives the order of the result's columns, by which `types` and `displays` go. Throws if the options do not fit. */
  arrange(names: string[]): number[];
  key: string | undefined;
  /** Every answer repeats these. */
  cautions?: readonly string[] | undefined;
  zones: Zones;
}

export interface Connector {
  /** Checks an author's statement, and gives it in a form that can be stored. */
  check(statement: unknown): JsonObject;
  /** Finds a statement's columns. What it gives holds on to no request, so all requests can share it. */
  describe(statement: JsonObject, declared: Declared, asker: Asker): Promise<(asker: Asker) => TableSource>;
}

/** A database, as `sqlSource` gives it for `vitrine.source`. */
export interface DataSource {
  readonly kind: 'source';
}

/** Keeps a source's workings out of the public surface. */
export const connectors: WeakMap<DataSource, Connector> = new WeakMap();

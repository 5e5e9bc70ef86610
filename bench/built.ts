import type * as Duckdb from '../src/duckdb/index.ts';
import type * as Library from '../src/index.ts';
import type * as Sql from '../src/sql/index.ts';

/** The built package, which is what users run. */
export const library: typeof Library = await import(new URL('../dist/index.js', import.meta.url).href);
export const sqlEntry: typeof Sql = await import(new URL('../dist/sql.js', import.meta.url).href);
export const duckdbEntry: typeof Duckdb = await import(new URL('../dist/duckdb.js', import.meta.url).href);

type Transport = {
  onmessage?: ((message: never) => void) | undefined;
  send(message: never): Promise<void>;
  start(): Promise<void>;
};

/** A server with some templates, reached over a lasting transport or, if it has one, by a fetch handler. */
export interface Served {
  connect(transport: Transport): Promise<unknown>;
  fetch?(request: Request): Promise<Response | null>;
}

export interface Peers {
  fastmcp(templates: string[]): Served;
  tmcp(templates: string[]): Served;
  /** The questions of questions.ts, by name. */
  arquero(flights: object[]): Record<string, () => unknown>;
  /** The typed columns of a CSV text, by name. */
  udsv(text: string): Record<string, unknown[]>;
  /** These columns, by name, in Arrow's format for streams. */
  arrow(columns: Record<string, unknown[]>): Uint8Array;
  uriTemplates(template: string): (uri: string) => object | undefined;
}

export const peers: Peers = await import(new URL('./peers/index.js', import.meta.url).href);

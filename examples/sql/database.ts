// What the tools need of a folder, or of PostgreSQL.
import type { RichContent, Source } from 'mcp-vitrine';
import type { Run, SqlSourceOptions } from 'mcp-vitrine/sql';

export const TIMEOUT_MS = 30_000;

export interface Table {
  /** As it is written in a query, with quotes if it needs them. */
  name: string;
  /** Names and types, as in CREATE TABLE. */
  columns: string;
  note?: string;
  /** Reads a table that is better shown from its file than from the database, with its cells as they were written. */
  read?: (() => Promise<RichContent>) | undefined;
}

/** What `source.table` is given for a query. */
export interface Shown {
  sql: string;
  options?: Parameters<Source['table']>[1];
}

export interface Database {
  dialect: SqlSourceOptions['dialect'];
  /** Every query that holds the model's SQL goes through this or `tryOut`, so those are what must be read-only. */
  run: Run;
  /** Works out every cell of a query, since planning alone would miss a cast that fails on a late row. */
  tryOut(sql: string, context: Parameters<Run>[2]): Promise<Shown>;
  /** `skipped` names each file that is not a table, and says why. */
  catalog(): Promise<{ tables: Table[]; skipped: string[] }>;
  /** An ORDER BY that keeps rows as they come, if they come the same way each time. */
  ownOrder?: string;
  /** What the model may be told of an error from the others. */
  explain(error: unknown): string;
  close(): Promise<void>;
}

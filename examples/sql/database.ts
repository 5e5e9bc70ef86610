import type { Run, SqlSourceOptions } from 'mcp-vitrine/sql';

export const TIMEOUT_MS = 30_000;

export interface Table {
  /** As it is written in a query, with quotes if it needs them. */
  name: string;
  /** Names and types, as in CREATE TABLE. */
  columns: string;
  note?: string;
}

/** What the tools need of a folder, or of PostgreSQL. */
export interface Database {
  dialect: SqlSourceOptions['dialect'];
  /** Every query that holds the model's SQL goes through this, so this is what must be read-only. */
  run: Run;
  /** `skipped` names each file that is not a table, and says why. */
  catalog(): Promise<{ tables: Table[]; skipped: string[] }>;
  /** An aggregate that makes the database work out every cell of the subquery `t`. */
  everyCell: string;
  /** An ORDER BY that keeps rows as they come, if they come the same way each time. */
  ownOrder?: string;
  /** What the model may be told of an error from `run`. */
  explain(error: unknown): string;
  close(): Promise<void>;
}

// What the root entry knows of the engine that runs the model's SQL. The entry `mcp-vitrine/duckdb` does all the rest.
import type { User } from '../base/turns.ts';
import type { PackedRows } from './cells/cell-table.ts';
import type { ColumnDisplay, ColumnType, Zones } from './column-info.ts';
import type { MemorySource } from './memory/memory-source.ts';
import type { TableSource } from './table-source.ts';

/** Rows that the SQL may read under a name. Those with one name are stacked. */
export interface NamedRows {
  name: string;
  /** It is called only if the SQL reads that name, or if an error lists the tables. */
  open(): Promise<OpenRows>;
}

export interface OpenRows {
  source: TableSource;
  /** If only some of the source's rows are meant, or they stay in a database, this copies them for one question. */
  copy?: (() => Promise<MemorySource>) | undefined;
  /** What every answer from these rows must say, besides what the source itself notes. */
  cautions: string[];
  /** What stood beside the rows. */
  beside: string[];
}

export interface SqlAnswer {
  headers: string[];
  rows: PackedRows;
  columns: (ColumnDisplay & { name: string; type?: ColumnType | undefined; locale?: string | undefined })[];
  /** What is in doubt about its figures, and must stay with them. */
  doubts: string[];
  /** What else the model should know of how it was worked out. */
  remarks: string[];
  /** The indexes of the columns that it is grouped by, as far as they are known. */
  keys: number[];
  isSorted: boolean;
  /** The statement itself says how many rows it wants. */
  hasLimit: boolean;
}

/** The request on whose behalf SQL runs. */
export interface SqlAsker {
  /** All the rows are this user's. */
  user: User;
  zones: Zones;
  signal: AbortSignal;
  /** Gets the errors that only the author may see. */
  report(error: unknown): void;
}

/** The SQL is untrusted. */
export type AskSql = (sql: string, tables: readonly NamedRows[], asker: SqlAsker) => Promise<SqlAnswer>;

/** An engine for the model's SQL, as `duckdbEngine` gives it for the option `sql`. */
export interface SqlEngine {
  /** False if DuckDB is not installed. The tools then do not offer `sql`. */
  readonly isAvailable: boolean;
  /** Ends its processes now. They also end when they are idle, and with the server, so few programs need this. */
  close(): Promise<void>;
}

/** Keeps an engine's workings out of the public surface. One that is not available has none. */
export const sqlEngines: WeakMap<SqlEngine, AskSql | undefined> = new WeakMap();

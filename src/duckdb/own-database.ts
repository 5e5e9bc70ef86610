// The public types for a DuckDB that the author runs. They name nothing of @duckdb/node-api, which may not be installed.
import type { ColumnOption } from '../kinds/table/types.ts';

/** A `DuckDBConnection` of @duckdb/node-api. Nothing else may use it until the function that it is given to is done. */
export interface DuckdbConnection {
  runAndReadAll(sql: string): Promise<unknown>;
}

/** A table or a view that a query may read. Only `loadTable` and `describeTable` make one. */
export interface DuckdbTable {
  readonly name: string;
  /** As it is written in SQL, in quotes if it needs them. */
  readonly sqlName: string;
  readonly columns: readonly { readonly name: string; readonly sqlName: string; readonly type: string }[];
  /** What is in doubt about its rows and cells, and what stood beside them. */
  readonly notes: readonly string[];
}

/** One statement that only reads the tables that it was checked against. */
export interface CheckedQuery {
  /** Those that it reads. */
  readonly tables: readonly DuckdbTable[];
  /** The statement between brackets and without its semicolon, to select from. */
  readonly subquery: string;
  /**
   * Calls `read`, which must run the statement on the connection that it was checked on. If DECIMAL columns would cut a
   * median short, they have more decimals meanwhile. If they overflow, `read` is called again with wider types.
   */
  run<Value>(read: () => Promise<Value>): Promise<Value>;
  /** For `source.table`: the notes of the tables and columns that it reads, and the labels and formats that it keeps. */
  tableOptions(): Promise<{ cautions: string[]; columns: Exclude<ColumnOption, string>[] }>;
}

// The entry `mcp-vitrine/duckdb`: an engine that answers the model's SQL over held results. It is loaded at the first
// question, and its DuckDB only in a child process. The entry also has functions for a DuckDB that the author runs.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { MIB } from '../base/limits.ts';
import { checkOptions, type OptionTypes, wholeNumber } from '../base/options.ts';
import { type AskSql, type SqlEngine, sqlEngines } from '../data/sql-engine.ts';
import type { RichContent } from '../rich-content/rich-content.ts';
import type { Engine } from './engine.ts';
import type { CheckedQuery, DuckdbConnection, DuckdbTable } from './own-database.ts';

export type { CheckedQuery, DuckdbConnection, DuckdbTable, SqlEngine };

export interface DuckdbOptions {
  /** How long one question's SQL may run, in milliseconds. Default: 30 seconds. */
  timeoutMs?: number | undefined;
  /** What one process may take for its tables and its work. Default: 2 GiB. */
  maxMemoryBytes?: number | undefined;
  /** How many questions may run at once, each in a process of its own. Default: 4. */
  maxProcesses?: number | undefined;
  /** How long a process waits for its user's next question, in milliseconds. Default: 60 seconds. */
  idleMs?: number | undefined;
}

const OPTIONS: OptionTypes<DuckdbOptions> = {
  timeoutMs: wholeNumber(1),
  maxMemoryBytes: wholeNumber(16 * MIB),
  maxProcesses: wholeNumber(1),
  idleMs: wholeNumber(1),
};

/** For the option `sql` of a `Vitrine`, whose tools then take SQL. */
export function duckdbEngine(options: DuckdbOptions = {}): SqlEngine {
  checkOptions('options of duckdbEngine', options, OPTIONS);
  const { timeoutMs = 30_000, maxMemoryBytes = 2_048 * MIB, maxProcesses = 4, idleMs = 60_000 } = options;
  const folder = duckdbFolder();
  let loading: Promise<Engine> | undefined;
  const engine: SqlEngine = { isAvailable: folder !== undefined, close: async () => (await loading)?.close() };
  const ask: AskSql = async (...question) => {
    const settled = { timeoutMs, maxMemoryBytes, maxProcesses, idleMs, folder: folder as string };
    loading ??= import('./engine.ts').then(({ Engine }) => new Engine(settled));
    return (await loading).ask(...question);
  };
  sqlEngines.set(engine, engine.isAvailable ? ask : undefined);
  return engine;
}

/** Nothing if that optional dependency is not installed. */
function duckdbFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('@duckdb/node-api'));
  } catch {
    return undefined;
  }
}

/** Creates or replaces a table, in a transaction of its own. Its cells mean in SQL what they mean in the view. */
export async function loadTable(connection: DuckdbConnection, name: string, table: RichContent): Promise<DuckdbTable> {
  return (await import('./own-tables.ts')).load(connection, name, table);
}

/** For a table or a view that is in the connection's schema already. */
export async function describeTable(connection: DuckdbConnection, name: string): Promise<DuckdbTable> {
  return (await import('./own-tables.ts')).describe(connection, name);
}

/** Rejects unless the SQL is one statement that reads these tables and does nothing else. It runs none of it. */
export async function checkQuery(
  connection: DuckdbConnection,
  sql: string,
  tables: readonly DuckdbTable[],
): Promise<CheckedQuery> {
  return (await import('./own-query.ts')).check(connection, sql, tables);
}

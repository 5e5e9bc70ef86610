// The entry `mcp-vitrine/duckdb`: an engine that answers the model's SQL over held results. All but this file is loaded
// at the first question, and DuckDB itself only in a child process.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { MIB } from '../base/limits.ts';
import { checkOptions, type OptionTypes, wholeNumber } from '../base/options.ts';
import { type AskSql, type SqlEngine, sqlEngines } from '../data/sql-engine.ts';
import type { Engine } from './engine.ts';

export type { SqlEngine };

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

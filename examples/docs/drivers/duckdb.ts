import {
  blobValue,
  type DuckDBConnection,
  type DuckDBInstance,
  type DuckDBValue,
  listValue,
  timestampTZValue,
} from '@duckdb/node-api';
import { checkQuery, type DuckdbTable } from 'mcp-vitrine/duckdb';
import type { Run } from 'mcp-vitrine/sql';

// #region run
export function duckdbRun(instance: DuckDBInstance): Run {
  return (sql, params, { signal }) => withConnection(instance, signal, (connection) => rowsOf(connection, sql, params));
}

export async function withConnection<Value>(
  instance: DuckDBInstance,
  signal: AbortSignal,
  work: (connection: DuckDBConnection) => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  const connection = await instance.connect();
  // DuckDB forgets an interrupt that comes before the query has begun, so it is repeated.
  const watch = setInterval(() => signal.aborted && connection.interrupt(), 50);
  try {
    return await work(connection);
  } finally {
    clearInterval(watch);
    connection.closeSync();
  }
}

async function rowsOf(connection: DuckDBConnection, sql: string, params: unknown[]) {
  const result = await connection.runAndReadAll(sql, params.map(bindable));
  const columns = result.columnNames().map((name, index) => ({ name, type: String(result.columnType(index)) }));
  return { columns, rows: result.getRowsJS() };
}

function bindable(value: unknown): DuckDBValue {
  if (value instanceof Date) return timestampTZValue(BigInt(value.getTime()) * 1000n);
  if (value instanceof Uint8Array) return blobValue(value);
  return Array.isArray(value) ? listValue(value.map(bindable)) : (value as DuckDBValue);
}
// #endregion

// #region checked
export function checkedRun(instance: DuckDBInstance, tables: DuckdbTable[]): Run {
  return (sql, params, { signal }) =>
    withConnection(instance, signal, async (connection) => {
      const query = await checkQuery(connection, sql, tables);
      return query.run(() => rowsOf(connection, sql, params));
    });
}
// #endregion

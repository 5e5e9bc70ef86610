import { blobValue, type DuckDBInstance, type DuckDBValue, listValue, timestampTZValue } from '@duckdb/node-api';
import type { Run } from 'mcp-vitrine/sql';

// #region run
export function duckdbRun(instance: DuckDBInstance): Run {
  function bindable(value: unknown): DuckDBValue {
    if (value instanceof Date) return timestampTZValue(BigInt(value.getTime()) * 1000n);
    if (value instanceof Uint8Array) return blobValue(value);
    return Array.isArray(value) ? listValue(value.map(bindable)) : (value as DuckDBValue);
  }

  return async (sql, params, { signal }) => {
    signal.throwIfAborted();
    const connection = await instance.connect();
    // DuckDB forgets an interrupt that comes before the query has begun, so it is repeated.
    const watch = setInterval(() => signal.aborted && connection.interrupt(), 50);
    try {
      const result = await connection.runAndReadAll(sql, params.map(bindable));
      const columns = result.columnNames().map((name, index) => ({ name, type: String(result.columnType(index)) }));
      return { columns, rows: result.getRowsJS() };
    } finally {
      clearInterval(watch);
      connection.closeSync();
    }
  };
}
// #endregion

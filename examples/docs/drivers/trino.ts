import type { Run } from 'mcp-vitrine/sql';
import type { Columns, QueryData, Trino } from 'trino-client';

// #region run
export function trinoRun(client: Trino): Run {
  // The client has no parameters, so they are written as literals.
  function literal(value: unknown): string {
    if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
    if (value instanceof Date) return `from_iso8601_timestamp('${value.toISOString()}')`;
    if (typeof value === 'number' && !Number.isSafeInteger(value)) return `DOUBLE '${value}'`;
    if (value === null || ['number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
    throw new TypeError(`A parameter of type ${typeof value} cannot be sent to Trino.`);
  }

  return async (sql, params, { signal }) => {
    signal.throwIfAborted();
    const using = params.map(literal).join(', ');
    const pages = await client.query(using ? `EXECUTE IMMEDIATE ${literal(sql)} USING ${using}` : sql);
    // The client gives no page before the first rows, so until then the id is only in this private field.
    const { id } = (pages as unknown as { iter: { queryResult: { id: string } } }).iter.queryResult;
    // Trino ignores a cancel that comes before the query has begun, so it is repeated.
    const watch = setInterval(() => signal.aborted && client.cancel(id).catch(console.error), 250);
    try {
      let columns: Columns = [];
      const data: QueryData[][] = [];
      for await (const page of pages) {
        if (page.error) throw new Error(page.error.message, { cause: page.error });
        columns = page.columns ?? columns;
        data.push(page.data ?? []);
      }
      return { columns, rows: data.flat() };
    } finally {
      clearInterval(watch);
    }
  };
}
// #endregion

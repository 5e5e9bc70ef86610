import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from 'mcp-vitrine/sql';
import type { Columns, QueryData, QueryResult, Trino } from 'trino-client';

// #region run
export function trinoRun(trino: Trino): Run {
  // The client's own iterator never retries, and skips the first reply. So only its private way to send is used.
  const { client } = trino as unknown as { client: { request(config: object): Promise<QueryResult> } };

  // Any request may be sent again: a query starts only at its first GET, and a repeated GET gives the same page.
  async function send(request: object, signal: AbortSignal): Promise<QueryResult> {
    for (let tries = 1; ; tries++) {
      try {
        return await client.request({ ...request, signal });
      } catch (error) {
        signal.throwIfAborted();
        const { message, code, response: { status, headers } = {} } = Object(error);
        const mayPass = [429, 502, 503, 504].includes(status) || code === 'ECONNRESET';
        const wait = askedWait(headers?.['retry-after']) ?? Math.min(50 * 2 ** tries, 2_000);
        // The client's own error holds the password, which must stay out of the log.
        if (!mayPass || tries === 10 || wait > 30_000) throw Object.assign(new Error(message), { code, status });
        await sleep(wait, undefined, { signal });
      }
    }
  }

  return async (sql, params, { signal }) => {
    const using = params.map(literal).join(', ');
    const statement = using ? `EXECUTE IMMEDIATE ${literal(sql)} USING ${using}` : sql;
    let page = await send({ method: 'POST', url: '/v1/statement', data: statement }, signal);
    let columns: Columns = [];
    const data: QueryData[][] = [];
    for (;;) {
      // A gateway's sign-in page has no nextUri either, and must not pass for the end of the rows.
      if (!page?.id) throw new Error('The reply is not from Trino.');
      if (page.error) throw new Error(page.error.message, { cause: page.error });
      columns = page.columns ?? columns;
      data.push(page.data ?? []);
      const url = page.nextUri;
      if (!url) return { columns, rows: data.flat() };
      page = await send({ url }, signal).catch((error) => {
        send({ method: 'DELETE', url }, AbortSignal.timeout(10_000)).catch(console.error);
        throw error;
      });
    }
  };
}

/** Retry-After is a number of seconds or a date. */
function askedWait(header = ''): number | undefined {
  const wait = /^[\d.]+$/.test(header) ? 1_000 * Number(header) : Date.parse(header) - Date.now();
  return wait >= 0 ? wait : undefined;
}

/** The client has no parameters, so they are written as literals. */
function literal(value: unknown): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  if (value instanceof Date) return `from_iso8601_timestamp('${value.toISOString()}')`;
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return `DOUBLE '${value}'`;
  if (value === null || ['number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
  throw new TypeError(`A parameter of type ${typeof value} cannot be sent to Trino.`);
}
// #endregion

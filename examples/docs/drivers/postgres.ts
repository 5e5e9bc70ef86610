import type { Run } from 'mcp-vitrine/sql';
import pg from 'pg';

// #region run
export function postgresRun(pool: pg.Pool): Run {
  // Without listeners for errors, a lost connection would end the process.
  const ignore = () => {};
  pool.on('error', ignore);

  // The pool may be full, so a cancel has a connection of its own.
  async function cancel(pid: number) {
    const other = new pg.Client(pool.options).on('error', ignore);
    await other.connect();
    await other.query('SELECT pg_cancel_backend($1)', [pid]).finally(() => other.end());
  }

  return async (sql, params, { signal }) => {
    const client = (await pool.connect()).on('error', ignore);
    let onAbort = ignore;
    let reusable = false;
    try {
      const { pid } = (await client.query('SELECT pg_backend_pid() AS pid')).rows[0];
      signal.throwIfAborted();
      onAbort = () => cancel(pid).catch(console.error);
      signal.addEventListener('abort', onAbort);
      // The extended protocol takes only one statement, even with no parameters.
      const query = { text: sql, values: params, rowMode: 'array', queryMode: 'extended' };
      const { fields, rows } = await client.query(query);
      reusable = !signal.aborted;
      return { columns: fields.map(({ name }) => name), rows };
    } finally {
      signal.removeEventListener('abort', onAbort);
      // Closing keeps a late cancel from hitting another query, and a dead connection out of the pool.
      client.off('error', ignore).release(!reusable);
    }
  };
}
// #endregion

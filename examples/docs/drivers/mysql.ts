import type { Run } from 'mcp-vitrine/sql';
import mysql from 'mysql2/promise';

// #region run
export function mysqlRun(pool: mysql.Pool): Run {
  // The pool may be full, so a cancel has a connection of its own.
  async function cancel({ config, threadId }: mysql.PoolConnection) {
    const { host, port, socketPath, user, password, ssl } = config;
    const other = await mysql.createConnection({ host, port, socketPath, user, password, ssl });
    await other.query('KILL QUERY ?', [threadId]).finally(() => other.end());
  }

  return async (sql, params, { signal }) => {
    if (params.some(Array.isArray)) throw new TypeError('MySQL would bind an array as text. Give each item a ?.');
    const connection = await pool.getConnection();
    // The thread is gone if the query ended first.
    const onAbort = () =>
      cancel(connection).catch((error) => error.code === 'ER_NO_SUCH_THREAD' || console.error(error));
    try {
      signal.throwIfAborted();
      signal.addEventListener('abort', onAbort);
      const query = { sql, values: params, rowsAsArray: true };
      const [rows, fields] = await connection.execute<mysql.RowDataPacket[][]>(query);
      signal.throwIfAborted();
      connection.unprepare(query);
      connection.release();
      // BOOLEAN is stored as TINYINT(1), or by some as BIT(1).
      const columns = fields.map(({ name, columnType, columnLength }) =>
        (columnType === mysql.Types.TINY || columnType === mysql.Types.BIT) && columnLength === 1
          ? { name, type: 'boolean' }
          : { name },
      );
      return { columns, rows };
    } catch (error) {
      // Closing frees the statement, and keeps a late cancel from hitting another query.
      connection.destroy();
      throw error;
    } finally {
      signal.removeEventListener('abort', onAbort);
    }
  };
}
// #endregion

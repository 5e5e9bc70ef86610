import type { Database } from 'better-sqlite3';
import type { Run } from 'mcp-vitrine/sql';

// #region run
export function sqliteRun(db: Database): Run {
  // SQLite has no dates or booleans to bind.
  const bindable = (value: unknown) =>
    value instanceof Date ? value.toISOString() : typeof value === 'boolean' ? BigInt(value) : value;

  // The driver blocks until the query ends, so the signal cannot stop it.
  return (sql, params) => {
    const statement = db.prepare<unknown[], unknown[]>(sql).raw();
    const columns = statement.columns().map(({ name, type }) => (type ? { name, type } : { name }));
    return { columns, rows: statement.all(params.map(bindable)) };
  };
}
// #endregion

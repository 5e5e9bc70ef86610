// PostgreSQL, where each query has a read-only transaction and a connection to itself.
import pg from 'pg';
import { postgresRun } from '../docs/drivers/postgres.ts';
import { type Database, type Table, TIMEOUT_MS } from './database.ts';

const TABLES = `
  select c.oid::regclass::text as name,
    string_agg(quote_ident(a.attname) || ' ' || format_type(a.atttypid, a.atttypmod), ', ' order by a.attnum) as columns
  from pg_class c
  join pg_namespace n on n.oid = c.relnamespace
  join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition
    and n.nspname !~ '^(pg_|information_schema$)'
    and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
  group by c.oid order by 1`;

/** The errors of connecting name the host, the user or the database. */
const OF_CONNECTING = /^(08|28|3D|53300|57P)/;

export async function openPostgres(url: string, timeoutMs: number = TIMEOUT_MS): Promise<Database> {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: timeoutMs,
    onConnect: (client) => client.query(`begin read only; set local statement_timeout = ${timeoutMs}`),
    // Closing rolls the transaction back, and takes with it any setting or lock that the query left.
    maxUses: 1,
  });
  const run = postgresRun(pool);
  const { rows } = await pool.query('show is_superuser');
  if (rows[0].is_superuser === 'on') {
    console.error("This role is a superuser, so queries can read and write the database host's files. Use another.");
  }
  return {
    dialect: 'postgres',
    run,
    async tryOut(sql, context) {
      // This runs the query and sends no rows. As a cursor, it can have neither INTO nor a WITH that writes.
      await run(`explain (analyze, timing off) declare rows no scroll cursor for ${sql}`, [], context);
      return { sql };
    },
    catalog: async () => ({ tables: (await pool.query<Table>(TABLES)).rows, skipped: [] }),
    explain(error) {
      if (error instanceof pg.DatabaseError && error.severity !== 'FATAL' && !OF_CONNECTING.test(error.code ?? '')) {
        return [error.message, error.hint].filter(Boolean).join('\n');
      }
      console.error(error);
      return "The database cannot be reached. The server's log says why.";
    },
    close: () => pool.end(),
  };
}

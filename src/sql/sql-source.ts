// `sqlSource`, which joins an author's `run` function to a dialect and gives a database that `vitrine.source` can use.
import type { ServerContext } from '@modelcontextprotocol/server';
import { checkOptions, FUNCTION, type OptionTypes, oneOf, required, wholeNumber } from '../base/options.ts';
import { keyIndex } from '../data/column-info.ts';
import { type Asker, type Connector, connectors, type DataSource } from '../data/connector.ts';
import { type Description, fieldsOf, ownOrderOf } from './describe.ts';
import type { Dialect } from './dialects/dialect.ts';
import { duckdb } from './dialects/duckdb.ts';
import { mysql } from './dialects/mysql.ts';
import { postgres } from './dialects/postgres.ts';
import { sqlite } from './dialects/sqlite.ts';
import { trino } from './dialects/trino.ts';
import { columnsOf } from './result-columns.ts';
import { Runner } from './runner.ts';
import { SqlTable } from './sql-table.ts';
import { checkStatement, Statement, type StoredStatement } from './statement.ts';

type Column = string | { name: string; type?: string | null | undefined };

/** Records, or beside `columns` records or arrays. A column's `type` is the name that it was declared with. */
type Rows = readonly object[] | { columns?: readonly Column[] | undefined; rows: readonly unknown[] };

/** Runs one statement. `signal` is aborted when its rows are no longer wanted, and `ctx` is the request that wants them. */
export type Run = (
  sql: string,
  params: unknown[],
  context: { signal: AbortSignal; ctx: ServerContext },
) => Rows | Promise<Rows>;

export interface SqlSourceOptions {
  /** `mysql` is for MariaDB too. `run` gets `$1` for `postgres` and `duckdb`, and `?` for the others. */
  dialect: 'postgres' | 'mysql' | 'sqlite' | 'duckdb' | 'trino';
  run: Run;
  /** How long one query may take, with its wait for a turn. Default: 30 seconds. */
  timeoutMs?: number | undefined;
  /** How many queries run at once. Users share them, and no one user gets them all. Default: 4. */
  maxConcurrent?: number | undefined;
  /** The most rows in an export, a chart or one answer to `query`. Default: 100,000. */
  maxRows?: number | undefined;
}

const DIALECTS: Record<SqlSourceOptions['dialect'], Dialect> = { postgres, mysql, sqlite, duckdb, trino };
const OPTIONS: OptionTypes<SqlSourceOptions> = {
  dialect: required(oneOf(Object.keys(DIALECTS))),
  run: required(FUNCTION),
  timeoutMs: wholeNumber(1),
  maxConcurrent: wholeNumber(1),
  // A page of the view must fit.
  maxRows: wholeNumber(200),
};

/** A database whose tables stay in it, for `vitrine.source`. */
export function sqlSource(options: SqlSourceOptions): DataSource {
  checkOptions('options of sqlSource', options, OPTIONS);
  const { run, timeoutMs = 30_000, maxConcurrent = 4, maxRows = 100_000 } = options;
  const dialect = DIALECTS[options.dialect];
  const runner = new Runner(run, dialect.syntax, timeoutMs, maxConcurrent);
  const source: DataSource = { kind: 'source' };
  connectors.set(source, connectorOf(dialect, runner, maxRows));
  return source;
}

function connectorOf(dialect: Dialect, runner: Runner, maxRows: number): Connector {
  const { syntax } = dialect;
  return {
    check: (statement) => checkStatement(statement, syntax),

    async describe(stored, declared, asker) {
      const asking = { dialect, fetch: runner.fetcherFor(asker), tryFetch: runner.trierFor(asker) };
      const statement = new Statement(stored as StoredStatement, syntax);
      const result = await columnsOf(statement, asking);
      const fields = await fieldsOf(result.identified(statement.with()), result.columns, declared, asking);
      const key =
        fields[
          keyIndex(
            fields.map(({ column }) => column.header),
            declared.key,
          )
        ];
      const ordered = await ownOrderOf(statement, { ...result, ...asking, fields, key });
      return opener({ ...ordered, dialect, fields, key, cautions: declared.cautions }, runner, maxRows);
    },
  };
}

/** Made apart from the rest, so that it holds on to no request. */
function opener(description: Description, runner: Runner, maxRows: number): (asker: Asker) => SqlTable {
  return (asker) => new SqlTable(description, runner.fetcherFor(asker), maxRows);
}

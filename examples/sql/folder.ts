// A folder's files as views in an embedded DuckDB, which can open those files and no others.
import { realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { duckdbRun } from '../docs/drivers/duckdb.ts';
import { csvQuery } from './csv.ts';
import type { Database, Table } from './database.ts';
import { type DataFile, findFiles } from './files.ts';
import { quoteName, quoteText } from './quote.ts';
import { selectOnly } from './select-only.ts';

/** `only` picks some of the folder's files. */
export async function openFolder(given: string, only?: string[]): Promise<Database> {
  const folder = realpathSync(given);
  const { files: all, skipped } = findFiles(folder);
  const files = all.filter(({ file }) => only?.includes(file) ?? true);
  const instance = await confinedTo(files);
  const explain = (error: unknown): string => (error as Error).message.replaceAll(folder + sep, '');

  async function addViews(): Promise<Table[]> {
    const connection = await instance.connect();
    const tables: Table[] = [];
    const keywords = await connection.runAndReadAll(
      "select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'",
    );
    const reserved = new Set(keywords.getRowsJS().flat());
    const written = (name: string): string =>
      /^[a-z_]\w*$/i.test(name) && !reserved.has(name.toLowerCase()) ? name : quoteName(name);
    for (const file of files) {
      try {
        const note = await addView(connection, file);
        const described = await connection.runAndReadAll(`describe ${quoteName(file.name)}`);
        const columns = described.getRowsJS().map(([name, type]) => `${written(String(name))} ${type}`);
        tables.push({ name: written(file.name), columns: columns.join(', '), note });
      } catch (error) {
        skipped.push(`${file.file}: ${explain(error).split('\n')[0]}`);
      }
    }
    connection.closeSync();
    return tables;
  }

  // Large CSV files take a while, and a host does not wait long for a server to start.
  const ready = addViews();
  const run = selectOnly(duckdbRun(instance));
  return {
    dialect: 'duckdb',
    run: (...query) => ready.then(() => run(...query)),
    catalog: async () => ({ tables: await ready, skipped }),
    ownOrder: 'order by row_number() over ()',
    everyCell: 'max(hash(columns(*)))',
    explain,
    close: () => ready.then(() => instance.closeSync()),
  };
}

async function confinedTo(files: DataFile[]): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  const paths = new Set(files.flatMap(({ path, pattern }) => [path, pattern]));
  // The order matters: paths cannot be set once external access is off, and nothing can after the lock.
  await connection.run(`
    set autoinstall_known_extensions = false;
    set autoload_known_extensions = false;
    set allow_persistent_secrets = false;
    set secret_directory = '';
    set temp_directory = '';
    set allowed_paths = [${[...paths].map(quoteText).join(', ')}];
    set enable_external_access = false;
    set lock_configuration = true;
  `);
  connection.closeSync();
  return instance;
}

/** Gives a note on where the rows come from. */
async function addView(connection: DuckDBConnection, file: DataFile): Promise<string> {
  if (statSync(file.path).size === 0) throw new Error('the file is empty');
  const { sql, passedOver } = /\.parquet$/i.test(file.path)
    ? { sql: `from read_parquet(${quoteText(file.pattern)}, hive_partitioning = false)`, passedOver: undefined }
    : await csvQuery(connection, file);
  await connection.run(`create view ${quoteName(file.name)} as ${sql}`);
  return passedOver ? `${file.file}, ${passedOver}` : file.file;
}

// A folder's files as tables in an embedded DuckDB, which can open its Parquet files and no others.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { type DuckDBConnection, DuckDBInstance, quotedIdentifier, quotedString } from '@duckdb/node-api';
import type { RichContent } from 'mcp-vitrine';
import { checkQuery, type DuckdbTable, describeTable, loadTable } from 'mcp-vitrine/duckdb';
import { checkedRun, withConnection } from '../docs/drivers/duckdb.ts';
import type { Database, Shown, Table } from './database.ts';
import { type DataFile, findFiles } from './files.ts';
import { readTables, type Written } from './read-tables.ts';

const OWN_ORDER = 'order by row_number() over ()';

export interface FolderOptions extends Written {
  /** Picks some of the folder's files. */
  only?: string[];
}

/** What a file gave when it was last read. */
interface Loaded {
  version: string;
  tables: { table: DuckdbTable; caution?: string | undefined }[];
  /** Why it has no tables. */
  fault?: string;
}

export async function openFolder(given: string, { only, ...written }: FolderOptions = {}): Promise<Database> {
  const folder = realpathSync(given);
  const { files: all, skipped } = findFiles(folder);
  const files = all.filter(({ file }) => only?.includes(file) ?? true);
  return new Folder(folder, files, skipped, written, await confinedTo(files.filter(({ isParquet }) => isParquet)));
}

export async function confinedTo(files: DataFile[]): Promise<DuckDBInstance> {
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
    set global TimeZone = ${quotedString(new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC')};
    set allowed_paths = [${[...paths].map(quotedString).join(', ')}];
    set enable_external_access = false;
    set lock_configuration = true;
  `);
  connection.closeSync();
  return instance;
}

class Folder implements Database {
  readonly dialect = 'duckdb';
  readonly ownOrder = OWN_ORDER;
  readonly #path: string;
  readonly #passedOver: string[];
  readonly #written: Written;
  readonly #instance: DuckDBInstance;
  readonly #files: Map<DataFile, Loaded>;
  readonly #closing = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  #loading: Promise<void> = Promise.resolve();

  constructor(path: string, files: DataFile[], passedOver: string[], written: Written, instance: DuckDBInstance) {
    this.#path = path;
    this.#passedOver = passedOver;
    this.#written = written;
    this.#instance = instance;
    this.#files = new Map(files.map((file) => [file, { version: '', tables: [] }]));
    // Large files take a while, and a host does not wait long for a server to start. The first call meets any error.
    this.catalog().catch(() => {});
  }

  run: Database['run'] = (sql, params, context) =>
    this.#withTables(context.signal, async (tables, signal) =>
      checkedRun(this.#instance, tables)(sql, params, { ...context, signal }),
    );

  tryOut: Database['tryOut'] = (sql, context) =>
    this.#withTables(context.signal, (tables, signal) =>
      withConnection(this.#instance, signal, async (connection): Promise<Shown> => {
        const query = await checkQuery(connection, sql, tables);
        await query.run(() => connection.run(`select max(hash(columns(*))) from ${query.subquery}`));
        const { cautions, columns } = await query.tableOptions();
        const read = this.#loadedTables().filter(({ table }) => query.tables.includes(table));
        const options = { columns, cautions: [...read.flatMap(({ caution }) => caution || []), ...cautions] };
        // DESCRIBE and SUMMARIZE list a table's columns, and take no ORDER BY.
        const listsColumns = columns[0]?.name === 'column_name' && columns[1]?.name === 'column_type';
        return { sql: listsColumns ? `select * from ${query.subquery} t ${OWN_ORDER}` : sql, options };
      }),
    );

  catalog: Database['catalog'] = () =>
    this.#withTables(this.#closing.signal, async () => ({
      tables: [...this.#files].flatMap(([file, { tables }]) => tables.map((each) => this.#listed(file, each))),
      skipped: [...this.#passedOver, ...[...this.#files.values()].flatMap(({ fault }) => fault ?? [])],
    }));

  explain = (error: unknown): string => {
    const message = (error as Error).message.replaceAll(this.#path + sep, '');
    const missing = /^Catalog Error: Table with name (.*) does not exist/.exec(message)?.[1]?.toLowerCase();
    const [, { fault } = {}] = [...this.#files].find(([{ name }]) => name === missing?.split('__')[0]) ?? [];
    return fault ? `${message} Skipped ${fault}` : message;
  };

  /** To close DuckDB while a query starts can crash the process, so all work is stopped and waited for first. */
  close = async (): Promise<void> => {
    this.#closing.abort(new Error('The folder is closed.'));
    await Promise.allSettled(this.#running);
    this.#instance.closeSync();
  };

  /** All use of DuckDB goes through this. It first reads the files that have changed. */
  async #withTables<Value>(
    given: AbortSignal,
    work: (tables: DuckdbTable[], signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const signal = AbortSignal.any([given, this.#closing.signal]);
    signal.throwIfAborted();
    const refresh = (): Promise<void> => this.#refresh();
    this.#loading = this.#loading.then(refresh, refresh);
    const tables = (): DuckdbTable[] => this.#loadedTables().map(({ table }) => table);
    const running = this.#loading.then(() => work(tables(), signal));
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  #loadedTables(): Loaded['tables'] {
    return [...this.#files.values()].flatMap(({ tables }) => tables);
  }

  async #refresh(): Promise<void> {
    const changed = [...this.#files].filter(([file, { version }]) => versionOf(file) !== version);
    if (changed.length === 0) return;
    await withConnection(this.#instance, this.#closing.signal, async (connection) => {
      for (const [file, before] of changed) {
        this.#closing.signal.throwIfAborted();
        const loaded: Loaded = { version: versionOf(file), tables: [] };
        try {
          loaded.tables = await this.#load(connection, file);
        } catch (error) {
          loaded.fault = `${file.file}: ${this.explain(error)
            .split('\n')[0]
            ?.replace(/^Invalid file ".*?": /, '')}`;
        }
        this.#files.set(file, loaded);
        for (const { table: old } of file.isParquet ? [] : before.tables) {
          const isKept = loaded.tables.some(({ table }) => table.name === old.name);
          if (!isKept) await connection.run(`drop table ${old.sqlName}`);
        }
      }
    });
  }

  async #load(connection: DuckDBConnection, file: DataFile): Promise<Loaded['tables']> {
    checkPlace(file);
    if (file.isParquet) {
      const rows = `read_parquet(${quotedString(file.pattern)}, hive_partitioning = false)`;
      await connection.run(`create or replace view ${quotedIdentifier(file.name)} as from ${rows}`);
      return [{ table: await describeTable(connection, file.name) }];
    }
    const tables: Loaded['tables'] = [];
    for (const { name, table, caution } of await readTables(file, this.#written)) {
      tables.push({ table: await loadTable(connection, name, table), caution });
    }
    return tables;
  }

  #listed(file: DataFile, { table, caution }: Loaded['tables'][number]): Table {
    const notes = [caution, ...table.notes].filter(Boolean).join(' ');
    return {
      name: table.sqlName,
      columns: table.columns.map(({ sqlName, type }) => `${sqlName} ${type}`).join(', '),
      note: notes ? `${file.file}. ${notes}` : file.file,
      read: file.isParquet ? undefined : () => this.#read(file, table.name),
    };
  }

  /** It is read anew, so that a folder's rows are not all in memory twice. */
  async #read(file: DataFile, name: string): Promise<RichContent> {
    checkPlace(file);
    const found = (await readTables(file, this.#written)).find((each) => each.name === name);
    if (!found) throw new Error(`${file.file} has just changed. Call list_tables again.`);
    return found.shown;
  }
}

/** It changes when the file is saved, replaced or removed. */
function versionOf({ path }: DataFile): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}

/** Since it was found, the file may have gone, or it or a folder above it may have become a link. */
function checkPlace({ path }: DataFile): void {
  if (!existsSync(path)) throw new Error('it is gone');
  if (realpathSync(path) !== path) throw new Error('links are not followed');
}

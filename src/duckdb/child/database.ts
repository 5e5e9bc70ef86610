// The DuckDB inside the child process. It keeps the tables that it is sent, and answers one question at a time.
import {
  type DuckDBAppender,
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBVector,
  quotedString,
} from '@duckdb/node-api';
import type { Json } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';
import { MIB } from '../../base/limits.ts';
import { withSeparators } from '../../base/text.ts';
import type { ColumnType } from '../../data/column-info.ts';
import type { Batch } from '../batches.ts';
import { quoted } from '../names.ts';
import { cellOf, columnTypeOf, figureOf } from './answer-cells.ts';
import { type Checked, checkStatement } from './check.ts';
import { isPassedOn } from './descent.ts';
import { type Lineage, lineageOf } from './lineage.ts';
import { appendBatch } from './load.ts';
import { keywordsOf, parseStatement, type Statement, withWiderCasts } from './syntax.ts';

/** The server takes a piece of an answer in one step, so a piece ends at this many characters of JSON. */
const PIECE_LENGTH = 50_000;
const NUMBER_LENGTH = 8;
/** The server reads such a cell value by value, and cannot pause in it. */
const MAX_NESTED_LENGTH = 500_000;
const MAX_ROW_LENGTH = 8 * MIB;

/** A table as one question sees it. */
export interface NamedTable {
  name: string;
  /** Which of the loaded tables it is. */
  id: number;
  /** A type may differ from the one that the column was loaded with. */
  columns: { name: string; type: string }[];
}

export interface Piece {
  /** As JSON, which is quicker to write and to read than the channel's own form. */
  rows: string;
  isLast: boolean;
}

export interface AnswerStart extends Piece {
  headers: string[];
  types: ColumnType[];
  lineage: Lineage;
}

/** A DuckDB with no way to files, the network or extensions, and no way to change that. */
export async function lockedInstance(maxMemoryBytes: number): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  // The order matters: no folder can be set once external access is off, and nothing can after the lock.
  await connection.run(`
    set autoinstall_known_extensions = false;
    set autoload_known_extensions = false;
    set allow_persistent_secrets = false;
    set secret_directory = '';
    set temp_directory = '';
    set memory_limit = '${Math.ceil(maxMemoryBytes)}b';
    set global ieee_floating_point_ops = false;
    set global error_on_division_by_zero = false;
    set global lambda_syntax = 'ENABLE_SINGLE_ARROW';
    set global TimeZone = 'UTC';
    set allowed_configs = ['TimeZone'];
    set enable_external_access = false;
    set lock_configuration = true;
  `);
  connection.closeSync();
  return instance;
}

export class Database {
  readonly #instance: DuckDBInstance;
  readonly #own: DuckDBConnection;
  #viewNames: string[] | undefined;
  #appender: DuckDBAppender | undefined;
  #checked: { sql: string; statement: Statement } | undefined;
  /** Each question has a connection of its own, with which its views and all else that it made go. */
  #asking: DuckDBConnection | undefined;
  #rows: AsyncGenerator<Piece> | undefined;

  static async open(maxMemoryBytes: number): Promise<Database> {
    const instance = await lockedInstance(maxMemoryBytes);
    const own = await instance.connect();
    // No name without a schema leads here.
    await own.run('create schema loaded');
    return new Database(instance, own);
  }

  private constructor(instance: DuckDBInstance, own: DuckDBConnection) {
    this.#instance = instance;
    this.#own = own;
  }

  /** Starts a table, which `append` fills and `complete` ends. */
  async create(id: number, types: string[]): Promise<void> {
    await this.#own.run(`create table loaded.rows_${id} (${types.map((type, index) => `c${index} ${type}`).join()})`);
    this.#appender = await this.#own.createAppender(`rows_${id}`, 'loaded');
  }

  append(batch: Batch): void {
    appendBatch(this.#appender as DuckDBAppender, batch);
  }

  complete(): void {
    this.#appender?.closeSync();
  }

  async drop(id: number): Promise<void> {
    await this.#own.run(`drop table loaded.rows_${id}`);
  }

  /** Throws unless the SQL only reads tables with these names. `run` runs what passed last. */
  async check(given: string, names: string[]): Promise<Checked> {
    this.#checked = undefined;
    const sql = await withWiderCasts(this.#own, given);
    const statement = await parseStatement(this.#own, sql);
    const checked = checkStatement(statement.node, names);
    // DuckDB may look for a PIVOT's values outside its WITH clause, and would then read its own view of that name.
    const ownViews = checked.defines.length > 0 ? await this.#ownViews() : [];
    const taken = checked.defines.find((name) => ownViews.includes(name));
    if (taken) throw new Error(`${taken} is the name of a view of DuckDB's. Choose another in WITH.`);
    this.#checked = { sql, statement };
    return checked;
  }

  async #ownViews(): Promise<string[]> {
    const views = "select lower(view_name) from duckdb_views() where schema_name <> 'information_schema'";
    this.#viewNames ??= (await this.#own.runAndReadAll(views)).getRows().flat().map(String);
    return this.#viewNames;
  }

  async run(tables: NamedTable[], timeZone: string): Promise<AnswerStart> {
    if (!this.#checked) throw new Error('No statement has passed the check.');
    const { sql, statement } = this.#checked;
    this.end();
    const connection = await this.#instance.connect();
    this.#asking = connection;
    const setUp = [`set TimeZone = ${quotedString(timeZone)}`, ...tables.map(viewOf), 'begin transaction read only'];
    await connection.run(setUp.join(';'));
    const result = await connection.stream(sql).catch((error: Error) => {
      const lostName = statement.isStandIn && error.message.startsWith('Catalog Error: Table');
      throw lostName
        ? new Error('A PIVOT inside WITH cannot read an earlier name of it, unless it lists its values with IN.')
        : error;
    });
    const headers = result.columnNames();
    const types = result.columnTypes().map(columnTypeOf);
    const lineage = lineageOf(statement, tables, headers);
    this.#rows = piecesOf(result, lineage);
    return { headers, types, lineage, ...(await this.more()) };
  }

  async more(): Promise<Piece> {
    return (await this.#rows?.next())?.value;
  }

  /** Frees what the last question took. */
  end(): void {
    this.#asking?.closeSync();
    [this.#asking, this.#rows] = [undefined, undefined];
  }

  interrupt(): void {
    this.#asking?.interrupt();
  }

  keywords(): Promise<string[]> {
    return keywordsOf(this.#own);
  }
}

function viewOf({ name, id, columns }: NamedTable): string {
  const list = columns.map(
    (column, index) => `${column.type === 'NULL' ? 'null' : `c${index}::${column.type}`} as ${quoted(column.name)}`,
  );
  return `create temp view ${quoted(name)} as select ${list.join()} from memory.loaded.rows_${id}`;
}

async function* piecesOf(result: DuckDBResult, lineage: Lineage): AsyncGenerator<Piece> {
  const types = result.columnTypes();
  const writers = lineage.columns.map((descent) => (isPassedOn(descent) ? cellOf : figureOf));
  let [rows, length] = [[] as Json[][], 0];
  for await (const chunk of result) {
    const vectors = types.map((_, column) => chunk.getColumnVector(column));
    for (let index = 0, { rowCount } = chunk; index < rowCount; index++) {
      const row = writers.map((write, at) =>
        write((vectors[at] as DuckDBVector).getItem(index), types[at] as DuckDBType),
      );
      const rowLength = row.reduce(withLengthOf, 0);
      if (rowLength > MAX_ROW_LENGTH) throw new Error(`A row of the answer is over ${MAX_ROW_LENGTH / MIB} MiB.`);
      rows.push(row);
      length += rowLength;
      if (length < PIECE_LENGTH) continue;
      yield { rows: JSON.stringify(rows), isLast: false };
      [rows, length] = [[], 0];
    }
  }
  yield { rows: JSON.stringify(rows), isLast: true };
}

/** Adds about the length of a cell's JSON. */
function withLengthOf(length: number, cell: Json): number {
  if (typeof cell === 'string') return length + cell.length + 3;
  if (typeof cell !== 'object' || cell === null) return length + NUMBER_LENGTH;
  const nested = jsonLength(cell, MAX_NESTED_LENGTH);
  if (nested <= MAX_NESTED_LENGTH) return length + nested;
  throw new Error(
    `A list or a struct in the answer is over ${withSeparators(MAX_NESTED_LENGTH)} characters. Give its items as rows.`,
  );
}

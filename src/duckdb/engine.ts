// Answers one question in SQL: has it checked, sends the tables that it reads to the child process, runs it there within
// its time, and makes a table of the rows.
import { MAX_RESULT_BYTES, MIB } from '../base/limits.ts';
import { count, messageOf } from '../base/text.ts';
import { withTimeLimit } from '../base/time-limit.ts';
import { runInSlices } from '../base/work.ts';
import type { ColumnInfo, Zones } from '../data/column-info.ts';
import { MemorySource } from '../data/memory/memory-source.ts';
import type { NamedRows, SqlAnswer, SqlAsker } from '../data/sql-engine.ts';
import { AnswerReader } from './answer.ts';
import type { NamedTable, Piece } from './child/database.ts';
import { AS_DOUBLES, type Retype, withSafeDecimals } from './decimals.ts';
import { stackedCautions } from './doubts.ts';
import { errorText, type ListedColumn, type ListedTable } from './error-text.ts';
import { nameKey } from './names.ts';
import { type PoolOptions, ProcessPool } from './process-pool.ts';
import { SqlError, type SqlProcess } from './sql-process.ts';
import { type StackedTable, sqlNames, sqlTypeOf, stackedTableOf } from './stacked-table.ts';

const MAX_ROWS_READ = 20_000_000;

export interface EngineOptions extends PoolOptions {
  timeoutMs: number;
}

export class Engine {
  readonly #pool: ProcessPool;
  readonly #timeoutMs: number;

  constructor(options: EngineOptions) {
    this.#pool = new ProcessPool(options);
    this.#timeoutMs = options.timeoutMs;
  }

  ask(sql: string, named: readonly NamedRows[], asker: SqlAsker): Promise<SqlAnswer> {
    return this.#pool.use(asker, async (process) => {
      const question = new OneQuestion(process, named, asker, this.#timeoutMs);
      try {
        return await question.answer(sql);
      } catch (error) {
        if (!(error instanceof SqlError) || asker.signal.aborted) throw error;
        throw await question.explain(sql, error);
      }
    });
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

class OneQuestion {
  readonly #process: SqlProcess;
  readonly #signal: AbortSignal;
  readonly #zones: Zones;
  readonly #timeoutMs: number;
  /** The rows to stack under each name, which is spelled as it first came. */
  readonly #stacks = new Map<string, NamedRows[]>();
  /** The tables that the SQL reads. */
  readonly #tables: StackedTable[] = [];
  #spentMs = 0;
  #rows = 0;
  #copiedBytes = 0;

  constructor(process: SqlProcess, named: readonly NamedRows[], { signal, zones }: SqlAsker, timeoutMs: number) {
    this.#process = process;
    this.#signal = signal;
    this.#zones = zones;
    this.#timeoutMs = timeoutMs;
    for (const rows of named) {
      const { name } = named.find((each) => nameKey(each.name) === nameKey(rows.name)) as NamedRows;
      this.#stacks.set(name, [...(this.#stacks.get(name) ?? []), rows]);
    }
  }

  async answer(sql: string): Promise<SqlAnswer> {
    const checked = await this.#timed(() => this.#process.call('check', sql, [...this.#stacks.keys()]));
    const [cautions, beside]: [string[], string[]] = [[], []];
    for (const name of checked.tables) {
      const opened = await this.#open(name);
      const named = (note: string): string => (checked.tables.length > 1 ? `Of ${name}: ${note}` : note);
      this.#tables.push(opened.table);
      cautions.push(...opened.cautions.map(named));
      beside.push(...opened.beside.map(named));
    }
    const ids = await this.#process.load(this.#tables);
    const [reader, isExact] = await this.#timed(() =>
      withSafeDecimals(checked, async (retype, isExact) => [await this.#run(ids, retype), isExact] as const),
    );
    const { doubts, remarks, ...answer } = await runInSlices(reader.finish(this.#zones), this.#signal);
    const all = new Set([...cautions, ...doubts, ...(isExact ? [] : [AS_DOUBLES])]);
    return { ...answer, doubts: [...all], remarks: [...remarks, ...beside] };
  }

  /** DuckDB's message, with all that the next try needs. */
  async explain(sql: string, error: SqlError): Promise<Error> {
    const keywords = await this.#process.call('keywords').catch(() => []);
    const tables: ListedTable[] = [];
    for (const name of new Set([...this.#tables.map((table) => table.name), ...this.#stacks.keys()])) {
      tables.push({ name, columns: await this.#columnsOf(name).catch(messageOf) });
    }
    return new Error(errorText(sql, error.message, tables, keywords));
  }

  /** No rows are copied for this. */
  async #columnsOf(name: string): Promise<ListedColumn[]> {
    const known = this.#tables.find((table) => table.name === name);
    if (known) return known.columns;
    const opened = await Promise.all(this.#stackNamed(name).map((rows) => rows.open()));
    if (opened.every(({ copy }) => !copy)) return (await this.#open(name)).table.columns;
    const columns = opened[0]?.source.columns ?? [];
    const names = sqlNames(columns);
    // Only its cells show which of the types for numbers a column gets.
    const typeOf = (info: ColumnInfo): string => (info.type === 'number' ? 'NUMERIC' : sqlTypeOf(info));
    return columns.map((info, index) => ({ name: names[index] as string, type: typeOf(info) }));
  }

  async #open(name: string): Promise<{ table: StackedTable; cautions: string[]; beside: string[] }> {
    const sources: MemorySource[] = [];
    let [isCopy, beside] = [false, [] as string[]];
    const own: string[][] = [];
    for (const rows of this.#stackNamed(name)) {
      const opened = await rows.open();
      const source = opened.copy ? await opened.copy() : opened.source;
      if (!(source instanceof MemorySource)) throw new TypeError(`The rows of ${name} are not in memory.`);
      isCopy ||= source !== opened.source;
      this.#count(source, source !== opened.source);
      sources.push(source);
      own.push([...source.cautions, ...opened.cautions]);
      // What stands beside the last page says whether there are more.
      beside = opened.beside;
    }
    const table = await runInSlices(stackedTableOf(name, sources, this.#zones, isCopy), this.#signal);
    const cautions = stackedCautions(
      own,
      table.lengths.reduce((sum, length) => sum + length),
    );
    if (new Set(sources).size < sources.length) {
      cautions.push(`The same rows are listed twice as ${name}, and count twice.`);
    }
    return {
      table,
      cautions,
      beside: sources.length > 1 ? beside.map((note) => `Of the last table: ${note}`) : beside,
    };
  }

  /** One handle may be listed many times, so the limits on a result do not bound a question. */
  #count({ length, bytes }: MemorySource, isCopy: boolean): void {
    this.#rows += length;
    if (isCopy) this.#copiedBytes += bytes;
    if (this.#rows > MAX_ROWS_READ)
      throw new RangeError(`The tables have over ${count(MAX_ROWS_READ, 'row')} together.`);
    if (this.#copiedBytes > MAX_RESULT_BYTES) {
      throw new RangeError(
        `The tables that are narrowed or in a database take over ${MAX_RESULT_BYTES / MIB} MiB together.`,
      );
    }
  }

  #stackNamed(name: string): NamedRows[] {
    return this.#stacks.get(name) ?? [];
  }

  async #run(ids: number[], retype: Retype): Promise<AnswerReader> {
    const tables = this.#tables.map(
      ({ name, columns }, index): NamedTable => ({
        name,
        id: ids[index] as number,
        columns: columns.map(({ name, type }) => ({
          name,
          type: retype(type),
        })),
      }),
    );
    this.#signal.throwIfAborted();
    const start = await this.#process.call('run', tables, this.#zones.timeZone);
    const reader = new AnswerReader(start, this.#tables);
    for (let piece: Piece | undefined = start; piece; ) {
      // The child writes the next piece while this one is packed.
      const next: Promise<Piece> | undefined = piece.isLast ? undefined : this.#process.call('more');
      await runInSlices(reader.add(JSON.parse(piece.rows)), this.#signal);
      piece = await next;
    }
    return reader;
  }

  /** The time limit is for the work that the SQL causes, and not for starting the process or sending it the tables. */
  async #timed<Value>(work: () => Promise<Value>): Promise<Value> {
    const late = new Error(
      `The SQL was stopped at the time limit of ${count(this.#timeoutMs / 1000, 'second')}. ` +
        'Check that each join has a condition, and filter or group first.',
    );
    const start = performance.now();
    try {
      return await withTimeLimit(this.#timeoutMs - this.#spentMs, late, undefined, work);
    } catch (error) {
      if (error === late) this.#process.end(late);
      throw error;
    } finally {
      this.#spentMs += performance.now() - start;
    }
  }
}

// One child process with a DuckDB in it, as the server sees it: its methods, the tables that it holds, and its end.
import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';
import { MIB } from '../base/limits.ts';
import { withSeparators } from '../base/text.ts';
import type { User } from '../base/turns.ts';
import { runInSlices } from '../base/work.ts';
import { batchesOf } from './batches.ts';
import type { Database } from './child/database.ts';
import type { Method, Reply, Request } from './child/main.ts';
import { childScript } from './child.generated.ts';
import type { StackedTable } from './stacked-table.ts';

/** Tables that the question in hand does not read may keep this share of the memory. */
const KEPT_SHARE = 0.25;
const LEAST_HEAP_MIB = 256;
/** An appender words it in its own way. */
const OUT_OF_MEMORY = /^Out of Memory Error|^(Failed to \w+.*: )?(could not|failed to) (allocate|pin)/i;

/** DuckDB or our check has refused the SQL, and the process is as good as before. */
export class SqlError extends Error {}

export class MemoryError extends Error {}

export interface ProcessOptions {
  /** The folder of @duckdb/node-api, from which the script finds that package. */
  folder: string;
  maxMemoryBytes: number;
}

interface Waiting {
  resolve(value: never): void;
  reject(error: Error): void;
}

export class SqlProcess {
  /** It only ever holds this user's tables. */
  readonly user: User;
  readonly started: Promise<void>;
  readonly exited: Promise<void>;
  readonly #child: ChildProcess;
  readonly #maxMemoryBytes: number;
  /** The child answers in order. */
  readonly #waiting: Waiting[] = [];
  /** By their keys, the one that was used longest ago first. */
  readonly #loaded = new Map<string, { id: number; bytes: number; isCopy: boolean }>();
  #nextId = 0;
  #isLoading = false;
  #endedBy: Error | undefined;

  constructor(user: User, { folder, maxMemoryBytes }: ProcessOptions) {
    this.user = user;
    this.#maxMemoryBytes = maxMemoryBytes;
    // The name "-" makes Node read the script from its input.
    const child = fork('-', [String(maxMemoryBytes)], {
      cwd: folder,
      env: {},
      execArgv: [`--max-old-space-size=${Math.ceil(maxMemoryBytes / MIB) + LEAST_HEAP_MIB}`],
      serialization: 'advanced',
      stdio: ['pipe', 'ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#child = child;
    this.started = this.#nextReply();
    this.exited = new Promise((resolve) => child.on('close', () => resolve()));
    child.on('message', (reply: Reply) => this.#receive(reply));
    // A process that cannot be written to has ended, or could not start.
    child.on('error', (cause) => child.pid === undefined && this.end(cause));
    child.stdin?.on('error', () => {}).end(childScript);
    this.#memoryPipe?.on('data', () => this.#endForMemory()).on('error', () => {});
    child.on('close', (code, signal) => {
      // Node aborts when its heap is full.
      if (signal === 'SIGABRT') this.#endForMemory();
      this.end(new Error(`The process that ran the SQL ended (${signal ?? code}). Try again, or simplify the SQL.`));
    });
  }

  get hasEnded(): boolean {
    return this.#endedBy !== undefined;
  }

  /** The child writes to it just before it ends itself for memory. A process that could not be started has no pipes. */
  get #memoryPipe(): Socket | undefined {
    return this.#child.stdio?.[3] as Socket | undefined;
  }

  call<Name extends Method>(
    method: Name,
    ...args: Parameters<Database[Name]>
  ): Promise<Awaited<ReturnType<Database[Name]>>> {
    const reply = this.#nextReply<Awaited<ReturnType<Database[Name]>>>();
    this.#send({ method, args });
    // A caller may start its next call before it waits for this one, and then fail at that.
    reply.catch(() => {});
    return reply;
  }

  interrupt(): void {
    this.#send('interrupt');
  }

  /** Sends the tables that it does not hold yet, and gives the id of each. */
  async load(tables: readonly StackedTable[]): Promise<number[]> {
    await this.#makeRoom(tables);
    const ids: number[] = [];
    for (const table of tables) {
      const { key, bytes, isCopy } = table;
      const entry = this.#loaded.get(key) ?? { id: await this.#sendTable(table), bytes, isCopy };
      this.#loaded.delete(key);
      this.#loaded.set(key, entry);
      ids.push(entry.id);
    }
    return ids;
  }

  /** An idle process does not keep the server alive. */
  setBusy(isBusy: boolean): void {
    for (const handle of [this.#child, this.#child.channel, this.#memoryPipe]) {
      if (isBusy) handle?.ref();
      else handle?.unref();
    }
  }

  /** Ends it at once. Every call that waits, and any later one, rejects with the cause. */
  end(cause: Error = new Error('The process for SQL was closed.')): void {
    this.#endedBy ??= cause;
    this.setBusy(true);
    this.#child.kill('SIGKILL');
    for (const { reject } of this.#waiting.splice(0)) reject(this.#endedBy);
  }

  async #makeRoom(wanted: readonly StackedTable[]): Promise<void> {
    const others = [...this.#loaded].filter(([key]) => !wanted.some((table) => table.key === key));
    let room = KEPT_SHARE * this.#maxMemoryBytes - wanted.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [key, { id, bytes, isCopy }] of others.reverse()) {
      if (!isCopy && bytes <= room) room -= bytes;
      else if (this.#loaded.delete(key)) await this.call('drop', id);
    }
  }

  async #sendTable(table: StackedTable): Promise<number> {
    const id = this.#nextId++;
    this.#isLoading = true;
    try {
      let sent: Promise<void> = this.call(
        'create',
        id,
        table.columns.map(({ storedAs }) => storedAs),
      );
      // The next batch is made while the child takes in the last.
      for (const work of batchesOf(table)) {
        const batch = await runInSlices(work);
        const next = this.call('append', batch);
        await sent;
        sent = next;
      }
      await sent;
      await this.call('complete');
      this.#isLoading = false;
      return id;
    } catch (error) {
      // Half a table would stay in it for good.
      this.end();
      throw error;
    }
  }

  #endForMemory(): void {
    const limit = `the memory limit of ${withSeparators(Math.round(this.#maxMemoryBytes / MIB))} MiB`;
    const message = this.#isLoading
      ? `The tables alone take more than ${limit}. Narrow one with "columns" or "filters" in its item of tables.`
      : `The SQL was stopped at ${limit}. Check that each join has a condition, and filter or group first.`;
    this.end(new MemoryError(message));
  }

  #send(request: Request): void {
    if (!this.hasEnded) this.#child.send(request);
  }

  #nextReply<Value>(): Promise<Value> {
    if (this.#endedBy) return Promise.reject(this.#endedBy);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #receive(reply: Reply): void {
    if ('value' in reply) this.#waiting.shift()?.resolve(reply.value as never);
    else if (OUT_OF_MEMORY.test(reply.error)) this.#endForMemory();
    // After such an error DuckDB refuses all further work. Its later lines are a stack trace, with paths.
    else if (/^(INTERNAL|FATAL) Error/.test(reply.error)) this.end(new SqlError(reply.error.split('\n')[0]));
    else this.#waiting.shift()?.reject(new SqlError(reply.error));
  }
}

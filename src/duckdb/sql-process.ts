// One child process with a DuckDB in it, as the server sees it: its methods, the tables that it holds, and its end.
import { type ChildProcess, fork } from 'node:child_process';
import { MIB } from '../base/limits.ts';
import type { User } from '../base/turns.ts';
import { runInSlices } from '../base/work.ts';
import { batchesOf } from './batches.ts';
import type { Database } from './child/database.ts';
import type { Method, Reply, Request } from './child/main.ts';
import { childScript } from './child.generated.ts';
import type { SqlTable } from './sql-table.ts';

/** Tables that the question in hand does not read may keep this share of the memory. */
const KEPT_SHARE = 0.25;
const LEAST_HEAP_MIB = 256;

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
  #bytesLeft = 0;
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
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    });
    this.#child = child;
    this.started = this.#nextReply();
    this.exited = new Promise((resolve) => child.on('close', () => resolve()));
    child.on('message', (reply: Reply) => this.#receive(reply));
    // A process that cannot be written to has ended, or could not start.
    child.on('error', (cause) => child.pid === undefined && this.end(cause));
    child.stdin?.on('error', () => {}).end(childScript);
    child.on('close', (code, signal) => {
      this.end(new Error(`The process that ran the SQL ended (${signal ?? code}). Try again, or simplify the SQL.`));
    });
  }

  get hasEnded(): boolean {
    return this.#endedBy !== undefined;
  }

  /** Whether earlier questions have left much of its memory taken. */
  get isCrowded(): boolean {
    return this.#bytesLeft > KEPT_SHARE * this.#maxMemoryBytes;
  }

  /** Ends a question. It also waits for any call that is still running. */
  async rest(): Promise<void> {
    this.#bytesLeft = await this.call('end');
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
  async load(tables: readonly SqlTable[]): Promise<number[]> {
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
    for (const handle of [this.#child, this.#child.channel]) {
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

  async #makeRoom(wanted: readonly SqlTable[]): Promise<void> {
    const others = [...this.#loaded].filter(([key]) => !wanted.some((table) => table.key === key));
    let room = KEPT_SHARE * this.#maxMemoryBytes - wanted.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [key, { id, bytes, isCopy }] of others.reverse()) {
      if (!isCopy && bytes <= room) room -= bytes;
      else if (this.#loaded.delete(key)) await this.call('drop', id);
    }
  }

  async #sendTable(table: SqlTable): Promise<number> {
    const id = this.#nextId++;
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
      return id;
    } catch (error) {
      // Half a table would stay in it for good.
      this.end();
      throw error;
    }
  }

  #send(request: Request): void {
    if (!this.hasEnded) this.#child.send(request);
  }

  #nextReply<Value>(): Promise<Value> {
    if (this.#endedBy) return Promise.reject(this.#endedBy);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #receive(reply: Reply): void {
    if (reply === 'over memory' || ('error' in reply && reply.error.startsWith('Out of Memory Error'))) {
      const limit = `${Math.round(this.#maxMemoryBytes / MIB).toLocaleString('en')} MiB`;
      this.end(new MemoryError(`The SQL was stopped at the memory limit of ${limit}. Filter or group before joining.`));
    } else if ('value' in reply) this.#waiting.shift()?.resolve(reply.value as never);
    // After such an error DuckDB refuses all further work. Its later lines are a stack trace, with paths.
    else if (/^(INTERNAL|FATAL) Error/.test(reply.error)) this.end(new SqlError(reply.error.split('\n')[0]));
    else this.#waiting.shift()?.reject(new SqlError(reply.error));
  }
}

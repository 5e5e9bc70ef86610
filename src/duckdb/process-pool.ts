// Shares the child processes among users. A process answers one question at a time and serves one user all its life, so
// ending it costs nobody else an answer, and nothing in it is another user's.
import { untilAborted } from '../base/time-limit.ts';
import { Turns, type User } from '../base/turns.ts';
import type { SqlAsker } from '../data/sql-engine.ts';
import { MemoryError, type ProcessOptions, SqlProcess } from './sql-process.ts';

/** A question that is cancelled has this long to stop by itself. */
const GRACE_MS = 500;

export interface PoolOptions extends ProcessOptions {
  maxProcesses: number;
  idleMs: number;
}

export class ProcessPool {
  readonly #options: PoolOptions;
  readonly #turns: Turns;
  readonly #busy = new Set<SqlProcess>();
  /** With the timers that end them. The one that was used last comes last. */
  readonly #idle = new Map<SqlProcess, NodeJS.Timeout>();

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#turns = new Turns(options.maxProcesses, 'The SQL engine');
  }

  /** Does the work in a process of this user's. It rejects as soon as the signal is aborted, and stops the work. */
  async use<Value>(asker: SqlAsker, work: (process: SqlProcess) => Promise<Value>): Promise<Value> {
    const turn = await this.#turns.take(asker.user, asker.signal);
    return untilAborted(this.#withRoom(asker, work).finally(turn.end), asker.signal);
  }

  async close(): Promise<void> {
    const all = [...this.#busy, ...this.#idle.keys()];
    for (const process of all) this.#end(process);
    await Promise.all(all.map(({ exited }) => exited));
  }

  /** Earlier questions leave memory taken, so only in a new process does a question fail for lack of it. */
  async #withRoom<Value>(asker: SqlAsker, work: (process: SqlProcess) => Promise<Value>): Promise<Value> {
    asker.signal.throwIfAborted();
    // The user's last process most likely has the tables already.
    const used = [...this.#idle.keys()].findLast(({ user, hasEnded }) => user === asker.user && !hasEnded);
    try {
      if (used) return await this.#inProcess(used, asker, work);
    } catch (error) {
      if (!(error instanceof MemoryError) || asker.signal.aborted) throw error;
    }
    return this.#inProcess(this.#start(asker.user), asker, work);
  }

  async #inProcess<Value>(
    process: SqlProcess,
    { signal, report }: SqlAsker,
    work: (process: SqlProcess) => Promise<Value>,
  ): Promise<Value> {
    this.#leaveIdle(process);
    this.#busy.add(process);
    process.setBusy(true);
    let grace: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      process.interrupt();
      grace = setTimeout(() => process.end(), GRACE_MS);
    };
    signal.addEventListener('abort', cancel);
    try {
      await process.started.catch((cause: unknown) => {
        signal.throwIfAborted();
        // The cause may name a path, so only the author sees it.
        report(new Error('DuckDB could not be started.', { cause }));
        throw new Error('The server could not start its engine for SQL. Use filters, groupBy, aggregate and sort.');
      });
      return await work(process);
    } finally {
      // This also waits for any call that the work has left running.
      await process.call('end').catch(() => process.end());
      signal.removeEventListener('abort', cancel);
      clearTimeout(grace);
      this.#giveBack(process);
    }
  }

  #start(user: User): SqlProcess {
    for (const process of this.#idle.keys()) if (process.hasEnded) this.#end(process);
    const [oldest] = this.#idle.keys();
    if (oldest && this.#idle.size + this.#busy.size >= this.#options.maxProcesses) this.#end(oldest);
    return new SqlProcess(user, this.#options);
  }

  #giveBack(process: SqlProcess): void {
    this.#busy.delete(process);
    if (process.hasEnded) return;
    process.setBusy(false);
    this.#idle.set(process, setTimeout(() => this.#end(process), this.#options.idleMs).unref());
  }

  #end(process: SqlProcess): void {
    this.#leaveIdle(process);
    process.end();
  }

  #leaveIdle(process: SqlProcess): void {
    clearTimeout(this.#idle.get(process));
    this.#idle.delete(process);
  }
}

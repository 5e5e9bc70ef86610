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

  /** No question fails for memory that earlier ones have taken. */
  async #withRoom<Value>(asker: SqlAsker, work: (process: SqlProcess) => Promise<Value>): Promise<Value> {
    asker.signal.throwIfAborted();
    const process = this.#take(asker.user);
    const { isCrowded } = process;
    try {
      return await this.#inProcess(process, asker, work);
    } catch (error) {
      if (isCrowded && error instanceof MemoryError) return this.#withRoom(asker, work);
      throw error;
    }
  }

  async #inProcess<Value>(
    process: SqlProcess,
    { signal, report }: SqlAsker,
    work: (process: SqlProcess) => Promise<Value>,
  ): Promise<Value> {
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
      await process.rest().catch(() => process.end());
      signal.removeEventListener('abort', cancel);
      clearTimeout(grace);
      this.#giveBack(process);
    }
  }

  #take(user: User): SqlProcess {
    for (const process of this.#idle.keys()) if (process.hasEnded) this.#end(process);
    const idle = [...this.#idle.keys()];
    // The user's last process most likely has the tables already.
    const own = idle.findLast((process) => process.user === user);
    if (!own && idle[0] && idle.length + this.#busy.size >= this.#options.maxProcesses) this.#end(idle[0]);
    const process = own ?? new SqlProcess(user, this.#options);
    this.#leaveIdle(process);
    this.#busy.add(process);
    process.setBusy(true);
    return process;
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

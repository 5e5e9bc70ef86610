// The script of the child process. It calls the database's methods as the server asks, in turn, and ends itself when it
// takes too much memory or the server is gone.
import { writeSync } from 'node:fs';
import { messageOf } from '../../base/text.ts';
import type { Database } from './database.ts';

export type Method = Exclude<keyof Database, 'interrupt'>;
export type Request = { method: Method; args: unknown[] } | 'interrupt';
/** One reply follows the start, and then one each request. */
export type Reply = { value: unknown } | { error: string };

const MEMORY_CHECK_MS = 10;
/** A message could still be waiting behind an answer when the process ends, so that news has a pipe of its own. */
const OVER_MEMORY_PIPE = 3;
/** DuckDB keeps to this share of the memory where it can, since it then says what it lacked. */
const DUCKDB_SHARE = 0.8;

const maxMemoryBytes = Number(process.argv[2]);

/** `process.exit` would wait for a query that is running. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

async function reply(work: () => unknown): Promise<void> {
  let message: Reply;
  try {
    message = { value: await work() };
  } catch (error) {
    message = { error: messageOf(error) };
  }
  process.send?.(message);
}

/** DuckDB does not count all that it takes, such as the text that `repeat` makes. */
function watchMemory(): void {
  const most = process.memoryUsage.rss() + maxMemoryBytes;
  setInterval(() => {
    if (process.memoryUsage.rss() <= most) return;
    writeSync(OVER_MEMORY_PIPE, '!');
    die();
  }, MEMORY_CHECK_MS);
}

let database: Database | undefined;
let last = reply(async () => {
  // It is imported here so that the server hears why, if DuckDB cannot be loaded.
  database = await (await import('./database.ts')).Database.open(DUCKDB_SHARE * maxMemoryBytes);
  watchMemory();
});

process.on('disconnect', die);
if (!process.connected) die();
process.on('message', (request: Request) => {
  if (request === 'interrupt') database?.interrupt();
  else
    last = last.then(() => reply(() => Reflect.apply((database as Database)[request.method], database, request.args)));
});

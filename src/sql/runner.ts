// Calls the author's `run` within the limits, and keeps whatever it throws from all but the author.
import pLimit, { type LimitFunction } from 'p-limit';
import { describe, type Fields, isRecord } from '../base/intake.ts';
import { untilAborted, withTimeLimit } from '../base/time-limit.ts';
import type { Asker } from '../data/connector.ts';
import type { Syntax } from './dialects/dialect.ts';
import { type Rendered, render, type Sql } from './fragment.ts';

const MAX_WAITING = 1_000;
/** A query that was given up on keeps its place for this long, in case its driver cannot stop it. */
const GRACE_MS = 60_000;
/** Node's, PostgreSQL's, MySQL's and SQLite's codes for a database that is not there. */
const UNREACHABLE =
  /^(ECONN|ENOTFOUND|ETIMEDOUT|EPIPE|E(HOST|NET)UNREACH|EAI_AGAIN|08|57P0|PROTOCOL_CONN|ER_SERVER_SHUT|SQLITE_CANTOPEN)/;

export interface Fetched {
  rows: Fields[];
  /** If `run` gave them. */
  columns: { name: string; type: string | undefined }[] | undefined;
}

/** Runs a query on behalf of one request, which `signal` may give up on sooner. */
export type Fetch = (query: Sql, signal?: AbortSignal) => Promise<Fetched>;

type Run = (sql: string, params: unknown[], context: { signal: AbortSignal; ctx: never }) => unknown;

export class Runner {
  readonly #run: Run;
  readonly #placeholder: Syntax['placeholder'];
  readonly #timeoutMs: number;
  readonly #limit: LimitFunction;

  constructor(run: Run, { placeholder }: Syntax, timeoutMs: number, maxConcurrent: number) {
    this.#run = run;
    this.#placeholder = placeholder;
    this.#timeoutMs = timeoutMs;
    this.#limit = pLimit(maxConcurrent);
  }

  fetcherFor(asker: Asker): Fetch {
    return async (statement, own) => {
      const query = render(statement, this.#placeholder);
      const wanted = own && asker.signal ? AbortSignal.any([own, asker.signal]) : (own ?? asker.signal);
      wanted?.throwIfAborted();
      if (this.#limit.pendingCount >= MAX_WAITING) throw new Error('The database is busy. Try again.');
      const seconds = this.#timeoutMs / 1000;
      const late = new Error(`The database did not answer within ${seconds} second${seconds === 1 ? '' : 's'}.`);
      try {
        return await withTimeLimit(this.#timeoutMs, late, wanted, (signal) => this.#inTurn(query, asker, signal));
      } catch (error) {
        wanted?.throwIfAborted();
        asker.report(error);
        throw error === late ? late : maskedError(error);
      }
    };
  }

  #inTurn({ sql, params }: Rendered, { ctx }: Asker, signal: AbortSignal): Promise<Fetched> {
    return new Promise((resolve, reject) => {
      const runOnce = async (): Promise<Fetched> => {
        signal.throwIfAborted();
        return fetchedOf(await this.#run(sql, params, { signal, ctx: ctx as never }));
      };
      void this.#limit(async () => {
        const settled = runOnce().then(resolve, reject);
        const grace = (): Promise<void> => untilAborted(settled, AbortSignal.timeout(GRACE_MS));
        await untilAborted(settled, signal)
          .catch(grace)
          .catch(() => {});
      });
    });
  }
}

/** The database is there, and did not take the query. */
export class RefusedError extends Error {}

function maskedError(error: unknown): Error {
  const { code, cause } = Object(error);
  return [code, cause?.code].some((each) => UNREACHABLE.test(String(each)))
    ? new Error('The database cannot be reached.')
    : new RefusedError("The database could not answer. The server's log says why.");
}

function fetchedOf(given: unknown): Fetched {
  const { rows, columns: named } = isRecord(given) ? given : { rows: given, columns: undefined };
  const columns = Array.isArray(named)
    ? named.map((column) => ({
        name: String(column?.name ?? column),
        type: typeof column?.type === 'string' ? column.type : undefined,
      }))
    : undefined;
  const refuse = (value: unknown, place = ''): never => {
    throw new TypeError(`run must give records, or { columns, rows }, and gave ${describe(value)}${place}.`);
  };
  const recordOf = (row: unknown): Fields => {
    if (Array.isArray(row) && columns) return Object.fromEntries(columns.map(({ name }, index) => [name, row[index]]));
    return isRecord(row) ? row : refuse(row, ' as a row');
  };
  return { columns, rows: Array.isArray(rows) ? rows.map(recordOf) : refuse(given) };
}

// Calls the author's `run` within the limits, and keeps whatever it throws from all but the author.

import { describe, type Fields, isRecord } from '../base/intake.ts';
import { withTimeLimit } from '../base/time-limit.ts';
import { BusyError, Turns } from '../base/turns.ts';
import type { Asker } from '../data/connector.ts';
import type { Syntax } from './dialects/dialect.ts';
import { type Rendered, render, type Sql } from './fragment.ts';

/** A query that was given up on has this long to stop, or a tenth of the time limit. Others may then have its place. */
const STOPPING_MS = 250;
/** If its driver cannot stop it, it counts for its own user for this long. */
const GRACE_MS = 60_000;
/** Node's, PostgreSQL's, MySQL's and SQLite's codes for a database that is not there. */
const UNREACHABLE =
  /^(ECONN|ENOTFOUND|ETIMEDOUT|EPIPE|E(HOST|NET)UNREACH|EAI_AGAIN|08|57P0|PROTOCOL_CONN|ER_SERVER_SHUT|SQLITE_CANTOPEN)/;
/** What a gateway answers when the database behind it is busy or gone. */
const GATEWAY_STATUSES = [429, 502, 503, 504];

export interface Fetched {
  rows: Fields[];
  /** If `run` gave them. */
  columns: { name: string; type: string | undefined }[] | undefined;
}

/** Runs a query on behalf of one request, which `signal` may give up on sooner. */
export type Fetch = (query: Sql, signal?: AbortSignal) => Promise<Fetched>;

/** Gives nothing if the database does not take the query, which is then no fault to report. */
export type TryFetch = (query: Sql) => Promise<Fetched | undefined>;

type Run = (sql: string, params: unknown[], context: { signal: AbortSignal; ctx: never }) => unknown;

export class Runner {
  readonly #run: Run;
  readonly #placeholder: Syntax['placeholder'];
  readonly #timeoutMs: number;
  readonly #turns: Turns;

  constructor(run: Run, { placeholder }: Syntax, timeoutMs: number, maxConcurrent: number) {
    this.#run = run;
    this.#placeholder = placeholder;
    this.#timeoutMs = timeoutMs;
    this.#turns = new Turns(maxConcurrent, 'The database');
  }

  fetcherFor(asker: Asker): Fetch {
    return async (statement, own) => {
      const query = render(statement, this.#placeholder);
      const wanted = own && asker.signal ? AbortSignal.any([own, asker.signal]) : (own ?? asker.signal);
      wanted?.throwIfAborted();
      const seconds = this.#timeoutMs / 1000;
      const late = new Error(`The database did not answer within ${seconds} second${seconds === 1 ? '' : 's'}.`);
      try {
        return await withTimeLimit(this.#timeoutMs, late, wanted, (signal) => this.#inTurn(query, asker, signal));
      } catch (error) {
        wanted?.throwIfAborted();
        if (error instanceof BusyError) throw error;
        asker.report(error);
        throw error === late ? late : maskedError(error);
      }
    };
  }

  trierFor(asker: Asker): TryFetch {
    return (query) => {
      const faults: unknown[] = [];
      return this.fetcherFor({ ...asker, report: (fault) => faults.push(fault) })(query).catch((error: unknown) => {
        if (error instanceof RefusedError) return undefined;
        for (const fault of faults) asker.report(fault);
        throw error;
      });
    };
  }

  async #inTurn({ sql, params }: Rendered, { ctx, user }: Asker, signal: AbortSignal): Promise<Fetched> {
    const turn = await this.#turns.take(user, signal);
    const giveUp = (): void => {
      AbortSignal.timeout(Math.ceil(Math.min(STOPPING_MS, this.#timeoutMs / 10))).addEventListener(
        'abort',
        turn.setAside,
      );
      AbortSignal.timeout(GRACE_MS).addEventListener('abort', turn.end);
    };
    signal.addEventListener('abort', giveUp);
    try {
      signal.throwIfAborted();
      return fetchedOf(await this.#run(sql, params, { signal, ctx: ctx as never }));
    } finally {
      signal.removeEventListener('abort', giveUp);
      turn.end();
    }
  }
}

/** The database is there, and did not take the query. */
class RefusedError extends Error {}

function maskedError(error: unknown): Error {
  const { code, cause, status } = Object(error);
  return GATEWAY_STATUSES.includes(status) || [code, cause?.code].some((each) => UNREACHABLE.test(String(each)))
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

// One HTTP exchange with a remote server. The SDK's transport writes the request, with its headers, and
// follows redirects. The response is taken from it unread, since it would round numbers, parse a long answer all at once, and
// drop what it does not know.
import {
  type FetchLike,
  type JSONRPCMessage,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { clip, messageOf } from '../../base/text.ts';
import { withTimeLimit } from '../../base/time-limit.ts';
import { type Message, type Packet, parsedNow } from '../message.ts';
import type { Remote } from '../sign-in/grants.ts';
import { SignInError } from '../sign-in/signed-fetch.ts';
import { startOfBody } from './body.ts';
import { withoutSecrets } from './secrets.ts';

const REDIRECTS = [301, 302, 303, 307, 308];
const TEMPORARY_STATUSES = [408, 429, 502, 503, 504];
const BROKEN_CONNECTION = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH', 'UND_ERR_SOCKET'];
const BAD_CERTIFICATE = /CERT|LEAF_SIGNATURE/;

interface Facts {
  /** The HTTP status, if the server refused. */
  status?: number;
  /** The body of the refusal, if that is JSON. */
  body?: Message;
  retryAfterMs?: number;
  /** It may well work in a moment. */
  isTemporary?: boolean;
  /** It never got as far as the server's own code, so it has not run. */
  isUnsent?: boolean;
  /** It was not run, for want of a token. */
  signIn?: SignInError;
}

/** An exchange that went wrong. Its message may be shown to the model. */
export class Failure extends Error {
  readonly facts: Facts;

  constructor(message: string, facts: Facts = {}) {
    super(message);
    this.facts = facts;
  }
}

export function factsOf(error: unknown): Facts {
  return error instanceof Failure ? error.facts : {};
}

/** Whether the server is in trouble, as opposed to refusing this request. */
export function isOutage(error: unknown): boolean {
  const { isTemporary = false, status = 0 } = factsOf(error);
  return isTemporary || status >= 500;
}

export interface Exchange {
  sessionId: string | undefined;
  protocolVersion: string | undefined;
  signal: AbortSignal;
}

/** A server's address. Each method gives a response of success, or rejects with a `Failure`. */
export class Endpoint {
  /** All that a message may say of the address, since the rest may hold a secret. */
  readonly origin: string;
  readonly #server: Remote;
  readonly #fetch: FetchLike;

  constructor(server: Remote, fetch: FetchLike) {
    this.#fetch = fetch;
    this.origin = server.url.origin;
    this.#server = server;
  }

  post({ message, line }: Packet, exchange: Exchange, headers: Record<string, string> = {}): Promise<Response> {
    const body = line.toString().trimEnd();
    return this.#exchange((transport) => transport.send(message as JSONRPCMessage, { headers }), exchange, body);
  }

  /** Opens the stream of notifications, or resumes the stream that had this event. */
  get(lastEventId: string | undefined, exchange: Exchange): Promise<Response> {
    return this.#exchange((transport) => transport.resumeStream(lastEventId ?? ''), exchange);
  }

  /** Only for an exchange that has a session's id. */
  delete(exchange: Exchange): Promise<Response> {
    return this.#exchange((transport) => transport.terminateSession(), exchange);
  }

  /** For an error of the network, or of reading a response. */
  failure(error: unknown): Failure {
    if (error instanceof SignInError) {
      return new Failure(error.message, { signIn: error, isTemporary: !error.untilSignedIn, isUnsent: true });
    }
    const cause = (error as Error).cause ?? error;
    // A name with several addresses has an error for each.
    const first = cause instanceof AggregateError ? cause.errors[0] : cause;
    const { code = '', syscall = '' } = first as NodeJS.ErrnoException;
    const isUnreached = ['connect', 'getaddrinfo'].includes(syscall) || code === 'UND_ERR_CONNECT_TIMEOUT';
    const isUnsent = isUnreached || BAD_CERTIFICATE.test(code);
    const isTemporary = isUnreached || BROKEN_CONNECTION.includes(code);
    return this.#failed(withoutSecrets(messageOf(first), this.#server), { isUnsent, isTemporary });
  }

  /** Rejects after `ms`, as for an outage. The work's signal is aborted then, and with `outer`. */
  inTime<Value>(ms: number, work: (signal: AbortSignal) => Promise<Value>, outer?: AbortSignal): Promise<Value> {
    const late = new Failure(`${this.origin} did not answer within ${ms / 1000} seconds.`, { isTemporary: true });
    return withTimeLimit(ms, late, outer, work);
  }

  async #exchange(
    start: (transport: StreamableHTTPClientTransport) => Promise<void>,
    { signal, ...session }: Exchange,
    body?: string,
  ): Promise<Response> {
    let taken: Response | undefined;
    const transport = new StreamableHTTPClientTransport(this.#server.url, {
      ...(session as object),
      requestInit: { headers: this.#server.headers },
      fetch: async (url, init) => {
        const response = await this.#fetch(url, { ...init, body: body ?? null, signal });
        if (REDIRECTS.includes(response.status)) return response;
        taken = response;
        throw new Error('The response is not for the transport to read.');
      },
    });
    await transport.start();
    const error = await start(transport).catch((thrown: unknown) => thrown);
    if (taken?.ok) return taken;
    if (taken) throw this.#refusal(taken.status, await startOfBody(taken), taken.headers.get('retry-after'));
    if (!(error instanceof SdkHttpError)) throw this.failure(error);
    throw this.#refusal(error.status, 'It redirects to another origin, or with another method.', null);
  }

  #refusal(status: number, page: string, retryAfter: string | null): Failure {
    const text = withoutSecrets(page, this.#server);
    // The header gives seconds, or a date.
    const wait = retryAfter && (/^\d+$/.test(retryAfter) ? 1000 * +retryAfter : Date.parse(retryAfter) - Date.now());
    return this.#failed(`HTTP ${status} ${clip(text, 300)}`, {
      status,
      body: parsedNow(text),
      retryAfterMs: wait || 0,
      isTemporary: TEMPORARY_STATUSES.includes(status),
    });
  }

  #failed(cause: string, facts: Facts): Failure {
    return new Failure(`The request to ${this.origin} failed: ${cause.trim()}`, facts);
  }
}

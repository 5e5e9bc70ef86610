// The command's connection to the MCP server, over stdio or HTTP, from the server's start to its end.

import { stripVTControlCharacters } from 'node:util';
import {
  Client,
  type JSONRPCMessage,
  ProtocolError,
  ReadBuffer,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import type { Fields } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { untilAborted } from '../base/time-limit.ts';
import type { Forward, Method } from '../preview/api.ts';
import { APPS } from '../protocol/apps.ts';
import { linkToChild } from '../proxy/child-link.ts';
import type { Link, Target } from '../proxy/message.ts';
import { HEADER_MISMATCH, paramHeaders } from '../proxy/param-headers.ts';
import { patientFetch } from '../proxy/patient-fetch.ts';
import { withoutSecrets } from '../proxy/remote/secrets.ts';
import type { Remote } from '../proxy/sign-in/grants.ts';
import { SignIn } from '../proxy/sign-in/sign-in.ts';
import { SignInError, signedFetch } from '../proxy/sign-in/signed-fetch.ts';
import { ServerFailure } from './errors.ts';

export interface Upstream {
  name: string;
  forward: Forward;
  /** Resolves when the server answers a trivial request, or turns out to be gone. */
  probe(): Promise<void>;
  /** Says how it ended, once nothing of it is left. */
  ended: Promise<ServerFailure>;
  close(): Promise<void>;
}

interface UpstreamOptions {
  /** Whether the client says that it supports MCP Apps. */
  declaresApps: boolean;
  onListChanged?(): void;
  /** Leaves a stdio server in our terminal's session, where it can ask for a password. */
  sharesTerminal?: boolean;
  /** Ends the server at once, even while it starts. */
  signal?: AbortSignal;
}

const START_TIMEOUT_MS = 30_000;
/** A call has in effect no time limit, since the person can cancel it. */
const CALL_TIMEOUT_MS = 24 * 60 * 60 * 1000;
const METHOD_NOT_FOUND = -32601;
/** What stands for the answer of a server that lacks the method. */
const EMPTY_ANSWERS: Partial<Record<Method, object>> = {
  'tools/list': { tools: [] },
  'resources/list': { resources: [] },
  'resources/templates/list': { resourceTemplates: [] },
  'completion/complete': { completion: { values: [] } },
};

/** The preview connects again every second, which must not open a tab each time. */
const signIns = new WeakMap<Remote, SignIn>();

/** Rejects with a `ServerFailure`, unless the command cannot be run at all. */
export function connectUpstream(target: Target, options: UpstreamOptions): Promise<Upstream> {
  // Probing for the era would start a stdio server twice, so the newer one is tried only if the older is refused.
  return connect(target, 'url' in target ? 'auto' : 'legacy', options);
}

async function connect(target: Target, mode: VersionNegotiationMode, options: UpstreamOptions): Promise<Upstream> {
  const { declaresApps, onListChanged, signal = new AbortController().signal } = options;
  signal.throwIfAborted();
  const following = onListChanged && { autoRefresh: false, debounceMs: 50, onChanged: onListChanged };
  const client = new Client(
    { name: 'mcp-vitrine', version: '1' },
    {
      capabilities: declaresApps ? APPS : {},
      versionNegotiation: { mode },
      ...(following && { listChanged: { tools: following, resources: following } }),
    },
  );
  let hasWaitedForPerson = false;
  const onWait = (): void => {
    hasWaitedForPerson = true;
  };
  const transport =
    'url' in target
      ? httpTransport(target, onWait)
      : new ChildTransport(target.command, target.args, options.sharesTerminal);
  const child = transport instanceof ChildTransport ? transport : undefined;
  const end = (): Promise<void> => child?.close('SIGTERM') ?? transport.close();
  const shown = (text: string): string => ('url' in target ? withoutSecrets(text, target) : text);
  const causeOf = (error: unknown): string => shown(messageOf((error as Error).cause ?? error));

  try {
    await untilAborted(client.connect(transport, { timeout: START_TIMEOUT_MS }), signal);
  } catch (error) {
    const cause = (error instanceof ProtocolError ? undefined : child?.ending) ?? causeOf(error);
    await end();
    if (child?.failure) throw child.failure;
    // The time that the person takes to sign in does not count against the server.
    const isLate = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
    if (isLate && hasWaitedForPerson) return connect(target, mode, options);
    if ('url' in target) throw new ServerFailure(`Could not connect to ${target.url.origin}: ${cause}`);
    if (error instanceof ProtocolError && mode === 'legacy') return connect(target, { pin: '2026-07-28' }, options);
    const commandLine = [target.command, ...target.args].join(' ');
    throw new ServerFailure(`The server "${commandLine}" did not start: ${cause}.`, child?.lastStderr);
  }

  let lostBy = 'it was closed';
  const ended = new Promise<ServerFailure>((resolve) => {
    client.onclose = () =>
      resolve(
        child
          ? new ServerFailure(`The server stopped: ${child.ending ?? messageOf(child.failure)}.`, child.lastStderr)
          : new ServerFailure(`The connection to the server was lost: ${lostBy}`),
      );
  });
  signal.addEventListener('abort', end);

  let probing: Promise<void> | undefined;
  async function askAnything(): Promise<void> {
    const patient = { timeout: CALL_TIMEOUT_MS };
    try {
      await (client.getProtocolEra() === 'modern' ? client.discover(patient) : client.ping(patient));
    } catch (error) {
      if (child || error instanceof ProtocolError || error instanceof SignInError) return;
      lostBy = causeOf(error);
      await end();
    }
  }
  const probe = (): Promise<void> =>
    (probing ??= askAnything().finally(() => {
      probing = undefined;
    }));
  // An HTTP server has no exit to tell of its end. A broken request or stream is the only hint.
  if (!child) {
    client.onerror = () => void probe();
    void client.autoOpenedSubscription?.closed.then(probe);
  }

  return {
    name: client.getServerVersion()?.name ?? 'MCP server',
    forward: (method, params, cancelled) =>
      request(client, method, { ...params }, cancelled).catch(async (error: unknown) => {
        const empty = EMPTY_ANSWERS[method];
        if (empty && error instanceof ProtocolError && error.code === METHOD_NOT_FOUND) return empty as never;
        if (!client.transport) throw await ended;
        const message = shown(messageOf(error));
        throw message === messageOf(error) ? error : new Error(message);
      }),
    probe,
    ended,
    close: () => client.close(),
  };
}

function httpTransport(server: Remote, onWait: () => void): Transport {
  const signIn = signIns.get(server) ?? new SignIn(server);
  signIns.set(server, signIn);
  return new StreamableHTTPClientTransport(server.url, {
    requestInit: { headers: server.headers },
    fetch: signedFetch(signIn, patientFetch, { onWait }),
  });
}

/** A call that is refused for want of headers is sent once more, with those that the tool's schema asks for. */
async function request(
  client: Client,
  method: Method,
  params: Fields,
  signal: AbortSignal | undefined,
): Promise<never> {
  const send = (headers: Record<string, string>): Promise<never> =>
    client.request({ method, params }, { signal, headers, timeout: CALL_TIMEOUT_MS }) as Promise<never>;
  try {
    return await send({});
  } catch (error) {
    const isMismatch = error instanceof ProtocolError && error.code === HEADER_MISMATCH;
    if (!isMismatch || method !== 'tools/call' || client.getProtocolEra() !== 'modern') throw error;
    const { tools } = await client.listTools(undefined, { signal, cacheMode: 'refresh' });
    return send(paramHeaders(tools.find(({ name }) => name === params.name)?.inputSchema, params.arguments));
  }
}

const KEPT_STDERR_LENGTH = 4_000;

/** The SDK's stdio transport ends only the process that it started, which may be a mere wrapper such as `npx`. */
class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How it ended, such as `it exited with code 1`. */
  ending: string | undefined;
  /** Why the command could not be run at all. */
  failure: Error | undefined;
  readonly #link: Link;
  readonly #ended: Promise<void>;
  readonly #messages = new ReadBuffer();
  #stderr = '';

  /** Its stderr is passed through to ours. */
  constructor(command: string, args: string[], sharesTerminal: boolean | undefined) {
    const onStderr = (text: string): void => {
      process.stderr.write(text);
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR_LENGTH);
    };
    this.#link = linkToChild(command, args, ({ line }) => this.#receive(line), { onStderr, sharesTerminal });
    this.#ended = this.#untilEnd();
  }

  /** The end of what it wrote there, without colours. */
  get lastStderr(): string {
    return stripVTControlCharacters(this.#stderr).trimEnd();
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    this.#link.send({ message: {}, line: serializeMessage(message) });
  }

  /** Resolves once it and all that it started have ended. With a signal, it gets no moment in which to finish. */
  close(signal?: NodeJS.Signals): Promise<void> {
    this.#link.stop(signal);
    return this.#ended;
  }

  async #untilEnd(): Promise<void> {
    try {
      const code = await this.#link.ended;
      this.ending ??= `it exited with code ${code}`;
    } catch (error) {
      this.failure = error as Error;
    }
    this.onclose?.();
  }

  #receive(line: Buffer | string): void {
    try {
      this.#messages.append(Buffer.from(line));
    } catch (error) {
      // Hosts on the SDK close the connection too.
      this.ending = `it sent too long a message (${messageOf(error)})`;
      this.#link.stop('SIGTERM');
      return;
    }
    try {
      const message = this.#messages.readMessage();
      if (message) this.onmessage?.(message);
    } catch {
      // JSON that is no message is skipped, like any other line that a server prints by mistake.
    }
  }
}

// The link to a remote server over Streamable HTTP.
import { setTimeout as sleep } from 'node:timers/promises';
import { type JSONRPCMessage, SdkHttpError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { clip, messageOf } from '../base/text.ts';
import { ExactFetch } from './exact-fetch.ts';
import {
  cancelledId,
  envelopeOf,
  fieldsOf,
  type Id,
  INTERNAL_ERROR,
  isRequest,
  type Link,
  type Message,
  packetOf,
  parsedNow,
  plainParams,
  type Request,
  type Send,
} from './message.ts';

const GRACE_MS = 1_500;
const POLL_MS = 20;
/** Nothing may overtake these, since they open the session. */
const HANDSHAKE = ['initialize', 'notifications/initialized'];

export interface HttpOptions {
  url: URL;
  headers: Record<string, string>;
  receive: Send;
  inputSchemaFor(call: Request): Promise<unknown>;
  report(error: unknown): void;
}

/** Speaks Streamable HTTP to the server for a host that speaks stdio. Every request gets an answer. */
export function linkToUrl({ url, headers, receive, inputSchemaFor, report }: HttpOptions): Link {
  const exact = new ExactFetch();
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: exact.fetch });
  const open = new Map<Id, { request: Request; stream: AbortController }>();
  let handshake: Promise<unknown> = transport.start();
  let end: (outcome: number | Promise<number>) => void;
  const ended = new Promise<number>((resolve) => {
    end = resolve;
  });

  transport.onmessage = (given) => {
    const packet = exact.packetOf(given as Message);
    const { id, method } = packet.message;
    if (!method && id != null) {
      const version = open.get(id)?.request.method === 'initialize' && parsedNow(packet.line).result?.protocolVersion;
      if (version) transport.setProtocolVersion(String(version));
      open.delete(id);
    }
    receive(packet);
  };

  function fail({ id }: Request, error: Message['error']): void {
    if (open.delete(id)) receive(packetOf({ id, error }));
  }

  async function ask(request: Request, signal: AbortSignal): Promise<void> {
    const mirrors = request.method === 'tools/call' && envelopeOf(request);
    const params = mirrors ? paramHeaders(await inputSchemaFor(request), plainParams(request).arguments) : [];
    await transport.send(request as JSONRPCMessage, {
      headers: Object.fromEntries(params),
      requestSignal: signal,
      onRequestStreamEnd: () =>
        fail(request, { code: INTERNAL_ERROR, message: `${url.origin} closed the connection without an answer.` }),
    });
  }

  function onFailure(message: Message, error: unknown): void {
    const refusal = error instanceof SdkHttpError ? error : undefined;
    const body = String(refusal?.data?.text ?? '');
    const cause = refusal ? `HTTP ${refusal.status} ${clip(body, 300)}` : messageOf((error as Error).cause ?? error);
    // The rest of the address may hold a secret, and the model may be shown this.
    const words = `The request to ${url.origin} failed: ${cause.trim()}`;
    const theirs = parsedNow(body).error;
    const isTheirs = typeof theirs?.code === 'number' && typeof theirs.message === 'string';
    if (isRequest(message)) fail(message, isTheirs ? theirs : { code: INTERNAL_ERROR, message: words });
    else report(words);
    // A host that speaks stdio opens a new session only with a new process.
    if (refusal?.status === 404 && transport.sessionId)
      end(Promise.reject(new Error(`${url.origin} ended the session.`)));
    else if (message.method === 'initialize' && !isTheirs) end(Promise.reject(new Error(words)));
  }

  return {
    send(packet) {
      const message = packet.isUnread ? parsedNow(packet.line) : packet.message;
      if (!message.jsonrpc) return report('The host sent a line that is not one JSON-RPC message.');
      const cancelled = open.get(cancelledId(message) as Id);
      if (cancelled) open.delete(cancelled.request.id);
      // From 2026-07-28, closing a request's stream is what cancels it.
      if (cancelled && envelopeOf(cancelled.request)) return cancelled.stream.abort();
      const stream = new AbortController();
      if (isRequest(message)) open.set(message.id, { request: message, stream });
      const sending = handshake
        .then(() => (isRequest(message) ? ask(message, stream.signal) : transport.send(message as JSONRPCMessage)))
        .catch((error: unknown) => onFailure(message, error));
      if (HANDSHAKE.includes(message.method as string)) handshake = sending;
    },
    ended,
    async stop(signal) {
      for (let waited = 0; !signal && open.size > 0 && waited < GRACE_MS; waited += POLL_MS) await sleep(POLL_MS);
      await Promise.race([transport.terminateSession().catch(report), sleep(GRACE_MS)]);
      end(0);
    },
  };
}

const PLAIN = /^(?!=\?base64\?.*\?=$)[!-~]([\t -~]*[!-~])?$/;

/**
 * From 2026-07-28 a schema may ask for arguments to be repeated in HTTP headers. A host leaves that out over stdio, and
 * the SDK does it only inside its client.
 */
function paramHeaders(schema: unknown, value: unknown): [name: string, value: string][] {
  const { 'x-mcp-header': name, properties } = fieldsOf(schema);
  if (typeof name === 'string' && value != null && typeof value !== 'object') {
    const text = String(value);
    return [[`Mcp-Param-${name}`, PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`]];
  }
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) => paramHeaders(inner, fieldsOf(value)[key]));
}

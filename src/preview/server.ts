// The preview's web server: the host page, the page's connection to the MCP server, and the guards in front of both.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { objectOf } from '../base/json.ts';
import { MIB } from '../base/limits.ts';
import { messageOf } from '../base/text.ts';
import {
  CLOSED_FOR_GOOD,
  FORWARDED_METHODS,
  type Forward,
  type FromPage,
  MAX_MESSAGE_BYTES,
  type PreviewSettings,
  pageWith,
  type ServerControl,
  type ToPage,
} from './api.ts';
import { previewHtml } from './pages.generated.ts';
import { serveSandbox } from './sandbox.ts';

const LOOPBACK = '127.0.0.1';
/** The address holds a tool's arguments, and Chromium allows it this much. */
const MAX_HEADER_BYTES = 2 * MIB;
/** The WebSocket code for a message that cannot be read. */
const INVALID_DATA = 1007;

export interface Preview {
  /** The page's address, with the token. */
  url: string;
  close(): void;
}

interface Refusal {
  status: number;
  message: string;
}

/** Serves the host page on one loopback port and its sandbox on another. With `control`, the page can restart the server. */
export async function startPreview(
  forward: Forward,
  serverName: string,
  port = 0,
  control?: ServerControl,
): Promise<Preview> {
  const token = randomBytes(24).toString('base64url');
  const host = await listen(port, (request, response) => {
    const refusal = checkAddress(request, '/', token);
    if (refusal) return refuse(response, refusal);
    servePage(response, originOf(host), { sandboxUrl: originOf(sandbox), serverName, status: control?.status });
  });
  const sandbox = await listen(0, (request, response) => serveSandbox(request, response, originOf(host)));

  // A browser opens only six HTTP connections to a host for all its tabs together, but WebSockets do not count.
  const connections = new WebSocketServer({
    server: host,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient({ req: request }, decide) {
      const refusal = checkOrigin(request, host) ?? checkAddress(request, '/api', token);
      decide(!refusal, refusal?.status, refusal?.message, { 'Content-Type': 'text/plain' });
    },
  });
  connections.on('connection', (socket) => serveConnection(socket, forward, control));

  return {
    url: `${originOf(host)}/?token=${token}`,
    close() {
      for (const socket of connections.clients) socket.close(CLOSED_FOR_GOOD);
      for (const server of [host, sandbox]) server.close().closeAllConnections();
    },
  };
}

function servePage(response: ServerResponse, origin: string, settings: PreviewSettings): void {
  const policy = [
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    'img-src data:',
    `connect-src ${origin.replace('http:', 'ws:')}`,
    `frame-src ${settings.sandboxUrl}`,
    "frame-ancestors 'none'",
  ];
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'content-security-policy': policy.join('; '),
  });
  response.end(pageWith(previewHtml, settings));
}

/** Answers one tab's requests in whatever order they end, and tells it the status. Closing the tab cancels them all. */
function serveConnection(socket: WebSocket, forward: Forward, control: ServerControl | undefined): void {
  const running = new Map<number, AbortController>();
  const send = (message: ToPage): void => socket.send(JSON.stringify(message));

  async function answer({ id, method, params }: Extract<FromPage, { type: 'request' }>): Promise<void> {
    const cancel = new AbortController();
    running.set(id, cancel);
    try {
      if (!FORWARDED_METHODS.includes(method)) {
        throw new Error(`The preview forwards only ${FORWARDED_METHODS.join(', ')}.`);
      }
      send({ type: 'result', id, result: await forward(method, objectOf(params as never), cancel.signal) });
    } catch (error) {
      send({ type: 'error', id, message: messageOf(error) });
    } finally {
      running.delete(id);
    }
  }

  socket.on('message', (data) => {
    const message = readMessage(String(data));
    if (message?.type === 'request') void answer(message);
    else if (message?.type === 'cancel') running.get(message.id)?.abort();
    else if (message?.type === 'restart') control?.restart();
    else socket.close(INVALID_DATA, 'A message must be JSON, with the type request, cancel or restart.');
  });
  // The library closes the connection after an error, such as too long a message.
  socket.on('error', () => {});

  if (control) send({ type: 'status', status: control.status });
  const stopTelling = control?.onStatus((status) => send({ type: 'status', status }));
  socket.on('close', () => {
    stopTelling?.();
    for (const cancel of running.values()) cancel.abort();
  });
}

function readMessage(text: string): FromPage | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function listen(
  port: number,
  serve: (request: IncomingMessage, response: ServerResponse) => void,
): Promise<Server> {
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
    const refusal = checkOrigin(request, server);
    if (refusal) return refuse(response, refusal);
    try {
      serve(request, response);
    } catch (error) {
      refuse(response, { status: 400, message: messageOf(error) });
    }
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return server;
}

/** Another site can reach loopback through a host name of its own, or connect from the person's browser. */
function checkOrigin({ headers }: IncomingMessage, server: Server): Refusal | undefined {
  const own = originOf(server);
  const isOwn = `http://${headers.host}` === own && (headers.origin ?? own) === own;
  return isOwn ? undefined : { status: 403, message: `The preview answers only at ${own}.` };
}

/** Refuses a request unless it is for `path`, and has the token in its query. */
function checkAddress({ url = '' }: IncomingMessage, path: string, token: string): Refusal | undefined {
  if (url.split('?')[0] !== path) return { status: 404, message: 'Not found.' };
  const given = Buffer.from(new URLSearchParams(url.slice(path.length)).get('token') ?? '');
  if (given.length === token.length && timingSafeEqual(given, Buffer.from(token))) return undefined;
  return { status: 401, message: 'Open the address that mcp-vitrine printed: it holds the token for this run.' };
}

function refuse(response: ServerResponse, { status, message }: Refusal): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' });
  response.end(message);
}

function originOf(server: Server): string {
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { MIB } from '../base/limits.ts';
import { messageOf } from '../base/text.ts';
import { FORWARDED_METHODS, type Forward, type PreviewSettings } from './api.ts';
import { pageWith } from './embed.ts';
import { previewHtml } from './pages.generated.ts';
import { serveSandbox } from './sandbox.ts';

const LOOPBACK = '127.0.0.1';
const MAX_BODY_BYTES = 16 * MIB;

export interface Preview {
  /** Holds the token. */
  url: string;
  close(): void;
}

/** Serves the host page on one loopback port and its sandbox on another. */
export async function startPreview(forward: Forward, serverName: string, port = 0): Promise<Preview> {
  const token = randomBytes(24).toString('base64url');
  const hasToken = (given: string | null | undefined): boolean => {
    const bytes = Buffer.from(given ?? '');
    return bytes.length === token.length && timingSafeEqual(bytes, Buffer.from(token));
  };

  const host = await listen(port, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', originOf(host));
    const isApi = pathname === '/api' && request.method === 'POST';
    if (!isApi && pathname !== '/') return refuse(response, 404, 'Not found.');
    if (!hasToken(isApi ? request.headers.authorization?.replace('Bearer ', '') : searchParams.get('token'))) {
      return refuse(response, 401, 'Open the address that mcp-vitrine printed: it holds the token for this run.');
    }
    if (isApi) return answer(request, response, forward);
    const sandboxUrl = originOf(sandbox);
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'content-security-policy': `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-src ${sandboxUrl}; frame-ancestors 'none'`,
    });
    response.end(pageWith(previewHtml, { sandboxUrl, serverName } satisfies PreviewSettings));
  });
  const sandbox = await listen(0, async (request, response) => serveSandbox(request, response, originOf(host)));

  return {
    url: `${originOf(host)}/?token=${token}`,
    close() {
      for (const server of [host, sandbox]) server.close().closeAllConnections();
    },
  };
}

async function listen(
  port: number,
  serve: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
): Promise<Server> {
  const server = createServer((request, response) => {
    const { host, origin = originOf(server) } = request.headers;
    // Another site can reach loopback through its own host name, or post from the person's browser.
    if (`http://${host}` !== originOf(server) || origin !== originOf(server)) {
      return refuse(response, 403, `The preview answers only at ${originOf(server)}.`);
    }
    serve(request, response).catch((error: unknown) => refuse(response, 400, messageOf(error)));
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return server;
}

async function answer(request: IncomingMessage, response: ServerResponse, forward: Forward): Promise<void> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) {
    return refuse(response, 413, `A request needs a length, of at most ${MAX_BODY_BYTES / MIB} MiB.`);
  }
  const { method: asked, params } = (await json(request)) as { method: unknown; params: object };
  const method = FORWARDED_METHODS.find((each) => each === asked);
  if (!method) return refuse(response, 400, `The preview forwards only ${FORWARDED_METHODS.join(', ')}.`);
  const abandoned = new AbortController();
  response.on('close', () => response.writableEnded || abandoned.abort());
  try {
    const result = await forward(method, params, abandoned.signal);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result));
  } catch (error) {
    refuse(response, 502, messageOf(error));
  }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response
    .writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' })
    .end(message);
}

function originOf(server: Server): string {
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

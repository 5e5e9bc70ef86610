import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Json, objectOf } from '../base/json.ts';
import { MIB } from '../base/limits.ts';
import { messageOf } from '../base/text.ts';
import type { Forward, PreviewSettings } from './api.ts';
import { pageWith } from './embed.ts';
import { previewHtml } from './pages.generated.ts';
import { refuse } from './respond.ts';
import { apiRoutes, type Route } from './routes.ts';
import { serveSandbox } from './sandbox.ts';
import type { ServerControl } from './status.ts';

const LOOPBACK = '127.0.0.1';
const MAX_BODY_BYTES = 16 * MIB;
/** The address holds a tool's arguments, and Chromium allows it this much. */
const MAX_HEADER_BYTES = 2 * MIB;

export interface Preview {
  /** Holds the token. */
  url: string;
  close(): void;
}

/** Serves the host page on one loopback port and its sandbox on another. With `control`, the page can restart the server. */
export async function startPreview(
  forward: Forward,
  serverName: string,
  port = 0,
  control?: ServerControl,
): Promise<Preview> {
  const routes = apiRoutes(forward, control);
  const token = randomBytes(24).toString('base64url');
  const hasToken = (given: string | null | undefined): boolean => {
    const bytes = Buffer.from(given ?? '');
    return bytes.length === token.length && timingSafeEqual(bytes, Buffer.from(token));
  };

  const host = await listen(port, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', originOf(host));
    const route = request.method === 'POST' ? routes.get(pathname) : undefined;
    if (!route && pathname !== '/') return refuse(response, 404, 'Not found.');
    if (!hasToken(route ? request.headers.authorization?.replace('Bearer ', '') : searchParams.get('token'))) {
      return refuse(response, 401, 'Open the address that mcp-vitrine printed: it holds the token for this run.');
    }
    if (route) return answer(request, response, route);
    const sandboxUrl = originOf(sandbox);
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'content-security-policy': `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-src ${sandboxUrl}; frame-ancestors 'none'`,
    });
    response.end(pageWith(previewHtml, { sandboxUrl, serverName, status: control?.status } satisfies PreviewSettings));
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
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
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

async function answer(request: IncomingMessage, response: ServerResponse, route: Route): Promise<void> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) {
    return refuse(response, 413, `A request needs a length, of at most ${MAX_BODY_BYTES / MIB} MiB.`);
  }
  route(objectOf((await json(request)) as Json), response);
}

function originOf(server: Server): string {
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

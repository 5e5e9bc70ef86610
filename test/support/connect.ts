// Connects the official client to a Vitrine over each route that a server can take.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { PassThrough } from 'node:stream';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport as StdioV1 } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport as HttpV1 } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { attachV1 } from 'mcp-vitrine/sdk-v1';
import { onTestFinished } from 'vitest';

export const ROUTES = [
  'stdio 2025',
  'stdio 2026',
  'http 2025 stateless',
  'http 2025 session',
  'http 2026',
  'v1 stdio',
  'v1 http session',
];
export const APPS = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } } };

const info = { name: 'test', version: '1.0.0' };

/**
 * Options: `route`, the client's `capabilities`, `auth` (HTTP only), `serverOptions` (SDK v2 only), and `before` and
 * `after`, which get the server. With no `vitrine`, the server is the bare SDK.
 */
export async function connect(
  vitrine,
  { route = 'stdio 2026', capabilities, auth, serverOptions, before, after } = {},
) {
  const v1 = route.startsWith('v1');
  const makeServer = () => {
    const server = v1 ? new McpServerV1(info) : new McpServer(info, serverOptions);
    before?.(server);
    if (!vitrine) return server;
    const attached = v1 ? attachV1(vitrine, server) : vitrine.attach(server);
    after?.(attached);
    return attached;
  };
  const client = newClient(route, capabilities);
  if (route.includes('stdio')) {
    const [up, down] = [new PassThrough(), new PassThrough()];
    const served = v1 ? makeServer() : serveStdio(makeServer, { transport: new StdioServerTransport(up, down) });
    if (v1) await served.connect(new StdioV1(up, down));
    // The stdio transport is the same in both directions, so the client's end can be one too.
    await client.connect(new StdioServerTransport(down, up));
    client.disconnect = () => Promise.all([client.close(), served.close()]);
  } else {
    const handle = route.includes('session')
      ? await sessionHandler(makeServer(), v1)
      : toNodeHandler(createMcpHandler(makeServer, { bus: vitrine?.bus }));
    const url = await listen((request, response) => handle(Object.assign(request, { auth }), response));
    const transport = new StreamableHTTPClientTransport(new URL(url));
    await client.connect(transport);
    client.disconnect = () => transport.terminateSession().then(() => client.close());
  }
  onTestFinished(() => client.disconnect().catch(() => {}));
  return client;
}

export function newClient(route, capabilities) {
  return new Client(info, {
    capabilities,
    versionNegotiation: { mode: route.includes('2026') ? { pin: '2026-07-28' } : 'legacy' },
  });
}

async function sessionHandler(server, v1) {
  const transport = new (v1 ? HttpV1 : NodeStreamableHTTPServerTransport)({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  return (request, response) => transport.handleRequest(request, response);
}

/** Serves on loopback until the test ends, and gives the address. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** Subscribes in the way of the client's era, and gives the notifications as they come. */
export async function watch(client, uris) {
  const heard = { updated: [], listChanged: 0 };
  client.setNotificationHandler('notifications/resources/updated', ({ params }) => heard.updated.push(params.uri));
  client.setNotificationHandler('notifications/resources/list_changed', () => heard.listChanged++);
  if (client.getNegotiatedProtocolVersion() >= '2026') {
    const subscription = await client.listen({ resourceSubscriptions: uris, resourcesListChanged: true });
    heard.stop = () => subscription.close();
  } else {
    for (const uri of uris) await client.subscribeResource({ uri });
    heard.stop = () => Promise.all(uris.map((uri) => client.unsubscribeResource({ uri })));
  }
  return heard;
}

export const textOf = (result) => result.content.flatMap((block) => block.text ?? []).join('\n');
export const handleOf = (result) =>
  textOf(result)
    .match(/vitrine:\/\/results\/(\w+)/g)
    .at(-1)
    .slice(-32);
export const call = (client, name, args) => client.callTool({ name, arguments: args });
export const read = async (client, uri) => (await client.readResource({ uri })).contents;
